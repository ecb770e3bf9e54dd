/* A text file as UTF-8 that can be read at any offset, however an editor saved it. */
#ifndef SPECTOR_JSON_SOURCE_H
#define SPECTOR_JSON_SOURCE_H

#include "base/error.h"

#include <stdio.h>

typedef struct json_source {
    FILE *file;     /* The file itself, or a temporary copy of one in UTF-16 or UTF-32. */
    uint64_t start; /* After the byte order mark. */
    bool is_recoded;
} json_source;

reel_status json_source_open(json_source *source, const char *path, reel_error *error);
void json_source_close(json_source *source);

/* The first characters that are not white space, as ASCII, without opening a source. */
void json_source_peek(const char *path, char *text, size_t size);

/* Puts the line and column of an offset before the error's message. */
void json_source_locate(const json_source *source, uint64_t offset, reel_error *error);

#endif
