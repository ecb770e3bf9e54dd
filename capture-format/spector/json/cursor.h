/* Walks a JSON file of any size, holding one value at a time. */
#ifndef SPECTOR_JSON_CURSOR_H
#define SPECTOR_JSON_CURSOR_H

#include "base/arena.h"
#include "base/bytes.h"
#include "spector/json/node.h"
#include "spector/json/source.h"

enum {
    JSON_MAX_VALUE_SIZE = 512 << 20, /* As text, and again as nodes. */
    JSON_MAX_KEY_SIZE = 64,
    JSON_FIRST_READ_SIZE = 16 << 10,
};

/* A failure stays in `failure`, and makes every later step give false or NULL. */
typedef struct json_cursor {
    const json_source *source;
    reel_error failure;
    bytes window;
    uint64_t window_offset;
    size_t used; /* Of the window. */
    bool window_has_end;
    bool is_at_first; /* Of the container that was just entered. */
    arena nodes;
} json_cursor;

json_cursor json_cursor_at(const json_source *source, uint64_t offset);
void json_cursor_free(json_cursor *cursor);

/* The next character that is not white space, or EOF; then `json_cursor_offset` is its place. */
int json_cursor_peek(json_cursor *cursor);
uint64_t json_cursor_offset(const json_cursor *cursor);

/* Steps into the next value if it begins with `opener`, which is '{' or '['. */
bool json_cursor_enter(json_cursor *cursor, char opener);

/* These move to the next value of the container, or past its end and give false. A long key is cut. */
bool json_cursor_next_item(json_cursor *cursor);
bool json_cursor_next_member(json_cursor *cursor, char key[JSON_MAX_KEY_SIZE]);

/* The next value, which is valid until the cursor is next used. */
node *json_cursor_read(json_cursor *cursor);

/* Checks the next value's syntax. An array may be of any size. */
void json_cursor_skip(json_cursor *cursor);

/* Fails unless only white space is left. */
void json_cursor_expect_end(json_cursor *cursor);

#endif
