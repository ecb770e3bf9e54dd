/* What an import knows of each of the page's objects, and of the bindings of the page and the trace. */
#ifndef SPECTOR_IMPORT_OBJECTS_H
#define SPECTOR_IMPORT_OBJECTS_H

#include "api/formats.h"
#include "spector/pictures.h"

enum {
    IMPORT_MAX_ATTRIBUTES = 32,
    IMPORT_MAX_UNITS = 256,
    IMPORT_UNKNOWN_UNIT = IMPORT_MAX_UNITS, /* The active one, until the page names one. */
    IMPORT_MAX_BLOCK_BINDINGS = 256,
    IMPORT_BUFFER_TARGETS = 8,
    IMPORT_FACES = 6,
    IMPORT_LEVELS = 16,
    IMPORT_SAMPLING_PARAMETERS = 13,
    IMPORT_PLANES = 3,
    IMPORT_ALL_PLANES = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
};

/* Attachment points. In WebGL 2 the last stands for the two before it, and is empty. */
enum {
    IMPORT_COLOR_POINTS = 16,
    IMPORT_DEPTH_POINT = IMPORT_COLOR_POINTS,
    IMPORT_STENCIL_POINT,
    IMPORT_DEPTH_STENCIL_POINT,
    IMPORT_POINTS,
};

typedef enum import_texture_kind {
    IMPORT_2D,
    IMPORT_CUBE,
    IMPORT_3D,
    IMPORT_ARRAY,
    IMPORT_TEXTURE_KINDS,
} import_texture_kind;

/* The first member of each kind of object. */
typedef struct import_object {
    reel_kind kind;
    uint32_t id;
    bool was_created; /* In the capture, which therefore has all that was done to it. */
    bytes held[2];    /* For its kind to use. Freed with the importer. */
} import_object;

typedef struct byte_range {
    int64_t begin;
    int64_t end;
} byte_range;

typedef enum buffer_in_trace {
    BUFFER_OUTDATED,
    BUFFER_WRITTEN,
    BUFFER_MARKED_MISSING,
    BUFFER_WHOLE, /* From the companion or from transform feedback, so that the importer has no copy. */
} buffer_in_trace;

typedef struct import_buffer {
    import_object object;
    bool is_for_indices;
    uint32_t usage;
    int64_t size; /* 0 when unknown. */
    byte_range known;
    buffer_in_trace in_trace;
} import_buffer;

/* What an indexed binding point holds. */
typedef struct import_range {
    import_buffer *buffer;
    int64_t offset;
    int64_t size; /* 0 for the whole buffer. */
} import_range;

/* A level of a texture's face, a renderbuffer, or the canvas. */
typedef struct import_surface {
    spector_size size; /* 0 by 0 when unknown. */
    uint32_t format;   /* The internal one. */
    uint32_t type;
    uint32_t layers; /* 0 unless its texture is a 3D or an array one. */
    uint32_t samples;
    bool is_allocated;
    uint64_t known[IMPORT_PLANES]; /* See surfaces.c. */
} import_surface;

/* Some layers of a surface, which is NULL for none. One without layers counts as layer 0. */
typedef struct import_place {
    import_surface *surface;
    uint32_t first;
    uint32_t count;
} import_place;

/* The parameters that a texture or a sampler has in the trace. */
typedef struct import_sampling {
    uint32_t changed; /* A bit for each. The others have their initial values. */
    double values[IMPORT_SAMPLING_PARAMETERS];
} import_sampling;

typedef struct import_texture {
    import_object object;
    uint32_t target;
    import_surface images[IMPORT_FACES][IMPORT_LEVELS];
    uint32_t immutable_levels;
    bool has_generated_mipmaps;
    import_sampling sampling;
} import_texture;

typedef struct import_sampler {
    import_object object;
    import_sampling sampling;
} import_sampler;

typedef struct import_renderbuffer {
    import_object object;
    import_surface surface;
} import_renderbuffer;

typedef struct import_attachment {
    import_object *object;
    uint32_t target; /* GL_RENDERBUFFER, a cube face, or else the texture's target. */
    uint32_t level;
    uint32_t layer;
    uint32_t views; /* 0 unless it was attached for multiview. */
} import_attachment;

typedef struct import_framebuffer {
    import_object object;
    import_attachment attachments[IMPORT_POINTS];
    import_attachment in_trace[IMPORT_POINTS];
    bool had_snapshot; /* Which in WebGL 1 has all but a depth-stencil attachment. */
    bool has_guessed_size;
    bool has_draw_buffers;
    uint32_t drawn_points; /* With `has_draw_buffers`, a bit for each. */
    uint32_t read_point;
} import_framebuffer;

typedef struct import_attribute {
    bool is_enabled;
    import_buffer *buffer;
    uint32_t size;
    uint32_t type;
    bool is_normalized;
    bool is_integer;
    uint32_t stride;
    uint32_t offset;
    uint32_t divisor;
    uint32_t value_type; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT; 0 when the value is unknown. */
    uint32_t value[4];   /* Its bits. */
} import_attribute;

typedef struct texture_binding {
    bool is_known;
    import_texture *texture;
} texture_binding;

typedef struct page_bindings {
    import_buffer *buffers[IMPORT_BUFFER_TARGETS]; /* NULL when unknown, like the next. */
    import_renderbuffer *renderbuffer;
    import_framebuffer *framebuffer; /* That draws go to. */
    import_framebuffer *read_framebuffer;
    uint64_t feedback; /* Its key, or 0. */
    uint32_t unit;
    texture_binding textures[IMPORT_MAX_UNITS + 1][IMPORT_TEXTURE_KINDS];
    import_attribute attributes[IMPORT_MAX_ATTRIBUTES]; /* From commands, for what snapshots leave out. */
    import_range blocks[IMPORT_MAX_BLOCK_BINDINGS];     /* From the companion. */
} page_bindings;

typedef struct trace_bindings {
    uint32_t array_buffer;
    uint32_t element_buffer;
    uint32_t framebuffer;
    uint32_t read_framebuffer;
    uint32_t program;
    uint32_t unit;
    uint32_t textures[IMPORT_MAX_UNITS][IMPORT_TEXTURE_KINDS];
    uint32_t samplers[IMPORT_MAX_UNITS];
    import_attribute attributes[IMPORT_MAX_ATTRIBUTES];
    import_range blocks[IMPORT_MAX_BLOCK_BINDINGS];
} trace_bindings;

static inline uint32_t import_id(const void *object) {
    return object ? ((const import_object *)object)->id : 0;
}

static inline bool import_is_face(uint32_t target) {
    return target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < IMPORT_FACES;
}

static inline uint32_t import_face_index(uint32_t target) {
    return import_is_face(target) ? target - GL_TEXTURE_CUBE_MAP_POSITIVE_X : 0;
}

/* These take the target of a texture or of one of its images. */

static inline import_texture_kind import_kind_of(uint32_t target) {
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY) {
        return target == GL_TEXTURE_3D ? IMPORT_3D : IMPORT_ARRAY;
    }
    return target == GL_TEXTURE_2D ? IMPORT_2D : IMPORT_CUBE;
}

static inline bool import_has_layers(uint32_t target) {
    return import_kind_of(target) >= IMPORT_3D;
}

static inline uint32_t import_face_count(uint32_t target) {
    return import_kind_of(target) == IMPORT_CUBE ? IMPORT_FACES : 1;
}

static inline uint32_t import_face_target(uint32_t target, uint32_t face) {
    return import_kind_of(target) == IMPORT_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
}

#endif
