/* Reads a Spector.js capture: what it says about itself at once, and its commands one at a time. */
#ifndef SPECTOR_CAPTURE_H
#define SPECTOR_CAPTURE_H

#include "spector/json/cursor.h"

#define SPECTOR_TAG "__SPECTOR_Object_TAG"
#define SPECTOR_CUSTOM_DATA "__SPECTOR_Object_CustomData"

/* Spector replaces an argument of more items or characters with this text and its length. */
#define SPECTOR_OMITTED "Array Length: "
enum {
    SPECTOR_MAX_ITEMS = 50
};

/* The version of the extra top-level key, "glreel". */
enum {
    SPECTOR_EXTRA_VERSION = 1
};

/* The members that are read. The keys of a capture come in any order, so they are found first. */
typedef enum spector_part {
    SPECTOR_PART_CANVAS,
    SPECTOR_PART_CONTEXT,
    SPECTOR_PART_COMMANDS,
    SPECTOR_PART_INIT_STATE,
    SPECTOR_PART_END_STATE,
    SPECTOR_PART_EXTRA_VERSION, /* From here on, members of the extra key. */
    SPECTOR_PART_TRACE,         /* From an export. */
    SPECTOR_PART_ADDITIONS,     /* From the companion, like the rest. */
    SPECTOR_PART_CONTEXT_INFO,
    SPECTOR_PART_FIRST_PICTURE,
    SPECTOR_PART_LAST_PICTURE,
    SPECTOR_PART_COUNT,
} spector_part;

typedef struct spector_capture {
    json_source source;
    uint64_t offsets[SPECTOR_PART_COUNT]; /* 0 for a part that is absent. */
    uint64_t size;
    bool is_webgl2;
} spector_capture;

typedef enum spector_likeness {
    SPECTOR_NO_JSON_OBJECT,
    SPECTOR_ANY_JSON_OBJECT,
    SPECTOR_LIKE_A_CAPTURE, /* Its first key is one that captures have. */
} spector_likeness;

spector_likeness spector_capture_sniff(const char *path);

/*
 * Checks the syntax of the whole file. REEL_ERROR_ARGUMENT is for good JSON that is no capture. Messages do
 * not name the file. Close the capture after a failure too.
 */
reel_status spector_capture_open(spector_capture *capture, const char *path, reel_error *error);
void spector_capture_close(spector_capture *capture);

/* Starts `cursor`, which the caller frees, and gives a part whole; NULL when it is absent. */
node *spector_capture_read(const spector_capture *capture, spector_part part, json_cursor *cursor);

/* Starts `cursor`, which the caller frees, inside a part that is an array. False when there is none. */
bool spector_capture_enter(const spector_capture *capture, spector_part part, json_cursor *cursor);

/* The array's next item, or NULL. */
node *spector_capture_next(json_cursor *cursor);

/* Frees the cursor, and passes on its failure unless `status` is one. */
reel_status spector_capture_leave(json_cursor *cursor, reel_status status, reel_error *error);

/* What identifies a tagged WebGL object among those of its kind; 0 for any other value. */
uint64_t spector_object_key(node *object);

/* The value of a constant that is given as a number or by name; else `otherwise`. */
uint32_t spector_constant(node *value, uint32_t otherwise);

#endif
