/* Parses one JSON value from a window on a file. cJSON cannot say why it failed, nor hold every string. */
#ifndef SPECTOR_JSON_PARSE_H
#define SPECTOR_JSON_PARSE_H

#include "base/arena.h"
#include "spector/json/node.h"

enum {
    PARSE_PADDING = 16, /* Zero bytes that must follow the window. */
    PARSE_MAX_DEPTH = 200,
};

typedef struct parser {
    char *at; /* After a failure, its place. The window was too short when this is `end`. */
    const char *end;
    arena *nodes; /* NULL to check the syntax only. */
    const char *problem;
    bool out_of_memory;
} parser;

void parse_space(parser *state);

/* `value` starts zeroed, apart from its key. */
bool parse_value(parser *state, node *value, int depth);

#endif
