/* The calls that set fixed-function state. */
#include "webgl/settings.h"

#include <math.h>
#include <string.h>

const uint32_t webgl_capability_enums[WEBGL_CAPABILITY_COUNT] = {
    [WEBGL_BLEND] = GL_BLEND,
    [WEBGL_CULL_FACE] = GL_CULL_FACE,
    [WEBGL_DEPTH_TEST] = GL_DEPTH_TEST,
    [WEBGL_DITHER] = GL_DITHER,
    [WEBGL_POLYGON_OFFSET_FILL] = GL_POLYGON_OFFSET_FILL,
    [WEBGL_SAMPLE_ALPHA_TO_COVERAGE] = GL_SAMPLE_ALPHA_TO_COVERAGE,
    [WEBGL_SAMPLE_COVERAGE] = GL_SAMPLE_COVERAGE,
    [WEBGL_SCISSOR_TEST] = GL_SCISSOR_TEST,
    [WEBGL_STENCIL_TEST] = GL_STENCIL_TEST,
    [WEBGL_DEPTH_CLAMP] = GL_DEPTH_CLAMP_EXT,
    [WEBGL_POLYGON_OFFSET_LINE] = GL_POLYGON_OFFSET_LINE_WEBGL,
};

void settings_init(webgl_settings *settings, int32_t width, int32_t height) {
    const webgl_stencil_face stencil = {GL_ALWAYS, 0, UINT32_MAX, GL_KEEP, GL_KEEP, GL_KEEP, UINT32_MAX};
    *settings = (webgl_settings){
        .enabled = {[WEBGL_DITHER] = true},
        .blend_equation = {GL_FUNC_ADD, GL_FUNC_ADD},
        .blend_func = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        .clear_depth = 1,
        .clip_control = {GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT},
        .color_mask = {true, true, true, true},
        .cull_face = GL_BACK,
        .depth_func = GL_LESS,
        .depth_mask = true,
        .depth_range = {0, 1},
        .front_face = GL_CCW,
        .mipmap_hint = GL_DONT_CARE,
        .derivative_hint = GL_DONT_CARE,
        .line_width = 1,
        .polygon_mode = GL_FILL_WEBGL,
        .coverage_value = 1,
        .scissor = {0, 0, width, height},
        .stencil = {stencil, stencil},
        .viewport = {0, 0, width, height},
        .pack_alignment = 4,
        .unpack_alignment = 4,
        .unpack_colorspace_conversion = GL_BROWSER_DEFAULT_WEBGL,
    };
}

static webgl_settings *settings_of(const webgl_call *call) {
    return &call->context->settings;
}

/* Copies `value` over `field`, and tells the back end when that changed anything. */
static inline void store(webgl_call *call, webgl_part part, void *field, const void *value, size_t size) {
    call->effect->redundant = memcmp(field, value, size) == 0;
    if (!call->effect->redundant) {
        memcpy(field, value, size);
        notify(call->context, part, 0);
    }
}

static void store_word(webgl_call *call, webgl_part part, uint32_t *field, uint32_t value) {
    store(call, part, field, &value, sizeof value);
}

static float clamp_to_unit(float value) {
    return fminf(fmaxf(value, 0), 1);
}

webgl_capability find_capability(const webgl_context *context, uint32_t name) {
    if ((name == GL_DEPTH_CLAMP_EXT && !webgl_has(context, API_EXT_depth_clamp)) ||
        (name == GL_POLYGON_OFFSET_LINE_WEBGL && !webgl_has(context, API_WEBGL_polygon_mode))) {
        return WEBGL_CAPABILITY_COUNT;
    }
    webgl_capability capability = 0;
    while (capability < WEBGL_CAPABILITY_COUNT && webgl_capability_enums[capability] != name) {
        capability++;
    }
    return capability;
}

