#pragma once

/* The engine's public interface, for outside runners and for programs that run runbooks. Build with
 * `pkg-config --cflags --libs runn`. */

#include "runn-error.h"
#include "runn-json.h"
#include "runn-runner-kinds.h"
#include "runn-runner.h"
#include "runn-suite.h"
