/* A record is one WebGL call or one event, such as the end of a frame. See docs/format.md. */
#ifndef GLREEL_RECORD_H
#define GLREEL_RECORD_H

#include <glreel/base.h>
#include <glreel/opcodes.h>

/* What a parameter holds, and so how it is stored. */
typedef enum reel_kind {
    REEL_KIND_VOID = 0,
    REEL_KIND_BOOL = 1,
    REEL_KIND_INT = 2,
    REEL_KIND_UINT = 3,
    REEL_KIND_ENUM = 4,
    REEL_KIND_INT64 = 5,
    REEL_KIND_FLOAT = 6,

    REEL_KIND_OBJECT = 16, /* Of any of the kinds that follow. */
    REEL_KIND_CONTEXT = 17,
    REEL_KIND_BUFFER = 18,
    REEL_KIND_FRAMEBUFFER = 19,
    REEL_KIND_PROGRAM = 20,
    REEL_KIND_RENDERBUFFER = 21,
    REEL_KIND_SHADER = 22,
    REEL_KIND_TEXTURE = 23,
    REEL_KIND_LOCATION = 24,
    REEL_KIND_VERTEXARRAY = 25,
    REEL_KIND_QUERY = 26,
    REEL_KIND_SAMPLER = 27,
    REEL_KIND_SYNC = 28,
    REEL_KIND_FEEDBACK = 29, /* A transform feedback object. */

    REEL_KIND_ANY = 48, /* From here on, a value is stored with its type and size. */
    REEL_KIND_STRING = 49,
    REEL_KIND_JSON = 50,
    REEL_KIND_FLOATS = 51,
    REEL_KIND_INTS = 52,
    REEL_KIND_ENUMS = 53,
    REEL_KIND_VIEW = 54, /* An ArrayBufferView. */
    REEL_KIND_DATA = 55, /* An ArrayBufferView or an ArrayBuffer. */
    REEL_KIND_IMAGE = 56,
    REEL_KIND_UINTS = 57,
    REEL_KIND_STRINGS = 58, /* As a JSON list. */
} reel_kind;

/* How to name a number; 0 is POINTS, ZERO, NONE or NO_ERROR. */
typedef enum reel_group {
    REEL_GROUP_NONE = 0,
    REEL_GROUP_ENUM = 1,
    REEL_GROUP_PRIMITIVE = 2,
    REEL_GROUP_BLEND = 3,
    REEL_GROUP_BUFFER = 4,
    REEL_GROUP_ERROR = 5,
    REEL_GROUP_CLEAR = 6,
} reel_group;

typedef enum reel_flag {
    REEL_FLAG_EVENT = 1 << 0, /* Not a call of the page's. */
    REEL_FLAG_DRAW = 1 << 1,
    REEL_FLAG_CLEAR = 1 << 2,
    REEL_FLAG_READS = 1 << 3, /* Reads the framebuffer. */
    REEL_FLAG_QUERY = 1 << 4,
    REEL_FLAG_STATE = 1 << 5,
    REEL_FLAG_UNIFORM = 1 << 6,
    REEL_FLAG_UPLOAD = 1 << 7,
    REEL_FLAG_CREATE = 1 << 8,
    REEL_FLAG_DELETE = 1 << 9,
    REEL_FLAG_INDEXED = 1 << 10, /* Of a draw, as is the next. */
    REEL_FLAG_INSTANCED = 1 << 11,
    REEL_FLAG_PAINTS = 1 << 12,   /* Changes the framebuffer, and is neither a draw nor `clear`. */
    REEL_FLAG_WEBGL2 = 1 << 13,   /* Only WebGL 2, or one of its extensions, has it. */
    REEL_FLAG_COMPILES = 1 << 14, /* Or may wait for a compile or a link. */
    REEL_FLAG_WAITS = 1 << 15,    /* May wait for the GPU. */
} reel_flag;

typedef struct reel_parameter {
    const char *name;
    reel_kind kind;
    reel_group group;
    bool nullable;
} reel_parameter;

/* One row of the API description. Rows are static and belong to the library. */
typedef struct reel_function {
    reel_opcode opcode;
    uint32_t flags;
    uint32_t parameter_count;
    const reel_parameter *parameters;
    reel_parameter result;
    const char *name;      /* Overloads share a name. */
    const char *extension; /* NULL for core WebGL and events. */
    const char *signature;
} reel_function;

