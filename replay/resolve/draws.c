/* Gathers the whole state of a draw. */
#include "resolve/context.h"

static reel_gpu_attribute resolve_attribute(const webgl_attribute *attribute) {
    const webgl_attribute_format *format = &attribute->format;
    return (reel_gpu_attribute){
        .buffer = attribute->buffer->object.native,
        .size = format->size,
        .type = format->type,
        .stride = format->stride ? format->stride : format->bytes,
        .offset = format->offset,
        .divisor = attribute->divisor,
        .is_normalized = format->normalized,
        .is_integer = format->is_integer,
    };
}

static reel_gpu_vertex_input *resolve_input(const webgl_vertex_array *array) {
    reel_gpu_vertex_input *input = array->object.native;
    input->enabled_mask = array->enabled_mask;
    input->index_buffer = array->element_buffer ? array->element_buffer->object.native : NULL;
    for (uint32_t rest = input->changed_mask; rest; rest &= rest - 1) {
        int index = __builtin_ctz(rest);
        input->attributes[index] = array->enabled_mask >> index & 1
                                       ? resolve_attribute(&array->attributes[index])
                                       : (reel_gpu_attribute){0};
    }
    return input;
}

static void add_texture(resolved_context *self, const webgl_uniform *sampler, uint32_t element,
                        uint32_t unit) {
    const webgl_texture_unit *source = &self->context->units[sampler->values[element].integer];
    const webgl_texture *texture = source->textures[sampler->texture_kind];
    reel_gpu_texture *entry = &self->textures[self->draw.texture_count++];
    *entry =
        (reel_gpu_texture){unit, sampler->glsl->gl_type, webgl_texture_targets[sampler->texture_kind].target};
    if (webgl_texture_is_sampled(self->context, texture, source->sampler)) {
        entry->image = resolve_texture(texture);
        entry->format = resolve_format(self, texture->format);
        entry->sampling = webgl_sampling_of(texture, source->sampler);
        entry->first_level = texture->first_level;
        entry->last_level = texture->last_level;
        entry->has_sampler = source->sampler != NULL;
        entry->reads_stencil = texture->depth_stencil_mode == GL_STENCIL_INDEX_WEBGL &&
                               texture->format->channels & WEBGL_STENCIL;
    }
}

static void resolve_textures(resolved_context *self, const webgl_executable *executable) {
    self->draw.textures = self->textures;
    self->draw.texture_count = 0;
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            uint32_t unit = resolve_unit(executable, sampler, element);
            if (unit != UINT32_MAX && self->draw.texture_count < COUNT_OF(self->textures)) {
                add_texture(self, sampler, element, unit);
            }
        }
    }
}

const reel_gpu_draw *resolve_begin_draw(resolved_context *self, const webgl_draw *asked) {
    webgl_context *context = self->context;
    const webgl_executable *executable = context->program->executable;
    reel_gpu_draw *draw = &self->draw;
    draw->mode = asked->mode;
    draw->state = &self->state;
    draw->target = resolve_target(self, context->draw_framebuffer);
    if (!draw->target || (self->gate && !needs_admit_draw(context, asked, self->gate)) ||
        !resolve_program(self, executable, asked->draw_id)) {
        return NULL;
    }
    draw->index_type = asked->index_type;
    draw->first = asked->first;
    draw->count = asked->count;
    draw->instances = asked->instances;
    draw->indices = asked->index_type ? context->vertex_array->element_buffer->indices + asked->first : NULL;
    draw->input = resolve_input(context->vertex_array);
    draw->constants = self->constants;
    draw->changed_constants = self->changed_constants;
    draw->captures = self->captures;
    draw->capture_count = asked->capture_count;
    for (uint32_t i = 0; i < asked->capture_count; i++) {
        const webgl_buffer_range *range = &asked->captures[i];
        self->captures[i] = (reel_gpu_range){range->buffer->object.native, range->offset, range->size};
    }
    resolve_textures(self, executable);
    return draw;
}

void resolve_end_draw(resolved_context *self) {
    self->draw.input->changed_mask = 0;
    self->draw.input->has_new_index_buffer = false;
    self->changed_constants = 0;
}

void resolve_draw(webgl_context *context, const webgl_draw *asked) {
    resolved_context *self = resolved(context);
    const reel_gpu_draw *draw = resolve_begin_draw(self, asked);
    if (draw) {
        self->backend->draw(&self->gpu, draw);
        resolve_end_draw(self);
    }
}
