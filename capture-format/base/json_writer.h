/*
 * Streams JSON, so that large output is never one tree in memory.
 * `key` names a member inside an object, and is NULL inside an array or at the top level.
 */
#ifndef BASE_JSON_WRITER_H
#define BASE_JSON_WRITER_H

#include "base/bytes.h"

#include <cJSON.h>
#include <stdio.h>

typedef struct json_writer {
    FILE *stream;       /* When NULL, the output stays in `text` and the caller frees it. */
    int indented_depth; /* Members nested up to this deep get a line of their own; 0 for compact output. */
    bytes text;
    int depth;
    bool needs_comma;
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* A NULL string is written as null. */
void json_string(json_writer *json, const char *key, const char *text);
void json_text(json_writer *json, const char *key, const char *text, size_t length);
void json_integer(json_writer *json, const char *key, int64_t value);

/* The shortest digits that read back as the same double or float. NaN and infinities are written as null. */
void json_number(json_writer *json, const char *key, double value);
void json_float(json_writer *json, const char *key, float value);

void json_bool(json_writer *json, const char *key, bool value);
void json_null(json_writer *json, const char *key);

/* A parsed value; NULL is written as null. */
void json_tree(json_writer *json, const char *key, const cJSON *tree);

/* A value that is JSON already. */
void json_raw(json_writer *json, const char *key, const char *text, size_t length);

/* Ends the line. With a stream, writes the rest and frees `text`. False when memory or the stream failed. */
bool json_finish(json_writer *json);

/* The digits of json_number (or of json_float, when `single`) on their own, for finite values. */
void json_append_shortest(bytes *out, double value, bool single);

#endif
