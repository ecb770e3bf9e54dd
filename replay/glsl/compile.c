/* One compilation from start to end, with its limits and the names of the extensions. */
#include "glsl/compile.h"

#include "glsl/parse/parser.h"

#include <stdlib.h>
#include <string.h>

enum {
    MASK_BITS = 32
};

/* The context stays, since it holds the diagnostics. */
typedef struct compilation {
    glsl_shader shader;
    arena pool;
    glsl_context context;
} compilation;

static const struct {
    glsl_extension extension;
    const char *name;
    const char *webgl_name;
} extensions[] = {
    {GLSL_OES_STANDARD_DERIVATIVES, "GL_OES_standard_derivatives", "OES_standard_derivatives"},
    {GLSL_EXT_FRAG_DEPTH, "GL_EXT_frag_depth", "EXT_frag_depth"},
    {GLSL_EXT_DRAW_BUFFERS, "GL_EXT_draw_buffers", "WEBGL_draw_buffers"},
    {GLSL_EXT_SHADER_TEXTURE_LOD, "GL_EXT_shader_texture_lod", "EXT_shader_texture_lod"},
    {GLSL_EXT_BLEND_FUNC_EXTENDED, "GL_EXT_blend_func_extended", "WEBGL_blend_func_extended"},
    {GLSL_ANGLE_MULTI_DRAW, "GL_ANGLE_multi_draw", "WEBGL_multi_draw"},
    {GLSL_CLIP_CULL_DISTANCE, "GL_EXT_clip_cull_distance", "WEBGL_clip_cull_distance"},
    {GLSL_OVR_MULTIVIEW2, "GL_OVR_multiview2", "OVR_multiview2"},
    {GLSL_NV_NOPERSPECTIVE, "GL_NV_shader_noperspective_interpolation",
     "NV_shader_noperspective_interpolation"},
    {GLSL_OES_SAMPLE_VARIABLES, "GL_OES_sample_variables", "OES_sample_variables"},
    {GLSL_OES_MULTISAMPLE_INTERPOLATION, "GL_OES_shader_multisample_interpolation",
     "OES_shader_multisample_interpolation"},
    {GLSL_EXT_CONSERVATIVE_DEPTH, "GL_EXT_conservative_depth", "EXT_conservative_depth"},
};

static int or_default(int value, int fallback) {
    return value > 0 ? value : fallback;
}

/* For things that a mask has one bit for. */
static int small_count(int value, int fallback) {
    return value > MASK_BITS ? MASK_BITS : or_default(value, fallback);
}

static glsl_limits limits_with_defaults(const glsl_options *options) {
    const glsl_limits *given = &options->limits;
    int vertex_units = given->max_vertex_texture_image_units;
    bool culls = given->max_cull_distances >= 0;
    bool has_draw_buffers = options->webgl2 || (options->extensions & GLSL_EXT_DRAW_BUFFERS);
    return (glsl_limits){
        .max_vertex_attribs = or_default(given->max_vertex_attribs, 16),
        .max_vertex_uniform_vectors = or_default(given->max_vertex_uniform_vectors, 4096),
        .max_fragment_uniform_vectors = or_default(given->max_fragment_uniform_vectors, 4096),
        .max_varying_vectors = or_default(given->max_varying_vectors, 32),
        .max_vertex_texture_image_units = vertex_units < 0 ? 0 : or_default(vertex_units, 32),
        .max_texture_image_units = or_default(given->max_texture_image_units, 32),
        .max_combined_texture_image_units = or_default(given->max_combined_texture_image_units, 64),
        .max_draw_buffers = has_draw_buffers ? small_count(given->max_draw_buffers, 8) : 1,
        .max_dual_source_draw_buffers = small_count(given->max_dual_source_draw_buffers, 1),
        .max_vertex_output_components = or_default(given->max_vertex_output_components, 128),
        .max_fragment_input_components = or_default(given->max_fragment_input_components, 128),
        .min_program_texel_offset =
            given->min_program_texel_offset < 0 ? given->min_program_texel_offset : -8,
        .max_program_texel_offset = or_default(given->max_program_texel_offset, 7),
        .max_vertex_uniform_blocks = or_default(given->max_vertex_uniform_blocks, 12),
        .max_fragment_uniform_blocks = or_default(given->max_fragment_uniform_blocks, 12),
        .max_combined_uniform_blocks = or_default(given->max_combined_uniform_blocks, 24),
        .max_uniform_block_size = or_default(given->max_uniform_block_size, 65536),
        .max_transform_feedback_interleaved_components =
            or_default(given->max_transform_feedback_interleaved_components, 64),
        .max_transform_feedback_separate_components =
            or_default(given->max_transform_feedback_separate_components, 4),
        .max_transform_feedback_separate_attribs =
            or_default(given->max_transform_feedback_separate_attribs, 4),
        .max_clip_distances = small_count(given->max_clip_distances, 8),
        .max_cull_distances = culls ? small_count(given->max_cull_distances, 8) : 0,
        .max_combined_clip_and_cull_distances =
            culls ? small_count(given->max_combined_clip_and_cull_distances, 8) : 0,
        .max_views = or_default(given->max_views, 4),
        .max_samples = small_count(given->max_samples, 4),
    };
}

