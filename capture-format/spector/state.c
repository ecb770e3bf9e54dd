#include "spector/state.h"

const char *const spector_group_names[SPECTOR_GROUP_COUNT] = {
    "AlignmentState", "BlendState", "ClearState",      "ColorState",         "CoverageState", "CullState",
    "DepthState",     "DrawState",  "MipmapHintState", "PolygonOffsetState", "ScissorState",  "StencilState",
};

#define ROW(group, name, form, count, setter, selector, argument)                                            \
    { SPECTOR_##group, #name, GL_##name, SPECTOR_##form, count, REEL_OP_##setter, selector, argument }
#define SWITCH(group, name) ROW(group, name, BOOL, 1, enable, GL_##name, 1)

const spector_parameter spector_parameters[SPECTOR_PARAMETER_COUNT] = {
    ROW(ALIGNMENT, PACK_ALIGNMENT, NUMBER, 1, pixelStorei, GL_PACK_ALIGNMENT, 1),
    ROW(ALIGNMENT, UNPACK_ALIGNMENT, NUMBER, 1, pixelStorei, GL_UNPACK_ALIGNMENT, 1),
    ROW(ALIGNMENT, UNPACK_COLORSPACE_CONVERSION_WEBGL, NAME, 1, pixelStorei,
        GL_UNPACK_COLORSPACE_CONVERSION_WEBGL, 1),
    ROW(ALIGNMENT, UNPACK_FLIP_Y_WEBGL, BOOL, 1, pixelStorei, GL_UNPACK_FLIP_Y_WEBGL, 1),
    ROW(ALIGNMENT, UNPACK_PREMULTIPLY_ALPHA_WEBGL, BOOL, 1, pixelStorei, GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL,
        1),
    SWITCH(BLEND, BLEND),
    ROW(BLEND, BLEND_COLOR, NUMBER, 4, blendColor, 0, 0),
    ROW(BLEND, BLEND_DST_ALPHA, NAME, 1, blendFuncSeparate, 0, 3),
    ROW(BLEND, BLEND_DST_RGB, NAME, 1, blendFuncSeparate, 0, 1),
    ROW(BLEND, BLEND_EQUATION_ALPHA, NAME, 1, blendEquationSeparate, 0, 1),
    ROW(BLEND, BLEND_EQUATION_RGB, NAME, 1, blendEquationSeparate, 0, 0),
    ROW(BLEND, BLEND_SRC_ALPHA, NAME, 1, blendFuncSeparate, 0, 2),
    ROW(BLEND, BLEND_SRC_RGB, NAME, 1, blendFuncSeparate, 0, 0),
    ROW(CLEAR, COLOR_CLEAR_VALUE, NUMBER, 4, clearColor, 0, 0),
    ROW(CLEAR, DEPTH_CLEAR_VALUE, NUMBER, 1, clearDepth, 0, 0),
    ROW(CLEAR, STENCIL_CLEAR_VALUE, NUMBER, 1, clearStencil, 0, 0),
    ROW(COLOR, COLOR_WRITEMASK, BOOL, 4, colorMask, 0, 0),
    ROW(COVERAGE, SAMPLE_COVERAGE_VALUE, NUMBER, 1, sampleCoverage, 0, 0),
    ROW(COVERAGE, SAMPLE_COVERAGE_INVERT, BOOL, 1, sampleCoverage, 0, 1),
    SWITCH(CULL, CULL_FACE),
    ROW(CULL, CULL_FACE_MODE, NAME, 1, cullFace, 0, 0),
    SWITCH(DEPTH, DEPTH_TEST),
    ROW(DEPTH, DEPTH_FUNC, NAME, 1, depthFunc, 0, 0),
    ROW(DEPTH, DEPTH_RANGE, NUMBER, 2, depthRange, 0, 0),
    ROW(DEPTH, DEPTH_WRITEMASK, BOOL, 1, depthMask, 0, 0),
    SWITCH(DRAW, DITHER),
    ROW(DRAW, VIEWPORT, NUMBER, 4, viewport, 0, 0),
    ROW(DRAW, FRONT_FACE, NAME, 1, frontFace, 0, 0),
    ROW(DRAW, FRAGMENT_SHADER_DERIVATIVE_HINT_OES, NUMBER, 1, hint, GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES,
        1),
    ROW(MIPMAP_HINT, GENERATE_MIPMAP_HINT, NUMBER, 1, hint, GL_GENERATE_MIPMAP_HINT, 1),
    SWITCH(POLYGON_OFFSET, POLYGON_OFFSET_FILL),
    ROW(POLYGON_OFFSET, POLYGON_OFFSET_FACTOR, NUMBER, 1, polygonOffset, 0, 0),
    ROW(POLYGON_OFFSET, POLYGON_OFFSET_UNITS, NUMBER, 1, polygonOffset, 0, 1),
    SWITCH(SCISSOR, SCISSOR_TEST),
    ROW(SCISSOR, SCISSOR_BOX, NUMBER, 4, scissor, 0, 0),
    SWITCH(STENCIL, STENCIL_TEST),
    ROW(STENCIL, STENCIL_BACK_FAIL, NAME, 1, stencilOpSeparate, GL_BACK, 1),
    ROW(STENCIL, STENCIL_BACK_FUNC, NAME, 1, stencilFuncSeparate, GL_BACK, 1),
    ROW(STENCIL, STENCIL_BACK_PASS_DEPTH_FAIL, NAME, 1, stencilOpSeparate, GL_BACK, 2),
    ROW(STENCIL, STENCIL_BACK_PASS_DEPTH_PASS, NAME, 1, stencilOpSeparate, GL_BACK, 3),
    ROW(STENCIL, STENCIL_BACK_REF, NUMBER, 1, stencilFuncSeparate, GL_BACK, 2),
    ROW(STENCIL, STENCIL_BACK_VALUE_MASK, MASK, 1, stencilFuncSeparate, GL_BACK, 3),
    ROW(STENCIL, STENCIL_BACK_WRITEMASK, MASK, 1, stencilMaskSeparate, GL_BACK, 1),
    ROW(STENCIL, STENCIL_FAIL, NAME, 1, stencilOpSeparate, GL_FRONT, 1),
    ROW(STENCIL, STENCIL_FUNC, NAME, 1, stencilFuncSeparate, GL_FRONT, 1),
    ROW(STENCIL, STENCIL_PASS_DEPTH_FAIL, NAME, 1, stencilOpSeparate, GL_FRONT, 2),
    ROW(STENCIL, STENCIL_PASS_DEPTH_PASS, NAME, 1, stencilOpSeparate, GL_FRONT, 3),
    ROW(STENCIL, STENCIL_REF, NUMBER, 1, stencilFuncSeparate, GL_FRONT, 2),
    ROW(STENCIL, STENCIL_VALUE_MASK, MASK, 1, stencilFuncSeparate, GL_FRONT, 3),
    ROW(STENCIL, STENCIL_WRITEMASK, MASK, 1, stencilMaskSeparate, GL_FRONT, 1),
};

const double *spector_state_get(const spector_state *state, uint32_t gl_name) {
    size_t index = 0;
    while (index + 1 < SPECTOR_PARAMETER_COUNT && spector_parameters[index].gl_name != gl_name) {
        index++;
    }
    return state->values[index];
}

bool spector_state_same(const spector_state *a, const spector_state *b, size_t parameter) {
    for (uint32_t i = 0; i < spector_parameters[parameter].count; i++) {
        if (a->values[parameter][i] != b->values[parameter][i]) {
            return false;
        }
    }
    return true;
}

static reel_record for_both_faces(reel_opcode opcode, const reel_value *args) {
    return (reel_record){.function = reel_function_by_opcode(opcode),
                         .args = {value_integer(GL_FRONT_AND_BACK), args[0], args[1], args[2]}};
}

reel_record spector_general_call(const reel_record *call) {
    const reel_value *args = call->args;
    reel_opcode opcode = call->function->opcode;
    switch (opcode) {
    case REEL_OP_enable:
    case REEL_OP_disable:
        return (reel_record){.function = reel_function_by_opcode(REEL_OP_enable),
                             .args = {args[0], value_bool(opcode == REEL_OP_enable)}};
    case REEL_OP_blendFunc:
        return (reel_record){.function = reel_function_by_opcode(REEL_OP_blendFuncSeparate),
                             .args = {args[0], args[1], args[0], args[1]}};
    case REEL_OP_blendEquation:
        return (reel_record){.function = reel_function_by_opcode(REEL_OP_blendEquationSeparate),
                             .args = {args[0], args[0]}};
    case REEL_OP_stencilFunc:
        return for_both_faces(REEL_OP_stencilFuncSeparate, args);
    case REEL_OP_stencilMask:
        return for_both_faces(REEL_OP_stencilMaskSeparate, args);
    case REEL_OP_stencilOp:
        return for_both_faces(REEL_OP_stencilOpSeparate, args);
    default:
        return *call;
    }
}

bool spector_call_sets(const reel_record *general_call, const spector_parameter *parameter) {
    if (general_call->function->opcode != parameter->setter) {
        return false;
    }
    int64_t selector = general_call->args[0].integer;
    bool is_face = parameter->selector == GL_FRONT || parameter->selector == GL_BACK;
    return !parameter->selector || selector == parameter->selector ||
           (is_face && selector == GL_FRONT_AND_BACK);
}
