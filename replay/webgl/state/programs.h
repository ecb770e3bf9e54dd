/* The state of shaders, programs and uniforms. */
#ifndef WEBGL_STATE_PROGRAMS_H
#define WEBGL_STATE_PROGRAMS_H

#include "glsl/link.h"
#include "webgl/state/geometry.h"
#include "webgl/state/textures.h"

/* The outcome of compileShader, which programs keep after the shader has moved on. */
typedef struct webgl_compilation {
    glsl_shader *glsl;
    uint32_t shader_id;
    uint32_t uses;
} webgl_compilation;

typedef struct webgl_shader {
    webgl_object object;
    uint32_t type;
    bytes source;
    webgl_compilation *compilation; /* NULL until it is compiled. */
} webgl_shader;

typedef reel_gpu_scalar webgl_scalar;

typedef struct webgl_uniform {
    const glsl_uniform *glsl;
    uint32_t components;             /* Of one element. */
    uint32_t columns;                /* 1 unless it is a matrix. */
    uint32_t base_type;              /* As api_variable_type has it. */
    webgl_texture_kind texture_kind; /* WEBGL_TEXTURE_KINDS unless it is a sampler. */
    webgl_sample_kind sample_kind;
    webgl_scalar *values; /* glsl->size elements, matrices by columns. NULL in a block. */
    uint32_t first_slot;  /* The elements of all active uniforms before this one. */
    bool is_dropped; /* The compiler found that it has no effect, so a draw asks nothing of its texture. */
} webgl_uniform;

typedef struct webgl_block {
    const glsl_block *glsl;
    uint32_t binding;
    bool is_placed; /* The page has used its index, so that it can no longer be chosen. */
} webgl_block;

/* The outcome of a successful linkProgram. */
typedef struct webgl_executable {
    uint32_t program_id;
    webgl_compilation *stages[2]; /* By reel_stage. */
    uint64_t source_hash;         /* Of the text of both. */
    glsl_program *glsl;
    int32_t *attribute_locations; /* Beside glsl->attributes; -1 for one that is not active. */
    uint32_t attribute_mask;      /* The locations that it reads. */
    webgl_integer_masks integers; /* Of those. */
    uint32_t bound_mask;          /* Those that bindAttribLocation or executable_choose_location fixed. */
    webgl_uniform *uniforms;      /* Beside glsl->uniforms. */
    uint32_t slot_count;
    webgl_block *blocks;            /* By the index that the page knows them by. */
    const webgl_uniform **samplers; /* The active ones. */
    uint32_t sampler_count;
    bytes location_ids; /* Of the locations that were given out for it. */
    void *native;
    void *notes; /* For whoever drives the session. It goes to free() with the executable. */
} webgl_executable;

typedef struct webgl_attribute_binding {
    char *name;
    uint32_t location;
} webgl_attribute_binding;

typedef struct webgl_program {
    webgl_object object;
    webgl_shader *shaders[2];     /* By reel_stage. */
    bytes bindings;               /* webgl_attribute_binding items, for the next link. */
    webgl_executable *executable; /* NULL unless its last link succeeded. */
    bytes log;
    bool is_validated;
    bytes captured_names; /* For the next link, each with its terminator. */
    bool captures_separately;
    uint32_t feedback_uses; /* By active transform feedback objects. */
} webgl_program;

/* It ends with its executable: an id that names nothing is the location of an earlier link. */
typedef struct webgl_location {
    webgl_object object;
    webgl_executable *executable;
    webgl_uniform *uniform;
    uint32_t element;
} webgl_location;

static inline reel_stage webgl_shader_stage(const webgl_shader *shader) {
    return shader->type == GL_VERTEX_SHADER ? REEL_VERTEX : REEL_FRAGMENT;
}

/* The stored values, from the location's element on. */
static inline webgl_scalar *webgl_location_values(const webgl_location *location) {
    return location->uniform->values + (size_t)location->element * location->uniform->components;
}

/* Whether it has a location and a value of its own, which a member of a uniform block has not. */
static inline bool webgl_uniform_is_set(const glsl_uniform *uniform) {
    return uniform->is_active && uniform->block < 0;
}

static inline bool webgl_uniform_is_sampler(const webgl_uniform *uniform) {
    return uniform->texture_kind != WEBGL_TEXTURE_KINDS;
}

#endif
