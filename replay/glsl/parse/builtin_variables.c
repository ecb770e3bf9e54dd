/* The built-in variables, which are made when a shader first names them, and the built-in constants. */
#include "glsl/parse/parser.h"

#include <string.h>

enum {
    IN_VERTEX = 1 << REEL_VERTEX,
    IN_FRAGMENT = 1 << REEL_FRAGMENT,
    IN_BOTH = IN_VERTEX | IN_FRAGMENT,
    ANY_VERSION = 0
};

static const glsl_field depth_range_fields[] = {
    {"near", {GLSL_FLOAT, GLSL_HIGHP, 1, 1}, 0},
    {"far", {GLSL_FLOAT, GLSL_HIGHP, 1, 1}, 1},
    {"diff", {GLSL_FLOAT, GLSL_HIGHP, 1, 1}, 2},
};

static const glsl_struct depth_range = {.name = "gl_DepthRangeParameters",
                                        .fields = depth_range_fields,
                                        .field_count = 3,
                                        .scalars = 3,
                                        .index = UINT32_MAX,
                                        .depth = 1,
                                        .is_global = true};

/* Chapter 7 of both versions. */
static const struct builtin_variable {
    const char *name;
    glsl_builtin_variable builtin;
    glsl_type type;
    glsl_storage storage;
    unsigned stages;
    int version;
    uint32_t extension;
} builtin_variables[] = {
    {"gl_Position",
     GLSL_POSITION,
     {GLSL_FLOAT, GLSL_HIGHP, 4, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_VERTEX,
     ANY_VERSION},
    {"gl_PointSize", GLSL_POINT_SIZE, {GLSL_FLOAT, GLSL_MEDIUMP, 1, 1}, GLSL_BUILTIN_OUTPUT, IN_VERTEX, 100},
    {"gl_FragColor",
     GLSL_FRAG_COLOR,
     {GLSL_FLOAT, GLSL_MEDIUMP, 4, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_FRAGMENT,
     100},
    {"gl_FragData", GLSL_FRAG_DATA, {GLSL_FLOAT, GLSL_MEDIUMP, 4, 1}, GLSL_BUILTIN_OUTPUT, IN_FRAGMENT, 100},
    {"gl_FragCoord", GLSL_FRAG_COORD, {GLSL_FLOAT, GLSL_MEDIUMP, 4, 1}, GLSL_BUILTIN_INPUT, IN_FRAGMENT, 100},
    {"gl_FrontFacing",
     GLSL_FRONT_FACING,
     {GLSL_BOOL, GLSL_NO_PRECISION, 1, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     ANY_VERSION},
    {"gl_PointCoord",
     GLSL_POINT_COORD,
     {GLSL_FLOAT, GLSL_MEDIUMP, 2, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     ANY_VERSION},
    {"gl_DepthRange",
     GLSL_DEPTH_RANGE,
     {GLSL_STRUCT, GLSL_NO_PRECISION, 1, 1, 0, &depth_range},
     GLSL_BUILTIN_UNIFORM,
     IN_BOTH,
     ANY_VERSION},
    {"gl_DrawID",
     GLSL_DRAW_ID,
     {GLSL_INT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_UNIFORM,
     IN_VERTEX,
     ANY_VERSION,
     GLSL_ANGLE_MULTI_DRAW},
    {"gl_FragDepthEXT",
     GLSL_FRAG_DEPTH,
     {GLSL_FLOAT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_FRAGMENT,
     100,
     GLSL_EXT_FRAG_DEPTH},
    {"gl_SecondaryFragColorEXT",
     GLSL_SECONDARY_FRAG_COLOR,
     {GLSL_FLOAT, GLSL_MEDIUMP, 4, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_FRAGMENT,
     100,
     GLSL_EXT_BLEND_FUNC_EXTENDED},
    {"gl_SecondaryFragDataEXT",
     GLSL_SECONDARY_FRAG_DATA,
     {GLSL_FLOAT, GLSL_MEDIUMP, 4, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_FRAGMENT,
     100,
     GLSL_EXT_BLEND_FUNC_EXTENDED},
    {"gl_PointSize", GLSL_POINT_SIZE, {GLSL_FLOAT, GLSL_HIGHP, 1, 1}, GLSL_BUILTIN_OUTPUT, IN_VERTEX, 300},
    {"gl_VertexID", GLSL_VERTEX_ID, {GLSL_INT, GLSL_HIGHP, 1, 1}, GLSL_BUILTIN_INPUT, IN_VERTEX, 300},
    {"gl_InstanceID", GLSL_INSTANCE_ID, {GLSL_INT, GLSL_HIGHP, 1, 1}, GLSL_BUILTIN_INPUT, IN_VERTEX, 300},
    {"gl_FragCoord", GLSL_FRAG_COORD, {GLSL_FLOAT, GLSL_HIGHP, 4, 1}, GLSL_BUILTIN_INPUT, IN_FRAGMENT, 300},
    {"gl_FragDepth", GLSL_FRAG_DEPTH, {GLSL_FLOAT, GLSL_HIGHP, 1, 1}, GLSL_BUILTIN_OUTPUT, IN_FRAGMENT, 300},
    {"gl_ClipDistance",
     GLSL_CLIP_DISTANCE,
     {GLSL_FLOAT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_VERTEX,
     300,
     GLSL_CLIP_CULL_DISTANCE},
    {"gl_ClipDistance",
     GLSL_CLIP_DISTANCE,
     {GLSL_FLOAT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     300,
     GLSL_CLIP_CULL_DISTANCE},
    {"gl_CullDistance",
     GLSL_CULL_DISTANCE,
     {GLSL_FLOAT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_VERTEX,
     300,
     GLSL_CLIP_CULL_DISTANCE},
    {"gl_CullDistance",
     GLSL_CULL_DISTANCE,
     {GLSL_FLOAT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     300,
     GLSL_CLIP_CULL_DISTANCE},
    {"gl_ViewID_OVR",
     GLSL_VIEW_ID,
     {GLSL_UINT, GLSL_HIGHP, 1, 1},
     GLSL_BUILTIN_INPUT,
     IN_BOTH,
     300,
     GLSL_OVR_MULTIVIEW2},
    {"gl_SampleID",
     GLSL_SAMPLE_ID,
     {GLSL_INT, GLSL_LOWP, 1, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     300,
     GLSL_OES_SAMPLE_VARIABLES},
    {"gl_SamplePosition",
     GLSL_SAMPLE_POSITION,
     {GLSL_FLOAT, GLSL_MEDIUMP, 2, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     300,
     GLSL_OES_SAMPLE_VARIABLES},
    {"gl_SampleMaskIn",
     GLSL_SAMPLE_MASK_IN,
     {GLSL_INT, GLSL_HIGHP, 1, 1, 1},
     GLSL_BUILTIN_INPUT,
     IN_FRAGMENT,
     300,
     GLSL_OES_SAMPLE_VARIABLES},
    {"gl_SampleMask",
     GLSL_SAMPLE_MASK,
     {GLSL_INT, GLSL_HIGHP, 1, 1, 1},
     GLSL_BUILTIN_OUTPUT,
     IN_FRAGMENT,
     300,
     GLSL_OES_SAMPLE_VARIABLES},
    {"gl_NumSamples",
     GLSL_NUM_SAMPLES,
     {GLSL_INT, GLSL_LOWP, 1, 1},
     GLSL_BUILTIN_UNIFORM,
     IN_FRAGMENT,
     300,
     GLSL_OES_SAMPLE_VARIABLES},
};

static bool is_of_version(const glsl_parser *parser, int version) {
    return version == ANY_VERSION || version == parser->shader->version;
}

static int array_size(const glsl_shader *shader, const struct builtin_variable *row) {
    switch (row->builtin) {
    case GLSL_FRAG_DATA:
        return shader->webgl2 ? 1 : shader->limits.max_draw_buffers;
    case GLSL_SECONDARY_FRAG_DATA:
        return shader->limits.max_dual_source_draw_buffers;
    case GLSL_CLIP_DISTANCE:
        return shader->limits.max_clip_distances;
    case GLSL_CULL_DISTANCE:
        return shader->limits.max_cull_distances;
    default:
        return (int)row->type.array_size;
    }
}

static glsl_variable *make_variable(glsl_parser *parser, const struct builtin_variable *row,
                                    reel_position position) {
    glsl_variable *variable = glsl_new_variable(parser, row->name, position, row->type, row->storage);
    variable->builtin = row->builtin;
    variable->type.array_size = (uint32_t)array_size(parser->shader, row);
    ((variable_record *)variable)->is_unsized = row->extension == GLSL_CLIP_CULL_DISTANCE;
    return variable;
}

/* WEBGL_clip_cull_distance lets a branch that is never taken name what the context lacks. */
static glsl_variable *stand_in_for_cull_distances(glsl_parser *parser, const struct builtin_variable *row,
                                                  reel_position position) {
    enum {
        MOST_DISTANCES = 32
    };
    if (!parser->untaken_depth) {
        PARSE_FAIL(parser, position, "the context has no cull distances");
    }
    parser->stand_in_count++;
    glsl_type type = glsl_array_type(parser, position, row->type, MOST_DISTANCES);
    return glsl_new_variable(parser, row->name, position, type, GLSL_LOCAL);
}

glsl_variable *glsl_find_builtin_variable(glsl_parser *parser, const glsl_token *name) {
    glsl_shader *shader = parser->shader;
    for (size_t i = 0; i < COUNT_OF(builtin_variables); i++) {
        const struct builtin_variable *row = &builtin_variables[i];
        if (!(row->stages & (1u << shader->stage)) || !is_of_version(parser, row->version) ||
            strcmp(row->name, name->name->text) != 0) {
            continue;
        }
        glsl_use_extension(parser, row->extension, name);
        if (row->builtin == GLSL_CULL_DISTANCE && !shader->limits.max_cull_distances) {
            return stand_in_for_cull_distances(parser, row, name->position);
        }
        if (!shader->builtins[row->builtin]) {
            shader->builtins[row->builtin] = make_variable(parser, row, name->position);
        }
        return (glsl_variable *)shader->builtins[row->builtin];
    }
    PARSE_FAIL(parser, name->position, "'%s' is not declared", name->name->text);
}

const glsl_expression *glsl_make_builtin_constant(glsl_parser *parser, const glsl_token *name) {
    if (strncmp(name->name->text, "gl_M", strlen("gl_M")) != 0) {
        return NULL;
    }
    const glsl_limits *limits = &parser->shader->limits;
    const struct {
        const char *name;
        int value;
        int version;
        uint32_t extension;
    } constants[] = {
        {"gl_MaxVertexAttribs", limits->max_vertex_attribs},
        {"gl_MaxVertexUniformVectors", limits->max_vertex_uniform_vectors},
        {"gl_MaxFragmentUniformVectors", limits->max_fragment_uniform_vectors},
        {"gl_MaxVaryingVectors", limits->max_varying_vectors, 100},
        {"gl_MaxVertexTextureImageUnits", limits->max_vertex_texture_image_units},
        {"gl_MaxTextureImageUnits", limits->max_texture_image_units},
        {"gl_MaxCombinedTextureImageUnits", limits->max_combined_texture_image_units},
        {"gl_MaxDrawBuffers", limits->max_draw_buffers},
        {"gl_MaxDualSourceDrawBuffersEXT", limits->max_dual_source_draw_buffers, ANY_VERSION,
         GLSL_EXT_BLEND_FUNC_EXTENDED},
        {"gl_MaxVertexOutputVectors", limits->max_vertex_output_components / 4, 300},
        {"gl_MaxFragmentInputVectors", limits->max_fragment_input_components / 4, 300},
        {"gl_MinProgramTexelOffset", limits->min_program_texel_offset, 300},
        {"gl_MaxProgramTexelOffset", limits->max_program_texel_offset, 300},
        {"gl_MaxClipDistances", limits->max_clip_distances, 300, GLSL_CLIP_CULL_DISTANCE},
        {"gl_MaxCullDistances", limits->max_cull_distances, 300, GLSL_CLIP_CULL_DISTANCE},
        {"gl_MaxCombinedClipAndCullDistances", limits->max_combined_clip_and_cull_distances, 300,
         GLSL_CLIP_CULL_DISTANCE},
        {"gl_MaxSamples", limits->max_samples, 300, GLSL_OES_SAMPLE_VARIABLES},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (is_of_version(parser, constants[i].version) && strcmp(constants[i].name, name->name->text) == 0) {
            glsl_use_extension(parser, constants[i].extension, name);
            glsl_expression *literal =
                glsl_make_literal(parser, name->position, GLSL_INT, (glsl_scalar){.i = constants[i].value});
            literal->type.precision = GLSL_MEDIUMP;
            return literal;
        }
    }
    return NULL;
}