/* NULL for an opcode that this version does not know. */
REEL_API const reel_function *reel_function_by_opcode(uint32_t opcode);

/* The name of a constant, without "GL_", or NULL. The string is static. */
REEL_API const char *reel_enum_name(uint32_t value, reel_group group);

typedef enum reel_type {
    REEL_TYPE_NULL = 0,
    REEL_TYPE_MISSING = 1, /* The source of the trace lacked it. `size` is its size if known, else 0. */
    REEL_TYPE_BOOL = 2,    /* In `integer`. */
    REEL_TYPE_NUMBER = 3,  /* In `number`. */
    REEL_TYPE_OBJECT = 4,  /* An id in `integer`; 0 is null. */
    REEL_TYPE_INTEGER = 5, /* In `integer`. */

    /* The rest are `size` bytes at `data`. */
    REEL_TYPE_STRING = 6, /* UTF-8, not terminated. */
    REEL_TYPE_JSON = 7,
    REEL_TYPE_BOOLS = 8,   /* A byte each. */
    REEL_TYPE_OBJECTS = 9, /* 32-bit ids. */
    REEL_TYPE_IMAGE = 10,  /* A reel_image. */
    REEL_TYPE_ARRAY_BUFFER = 11,
    REEL_TYPE_OTHER_VIEW = 12, /* A DataView, or a typed array that WebGL has no use for. */
    REEL_TYPE_INT8 = 13,
    REEL_TYPE_UINT8 = 14,
    REEL_TYPE_UINT8_CLAMPED = 15,
    REEL_TYPE_INT16 = 16,
    REEL_TYPE_UINT16 = 17,
    REEL_TYPE_INT32 = 18,
    REEL_TYPE_UINT32 = 19,
    REEL_TYPE_FLOAT32 = 20,
} reel_type;

typedef struct reel_value {
    reel_type type;
    uint32_t size;
    union {
        int64_t integer;
        double number;
        const void *data; /* Aligned to 4 bytes. */
    };
} reel_value;

/* Rows are tightly packed, GL's row 0 first: in the call's format and type, or RGBA8 in an event. */
typedef struct reel_image {
    uint32_t width;
    uint32_t height;
} reel_image;

/* The pixels follow the width and height. */
static inline const uint8_t *reel_image_pixels(const reel_image *image) {
    return (const uint8_t *)(image + 1);
}

/* An image of 0x0 that is followed by this is an upload that the browser refused. */
typedef struct reel_refusal {
    uint32_t error; /* The GL error that it raised. */
    uint32_t width; /* Of the source. */
    uint32_t height;
    uint32_t emptied; /* 1 when the texture's level became 0x0, as it does for a drawing with no size. */
} reel_refusal;

/* Why an imported draw is not replayed as it was drawn: the bits of a standIn event's `lacks`. */
typedef enum reel_lack {
    REEL_LACK_VERTICES = 1 << 0,
    REEL_LACK_INDICES = 1 << 1,
    REEL_LACK_TEXTURES = 1 << 2,
    REEL_LACK_EXACT_TEXTURES = 1 << 3, /* It is drawn, but with a resampled or rounded texture. */
    REEL_LACK_TARGET = 1 << 4,         /* The size, attachments or earlier contents of what it draws to. */
    REEL_LACK_SHADERS = 1 << 5,
    REEL_LACK_VALUES = 1 << 6, /* Of a uniform, a constant attribute or an argument. */
    REEL_LACK_SNAPSHOT = 1 << 7,
} reel_lack;

enum {
    REEL_MAX_ARGUMENTS = 16
};

typedef struct reel_record {
    const reel_function *function;
    uint64_t call;    /* The number of calls before this record. */
    uint64_t frame;   /* The number of frames that ended before this record. */
    uint32_t context; /* The id of the context that it belongs to; 0 before the first. */
    reel_value result;
    reel_value args[REEL_MAX_ARGUMENTS];
} reel_record;

/* Where records go. A record and its data are valid only during the call that delivers it. */
typedef struct reel_sink {
    void *user;
    /* Any status but REEL_OK stops the stream. */
    reel_status (*record)(void *user, const reel_record *record, reel_error *error);
    /* Optional. Called several times a second, so that a sink can store what it holds. */
    reel_status (*tick)(void *user, reel_error *error);
    /* Optional. Called once, last. `lost` is NULL after a whole stream, else why the tail is absent. */
    reel_status (*close)(void *user, const char *lost, reel_error *error);
    void *reserved[4];
} reel_sink;

#endif