static void capability(webgl_call *call) {
    webgl_capability which = find_capability(call->context, arg_uint(call, 0));
    if (!require_enum(call, which != WEBGL_CAPABILITY_COUNT, "not a capability")) {
        return;
    }
    uint32_t *enabled = &settings_of(call)->enabled[which];
    if (call_is(call, REEL_OP_isEnabled)) {
        answer(call, value_bool(*enabled));
    } else if (*enabled == call_is(call, REEL_OP_enable)) {
        call->effect->redundant = true;
    } else {
        *enabled = !*enabled;
        notify(call->context, WEBGL_PART_CAPABILITY, which);
    }
}

static void blend_color(webgl_call *call) {
    bool has_float_targets = webgl_has_float_targets(call->context);
    float color[4];
    for (size_t i = 0; i < 4; i++) {
        color[i] = has_float_targets ? arg_float(call, i) : clamp_to_unit(arg_float(call, i));
    }
    store(call, WEBGL_PART_BLEND_COLOR, settings_of(call)->blend_color, color, sizeof color);
}

static bool require_blend_equation(const webgl_call *call, uint32_t mode) {
    bool is_core = mode == GL_FUNC_ADD || mode == GL_FUNC_SUBTRACT || mode == GL_FUNC_REVERSE_SUBTRACT;
    bool is_minmax =
        (mode == GL_MIN_EXT || mode == GL_MAX_EXT) && webgl_has(call->context, API_EXT_blend_minmax);
    return require_enum(call, is_core || is_minmax, "not a blend equation");
}

static void blend_equation(webgl_call *call) {
    uint32_t modes[2] = {arg_uint(call, 0), arg_uint(call, call_is(call, REEL_OP_blendEquation) ? 0 : 1)};
    if (require_blend_equation(call, modes[0]) && require_blend_equation(call, modes[1])) {
        store(call, WEBGL_PART_BLEND_EQUATION, settings_of(call)->blend_equation, modes, sizeof modes);
    }
}

static bool is_constant_color(uint32_t factor) {
    return factor == GL_CONSTANT_COLOR || factor == GL_ONE_MINUS_CONSTANT_COLOR;
}

static bool is_constant_alpha(uint32_t factor) {
    return factor == GL_CONSTANT_ALPHA || factor == GL_ONE_MINUS_CONSTANT_ALPHA;
}

static bool is_blend_factor(const webgl_context *context, uint32_t factor, bool is_source) {
    if (webgl_has(context, API_WEBGL_blend_func_extended) &&
        (is_second_source_factor(factor) || factor == GL_SRC_ALPHA_SATURATE)) {
        return true;
    }
    return factor <= GL_ONE || (factor >= GL_SRC_COLOR && factor <= GL_ONE_MINUS_DST_COLOR) ||
           is_constant_color(factor) || is_constant_alpha(factor) ||
           (is_source && factor == GL_SRC_ALPHA_SATURATE);
}

static void blend_func(webgl_call *call) {
    uint32_t factors[4];
    bool are_factors = true;
    for (size_t i = 0; i < 4; i++) {
        factors[i] = arg_uint(call, i % call->record->function->parameter_count);
        are_factors &= is_blend_factor(call->context, factors[i], i % 2 == 0);
    }
    bool mixes_constants = (is_constant_color(factors[0]) && is_constant_alpha(factors[1])) ||
                           (is_constant_alpha(factors[0]) && is_constant_color(factors[1]));
    if (require_state(call, !mixes_constants, "constant colour and constant alpha are used together") &&
        require_enum(call, are_factors, "not a blend factor")) {
        store(call, WEBGL_PART_BLEND_FUNC, settings_of(call)->blend_func, factors, sizeof factors);
    }
}

static void clear_color(webgl_call *call) {
    float color[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < 4; i++) {
        color[i] = isnan(arg_float(call, i)) ? color[i] : arg_float(call, i);
    }
    store(call, WEBGL_PART_CLEAR_VALUES, settings_of(call)->clear_color, color, sizeof color);
}