static void compile(glsl_context *context, const char *source, size_t length) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (length > GLSL_MAX_SOURCE_SIZE) {
        glsl_fail(context, context->position, "the source is larger than the limit of %d MiB",
                  GLSL_MAX_SOURCE_SIZE >> 20);
    }
    length = length ? strnlen(source, length) : 0; /* The browser stops at a zero byte too. */
    char *copy = memcpy(glsl_alloc(context, length + 1), length ? source : "", length);
    if (context->options->from_file && strncmp(copy, byte_order_mark, strlen(byte_order_mark)) == 0) {
        copy += strlen(byte_order_mark);
        length -= strlen(byte_order_mark);
    }
    context->shader->source = copy;
    context->shader->source_length = length;
    const glsl_line_map *line_map = context->shader->line_map;
    if (line_map && line_map->error.message) {
        glsl_fail(context, line_map->error.position, "%s", line_map->error.message);
    }
    glsl_parse_shader(context, copy, length);
}

static bool try_compile(glsl_context *context, const char *source, size_t length) {
    if (setjmp(context->on_error)) {
        return false;
    }
    compile(context, source, length);
    return true;
}

const char *glsl_extension_name(glsl_extension extension) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i].extension == extension) {
            return extensions[i].name;
        }
    }
    return "";
}

const char *glsl_extension_source_name(glsl_extension extension) {
    return extension == GLSL_CLIP_CULL_DISTANCE ? "GL_ANGLE_clip_cull_distance"
                                                : glsl_extension_name(extension);
}

const char *glsl_extension_webgl_name(glsl_extension extension) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i].extension == extension) {
            return extensions[i].webgl_name;
        }
    }
    return "";
}

uint32_t glsl_extension_from_webgl_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcasecmp(extensions[i].webgl_name, name) == 0) {
            return extensions[i].extension;
        }
    }
    return 0;
}

uint32_t reel_glsl_find_extension(const char *name) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *known = glsl_extension_source_name(extensions[i].extension);
        if (strcmp(name, known) == 0 || strcmp(name, known + strlen("GL_")) == 0) {
            return extensions[i].extension;
        }
    }
    return strcmp(name, "all") == 0 ? GLSL_ALL_EXTENSIONS : glsl_extension_from_webgl_name(name);
}

reel_status reel_glsl_check_define(const char *define, reel_error *error) {
    static const char empty[] = "#undef void\n#undef main\nvoid main() {}";
    glsl_shader *trial =
        glsl_compile(empty, strlen(empty), &(glsl_options){.defines = &define, .define_count = 1});
    reel_status status = trial ? REEL_OK : error_out_of_memory(error);
    if (trial && !trial->valid) {
        status = reel_error_set(error, REEL_ERROR_ARGUMENT, "%s", trial->error->message);
    }
    glsl_shader_free(trial);
    return status;
}

glsl_shader *glsl_compile(const char *source, size_t length, const glsl_options *options) {
    compilation *whole = calloc(1, sizeof *whole);
    if (!whole) {
        return NULL;
    }
    glsl_shader *shader = &whole->shader;
    shader->stage = options->stage;
    shader->version = 100;
    shader->webgl2 = options->webgl2;
    shader->source = "";
    shader->line_map = options->line_map;
    shader->limits = limits_with_defaults(options);
    whole->pool.limit = GLSL_MAX_MEMORY;

    glsl_context *context = &whole->context;
    context->pool = &whole->pool;
    context->shader = shader;
    context->options = options;
    context->position = (reel_position){1, 1};
    shader->valid = try_compile(context, source, length);
    map_free(&context->field_numbers);
    shader->diagnostics = context->diagnostics;
    shader->diagnostic_count = context->diagnostic_count;
    shader->error = shader->valid ? NULL : &context->diagnostics[context->diagnostic_count - 1];
    return shader;
}

void glsl_shader_free(glsl_shader *shader) {
    if (shader) {
        arena_free(&((compilation *)shader)->pool);
        free(shader->lines);
        free(shader);
    }
}
