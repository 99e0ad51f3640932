#pragma once

#include "runn-functions.h"
#include "runn-inquiry.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_SHAPE_DATA,
  /* The members of these are found in the runbook, when they are asked for. */
  RUNN_SHAPE_NAMES,
  RUNN_SHAPE_STEPS,
  RUNN_SHAPE_NEEDS,
} RunnShapeKind;

/* What can be told of a value without evaluating anything. It borrows from its inquiry, and any
 * part may be missing. */
typedef struct
{
  RunnShapeKind kind;
  RunnPosition position;
  RunnValue *schema;   /* flat */
  RunnValue *document; /* for the schema's references */
  RunnValue *value;
  RunnValue *whole; /* if @value is only a sample, what it was picked from */
  RunnValue *path;  /* in a lone expression, how to ask for a value that is not yet fetched */
  RunnReceiver receiver;
  gboolean is_hidden;
} RunnShape;

RunnShape runn_shape_get_names (RunnInquiry *inquiry, RunnPosition position);
/* @member is a key, an index, or NULL for any item. */
RunnShape runn_shape_get_member (RunnInquiry *inquiry, RunnShape self, RunnValue *member);
RunnShape runn_shape_fetch (RunnInquiry *inquiry, RunnShape self);
/* A map from each key that a fetched shape is known to have to its schema, or to null. */
RunnValue *runn_shape_list_members (RunnInquiry *inquiry, RunnShape self);
/* The value as JSON, masked and cut short; NULL if there is none that may be shown. */
char *runn_shape_show (RunnInquiry *inquiry, RunnShape self, gboolean is_one_line);
RunnReceiver runn_shape_find_receiver (const char *type); /* takes NULL */

/* The fetched shape of the operand that ends with the token @last. *@first is where it starts. */
RunnShape
runn_shape_of_operand (RunnInquiry *inquiry, const RunnPhrase *phrase, int last, int *first);
/* That of what stands before the dot at @dot, which in a predicate may be nothing. */
RunnShape
runn_shape_before_dot (RunnInquiry *inquiry, const RunnPhrase *phrase, int dot, int *first);
/* The function or method that the name at @index would call, or NULL. */
const RunnFunction *
runn_shape_find_function (RunnInquiry *inquiry, const RunnPhrase *phrase, int index);

/* For the kinds other than RUNN_SHAPE_DATA. The members of a list of steps are their indexes. */
RunnShape runn_shape_get_book_member (RunnInquiry *inquiry, RunnShape self, RunnValue *member);
RunnValue *runn_shape_list_book_members (RunnInquiry *inquiry, RunnShape self);
gboolean runn_shape_is_list_of_steps (RunnInquiry *inquiry, RunnShape self);

G_END_DECLS