static void clear_depth(webgl_call *call) {
    float depth = clamp_to_unit(arg_float(call, 0));
    store(call, WEBGL_PART_CLEAR_VALUES, &settings_of(call)->clear_depth, &depth, sizeof depth);
}

static void clear_stencil(webgl_call *call) {
    int32_t value = arg_int(call, 0);
    store(call, WEBGL_PART_CLEAR_VALUES, &settings_of(call)->clear_stencil, &value, sizeof value);
}

static void clip_control(webgl_call *call) {
    uint32_t modes[2] = {arg_uint(call, 0), arg_uint(call, 1)};
    if (require_enum(call, modes[0] == GL_LOWER_LEFT_EXT || modes[0] == GL_UPPER_LEFT_EXT, "not an origin") &&
        require_enum(call, modes[1] == GL_NEGATIVE_ONE_TO_ONE_EXT || modes[1] == GL_ZERO_TO_ONE_EXT,
                     "not a depth mode")) {
        store(call, WEBGL_PART_CLIP_CONTROL, settings_of(call)->clip_control, modes, sizeof modes);
    }
}

static void color_mask(webgl_call *call) {
    uint32_t mask[4] = {arg_uint(call, 0), arg_uint(call, 1), arg_uint(call, 2), arg_uint(call, 3)};
    store(call, WEBGL_PART_COLOR_MASK, settings_of(call)->color_mask, mask, sizeof mask);
}

static bool require_face(const webgl_call *call, uint32_t face) {
    return require_enum(call, face == GL_FRONT || face == GL_BACK || face == GL_FRONT_AND_BACK, "not a face");
}

static bool require_comparison(const webgl_call *call, uint32_t func) {
    return require_enum(call, func >= GL_NEVER && func <= GL_ALWAYS, "not a comparison");
}

static void cull_face(webgl_call *call) {
    if (require_face(call, arg_uint(call, 0))) {
        store_word(call, WEBGL_PART_CULL_FACE, &settings_of(call)->cull_face, arg_uint(call, 0));
    }
}

static void depth_func(webgl_call *call) {
    if (require_comparison(call, arg_uint(call, 0))) {
        store_word(call, WEBGL_PART_DEPTH_FUNC, &settings_of(call)->depth_func, arg_uint(call, 0));
    }
}

static void depth_mask(webgl_call *call) {
    store_word(call, WEBGL_PART_DEPTH_MASK, &settings_of(call)->depth_mask, arg_uint(call, 0));
}

static void depth_range(webgl_call *call) {
    float range[2] = {clamp_to_unit(arg_float(call, 0)), clamp_to_unit(arg_float(call, 1))};
    if (require_state(call, !(arg_float(call, 0) > arg_float(call, 1)), "zNear is greater than zFar")) {
        store(call, WEBGL_PART_DEPTH_RANGE, settings_of(call)->depth_range, range, sizeof range);
    }
}

static void front_face(webgl_call *call) {
    uint32_t mode = arg_uint(call, 0);
    if (require_enum(call, mode == GL_CW || mode == GL_CCW, "not a winding")) {
        store_word(call, WEBGL_PART_FRONT_FACE, &settings_of(call)->front_face, mode);
    }
}

static void hint(webgl_call *call) {
    uint32_t mode = arg_uint(call, 1);
    bool is_mipmap = arg_uint(call, 0) == GL_GENERATE_MIPMAP_HINT;
    bool is_derivative = arg_uint(call, 0) == GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES &&
                         webgl_has(call->context, API_OES_standard_derivatives);
    if (require_enum(call, is_mipmap || is_derivative, "not a hint's target") &&
        require_enum(call, mode >= GL_DONT_CARE && mode <= GL_NICEST, "not a hint")) {
        webgl_settings *settings = settings_of(call);
        store_word(call, WEBGL_PART_HINTS, is_mipmap ? &settings->mipmap_hint : &settings->derivative_hint,
                   mode);
    }
}

