/* Texture objects: their kinds and bindings (ES 3.0, 3.8.1). */
#include "webgl/images/textures.h"

#include "webgl/context/objects.h"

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

webgl_texture_kind arg_kind_with_layers(const webgl_call *call, bool has_layers) {
    webgl_texture_kind kind = arg_texture_kind(call);
    return require_kind(call, webgl_kind_has_layers(kind) == has_layers ? kind : WEBGL_TEXTURE_KINDS,
                        "not a texture target of this call");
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
    if (texture && texture->immutable_levels) {
        note_read(call->context, texture->object.id, SLOT_LIFE, 0);
    }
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

const webgl_handler_row webgl_texture_handlers[] = {
    {REEL_OP_activeTexture, active_texture},
    {REEL_OP_bindTexture, bind_texture},
    {REEL_OP_createTexture, create_texture},
    {0},
};
