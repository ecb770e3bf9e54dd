/* Texture objects: their kinds and bindings (ES 3.0, 3.8.1). */
#include "webgl/images/textures.h"

#include "webgl/context/objects.h"

#include <math.h>
#include <stdlib.h>

enum {
    INITIAL_MAX_LEVEL = 1000
};

const webgl_texture_target webgl_texture_targets[] = {
    [WEBGL_TEXTURE_2D] = {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, WEBGL_CORE, GL_TEXTURE_2D, 1},
    [WEBGL_TEXTURE_CUBE] = {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, WEBGL_CORE,
                            GL_TEXTURE_CUBE_MAP_POSITIVE_X, WEBGL_CUBE_FACES},
    [WEBGL_TEXTURE_3D] = {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, WEBGL_2, GL_TEXTURE_3D, 1},
    [WEBGL_TEXTURE_ARRAY] = {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, WEBGL_2, GL_TEXTURE_2D_ARRAY,
                             1},
};

static const webgl_sampler_type sampler_types[] = {
    {GL_SAMPLER_2D, WEBGL_TEXTURE_2D, WEBGL_SAMPLE_FLOAT},
    {GL_SAMPLER_CUBE, WEBGL_TEXTURE_CUBE, WEBGL_SAMPLE_FLOAT},
    {GL_SAMPLER_3D, WEBGL_TEXTURE_3D, WEBGL_SAMPLE_FLOAT},
    {GL_SAMPLER_2D_ARRAY, WEBGL_TEXTURE_ARRAY, WEBGL_SAMPLE_FLOAT},
    {GL_INT_SAMPLER_2D, WEBGL_TEXTURE_2D, WEBGL_SAMPLE_INT},
    {GL_INT_SAMPLER_CUBE, WEBGL_TEXTURE_CUBE, WEBGL_SAMPLE_INT},
    {GL_INT_SAMPLER_3D, WEBGL_TEXTURE_3D, WEBGL_SAMPLE_INT},
    {GL_INT_SAMPLER_2D_ARRAY, WEBGL_TEXTURE_ARRAY, WEBGL_SAMPLE_INT},
    {GL_UNSIGNED_INT_SAMPLER_2D, WEBGL_TEXTURE_2D, WEBGL_SAMPLE_UINT},
    {GL_UNSIGNED_INT_SAMPLER_CUBE, WEBGL_TEXTURE_CUBE, WEBGL_SAMPLE_UINT},
    {GL_UNSIGNED_INT_SAMPLER_3D, WEBGL_TEXTURE_3D, WEBGL_SAMPLE_UINT},
    {GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, WEBGL_TEXTURE_ARRAY, WEBGL_SAMPLE_UINT},
    {GL_SAMPLER_2D_SHADOW, WEBGL_TEXTURE_2D, WEBGL_SAMPLE_SHADOW},
    {GL_SAMPLER_CUBE_SHADOW, WEBGL_TEXTURE_CUBE, WEBGL_SAMPLE_SHADOW},
    {GL_SAMPLER_2D_ARRAY_SHADOW, WEBGL_TEXTURE_ARRAY, WEBGL_SAMPLE_SHADOW},
    {0, WEBGL_TEXTURE_KINDS, WEBGL_SAMPLE_FLOAT},
};

const webgl_sampler_type *webgl_find_sampler_type(uint32_t type) {
    const webgl_sampler_type *row = sampler_types;
    while (row->type && row->type != type) {
        row++;
    }
    return row;
}

void texture_free(webgl_context *context, webgl_texture *texture) {
    for (uint32_t face = 0; face < texture->face_count; face++) {
        for (uint32_t level = 0; level < WEBGL_MAX_LEVELS; level++) {
            resize_storage(context, image_bytes(&texture->images[face][level]), 0);
        }
    }
    free(texture->images);
    texture->images = NULL;
    texture->face_count = 0;
    texture->format = NULL;
    texture->has_base = false;
    texture->has_mipmaps = false;
    texture->is_complete = false;
}

