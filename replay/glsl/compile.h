/* Compiles one GLSL ES shader under the rules of WebGL 1 or 2, as Chromium applies them. */
#ifndef GLSL_COMPILE_H
#define GLSL_COMPILE_H

#include "base/bytes.h"
#include "glsl/line_map.h"
#include "glsl/tree.h"

/* A shader past one of these is invalid. tree.h has the limits on its shape. */
enum {
    GLSL_MAX_SOURCE_SIZE = 16 * 1024 * 1024,
    GLSL_MAX_MEMORY = 256 * 1024 * 1024,        /* Bytes for one compilation. */
    GLSL_MAX_MACRO_TOKENS = 1024 * 1024,        /* Tokens that all macro expansions together may make. */
    GLSL_MAX_MACRO_DEPTH = 1000,                /* Macros being expanded at one time. */
    GLSL_MAX_FOLDED_SCALARS = 16 * 1024 * 1024, /* Read by all constant expressions together. */
    GLSL_MAX_TOKEN_LENGTH = 256,                /* WebGL 1.0, "Maximum GLSL Token Size". */
    GLSL_MAX_TOKEN_LENGTH_WEBGL2 = 1024,
    GLSL_MAX_FIELDS = 16383,  /* Of one struct. */
    GLSL_MAX_OVERLOADS = 1024 /* Of one function name. */
};

/* Drivers inline every call, so a valid shader past this is not given to one. */
enum {
    GLSL_MAX_INLINED_SIZE = 512 * 1024
};

/* Bits of a mask. The comment has the name in a shader. */
typedef enum glsl_extension {
    GLSL_OES_STANDARD_DERIVATIVES = 1 << 0, /* GL_OES_standard_derivatives */
    GLSL_EXT_FRAG_DEPTH = 1 << 1,           /* GL_EXT_frag_depth */
    GLSL_EXT_DRAW_BUFFERS = 1 << 2,         /* GL_EXT_draw_buffers */
    GLSL_EXT_SHADER_TEXTURE_LOD = 1 << 3,   /* GL_EXT_shader_texture_lod */
    GLSL_EXT_BLEND_FUNC_EXTENDED = 1 << 4,  /* GL_EXT_blend_func_extended */
    GLSL_ANGLE_MULTI_DRAW = 1 << 5,         /* GL_ANGLE_multi_draw */
    /* These are for GLSL ES 3.00 alone. */
    GLSL_CLIP_CULL_DISTANCE = 1 << 6,             /* GL_ANGLE_clip_cull_distance */
    GLSL_OVR_MULTIVIEW2 = 1 << 7,                 /* GL_OVR_multiview2 */
    GLSL_NV_NOPERSPECTIVE = 1 << 8,               /* GL_NV_shader_noperspective_interpolation */
    GLSL_OES_SAMPLE_VARIABLES = 1 << 9,           /* GL_OES_sample_variables */
    GLSL_OES_MULTISAMPLE_INTERPOLATION = 1 << 10, /* GL_OES_shader_multisample_interpolation */
    GLSL_EXT_CONSERVATIVE_DEPTH = 1 << 11,        /* GL_EXT_conservative_depth */

    GLSL_WEBGL1_EXTENSIONS = (1 << 6) - 1,
    GLSL_ALL_EXTENSIONS = (1 << 12) - 1,
    GLSL_WEBGL2_EXTENSIONS =
        (GLSL_ALL_EXTENSIONS & ~GLSL_WEBGL1_EXTENSIONS) | GLSL_EXT_BLEND_FUNC_EXTENDED | GLSL_ANGLE_MULTI_DRAW
} glsl_extension;

/* A driver's name for one extension. */
const char *glsl_extension_name(glsl_extension extension);

/* The name in WebGL's shaders. */
const char *glsl_extension_source_name(glsl_extension extension);

/* The name that getExtension takes. */
const char *glsl_extension_webgl_name(glsl_extension extension);

/* The bit that getExtension(name) turns on, like GLSL_EXT_DRAW_BUFFERS for "WEBGL_draw_buffers", or 0. */
uint32_t glsl_extension_from_webgl_name(const char *name);

/* The context's limits. Zero means the default in the comment, which a desktop browser meets. */
typedef struct glsl_limits {
    int max_vertex_attribs;               /* 16 */
    int max_vertex_uniform_vectors;       /* 4096 */
    int max_fragment_uniform_vectors;     /* 4096 */
    int max_varying_vectors;              /* 32 */
    int max_vertex_texture_image_units;   /* 32; negative for none. */
    int max_texture_image_units;          /* 32 */
    int max_combined_texture_image_units; /* 64 */
    int max_draw_buffers;                 /* 8, at most 32. In WebGL 1 it needs GLSL_EXT_DRAW_BUFFERS. */
    int max_dual_source_draw_buffers;     /* 1 */

    /* WebGL 2's. */
    int max_vertex_output_components;                  /* 128 */
    int max_fragment_input_components;                 /* 128 */
    int min_program_texel_offset;                      /* -8 */
    int max_program_texel_offset;                      /* 7 */
    int max_vertex_uniform_blocks;                     /* 12 */
    int max_fragment_uniform_blocks;                   /* 12 */
    int max_combined_uniform_blocks;                   /* 24 */
    int max_uniform_block_size;                        /* 65536 */
    int max_transform_feedback_interleaved_components; /* 64 */
    int max_transform_feedback_separate_components;    /* 4 */
    int max_transform_feedback_separate_attribs;       /* 4 */
    int max_clip_distances;                            /* 8, at most 32 like the next two. */
    int max_cull_distances;                            /* 8; negative for none. */
    int max_combined_clip_and_cull_distances;          /* 8 */
    int max_views;                                     /* 4 */
    int max_samples;                                   /* 4 */
} glsl_limits;

