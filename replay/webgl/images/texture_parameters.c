/* The parameters of textures and of sampler objects: ES 3.0, 3.8.2, 3.8.7 and 6.1.3 to 6.1.5. */
#include "webgl/context/objects.h"
#include "webgl/images/textures.h"

#include <math.h>

typedef enum parameter_kind {
    PARAMETER_MIN_FILTER,
    PARAMETER_MAG_FILTER,
    PARAMETER_WRAP,
    PARAMETER_COMPARE_MODE,
    PARAMETER_COMPARISON,
    PARAMETER_DEPTH_STENCIL_MODE,
    PARAMETER_LEVEL,
    PARAMETER_LOD, /* From here on they are floats. */
    PARAMETER_ANISOTROPY,
} parameter_kind;

typedef struct parameter {
    uint32_t name;
    uint32_t extension;
    parameter_kind kind;
    bool is_sampling; /* Its offset is in webgl_sampling, and not in webgl_texture. */
    size_t offset;
} parameter;

// clang-format off
#define SAMPLING(name, extension, kind, field) \
    {GL_##name, extension, PARAMETER_##kind, true, offsetof(webgl_sampling, field)}
#define OF_TEXTURE(name, extension, kind, field) \
    {GL_##name, extension, PARAMETER_##kind, false, offsetof(webgl_texture, field)}
// clang-format on

static const parameter parameters[] = {
    SAMPLING(TEXTURE_MIN_FILTER, WEBGL_CORE, MIN_FILTER, min_filter),
    SAMPLING(TEXTURE_MAG_FILTER, WEBGL_CORE, MAG_FILTER, mag_filter),
    SAMPLING(TEXTURE_WRAP_S, WEBGL_CORE, WRAP, wrap_s),
    SAMPLING(TEXTURE_WRAP_T, WEBGL_CORE, WRAP, wrap_t),
    SAMPLING(TEXTURE_MAX_ANISOTROPY_EXT, API_EXT_texture_filter_anisotropic, ANISOTROPY, max_anisotropy),
    SAMPLING(TEXTURE_WRAP_R, WEBGL_2, WRAP, wrap_r),
    SAMPLING(TEXTURE_COMPARE_MODE, WEBGL_2, COMPARE_MODE, compare_mode),
    SAMPLING(TEXTURE_COMPARE_FUNC, WEBGL_2, COMPARISON, compare_func),
    SAMPLING(TEXTURE_MIN_LOD, WEBGL_2, LOD, min_lod),
    SAMPLING(TEXTURE_MAX_LOD, WEBGL_2, LOD, max_lod),
    OF_TEXTURE(TEXTURE_BASE_LEVEL, WEBGL_2, LEVEL, base_level),
    OF_TEXTURE(TEXTURE_MAX_LEVEL, WEBGL_2, LEVEL, max_level),
    OF_TEXTURE(DEPTH_STENCIL_TEXTURE_MODE_WEBGL, API_WEBGL_stencil_texturing, DEPTH_STENCIL_MODE,
               depth_stencil_mode),
    {0},
};

static const parameter *find_parameter(uint32_t name) {
    const parameter *row = parameters;
    while (row->name && row->name != name) {
        row++;
    }
    return row;
}

/* The parameter that argument 1 names, or NULL after an error. */
static const parameter *arg_parameter(const webgl_call *call, bool is_of_texture) {
    const parameter *row = find_parameter(arg_uint(call, 1));
    bool is_known =
        row->name && webgl_has(call->context, row->extension) && (row->is_sampling || is_of_texture);
    return require_enum(call, is_known, is_of_texture ? "not a texture parameter" : "not a sampler parameter")
               ? row
               : NULL;
}

static void *texture_field(webgl_texture *texture, const parameter *row) {
    return (row->is_sampling ? (char *)&texture->sampling : (char *)texture) + row->offset;
}

static void *sampler_field(webgl_sampler *sampler, const parameter *row) {
    return (char *)&sampler->sampling + row->offset;
}

static double field_value(const void *field, const parameter *row) {
    return row->kind >= PARAMETER_LOD ? (double)*(const float *)field : (double)*(const uint32_t *)field;
}

static bool is_choice(const webgl_context *context, parameter_kind kind, uint32_t value) {
    bool is_filter = value == GL_NEAREST || value == GL_LINEAR;
    switch (kind) {
    case PARAMETER_MIN_FILTER:
        return is_filter || (value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR);
    case PARAMETER_MAG_FILTER:
        return is_filter;
    case PARAMETER_WRAP:
        return value == GL_REPEAT || value == GL_CLAMP_TO_EDGE || value == GL_MIRRORED_REPEAT ||
               (value == GL_MIRROR_CLAMP_TO_EDGE_EXT &&
                webgl_has(context, API_EXT_texture_mirror_clamp_to_edge));
    case PARAMETER_COMPARE_MODE:
        return value == GL_NONE || value == GL_COMPARE_REF_TO_TEXTURE;
    case PARAMETER_COMPARISON:
        return value >= GL_NEVER && value <= GL_ALWAYS;
    default:
        return value == GL_DEPTH_COMPONENT || value == GL_STENCIL_INDEX_WEBGL;
    }
}

/* Checks argument 2, and turns it into the value that is kept. */
static bool take_value(const webgl_call *call, const parameter *row, double *value) {
    bool is_float = call_is(call, REEL_OP_texParameterf) || call_is(call, REEL_OP_samplerParameterf);
    double given = is_float ? call->args[2].number : arg_int(call, 2);
    switch (row->kind) {
    case PARAMETER_LOD:
        *value = (float)given;
        return true;
    case PARAMETER_ANISOTROPY:
        *value = fminf((float)given, (float)call->context->profile.max_anisotropy);
        return require_value(call, given >= 1, "the anisotropy is less than 1");
    case PARAMETER_LEVEL:
        *value = fmin(round(given), INT32_MAX);
        return require_value(call, round(given) >= 0, "the level is negative");
    default:
        *value = round(given);
        return require_enum(
            call, given >= 0 && given <= UINT16_MAX && is_choice(call->context, row->kind, (uint32_t)*value),
            "not a value of this parameter");
    }
}

/* False when nothing changed. */
static bool set_field(const webgl_call *call, const webgl_object *owner, const parameter *row, void *field) {
    double value;
    if (!take_value(call, row, &value)) {
        return false;
    }
    call->effect->redundant = field_value(field, row) == value;
    if (call->effect->redundant) {
        return false;
    }
    if (row->kind >= PARAMETER_LOD) {
        *(float *)field = (float)value;
    } else {
        *(uint32_t *)field = (uint32_t)value;
    }
    /* Every parameter's name fits an index. */
    note_write(call->context, owner->id, SLOT_TEXTURE_PARAMETER, row->name);
    return true;
}

static void answer_field(const webgl_call *call, const parameter *row, const void *field) {
    double value = field_value(field, row);
    if (row->kind >= PARAMETER_LOD) {
        answer(call, value_number(value));
    } else if (row->kind == PARAMETER_LEVEL) {
        answer(call, value_integer((int64_t)value));
    } else {
        answer_enum(call, (uint32_t)value, REEL_GROUP_ENUM);
    }
}

static void set_texture_parameter(webgl_call *call) {
    webgl_texture *texture = bound_texture(call, arg_texture_kind(call));
    const parameter *row = texture ? arg_parameter(call, true) : NULL;
    if (!row || !set_field(call, &texture->object, row, texture_field(texture, row))) {
        return;
    }
    if (row->kind == PARAMETER_LEVEL) {
        texture_update_levels(texture);
    } else {
        texture_update_completeness(texture);
    }
}

static void get_texture_parameter(webgl_call *call) {
    webgl_texture *texture = bound_texture(call, arg_texture_kind(call));
    uint32_t name = arg_uint(call, 1);
    if (!texture) {
        return;
    }
    note_read(call->context, texture->object.id, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
    if (name == GL_TEXTURE_IMMUTABLE_FORMAT && webgl_is_2(call->context)) {
        answer(call, value_bool(texture->immutable_levels > 0));
    } else if (name == GL_TEXTURE_IMMUTABLE_LEVELS && webgl_is_2(call->context)) {
        answer(call, value_integer(texture->immutable_levels));
    } else {
        const parameter *row = arg_parameter(call, true);
        if (row) {
            answer_field(call, row, texture_field(texture, row));
        }
    }
}

static void set_sampler_parameter(webgl_call *call) {
    webgl_sampler *sampler = arg_object(call, 0);
    const parameter *row = sampler ? arg_parameter(call, false) : NULL;
    if (row) {
        set_field(call, &sampler->object, row, sampler_field(sampler, row));
    }
}

static void get_sampler_parameter(webgl_call *call) {
    webgl_sampler *sampler = arg_object(call, 0);
    const parameter *row = sampler ? arg_parameter(call, false) : NULL;
    if (row) {
        note_read(call->context, sampler->object.id, SLOT_TEXTURE_PARAMETER, row->name);
        answer_field(call, row, sampler_field(sampler, row));
    }
}

const webgl_handler_row webgl_texture_parameter_handlers[] = {
    {REEL_OP_getSamplerParameter, get_sampler_parameter},
    {REEL_OP_getTexParameter, get_texture_parameter},
    {REEL_OP_samplerParameterf, set_sampler_parameter},
    {REEL_OP_samplerParameteri, set_sampler_parameter},
    {REEL_OP_texParameterf, set_texture_parameter},
    {REEL_OP_texParameteri, set_texture_parameter},
    {0},
};
