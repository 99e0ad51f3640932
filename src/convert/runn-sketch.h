#pragma once

#include "runn-value.h"

G_BEGIN_DECLS

typedef enum
{
  RUNN_SKETCH_HTTP,
  RUNN_SKETCH_GRPC,
  RUNN_SKETCH_EXEC,
} RunnSketchKind;

/* A step that belongs to no runbook yet. Its texts are literal but for their holes. */
typedef struct
{
  RunnSketchKind kind;
  char *program; /* "curl", "echo" */
  char *origin;  /* `https://host:port`, or a gRPC address */
  char *target;  /* the path and query, a gRPC method, or a command */
  char *method;  /* of HTTP, in upper case */
  gboolean stops_at_redirects;
  RunnValue *runner_options; /* a map, as are the next two */
  RunnValue *host_rules;
  RunnValue *request; /* `headers`, `body`, `message`… */
  char *timeout;      /* nullable */
  char *test;         /* nullable; as it is to be written */
} RunnSketch;

RunnSketch *runn_sketch_new (RunnSketchKind kind, const char *program);
RunnSketch *runn_sketch_copy (const RunnSketch *self);
void runn_sketch_free (RunnSketch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RunnSketch, runn_sketch_free)

/* Replaces *@map with one that has this entry too. */
void runn_map_set (RunnValue **map, const char *key, RunnValue *value_take);
void runn_map_set_all (RunnValue **map, RunnValue *entries); /* nullable */
/* Like the first, but a second value for a key makes a list of them. */
void runn_map_collect (RunnValue **map, const char *key, RunnValue *value_take);

/* Names match in any case. The getter gives the first line, or NULL. */
void runn_sketch_add_header (RunnSketch *self, const char *name, const char *value);
const char *runn_sketch_get_header (const RunnSketch *self, const char *name);
void runn_sketch_remove_header (RunnSketch *self, const char *name);
/* The value of an Authorization header for `user:password`. */
char *runn_sketch_new_basic_credentials (const char *pair);

/* These write the body under the sketch's Content-Type header, which stays only where the body's
 * own key cannot say it. Data becomes a structure if that sends the same. */
void runn_sketch_set_data (RunnSketch *self, const char *data, gsize length);
void runn_sketch_set_file (RunnSketch *self, const char *path);
void runn_sketch_set_parts (RunnSketch *self, RunnValue *parts_take);

/* One entry of a multipart body. It has either @content_take or a @path. */
RunnValue *runn_sketch_new_part (const char *name,
                                 RunnValue *content_take,
                                 const char *path,
                                 const char *filename,
                                 const char *type);
/* A string if @data is text, and else bytes. */
RunnValue *runn_sketch_new_content (const char *data, gsize length);

typedef enum
{
  RUNN_FIELD_PATH,
  RUNN_FIELD_QUERY,
  RUNN_FIELD_HEADER, /* of Authorization, what follows its scheme */
  RUNN_FIELD_COOKIE,
  RUNN_FIELD_PASSWORD, /* of Basic credentials; the user, if it stands alone */
  RUNN_FIELD_FORM,
  RUNN_FIELD_JSON, /* the only place where a value may be a number */
} RunnFieldPlace;

/* A value that a request sends, decoded. A path's segment is named by the one before it. */
typedef struct
{
  RunnFieldPlace place;
  const char *name;
  const char *text;
  gboolean is_number;
} RunnField;

/* Gives a hole to put in the field's place, or NULL. */
typedef char *(*RunnFieldFunc) (const RunnField *field, gpointer user_data);

/* Offers each field that is not empty and has no hole yet. */
void runn_sketch_rewrite_fields (RunnSketch *self, RunnFieldFunc func, gpointer user_data);

G_END_DECLS
