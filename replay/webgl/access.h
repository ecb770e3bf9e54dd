/*
 * The state that a call reads and changes, as slots. Handlers note them as they go. The account is complete:
 * a call does the same wherever the slots that it reads hold the same. Two things are left out: pending
 * errors, and that no query or transform feedback is active, which follows when each beginning comes with its
 * end.
 */
#ifndef WEBGL_ACCESS_H
#define WEBGL_ACCESS_H

#include "base/bytes.h"

#include <glreel/backend_work.h>

typedef reel_gpu_area webgl_rectangle;

static inline bool rectangle_covers(webgl_rectangle area, uint32_t width, uint32_t height) {
    return area.x <= 0 && area.y <= 0 && (int64_t)area.x + area.width >= width &&
           (int64_t)area.y + area.height >= height;
}

typedef enum slot_kind {
    /* Of any object, or a context. */
    SLOT_LIFE, /* That it exists, with its first binding. For a context, its extensions and losses too. */
    SLOT_FATE, /* Whether it was deleted, and what keeps it alive. */

    /* Of a context. */
    SLOT_SWITCH, /* Index: the api_setting, as for the next. */
    SLOT_SETTING,
    SLOT_BINDING, /* Index: the webgl_binding. */
    SLOT_ACTIVE_UNIT,
    SLOT_UNIT,            /* Index: the texture unit, and the kind of texture. */
    SLOT_ATTRIBUTE_VALUE, /* Index: the attribute. */
    SLOT_READ_FORMAT,
    SLOT_UNIFORM_RANGE,  /* Index: the binding point. */
    SLOT_BUFFER_SETTING, /* What overrides a setting. Index: the draw buffer, and the setting. */

    /* Of a transform feedback object; the context owns its own one's. */
    SLOT_FEEDBACK_RANGE,    /* Index: the binding point. */
    SLOT_FEEDBACK_STATE,    /* Whether it is active or paused. */
    SLOT_FEEDBACK_PROGRESS, /* How much it has written. */

    /* Of a buffer or a program. */
    SLOT_FEEDBACK_USE, /* That active transform feedback holds it. */

    /* Of a query or a fence. */
    SLOT_READY, /* That the page has been told that it is done. */
    SLOT_RESULT,

    /* Of a vertex array; the context owns its own one's. Index: the attribute. */
    SLOT_ATTRIBUTE_ENABLED,
    SLOT_ATTRIBUTE_POINTER,
    SLOT_ATTRIBUTE_DIVISOR,
    SLOT_ELEMENT_BUFFER,

    /* Of a buffer, texture or renderbuffer; the context owns its drawing buffer's. */
    SLOT_STORAGE, /* Size and format. Index: the image. */
    SLOT_CONTENT, /* Index: the image or its layer, and its colour, depth or stencil. */
    SLOT_TEXTURE_PARAMETER,

    /* Of a framebuffer or a program. */
    SLOT_ATTACHMENT, /* Index: the attachment point, or the stage. */
    SLOT_DRAW_BUFFERS,
    SLOT_READ_BUFFER,

    /* Of a shader or a program. */
    SLOT_SOURCE, /* Text, or attribute bindings and captured names. */
    SLOT_BUILD,  /* The outcome of compiling or linking. */
    SLOT_VALIDATION,
    SLOT_UNIFORM,          /* Index: the element, counted over the active uniforms. */
    SLOT_INACTIVE_UNIFORM, /* Index: the uniform. */
    SLOT_BLOCK_BINDING,    /* Index: the uniform block. */
} slot_kind;

enum {
    SLOT_EVERY = 0xFFFF /* As an index: all the owner's slots of that kind. */
};

typedef enum access_mode {
    ACCESS_READ,
    ACCESS_WRITE,      /* Replaces it, whatever it held. */
    ACCESS_WRITE_AREA, /* Replaces an area of it. */
    ACCESS_MODIFY,     /* Changes it, and the outcome depends on what it held. */
    ACCESS_PAINT,      /* A draw that modifies it, or replaces it if its triangles reach every pixel. */
    ACCESS_END,        /* Tidies up after its last write: harmless wherever that write happened. */
} access_mode;

typedef struct slot_access {
    uint32_t owner; /* The id of an object or a context. */
    uint16_t index;
    uint8_t kind;
    uint8_t mode;
} slot_access;

typedef struct webgl_access {
    bytes slots; /* slot_access items. Check `failed`. */
    /* A webgl_rectangle for each ACCESS_WRITE_AREA, in order. The bytes of a buffer are one row. */
    bytes areas;
} webgl_access;

static inline uint64_t slot_key(slot_access slot) {
    return (uint64_t)slot.owner << 32 | (uint32_t)slot.kind << 16 | slot.index;
}

/* The key of the slot's whole kind. */
static inline uint64_t slot_group_key(slot_access slot) {
    return slot_key(slot) | SLOT_EVERY;
}

static inline uint32_t slot_key_owner(uint64_t key) {
    return (uint32_t)(key >> 32);
}

#endif
