/* What a draw needs of the textures that it samples. */
#include "webgl/images/sampling.h"

#include "webgl/images/textures.h"
#include "webgl/programs/programs.h"

/* Chromium counts the mipmaps as sampled when either the texture or the sampler asks for them. */
static bool is_drawn_to(const webgl_framebuffer *framebuffer, const webgl_texture *texture,
                        const webgl_sampler *sampler) {
    bool uses_mipmaps = webgl_sampling_uses_mipmaps(&texture->sampling) ||
                        (sampler && webgl_sampling_uses_mipmaps(&sampler->sampling));
    uint32_t last = uses_mipmaps ? texture->last_level : texture->first_level;
    for (size_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_attachment *attachment = &framebuffer->attachments[point];
        if (attachment->object == &texture->object && attachment->level >= texture->first_level &&
            attachment->level <= last) {
            return true;
        }
    }
    return false;
}

/* WebGL 6.27, and WebGL 2, 5.22. A texture without a format suits every type of sampler. */
static bool require_texture(const webgl_call *call, const webgl_uniform *uniform,
                            const webgl_texture_unit *unit) {
    const webgl_context *context = call->context;
    const webgl_texture *texture = unit->textures[uniform->texture_kind];
    if (!texture) {
        return true;
    }
    call->effect->missing |= texture->is_missing;
    /* A texture with one use is only bound, so it is attached nowhere. */
    bool is_loop = context->draw_framebuffer && texture->object.uses > 1 &&
                   is_drawn_to(context->draw_framebuffer, texture, unit->sampler) &&
                   webgl_texture_is_sampled(context, texture, unit->sampler);
    bool suits =
        !webgl_is_2(context) || !texture->format ||
        texture_sample_kind(texture, webgl_sampling_of(texture, unit->sampler)) == uniform->sample_kind;
    return require_state(call, !is_loop, "a texture is both sampled and drawn to") &&
           require_state(call, suits,
                         "a texture's format or comparison does not suit the type of its sampler");
}

/* ES 2.0, 2.10.4. */
bool require_sampling(const webgl_call *call, const webgl_executable *executable) {
    if (!require_state(call, executable->sampler_count < 2 || !executable_has_sampler_clash(executable),
                       "samplers of different types use one texture unit")) {
        return false;
    }
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *uniform = executable->samplers[i];
        for (uint32_t element = 0; element < uniform->glsl->size && !uniform->is_dropped; element++) {
            if (!require_texture(call, uniform, &call->context->units[uniform->values[element].integer])) {
                return false;
            }
        }
    }
    return true;
}
