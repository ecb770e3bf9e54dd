/* What the images that are sampled, drawn to or read need. */
#include "needs/use.h"

#include <math.h>
#include <sys/param.h>

void demand_texture_image(needs_demand *demand, const webgl_texture *texture, const webgl_image *image,
                          uint32_t level) {
    static const needs_limit side_limits[WEBGL_TEXTURE_KINDS] = {
        [WEBGL_TEXTURE_2D] = NEEDS_MAX_TEXTURE_SIZE,
        [WEBGL_TEXTURE_CUBE] = NEEDS_MAX_CUBE_MAP_TEXTURE_SIZE,
        [WEBGL_TEXTURE_3D] = NEEDS_MAX_3D_TEXTURE_SIZE,
        [WEBGL_TEXTURE_ARRAY] = NEEDS_MAX_TEXTURE_SIZE,
    };
    uint32_t side = MAX(image->width, image->height);
    if (texture->kind == WEBGL_TEXTURE_ARRAY) {
        demand_raise(demand, NEEDS_MAX_ARRAY_TEXTURE_LAYERS, image->depth);
    } else {
        side = MAX(side, image->depth);
    }
    /* Each level may be half as large as the one before. */
    demand_raise(demand, side_limits[texture->kind], side << level);
    demand_extension(demand, image->format->extension);
}

void demand_renderbuffer(needs_demand *demand, const webgl_renderbuffer *renderbuffer) {
    const webgl_image *image = &renderbuffer->image;
    demand_raise(demand, NEEDS_MAX_RENDERBUFFER_SIZE, MAX(image->width, image->height));
    demand_raise(demand, NEEDS_MAX_SAMPLES, renderbuffer->samples);
    demand_extension(demand, image->format->extension);
}

static void demand_texture(needs_demand *demand, const webgl_texture *texture) {
    if (texture->format) {
        demand_texture_image(demand, texture, &texture->images[0][texture->first_level],
                             texture->first_level);
    }
}

static void demand_sampling(needs_demand *demand, const webgl_texture *texture,
                            const webgl_sampling *sampling) {
    demand_texture(demand, texture);
    if (webgl_sampling_interpolates(sampling)) {
        demand_extension(demand, texture->format->filtered_with);
    }
    if (sampling->max_anisotropy > 1) {
        uint32_t most = texture->object.context->profile.max_anisotropy;
        demand_extension(demand, API_EXT_texture_filter_anisotropic);
        demand_raise(demand, NEEDS_MAX_TEXTURE_MAX_ANISOTROPY_EXT,
                     (uint32_t)fminf(ceilf(sampling->max_anisotropy), (float)most));
    }
    if (sampling->wrap_s == GL_MIRROR_CLAMP_TO_EDGE_EXT || sampling->wrap_t == GL_MIRROR_CLAMP_TO_EDGE_EXT ||
        sampling->wrap_r == GL_MIRROR_CLAMP_TO_EDGE_EXT) {
        demand_extension(demand, API_EXT_texture_mirror_clamp_to_edge);
    }
    if (texture->depth_stencil_mode == GL_STENCIL_INDEX_WEBGL) {
        demand_extension(demand, API_WEBGL_stencil_texturing);
    }
}

void needs_add_sampled(const webgl_context *context, needs_use *use) {
    const webgl_executable *executable = context->program->executable;
    for (size_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *uniform = executable->samplers[i];
        for (uint32_t element = 0; element < uniform->glsl->size; element++) {
            uint32_t unit = (uint32_t)uniform->values[element].integer;
            const webgl_texture *texture = webgl_sampler_texture(context, uniform, element);
            const webgl_sampler *sampler = context->units[unit].sampler;
            demand_raise(&use->demand, NEEDS_MAX_COMBINED_TEXTURE_IMAGE_UNITS, unit + 1);
            if (webgl_texture_is_sampled(context, texture, sampler) &&
                use->sampled_count < COUNT_OF(use->sampled)) {
                const webgl_sampling *sampling = webgl_sampling_of(texture, sampler);
                demand_sampling(&use->demand, texture, sampling);
                use->sampled[use->sampled_count++] = (needs_sampled){texture, sampling};
            }
        }
    }
}

static void demand_color_target(needs_demand *demand, const webgl_context *context,
                                const webgl_format *format) {
    /* Either of two extensions lets WebGL 2 draw to half floats. */
    bool has_own = webgl_has(context, format->drawn_with);
    demand_extension(demand, has_own ? format->drawn_with : API_EXT_color_buffer_half_float);
}

static void demand_attachment(needs_demand *demand, const webgl_attachment *attachment) {
    if (attachment->object->kind == REEL_KIND_RENDERBUFFER) {
        demand_renderbuffer(demand, (const webgl_renderbuffer *)attachment->object);
        return;
    }
    const webgl_texture *texture = (const webgl_texture *)attachment->object;
    demand_texture(demand, texture);
    demand_texture_image(demand, texture, webgl_attachment_image(attachment), attachment->level);
    if (attachment->level > 0) {
        demand_extension(demand, API_OES_fbo_render_mipmap);
    }
    if (attachment->view_count) {
        demand_extension(demand, API_OVR_multiview2);
        demand_raise(demand, NEEDS_MAX_VIEWS_OVR, attachment->view_count);
    }
}

static void use_drawing_buffer(const webgl_drawing_buffer *buffer, needs_use *use) {
    use->targets[use->target_count++] = (webgl_image){buffer->format, buffer->width, buffer->height, 1};
    demand_raise(&use->demand, NEEDS_MAX_RENDERBUFFER_SIZE, MAX(buffer->width, buffer->height));
    demand_extension(&use->demand, buffer->format->extension);
}

void needs_of_framebuffer(const webgl_context *context, const webgl_framebuffer *framebuffer,
                          needs_use *use) {
    needs_demand *demand = &use->demand;
    *demand = (needs_demand){.version = context->profile.version};
    use->has_unknown_point_size = false;
    use->target_count = 0;
    use->sampled_count = 0;
    if (!framebuffer) {
        use_drawing_buffer(&context->drawing_buffer, use);
        return;
    }
    for (uint32_t point = 0; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_attachment *attachment = &framebuffer->attachments[point];
        if (!attachment->object) {
            continue;
        }
        const webgl_image *image = webgl_attachment_image(attachment);
        use->targets[use->target_count++] = *image;
        demand_attachment(demand, attachment);
        if (point < WEBGL_DEPTH_POINT) {
            demand_color_target(demand, context, image->format);
        }
        if (point > 0 && point < WEBGL_DEPTH_POINT) {
            demand_extension(demand, API_WEBGL_draw_buffers);
            demand_raise(demand, NEEDS_MAX_COLOR_ATTACHMENTS, point + 1);
            demand_raise(demand, NEEDS_MAX_DRAW_BUFFERS, needs_bit_span(framebuffer->drawn_mask));
        }
    }
}
