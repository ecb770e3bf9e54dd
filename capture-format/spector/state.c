/* Which parameters Spector.js shows, in its order. What they are stands in state.api. */
#include "spector/state.h"

const char *const spector_group_names[SPECTOR_GROUP_COUNT] = {
    "AlignmentState", "BlendState", "ClearState",      "ColorState",         "CoverageState", "CullState",
    "DepthState",     "DrawState",  "MipmapHintState", "PolygonOffsetState", "ScissorState",  "StencilState",
};

// clang-format off
#define ROW(group, name, form) {SPECTOR_##group, #name, GL_##name, SPECTOR_##form, &api_state_parameters[STATE_##name]}
#define ROW_2(group, name, form) {SPECTOR_##group, #name, GL_##name, SPECTOR_##form, &api_state_parameters[STATE_##name], true}
// clang-format on

const spector_parameter spector_parameters[SPECTOR_PARAMETER_COUNT] = {
    ROW(ALIGNMENT, PACK_ALIGNMENT, NUMBER),
    ROW(ALIGNMENT, UNPACK_ALIGNMENT, NUMBER),
    ROW(ALIGNMENT, UNPACK_COLORSPACE_CONVERSION_WEBGL, NAME),
    ROW(ALIGNMENT, UNPACK_FLIP_Y_WEBGL, BOOL),
    ROW(ALIGNMENT, UNPACK_PREMULTIPLY_ALPHA_WEBGL, BOOL),
    ROW_2(ALIGNMENT, PACK_ROW_LENGTH, NUMBER),
    ROW_2(ALIGNMENT, PACK_SKIP_PIXELS, NUMBER),
    ROW_2(ALIGNMENT, PACK_SKIP_ROWS, NUMBER),
    ROW_2(ALIGNMENT, UNPACK_IMAGE_HEIGHT, NUMBER),
    ROW_2(ALIGNMENT, UNPACK_SKIP_PIXELS, NUMBER),
    ROW_2(ALIGNMENT, UNPACK_SKIP_ROWS, NUMBER),
    ROW_2(ALIGNMENT, UNPACK_SKIP_IMAGES, NUMBER),
    ROW_2(ALIGNMENT, UNPACK_ROW_LENGTH, NUMBER), /* Only the companion and an export have it. */
    ROW(BLEND, BLEND, BOOL),
    ROW(BLEND, BLEND_COLOR, NUMBER),
    ROW(BLEND, BLEND_DST_ALPHA, NAME),
    ROW(BLEND, BLEND_DST_RGB, NAME),
    ROW(BLEND, BLEND_EQUATION_ALPHA, NAME),
    ROW(BLEND, BLEND_EQUATION_RGB, NAME),
    ROW(BLEND, BLEND_SRC_ALPHA, NAME),
    ROW(BLEND, BLEND_SRC_RGB, NAME),
    ROW(CLEAR, COLOR_CLEAR_VALUE, NUMBER),
    ROW(CLEAR, DEPTH_CLEAR_VALUE, NUMBER),
    ROW(CLEAR, STENCIL_CLEAR_VALUE, NUMBER),
    ROW(COLOR, COLOR_WRITEMASK, BOOL),
    ROW(COVERAGE, SAMPLE_COVERAGE_VALUE, NUMBER),
    ROW(COVERAGE, SAMPLE_COVERAGE_INVERT, BOOL),
    ROW_2(COVERAGE, SAMPLE_COVERAGE, BOOL),
    ROW_2(COVERAGE, SAMPLE_ALPHA_TO_COVERAGE, BOOL),
    ROW(CULL, CULL_FACE, BOOL),
    ROW(CULL, CULL_FACE_MODE, NAME),
    ROW(DEPTH, DEPTH_TEST, BOOL),
    ROW(DEPTH, DEPTH_FUNC, NAME),
    ROW(DEPTH, DEPTH_RANGE, NUMBER),
    ROW(DEPTH, DEPTH_WRITEMASK, BOOL),
    ROW(DRAW, DITHER, BOOL),
    ROW(DRAW, VIEWPORT, NUMBER),
    ROW(DRAW, FRONT_FACE, NAME),
    ROW(DRAW, FRAGMENT_SHADER_DERIVATIVE_HINT_OES, NUMBER),
    ROW_2(DRAW, RASTERIZER_DISCARD, BOOL),
    ROW(MIPMAP_HINT, GENERATE_MIPMAP_HINT, NUMBER),
    ROW(POLYGON_OFFSET, POLYGON_OFFSET_FILL, BOOL),
    ROW(POLYGON_OFFSET, POLYGON_OFFSET_FACTOR, NUMBER),
    ROW(POLYGON_OFFSET, POLYGON_OFFSET_UNITS, NUMBER),
    ROW(SCISSOR, SCISSOR_TEST, BOOL),
    ROW(SCISSOR, SCISSOR_BOX, NUMBER),
    ROW(STENCIL, STENCIL_TEST, BOOL),
    ROW(STENCIL, STENCIL_BACK_FAIL, NAME),
    ROW(STENCIL, STENCIL_BACK_FUNC, NAME),
    ROW(STENCIL, STENCIL_BACK_PASS_DEPTH_FAIL, NAME),
    ROW(STENCIL, STENCIL_BACK_PASS_DEPTH_PASS, NAME),
    ROW(STENCIL, STENCIL_BACK_REF, NUMBER),
    ROW(STENCIL, STENCIL_BACK_VALUE_MASK, MASK),
    ROW(STENCIL, STENCIL_BACK_WRITEMASK, MASK),
    ROW(STENCIL, STENCIL_FAIL, NAME),
    ROW(STENCIL, STENCIL_FUNC, NAME),
    ROW(STENCIL, STENCIL_PASS_DEPTH_FAIL, NAME),
    ROW(STENCIL, STENCIL_PASS_DEPTH_PASS, NAME),
    ROW(STENCIL, STENCIL_REF, NUMBER),
    ROW(STENCIL, STENCIL_VALUE_MASK, MASK),
    ROW(STENCIL, STENCIL_WRITEMASK, MASK),
};

const char *spector_parameter_key(const spector_parameter *parameter, bool is_webgl2) {
    bool is_renamed = is_webgl2 && parameter->gl_name == GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES;
    return is_renamed ? "FRAGMENT_SHADER_DERIVATIVE_HINT" : parameter->name;
}

const double *spector_state_get(const spector_state *state, uint32_t gl_name) {
    size_t index = 0;
    while (index + 1 < SPECTOR_PARAMETER_COUNT && spector_parameters[index].gl_name != gl_name) {
        index++;
    }
    return state->values[index];
}

bool spector_state_same(const spector_state *a, const spector_state *b, size_t parameter) {
    for (uint32_t i = 0; i < spector_parameters[parameter].row->count; i++) {
        if (a->values[parameter][i] != b->values[parameter][i]) {
            return false;
        }
    }
    return true;
}

const api_setter *spector_setter_of(const reel_record *call, const spector_parameter *parameter) {
    const reel_function *function = call->function;
    const api_setter *setter = (int)function->opcode < API_OPCODE_LIMIT && !function->extension
                                   ? api_setters[function->opcode]
                                   : NULL;
    for (; setter && setter->opcode; setter++) {
        if (setter->setting == parameter->row->setting && api_setter_is_selected(setter, call->args)) {
            return setter;
        }
    }
    return NULL;
}