static void line_width(webgl_call *call) {
    float width = arg_float(call, 0);
    if (require_value(call, width > 0, "the width is not positive")) {
        store(call, WEBGL_PART_LINE_WIDTH, &settings_of(call)->line_width, &width, sizeof width);
    }
}

static void pixel_store(webgl_call *call) {
    webgl_settings *settings = settings_of(call);
    uint32_t name = arg_uint(call, 0);
    uint32_t value = arg_uint(call, 1);
    if (name == GL_UNPACK_FLIP_Y_WEBGL) {
        store_word(call, WEBGL_PART_NONE, &settings->unpack_flip_y, value != 0);
    } else if (name == GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL) {
        store_word(call, WEBGL_PART_NONE, &settings->unpack_premultiply_alpha, value != 0);
    } else if (name == GL_UNPACK_COLORSPACE_CONVERSION_WEBGL) {
        if (require_value(call, value == GL_NONE || value == GL_BROWSER_DEFAULT_WEBGL, "not a conversion")) {
            store_word(call, WEBGL_PART_NONE, &settings->unpack_colorspace_conversion, value);
        }
    } else if (require_enum(call, name == GL_PACK_ALIGNMENT || name == GL_UNPACK_ALIGNMENT,
                            "not a pixel store parameter") &&
               require_value(call, value == 1 || value == 2 || value == 4 || value == 8,
                             "not 1, 2, 4 or 8")) {
        uint32_t *alignment =
            name == GL_PACK_ALIGNMENT ? &settings->pack_alignment : &settings->unpack_alignment;
        store_word(call, WEBGL_PART_NONE, alignment, value);
    }
}

static void polygon_mode(webgl_call *call) {
    uint32_t mode = arg_uint(call, 1);
    if (require_enum(call, arg_uint(call, 0) == GL_FRONT_AND_BACK, "the face is not FRONT_AND_BACK") &&
        require_enum(call, mode == GL_LINE_WEBGL || mode == GL_FILL_WEBGL, "not a polygon mode")) {
        store_word(call, WEBGL_PART_POLYGON_MODE, &settings_of(call)->polygon_mode, mode);
    }
}

static void polygon_offset(webgl_call *call) {
    float clamp = call_is(call, REEL_OP_polygonOffset) ? 0 : arg_float(call, 2);
    float offset[3] = {arg_float(call, 0), arg_float(call, 1), clamp};
    store(call, WEBGL_PART_POLYGON_OFFSET, settings_of(call)->polygon_offset, offset, sizeof offset);
}

static void sample_coverage(webgl_call *call) {
    webgl_settings *settings = settings_of(call);
    float value = clamp_to_unit(arg_float(call, 0));
    call->effect->redundant =
        settings->coverage_value == value && settings->coverage_invert == arg_uint(call, 1);
    settings->coverage_value = value;
    settings->coverage_invert = arg_uint(call, 1);
    notify(call->context, WEBGL_PART_SAMPLE_COVERAGE, 0);
}

static void scissor_or_viewport(webgl_call *call) {
    int32_t box[4] = {arg_int(call, 0), arg_int(call, 1), arg_int(call, 2), arg_int(call, 3)};
    if (!require_value(call, box[2] >= 0 && box[3] >= 0, "the size is negative")) {
        return;
    }
    if (call_is(call, REEL_OP_scissor)) {
        store(call, WEBGL_PART_SCISSOR, settings_of(call)->scissor, box, sizeof box);
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        int32_t largest = (int32_t)call->context->limits.max_viewport[i];
        box[2 + i] = box[2 + i] < largest ? box[2 + i] : largest;
    }
    store(call, WEBGL_PART_VIEWPORT, settings_of(call)->viewport, box, sizeof box);
}

