/* Sampler objects and their bindings (ES 3.0, 3.8.2). */
#include "webgl/context/objects.h"
#include "webgl/images/textures.h"

static void create_sampler(webgl_call *call) {
    webgl_sampler *sampler = object_create(call, REEL_KIND_SAMPLER);
    if (sampler) {
        sampler->sampling = initial_sampling();
        /* isSampler needs no binding. */
        sampler->object.was_bound = true;
    }
}

static void bind_sampler(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t unit = arg_uint(call, 0);
    webgl_sampler *sampler = arg_object(call, 1);
    if (has_failed(call) ||
        !require_value(call, unit < (uint32_t)context->profile.shaders.max_combined_texture_image_units,
                       "not a texture unit")) {
        return;
    }
    note_write(context, context->id, SLOT_UNIT, unit_sampler_slot(unit));
    webgl_sampler *previous = context->units[unit].sampler;
    context->units[unit].sampler = sampler;
    call->effect->redundant = previous == sampler;
    object_move_use(previous, sampler);
}

void sampler_unbind(webgl_context *context, webgl_sampler *sampler) {
    for (uint32_t unit = 0; unit < WEBGL_MAX_TEXTURE_UNITS && sampler->object.uses > 0; unit++) {
        if (context->units[unit].sampler == sampler) {
            note_modify(context, context->id, SLOT_UNIT, unit_sampler_slot(unit));
            context->units[unit].sampler = NULL;
            object_move_use(sampler, NULL);
        }
    }
}

webgl_sampler *active_sampler(const webgl_context *context) {
    note_read(context, context->id, SLOT_ACTIVE_UNIT, 0);
    note_read(context, context->id, SLOT_UNIT, unit_sampler_slot(context->active_unit));
    return context->units[context->active_unit].sampler;
}

const webgl_handler_row webgl_sampler_handlers[] = {
    {REEL_OP_bindSampler, bind_sampler},
    {REEL_OP_createSampler, create_sampler},
    {0},
};