void texture_unbind(webgl_context *context, webgl_texture *texture) {
    framebuffer_detach(context, &texture->object);
    for (uint32_t i = 0; i < WEBGL_MAX_TEXTURE_UNITS && texture->object.uses > 0; i++) {
        webgl_texture **binding = &context->units[i].textures[texture->kind];
        if (*binding == texture) {
            note_modify(context, context->id, SLOT_UNIT, unit_slot(i, texture->kind));
            *binding = NULL;
            object_move_use(texture, NULL);
        }
    }
}

static webgl_texture_kind require_kind(const webgl_call *call, webgl_texture_kind kind, const char *reason) {
    bool is_known =
        kind < WEBGL_TEXTURE_KINDS && webgl_has(call->context, webgl_texture_targets[kind].extension);
    return require_enum(call, is_known, reason) ? kind : WEBGL_TEXTURE_KINDS;
}

webgl_texture_kind arg_texture_kind(const webgl_call *call) {
    webgl_texture_kind kind = 0;
    while (kind < WEBGL_TEXTURE_KINDS && webgl_texture_targets[kind].target != arg_uint(call, 0)) {
        kind++;
    }
    return require_kind(call, kind, "not a texture target");
}

webgl_texture_kind require_image_target(const webgl_call *call, uint32_t target) {
    if (is_cube_face(target)) {
        return WEBGL_TEXTURE_CUBE;
    }
    return require_kind(call, target == GL_TEXTURE_2D ? WEBGL_TEXTURE_2D : WEBGL_TEXTURE_KINDS,
                        "not a texture image's target");
}

webgl_texture *active_texture_of(const webgl_context *context, webgl_texture_kind kind) {
    note_read(context, context->id, SLOT_ACTIVE_UNIT, 0);
    note_read(context, context->id, SLOT_UNIT, unit_slot(context->active_unit, kind));
    return context->units[context->active_unit].textures[kind];
}

/* WebGL 6.3: there are no default textures. */
webgl_texture *bound_texture(const webgl_call *call, webgl_texture_kind kind) {
    if (kind == WEBGL_TEXTURE_KINDS) {
        return NULL;
    }
    webgl_texture *texture = active_texture_of(call->context, kind);
    return require_state(call, texture != NULL, "no texture is bound") ? texture : NULL;
}

static void create_texture(webgl_call *call) {
    webgl_texture *texture = object_create(call, REEL_KIND_TEXTURE);
    if (texture) {
        texture->sampling = initial_sampling();
        texture->max_level = INITIAL_MAX_LEVEL;
        texture->depth_stencil_mode = GL_DEPTH_COMPONENT;
    }
}

static void active_texture(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t unit = arg_uint(call, 0) - GL_TEXTURE0;
    if (require_enum(call, unit < (uint32_t)context->profile.shaders.max_combined_texture_image_units,
                     "not a texture unit")) {
        call->effect->redundant = context->active_unit == unit;
        context->active_unit = unit;
        note_write(context, context->id, SLOT_ACTIVE_UNIT, 0);
    }
}

static bool give_kind(webgl_context *context, webgl_texture *texture, webgl_texture_kind kind) {
    const webgl_texture_target *row = &webgl_texture_targets[kind];
    texture->images = calloc(row->face_count, sizeof *texture->images);
    if (!require_memory(context, texture->images != NULL)) {
        return false;
    }
    note_first_binding(context, texture);
    texture->target = row->target;
    texture->kind = kind;
    texture->face_count = row->face_count;
    return true;
}

static void bind_texture(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t target = arg_uint(call, 0);
    webgl_texture *texture = arg_object(call, 1);
    if (has_failed(call) || !require_state(call, !texture || !texture->target || texture->target == target,
                                           "the texture was bound to another target before")) {
        return;
    }
    webgl_texture_kind kind = arg_texture_kind(call);
    if (has_failed(call) || (texture && !texture->target && !give_kind(context, texture, kind))) {
        return;
    }
    note_read(context, context->id, SLOT_ACTIVE_UNIT, 0);
    note_write(context, context->id, SLOT_UNIT, unit_slot(context->active_unit, kind));
    webgl_texture **binding = &context->units[context->active_unit].textures[kind];
    webgl_texture *previous = *binding;
    *binding = texture;
    call->effect->redundant = previous == texture;
    object_move_use(previous, texture);
}

