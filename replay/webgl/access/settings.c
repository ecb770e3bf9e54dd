/* The fixed-function state. */
#include "webgl/access/lister.h"

enum {
    NO_SETTING = SLOT_EVERY
};

static uint32_t pixel_store_word(uint32_t name) {
    switch (name) {
    case GL_PACK_ALIGNMENT:
        return WORD_OF(pack_alignment);
    case GL_UNPACK_ALIGNMENT:
        return WORD_OF(unpack_alignment);
    case GL_UNPACK_FLIP_Y_WEBGL:
        return WORD_OF(unpack_flip_y);
    case GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL:
        return WORD_OF(unpack_premultiply_alpha);
    default:
        return WORD_OF(unpack_colorspace_conversion);
    }
}

/* For the calls that set one slot. */
static uint32_t setting_word(const lister *list) {
    switch (list->record->function->opcode) {
    case REEL_OP_blendColor:
        return WORD_OF(blend_color);
    case REEL_OP_blendEquation:
    case REEL_OP_blendEquationSeparate:
        return WORD_OF(blend_equation);
    case REEL_OP_blendFunc:
    case REEL_OP_blendFuncSeparate:
        return WORD_OF(blend_func);
    case REEL_OP_clearColor:
        return WORD_OF(clear_color);
    case REEL_OP_clearDepth:
        return WORD_OF(clear_depth);
    case REEL_OP_clearStencil:
        return WORD_OF(clear_stencil);
    case REEL_OP_clipControlEXT:
        return WORD_OF(clip_control);
    case REEL_OP_colorMask:
        return WORD_OF(color_mask);
    case REEL_OP_cullFace:
        return WORD_OF(cull_face);
    case REEL_OP_depthFunc:
        return WORD_OF(depth_func);
    case REEL_OP_depthMask:
        return WORD_OF(depth_mask);
    case REEL_OP_depthRange:
        return WORD_OF(depth_range);
    case REEL_OP_frontFace:
        return WORD_OF(front_face);
    case REEL_OP_hint:
        return list_argument(list, 0) == GL_GENERATE_MIPMAP_HINT ? WORD_OF(mipmap_hint)
                                                                 : WORD_OF(derivative_hint);
    case REEL_OP_lineWidth:
        return WORD_OF(line_width);
    case REEL_OP_pixelStorei:
        return pixel_store_word(list_argument(list, 0));
    case REEL_OP_polygonModeWEBGL:
        return WORD_OF(polygon_mode);
    case REEL_OP_polygonOffset:
    case REEL_OP_polygonOffsetClampEXT:
        return WORD_OF(polygon_offset);
    case REEL_OP_sampleCoverage:
        return WORD_OF(coverage_value);
    case REEL_OP_scissor:
        return WORD_OF(scissor);
    case REEL_OP_viewport:
        return WORD_OF(viewport);
    default:
        return NO_SETTING;
    }
}

static void list_stencil(const lister *list, access_mode mode, uint32_t face, uint32_t front_word) {
    if (face != GL_BACK) {
        list_slot(list, mode, list->context->id, SLOT_SETTING, front_word);
    }
    if (face != GL_FRONT) {
        list_slot(list, mode, list->context->id, SLOT_SETTING, front_word + sizeof(webgl_stencil_face) / 4);
    }
}

static void list_capability(const lister *list) {
    for (uint32_t i = 0; i < WEBGL_CAPABILITY_COUNT; i++) {
        if (webgl_capability_enums[i] == list_argument(list, 0)) {
            list_write(list, list->context->id, SLOT_CAPABILITY, i);
        }
    }
}

bool list_settings(const lister *list) {
    const reel_function *function = list->record->function;
    reel_opcode opcode = function->opcode;
    bool is_separate = opcode == REEL_OP_stencilFuncSeparate || opcode == REEL_OP_stencilMaskSeparate ||
                       opcode == REEL_OP_stencilOpSeparate;
    uint32_t face = is_separate ? list_argument(list, 0) : GL_FRONT_AND_BACK;
    switch (opcode) {
    case REEL_OP_enable:
    case REEL_OP_disable:
        list_capability(list);
        return true;
    case REEL_OP_stencilFunc:
    case REEL_OP_stencilFuncSeparate:
        list_stencil(list, ACCESS_WRITE, face, WORD_OF(stencil[0].func));
        return true;
    case REEL_OP_stencilMask:
    case REEL_OP_stencilMaskSeparate:
        list_stencil(list, ACCESS_WRITE, face, WORD_OF(stencil[0].write_mask));
        return true;
    case REEL_OP_stencilOp:
    case REEL_OP_stencilOpSeparate:
        list_stencil(list, ACCESS_WRITE, face, WORD_OF(stencil[0].fail));
        return true;
    default:
        break;
    }
    uint32_t word = setting_word(list);
    if (word != NO_SETTING) {
        list_write(list, list->context->id, SLOT_SETTING, word);
    }
    return word != NO_SETTING;
}

void list_draw_settings(const lister *list) {
    const uint32_t *enabled = list->context->settings.enabled;
    list_read(list, list->context->id, SLOT_CAPABILITY, SLOT_EVERY);
    LIST_SETTING(list, ACCESS_READ, clip_control);
    LIST_SETTING(list, ACCESS_READ, color_mask);
    LIST_SETTING(list, ACCESS_READ, depth_range);
    LIST_SETTING(list, ACCESS_READ, front_face);
    LIST_SETTING(list, ACCESS_READ, derivative_hint);
    LIST_SETTING(list, ACCESS_READ, line_width);
    LIST_SETTING(list, ACCESS_READ, polygon_mode);
    LIST_SETTING(list, ACCESS_READ, viewport);
    if (enabled[WEBGL_BLEND]) {
        LIST_SETTING(list, ACCESS_READ, blend_color);
        LIST_SETTING(list, ACCESS_READ, blend_equation);
        LIST_SETTING(list, ACCESS_READ, blend_func);
    }
    if (enabled[WEBGL_CULL_FACE]) {
        LIST_SETTING(list, ACCESS_READ, cull_face);
    }
    if (enabled[WEBGL_DEPTH_TEST]) {
        LIST_SETTING(list, ACCESS_READ, depth_func);
        LIST_SETTING(list, ACCESS_READ, depth_mask);
    }
    if (enabled[WEBGL_POLYGON_OFFSET_FILL] || enabled[WEBGL_POLYGON_OFFSET_LINE]) {
        LIST_SETTING(list, ACCESS_READ, polygon_offset);
    }
    if (enabled[WEBGL_SAMPLE_COVERAGE]) {
        LIST_SETTING(list, ACCESS_READ, coverage_value);
    }
    if (enabled[WEBGL_SCISSOR_TEST]) {
        LIST_SETTING(list, ACCESS_READ, scissor);
    }
    if (enabled[WEBGL_STENCIL_TEST]) {
        list_stencil(list, ACCESS_READ, GL_FRONT_AND_BACK, WORD_OF(stencil[0].func));
        list_stencil(list, ACCESS_READ, GL_FRONT_AND_BACK, WORD_OF(stencil[0].fail));
        list_stencil(list, ACCESS_READ, GL_FRONT_AND_BACK, WORD_OF(stencil[0].write_mask));
    }
}
