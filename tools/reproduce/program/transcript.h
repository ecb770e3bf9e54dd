/*
 * Writes down, as C, the GL calls that the gles back end makes during a replay. So the program does all that
 * WebGL adds to OpenGL ES just as a replay does, and nothing here knows what that is.
 */
#ifndef PROGRAM_TRANSCRIPT_H
#define PROGRAM_TRANSCRIPT_H

#include "gles/listener.h"

#include "base/arena.h"
#include "base/map.h"
#include "reproduce/program/folder.h"

/* The kinds of names that GL gives out. */
typedef enum object_kind {
    OBJECT_BUFFER,
    OBJECT_FRAMEBUFFER,
    OBJECT_PROGRAM,
    OBJECT_QUERY,
    OBJECT_RENDERBUFFER,
    OBJECT_SAMPLER,
    OBJECT_SHADER,
    OBJECT_TEXTURE,
    OBJECT_VERTEX_ARRAY,
} object_kind;

/* The function of frames.c that is being written. */
typedef struct function_text {
    char name[48];
    bytes body;
    size_t statements; /* In `body`. */
    size_t parts;      /* That were cut off it, as functions of their own. */
} function_text;

typedef struct uniform_variable {
    const char *name;
    GLint location; /* On this driver. */
} uniform_variable;

typedef struct needed_limit {
    const char *name;
    int64_t amount;
} needed_limit;

/* Start from zeros, and set `folder`. A failed allocation shows at the end. */
typedef struct transcript {
    program_folder *folder;
    gles_listener listener;
    const gles_driver *driver;
    arena memory;
    bool lacks_memory;

    const reel_record *record; /* That is being replayed, until a comment has named it. */
    uint64_t call;             /* Its number in the original trace, or UINT64_MAX. */
    function_text function;
    bool has_unchecked_calls;

    uint32_t context_id;    /* In the trace: that of the record. */
    uint32_t context_count; /* Of those that were made. */
    map contexts;           /* By reel_gpu. */
    struct context_variable *current;
    const reel_gpu_object *subject; /* What the next GL name is for, or NULL. */
    map objects;                    /* The variable of each GL name. */
    map identifiers;                /* By their hashes, to keep each apart. */
    bytes uniforms;                 /* Of uniform_variable. The back end has places in it, as locations. */
    const char *program;            /* The variable of the one that was made last. */
    const char *shader_stage;       /* Of the shader that was made last. */
    const char *block_name;         /* Of the uniform block that was looked up last. */
    GLenum read_type;               /* Of the last glReadPixels. */
    map stored;                     /* What data.bin has, by hash. */
    bool is_loaded[GL_FUNCTION_COUNT];

    /* Parts of objects.h. */
    bytes constants;
    bytes variables;

    /* Parts of main.c. */
    bytes prototypes;
    bytes requirements;
    bytes limits; /* Of needed_limit. */
    bytes steps;
} transcript;

/* transcript.c */

/* Listens to a device of the gles back end. The thread can have one transcript at a time. */
void transcript_start(transcript *self, const reel_device *device);

/* Writes main.c and objects.h. */
reel_status transcript_finish(transcript *self, const char *trace_name, reel_error *error);

/* After the device is closed. */
void transcript_free(transcript *self);

/* Adds a line to the start of main, once. */
void transcript_require(transcript *self, const char *extension, size_t length);

/* Passes a pointer on, and notes the failure if it is NULL. */
static inline void *transcript_check(transcript *self, void *allocated) {
    self->lacks_memory |= allocated == NULL;
    return allocated;
}

/* functions.c */

void function_begin(transcript *self, const char *prefix, uint64_t frame);

/* Has main call it. An empty one is dropped, unless `keeps_empty`. */
void function_end(transcript *self, bool keeps_empty);

/* Gives the text to which a statement is added. It is ended, with its semicolon, by statement_end. */
bytes *statement_begin(transcript *self);
void statement_end(transcript *self);
void statement_write(transcript *self, const char *format, ...) REEL_PRINTF(2);

/* variables.c. The names last as long as the transcript. */

/* A new identifier: `wanted`, or that with a number. It frees `wanted`. */
const char *variable_claim(transcript *self, bytes *wanted);

/* Whether the identifier is new. It is taken from now on. */
bool variable_is_new(transcript *self, const char *name);

const char *variable_for_new_object(transcript *self, object_kind kind, GLuint name);
const char *variable_for_new_shader(transcript *self, GLenum type, GLuint name);
const char *variable_of_object(const transcript *self, object_kind kind, GLuint name);

/* Gives the location that stands for the driver's. */
GLint variable_for_new_uniform(transcript *self, GLuint program, const char *name, GLint location);
uniform_variable variable_of_uniform(const transcript *self, GLint location);

void variables_follow_contexts(gles_listener *listener);

/* constants.c */

/* GL's name for it. `group` tells how to name 0 and 1. */
void constant_append(transcript *self, bytes *out, GLenum value, reel_group group);

/* data.c */

/* An expression that gives these bytes. */
void data_append(transcript *self, bytes *out, const void *data, size_t size);

/* Adds the source of the shader that was made last to shaders.c, and gives its variable. */
const char *data_add_shader(transcript *self, const char *source);

/* calls.c */

/* Fills in the listener's functions, which write to this transcript on this thread. */
void calls_listen(transcript *self);

#endif
