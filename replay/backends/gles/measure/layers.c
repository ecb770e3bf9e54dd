/*
 * Counts, at each pixel, the fragments that pass every test. Each draw is repeated in a float colour buffer,
 * with a copy of the target's depth and stencil. The blend function multiplies the pixel by a constant and
 * ignores the fragment's colour, so the page's own shader can run where it discards. The logarithm of a pixel
 * is then its count.
 */
#include "gles/measure/meter.h"

#include <math.h>
#include <stdlib.h>

/* A float keeps some 40,000 powers of this apart. */
static const float layer_factor = 1 - 1.0F / 512;

static void give_up(reel_layer_map *layers) {
    free(layers->counts);
    layers->counts = NULL;
}

static GLint depth_property(const gl_functions *gl, GLenum name) {
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, name, &value);
    return value;
}

/* Depth and stencil can only be copied between equal formats, and for depth alone the driver chose. */
static GLenum depth_format(const gles_meter *meter) {
    const reel_gpu_target *target = meter->draw->target;
    const reel_gpu_format *format = target->depth.image ? target->depth.format : target->stencil.format;
    if (!format || format->bits[REEL_GPU_STENCIL]) {
        return format ? format->sized : 0;
    }
    gles_bind_read_framebuffer(gles_of(meter->gpu), gles_name(&target->object));
    if (depth_property(gl_of(meter->gpu), GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
        return GL_DEPTH_COMPONENT32F;
    }
    switch (depth_property(gl_of(meter->gpu), GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)) {
    case 16:
        return GL_DEPTH_COMPONENT16;
    case 32:
        return GL_DEPTH_COMPONENT32_OES;
    default:
        return GL_DEPTH_COMPONENT24;
    }
}

static offscreen_shape shape_for(const reel_layer_map *layers, const gles_meter *meter) {
    const reel_gpu_target *target = meter->draw->target;
    offscreen_shape shape = {layers->width, layers->height,      meter->result->samples,
                             GL_R32F,       depth_format(meter), GL_DEPTH_ATTACHMENT};
    if (target->stencil.image) {
        shape.depth_point = target->depth.image ? GL_DEPTH_STENCIL_ATTACHMENT : GL_STENCIL_ATTACHMENT;
    }
    return shape;
}

static bool begin_run(gles_meter *meter, reel_layer_map *layers, const offscreen_shape *shape) {
    if (!offscreen_bind(gles_of(meter->gpu), &meter->layers, shape)) {
        return false;
    }
    gles_use_own_settings(meter->gpu, &(reel_settings)REEL_INITIAL_SETTINGS);
    gl_of(meter->gpu)->ClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 1, 1, 1});
    meter->run = (layer_run){.map = layers};
    return true;
}

static reel_settings multiplying(reel_settings settings) {
    settings.blend = true;
    settings.blend_equation[0] = settings.blend_equation[1] = GL_FUNC_ADD;
    for (size_t i = 0; i < 4; i++) {
        settings.color_mask[i] = true;
        settings.blend_color[i] = layer_factor;
        settings.blend_func[i] = i % 2 ? GL_CONSTANT_COLOR : GL_ZERO;
    }
    return settings;
}

static bool count_layers(gles_meter *meter, reel_layer_map *layers) {
    layer_run *run = &meter->run;
    gles_context *native = gles_of(meter->gpu);
    offscreen_shape shape = shape_for(layers, meter);
    if (run->map != layers || memcmp(&meter->layers.shape, &shape, sizeof shape) != 0) {
        meter_collect_layers(meter->gpu);
    }
    if (!layers->counts || (!run->map && !begin_run(meter, layers, &shape))) {
        return false;
    }
    gles_bind_draw_framebuffer(native, meter->layers.framebuffer);
    if ((meter->result->tests_depth || meter->tests_stencil) && !run->has_current_depth) {
        gles_bind_read_framebuffer(native, gles_name(&meter->draw->target->object));
        gles_copy_area(meter->gpu, meter->target, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        run->has_current_depth = true;
    }
    reel_settings settings = multiplying(meter->draw->state->settings);
    meter_draw_faithfully(meter, &settings);
    run->touched = rectangle_union(run->touched, meter->result->area);
    return !driver_refused(&native->gl);
}

void meter_add_layers(reel_gpu *gpu, reel_layer_map *layers) {
    if (!count_layers(gles_of(gpu)->meter, layers)) {
        give_up(layers);
    }
}

static bool read_products(gles_meter *meter, float *products) {
    gles_context *native = gles_of(meter->gpu);
    reel_gpu_area area = meter->run.touched;
    const offscreen *source = &meter->layers;
    if (source->shape.samples > 1) {
        offscreen_shape resolved = {source->shape.width, source->shape.height, 1, GL_R32F};
        if (!offscreen_bind(native, &meter->resolved_layers, &resolved)) {
            return false;
        }
        gles_bind_read_framebuffer(native, source->framebuffer);
        gles_copy_area(meter->gpu, area, GL_COLOR_BUFFER_BIT);
        source = &meter->resolved_layers;
    }
    gles_bind_read_framebuffer(native, source->framebuffer);
    native->gl.ReadPixels(area.x, area.y, area.width, area.height, GL_RED, GL_FLOAT, products);
    return !driver_refused(&native->gl);
}

static void add_products(reel_layer_map *layers, reel_gpu_area area, const float *products) {
    float per_layer = logf(layer_factor);
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        uint16_t *row = layers->counts + (size_t)y * layers->width;
        for (int32_t x = area.x; x < area.x + area.width; x++, products++) {
            if (*products != 1) {
                row[x] = (uint16_t)fminf(roundf(logf(*products) / per_layer) + (float)row[x], UINT16_MAX);
            }
        }
    }
}

void meter_collect_layers(reel_gpu *gpu) {
    gles_meter *meter = gles_of(gpu)->meter;
    if (!meter) {
        return;
    }
    layer_run *run = &meter->run;
    if (run->map && run->map->counts && !rectangle_is_empty(run->touched)) {
        float *products = calloc((size_t)run->touched.width * (size_t)run->touched.height, sizeof *products);
        if (products && read_products(meter, products)) {
            add_products(run->map, run->touched, products);
        } else {
            give_up(run->map);
        }
        free(products);
    }
    *run = (layer_run){0};
}

void meter_forget_depth(reel_gpu *gpu) {
    gles_meter *meter = gles_of(gpu)->meter;
    if (meter) {
        meter->run.has_current_depth = false;
    }
}
