/* What a draw needs of the textures that it samples. */
#include "webgl/images/sampling.h"

#include "webgl/images/textures.h"
#include "webgl/programs/programs.h"

static bool is_drawn_to(const webgl_framebuffer *framebuffer, const webgl_texture *texture) {
    for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_attachment *attachment = &framebuffer->attachments[point];
        if (attachment->object == &texture->object &&
            (webgl_sampling_uses_mipmaps(&texture->sampling) || attachment->level == 0)) {
            return true;
        }
    }
    return false;
}

/* ES 2.0, 2.10.4, and WebGL 6.27. */
bool require_sampling(const webgl_call *call, const webgl_executable *executable) {
    const webgl_context *context = call->context;
    if (!require_state(call, executable->sampler_count < 2 || !executable_has_sampler_clash(executable),
                       "samplers of different types use one texture unit")) {
        return false;
    }
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            const webgl_texture *texture = webgl_sampler_texture(context, sampler, element);
            if (!texture) {
                continue;
            }
            call->effect->missing |= texture->is_missing;
            /* A texture with one use is only bound, so it is attached nowhere. */
            bool is_loop = context->draw_framebuffer && texture->object.uses > 1 &&
                           is_drawn_to(context->draw_framebuffer, texture) &&
                           webgl_texture_is_sampled(context, texture, NULL);
            if (!require_state(call, !is_loop, "a texture is both sampled and drawn to")) {
                return false;
            }
        }
    }
    return true;
}
