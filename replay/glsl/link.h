/* Checks a vertex and a fragment shader against each other by WebGL's rules, and lists their interface. */
#ifndef GLSL_LINK_H
#define GLSL_LINK_H

#include "glsl/compile.h"

/* A program with more glsl_uniform entries, active or not, does not link. */
enum {
    GLSL_MAX_UNIFORMS = 65536
};

/*
 * A uniform of a basic type, or an array of one, as getActiveUniform lists them: a struct gives one for each
 * field, and an array of structs gives those for each element. A member of a uniform block is listed once,
 * even for an array of blocks, and is named like "Block.member" if the block has an instance name.
 */
typedef struct glsl_uniform {
    const char *name;        /* Like "s[1].f[0]". An array's name ends in "[0]". */
    const char *native_name; /* In the translated source, likewise. */
    glsl_type type;          /* Never a struct. type.array_size is 0 when it is not an array. */
    uint32_t gl_type;        /* Like GL_FLOAT_VEC4. */
    uint32_t size;           /* The array's size, or 1. */
    bool is_used;            /* The variable has static use in some stage. */
    bool is_active;          /* Some stage's main reaches a use. The translation leaves out the others. */
    const glsl_variable *variables[2]; /* By reel_stage; NULL where it is not declared, and in a block. */
    uint32_t offset;                   /* Scalars before it in the variable. */

    /* As getActiveUniforms answers. The numbers are -1 outside a block. */
    int32_t block; /* In glsl_program.blocks; the first element, for an array of blocks. */
    int32_t byte_offset;
    int32_t array_stride;
    int32_t matrix_stride;
    bool is_row_major;
} glsl_uniform;

/* A uniform block, or one element of an array of them. The layout is always std140. */
typedef struct glsl_block {
    const char *name; /* Like "Lights" or "Lights[1]". */
    const char *native_name;
    uint32_t size;          /* In bytes. */
    uint32_t first_uniform; /* Its members are a run of glsl_program.uniforms. */
    uint32_t uniform_count;
    bool is_active;     /* Always, since std140 makes it so, and its members too. The driver may drop it. */
    bool is_used_by[2]; /* By reel_stage: main reaches a use. */
} glsl_block;

typedef struct glsl_attribute {
    const char *name;
    const char *native_name;
    uint32_t gl_type;
    uint32_t locations; /* How many it takes: a matrix has one for each column. */
    int32_t location;   /* From layout(location), or -1. The translation leaves it for the caller to bind. */
    bool is_used;       /* Static use, which is what counts for aliasing. */
    bool is_active;     /* main reaches a use. The translation leaves out the others. */
    const glsl_variable *variable;
} glsl_attribute;

/* An active `out` variable of a GLSL ES 3.00 fragment shader. The translation has its location and index. */
typedef struct glsl_output {
    const char *name; /* Without "[0]". */
    uint32_t gl_type;
    uint32_t location;
    uint32_t index;      /* 1 for the second source of a blend. */
    uint32_t array_size; /* 0 when it is not an array. */
} glsl_output;

/* What transform feedback writes for one name. */
typedef struct glsl_captured {
    const char *name; /* As getTransformFeedbackVarying gives it. */
    const char *native_name;
    uint32_t gl_type;
    uint32_t size;       /* Elements. */
    uint32_t components; /* Of all the elements together, four bytes each. */
} glsl_captured;

/* Owns its lists and names. The glsl_variable pointers belong to the shaders; all else outlives them. */
typedef struct glsl_program {
    bool linked;
    const char *log; /* Why it did not link, in one line; "" when it did. The lists are then empty. */

    /* In order of declaration, the vertex shader's first, without built-ins. */
    const glsl_uniform *uniforms;
    size_t uniform_count;
    const glsl_attribute *attributes;
    size_t attribute_count;

    const glsl_block *blocks;
    size_t block_count;
    const glsl_output *outputs;
    size_t output_count;
    const glsl_captured *captured; /* In the order of the link's options. */
    size_t captured_count;
    bool captures_separately;

    /* Copied from the shaders. */
    int version;
    uint32_t color_output_mask; /* Bit n: draw buffer n is written... */
    uint32_t int_output_mask;   /* ...as signed integers... */
    uint32_t uint_output_mask;  /* ...or as unsigned ones, and otherwise as floats. */
    uint32_t view_count;        /* From layout(num_views), or 0. */
    bool writes_secondary_color;
    bool uses_depth_range;
    bool uses_draw_id;
    bool uses_vertex_id; /* getActiveAttrib lists these two. */
    bool uses_instance_id;
} glsl_program;

/* What transformFeedbackVaryings has set. */
typedef struct glsl_link_options {
    const char *const *captured;
    size_t captured_count;
    bool captures_separately;
} glsl_link_options;

/*
 * NULL only when out of memory. A missing or invalid shader gives a program that is not linked. The limits
 * are those that the shaders were compiled with. Attribute bindings, and so aliasing, are the caller's to
 * check. `options` may be NULL.
 */
glsl_program *glsl_link(const glsl_shader *vertex, const glsl_shader *fragment,
                        const glsl_link_options *options);

/* Harmless for NULL. */
void glsl_program_free(glsl_program *program);

/* Vectors of four that the variables with static use take, packed as the language's Appendix A says. */
uint32_t glsl_packed_vectors(glsl_variable_list variables);

#endif