static bool is_anisotropy(const webgl_call *call, uint32_t name) {
    return name == GL_TEXTURE_MAX_ANISOTROPY_EXT &&
           webgl_has(call->context, API_EXT_texture_filter_anisotropic);
}

/* The member for a parameter that holds an enum, or NULL after an error. */
static uint32_t *enum_parameter(const webgl_call *call, webgl_texture *texture, uint32_t name) {
    switch (name) {
    case GL_TEXTURE_MIN_FILTER:
        return &texture->sampling.min_filter;
    case GL_TEXTURE_MAG_FILTER:
        return &texture->sampling.mag_filter;
    case GL_TEXTURE_WRAP_S:
        return &texture->sampling.wrap_s;
    case GL_TEXTURE_WRAP_T:
        return &texture->sampling.wrap_t;
    default:
        require_enum(call, false, "not a texture parameter");
        return NULL;
    }
}

static bool suits_parameter(const webgl_context *context, uint32_t name, uint32_t value) {
    if (name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T) {
        return value == GL_REPEAT || value == GL_CLAMP_TO_EDGE || value == GL_MIRRORED_REPEAT ||
               (value == GL_MIRROR_CLAMP_TO_EDGE_EXT &&
                webgl_has(context, API_EXT_texture_mirror_clamp_to_edge));
    }
    bool is_mipmap_filter = value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR;
    return value == GL_NEAREST || value == GL_LINEAR || (is_mipmap_filter && name == GL_TEXTURE_MIN_FILTER);
}

static void texture_parameter(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_texture *texture = bound_texture(call, arg_texture_kind(call));
    uint32_t name = arg_uint(call, 1);
    double value = call_is(call, REEL_OP_texParameterf) ? call->args[2].number : arg_int(call, 2);
    if (!texture) {
        return;
    }
    if (is_anisotropy(call, name)) {
        if (!require_value(call, value >= 1, "the anisotropy is less than 1")) {
            return;
        }
        float anisotropy = fminf((float)value, (float)context->profile.max_anisotropy);
        call->effect->redundant = texture->sampling.max_anisotropy == anisotropy;
        texture->sampling.max_anisotropy = anisotropy;
    } else {
        uint32_t *parameter = enum_parameter(call, texture, name);
        uint32_t mode = value >= 0 && value <= UINT16_MAX ? (uint32_t)lround(value) : GL_NONE;
        if (!parameter ||
            !require_enum(call, suits_parameter(context, name, mode), "not a value of this parameter")) {
            return;
        }
        call->effect->redundant = *parameter == mode;
        *parameter = mode;
    }
    if (!call->effect->redundant) {
        /* Every parameter's name fits an index. */
        note_write(context, texture->object.id, SLOT_TEXTURE_PARAMETER, name);
        texture_update_completeness(texture);
        backend_of(context)->set_texture_parameter(context, texture, name);
    }
}

static void get_texture_parameter(webgl_call *call) {
    webgl_texture *texture = bound_texture(call, arg_texture_kind(call));
    if (!texture) {
        return;
    }
    note_read(call->context, texture->object.id, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
    if (is_anisotropy(call, arg_uint(call, 1))) {
        answer(call, value_number(texture->sampling.max_anisotropy));
        return;
    }
    const uint32_t *parameter = enum_parameter(call, texture, arg_uint(call, 1));
    if (parameter) {
        answer_enum(call, *parameter, REEL_GROUP_ENUM);
    }
}

const webgl_handler_row webgl_texture_handlers[] = {
    {REEL_OP_activeTexture, active_texture},
    {REEL_OP_bindTexture, bind_texture},
    {REEL_OP_createTexture, create_texture},
    {REEL_OP_getTexParameter, get_texture_parameter},
    {REEL_OP_texParameterf, texture_parameter},
    {REEL_OP_texParameteri, texture_parameter},
    {0},
};