typedef struct glsl_options {
    reel_stage stage;
    uint32_t extensions; /* Those that the context has enabled, and so a shader may ask for. */
    glsl_limits limits;
    const char *const *defines; /* Each "NAME" (defined as 1) or "NAME=TEXT", like -D. */
    size_t define_count;
    bool from_file; /* Skips a byte order mark, which WebGL refuses. CRLF is always accepted. */
    bool webgl2;    /* WebGL 2's rules, for both versions of the language. */
    const glsl_line_map *line_map; /* For a source from glsl_assemble. Must outlive the shader. */
} glsl_options;

typedef struct glsl_variable_list {
    const glsl_variable *const *items;
    size_t count;
} glsl_variable_list;

/* Owns all that it points to, and borrows only the line map. */
typedef struct glsl_shader {
    reel_stage stage;
    bool valid;
    bool webgl2;
    int version; /* From #version: 100, or 300, which is valid in WebGL 2 alone. */
    /* A zero-terminated copy, less a skipped byte order mark; empty past the size limit. */
    const char *source;
    size_t source_length;
    const glsl_line_map *line_map;
    struct glsl_line_index *_Atomic lines; /* Private to glsl_source_line. */
    glsl_limits limits;                    /* With the defaults filled in. */

    /* Compilation stops at the first error, which is then the last of these. Warnings stop at 32. */
    const reel_diagnostic *diagnostics;
    size_t diagnostic_count;
    const reel_diagnostic *error; /* NULL in a valid shader. */

    /* The rest is for valid shaders only. */

    const glsl_function *main;
    /* Statements and expression nodes in main once every call is inlined. Saturates. */
    uint64_t inlined_size;
    const glsl_function *const *functions; /* One for each signature, in order of first declaration. */
    size_t function_count;
    const glsl_struct *const *structs; /* Each after those that it contains. */
    size_t struct_count;
    glsl_variable_list variables; /* All of them, with locals, parameters and the built-ins in use. */

    /*
     * A list of GLSL_DECLARATION for the GLSL_GLOBAL and global GLSL_CONST variables, to run before main. An
     * initialiser of GLSL ES 1.00 may read uniforms and earlier globals, but calls no user function and
     * assigns nothing.
     */
    const glsl_statement *globals;

    /* In order of declaration, used or not, without built-ins. */
    glsl_variable_list attributes;
    glsl_variable_list uniforms; /* Outside blocks. */
    glsl_variable_list varyings;
    glsl_variable_list outputs; /* GLSL_FRAGMENT_OUTPUT. Each has a location. */
    const glsl_block_declaration *blocks;
    size_t block_count;
    uint32_t view_count; /* From layout(num_views), or 0. */

    const glsl_variable *builtins[GLSL_BUILTIN_VARIABLE_COUNT]; /* NULL for those that it never names. */

    uint32_t extensions_enabled;  /* By #extension, at the end of the source. */
    uint32_t extensions_required; /* By "#extension NAME : require", so it is invalid without them. */
    uint32_t extensions_used;     /* By naming a built-in of theirs, or gl_FragData past element 0. */

    /* Bit n: gl_FragData[n] is named, reachable or not. An index that is not constant sets every bit. */
    uint32_t frag_data_mask;
    bool frag_data_is_dynamic; /* It has such an index somewhere, or is passed whole. */

    /*
     * Bit n: WebGL counts draw buffer n as written, which decides whether a draw is an error. It is 0 without
     * a colour output, all of max_draw_buffers when the shader enables GL_EXT_draw_buffers, and otherwise 1.
     * In GLSL ES 3.00 it has the locations of the active outputs.
     */
    uint32_t color_output_mask;
} glsl_shader;

/* NULL unless main reaches a use of it. */
static inline const glsl_variable *glsl_active_builtin(const glsl_shader *shader,
                                                       glsl_builtin_variable builtin) {
    const glsl_variable *variable = shader->builtins[builtin];
    return variable && variable->is_active ? variable : NULL;
}

/* The block's instance, or else its members. */
static inline glsl_variable_list glsl_block_variables(const glsl_shader *shader,
                                                      const glsl_block_declaration *block) {
    return (glsl_variable_list){shader->variables.items + block->first_variable,
                                block->instance ? 1 : block->members->field_count};
}

/* NULL only when out of memory. The source need not be zero-terminated, but ends at any zero byte. */
glsl_shader *glsl_compile(const char *source, size_t length, const glsl_options *options);

/* Harmless for NULL. */
void glsl_shader_free(glsl_shader *shader);

/* Appends "FILE:LINE:COLUMN: error: MESSAGE", the source line and a caret, safe for a terminal. */
void glsl_render_diagnostic(bytes *out, const glsl_shader *shader, const char *file_name,
                            const reel_diagnostic *diagnostic);

/* The same for a message of the caller's own. `severity` is a word like "error" or "note". */
void glsl_render_message(bytes *out, const glsl_shader *shader, const char *file_name, reel_position position,
                         const char *severity, const char *message);

/* A source line without its ending, not zero-terminated. Empty past the end, or out of memory. */
const char *glsl_source_line(const glsl_shader *shader, uint32_t line, size_t *length);

#endif
