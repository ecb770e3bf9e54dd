/*
 * A parsed JSON value, which points into the text that it came from. Most of a capture is shader sources and
 * pictures that it repeats, so strings and numbers are decoded only when they are asked for.
 * Every function takes NULL, or a value of another type, as an absent one.
 */
#ifndef SPECTOR_JSON_NODE_H
#define SPECTOR_JSON_NODE_H

#include <glreel/base.h>

typedef enum node_type {
    NODE_NULL,
    NODE_FALSE,
    NODE_TRUE,
    NODE_NUMBER,
    NODE_STRING,
    NODE_ARRAY,
    NODE_OBJECT,
} node_type;

typedef struct node {
    const char *key; /* In an object. Not terminated. */
    struct node *next;
    union {
        char *text;
        struct node *first;
    };
    uint32_t length; /* Of the text, or the number of children. */
    uint16_t key_length;
    uint8_t type;
    bool has_escapes;
} node;

typedef node *node_pointer;

#define NODE_FOR_EACH(child, parent)                                                                         \
    for (node_pointer child = node_first(parent); (child); (child) = (child)->next)

static inline bool node_is(const node *value, node_type type) {
    return value && value->type == type;
}

static inline node *node_first(const node *parent) {
    return node_is(parent, NODE_ARRAY) || node_is(parent, NODE_OBJECT) ? parent->first : NULL;
}

bool node_key_is(const node *member, const char *key);
node *node_get(const node *object, const char *key);
node *node_at(const node *array, size_t index);

/* The decoded, zero-terminated string, whose length is then `value->length`; or NULL. */
const char *node_text(node *value);

/* The same, but "" in place of NULL. */
const char *node_text_or_empty(node *value);

bool node_text_is(node *value, const char *text);

/* As WebGL takes it: a number, a string that spells one, or 0 and 1 for false and true; else NaN. */
double node_number(const node *value);

/* A number from 0 to `max`, rounded down; else `otherwise`. */
uint32_t node_count(const node *value, uint32_t max, uint32_t otherwise);

/* Equal for values that are spelled the same, as long as neither was decoded. */
uint64_t node_hash(const node *value, uint64_t seed);

/* Decodes the well-formed inside of a string in place, and gives its new length. */
size_t node_unescape(char *text, size_t length);

#endif