/* Sets `count` neighbouring words of the faces that the call names. */
static void store_stencil(webgl_call *call, bool is_separate, size_t offset, const uint32_t *words,
                          size_t count) {
    uint32_t face = is_separate ? arg_uint(call, 0) : GL_FRONT_AND_BACK;
    if (!require_face(call, face)) {
        return;
    }
    webgl_stencil_face faces[2];
    memcpy(faces, settings_of(call)->stencil, sizeof faces);
    if (face != GL_BACK) {
        memcpy((char *)&faces[0] + offset, words, count * sizeof *words);
    }
    if (face != GL_FRONT) {
        memcpy((char *)&faces[1] + offset, words, count * sizeof *words);
    }
    store(call, WEBGL_PART_STENCIL, settings_of(call)->stencil, faces, sizeof faces);
}

static void stencil_func(webgl_call *call) {
    size_t first = call_is(call, REEL_OP_stencilFuncSeparate);
    uint32_t words[3] = {arg_uint(call, first), arg_uint(call, first + 1), arg_uint(call, first + 2)};
    if (require_comparison(call, words[0])) {
        store_stencil(call, first, offsetof(webgl_stencil_face, func), words, 3);
    }
}

static void stencil_mask(webgl_call *call) {
    size_t first = call_is(call, REEL_OP_stencilMaskSeparate);
    uint32_t mask = arg_uint(call, first);
    store_stencil(call, first, offsetof(webgl_stencil_face, write_mask), &mask, 1);
}

static bool require_stencil_op(const webgl_call *call, uint32_t op) {
    bool is_op = op == GL_ZERO || (op >= GL_KEEP && op <= GL_DECR) || op == GL_INVERT || op == GL_INCR_WRAP ||
                 op == GL_DECR_WRAP;
    return require_enum(call, is_op, "not a stencil operation");
}

static void stencil_op(webgl_call *call) {
    size_t first = call_is(call, REEL_OP_stencilOpSeparate);
    uint32_t ops[3] = {arg_uint(call, first), arg_uint(call, first + 1), arg_uint(call, first + 2)};
    if (require_stencil_op(call, ops[0]) && require_stencil_op(call, ops[1]) &&
        require_stencil_op(call, ops[2])) {
        store_stencil(call, first, offsetof(webgl_stencil_face, fail), ops, 3);
    }
}

const webgl_handler_row webgl_setting_handlers[] = {
    {REEL_OP_blendColor, blend_color},
    {REEL_OP_blendEquation, blend_equation},
    {REEL_OP_blendEquationSeparate, blend_equation},
    {REEL_OP_blendFunc, blend_func},
    {REEL_OP_blendFuncSeparate, blend_func},
    {REEL_OP_clearColor, clear_color},
    {REEL_OP_clearDepth, clear_depth},
    {REEL_OP_clearStencil, clear_stencil},
    {REEL_OP_clipControlEXT, clip_control},
    {REEL_OP_colorMask, color_mask},
    {REEL_OP_cullFace, cull_face},
    {REEL_OP_depthFunc, depth_func},
    {REEL_OP_depthMask, depth_mask},
    {REEL_OP_depthRange, depth_range},
    {REEL_OP_disable, capability},
    {REEL_OP_enable, capability},
    {REEL_OP_frontFace, front_face},
    {REEL_OP_hint, hint},
    {REEL_OP_isEnabled, capability},
    {REEL_OP_lineWidth, line_width},
    {REEL_OP_pixelStorei, pixel_store},
    {REEL_OP_polygonModeWEBGL, polygon_mode},
    {REEL_OP_polygonOffset, polygon_offset},
    {REEL_OP_polygonOffsetClampEXT, polygon_offset},
    {REEL_OP_sampleCoverage, sample_coverage},
    {REEL_OP_scissor, scissor_or_viewport},
    {REEL_OP_stencilFunc, stencil_func},
    {REEL_OP_stencilFuncSeparate, stencil_func},
    {REEL_OP_stencilMask, stencil_mask},
    {REEL_OP_stencilMaskSeparate, stencil_mask},
    {REEL_OP_stencilOp, stencil_op},
    {REEL_OP_stencilOpSeparate, stencil_op},
    {REEL_OP_viewport, scissor_or_viewport},
    {0},
};
