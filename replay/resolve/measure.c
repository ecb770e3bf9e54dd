/* Hands draws to the back end's meter. Without one, a draw is only timed. */
#include "resolve/measure.h"

#include "base/clock.h"
#include "resolve/context.h"

#include <stdlib.h>

bool measure_begin(webgl_context *context, const webgl_draw *asked, reel_measurement *result) {
    resolved_context *self = resolved(context);
    const reel_gpu_draw *draw = resolve_begin_draw(self, asked);
    if (!draw) {
        return false;
    }
    const reel_gpu_target *target = draw->target;
    *result = (reel_measurement){
        .samples = target->samples ? target->samples : 1,
        .discards = draw->program->discards,
        .writes_depth = draw->program->writes_depth,
        .tests_depth = draw->state->settings.depth_test && target->depth.image,
        .area = {0, 0, (int32_t)target->width, (int32_t)target->height},
    };
    result->outside = result->culled = result->clipped = REEL_UNMEASURED;
    result->rasterized = result->passed_scissor = result->passed_discard = REEL_UNMEASURED;
    result->passed_stencil = result->passed_depth = result->shaded_vertices = result->nanoseconds =
        REEL_UNMEASURED;
    self->measurement = result;
    if (self->backend->meter) {
        self->backend->meter->begin(&self->gpu, draw, result);
    }
    return !has_stopped(context);
}

void measure_layers(webgl_context *context, reel_layer_map *layers) {
    resolved(context)->backend->meter->add_layers(&resolved(context)->gpu, layers);
}

uint32_t *measure_depths(webgl_context *context) {
    resolved_context *self = resolved(context);
    uint32_t *depths = calloc((size_t)self->measurement->area.width * (size_t)self->measurement->area.height,
                              sizeof *depths);
    if (depths && !self->backend->meter->read_depths(&self->gpu, depths)) {
        free(depths);
        return NULL;
    }
    return depths;
}

void measure_end(webgl_context *context) {
    resolved_context *self = resolved(context);
    if (self->backend->meter) {
        self->backend->meter->end(&self->gpu);
    } else {
        self->owner->table.flush(context, true);
        double start = clock_seconds();
        self->backend->draw(&self->gpu, &self->draw);
        self->owner->table.flush(context, true);
        self->measurement->nanoseconds = (int64_t)((clock_seconds() - start) * 1e9);
    }
    resolve_end_draw(self);
}

static const reel_backend_meter *fragment_meter(const webgl_context *context) {
    const resolved_context *self = context ? resolved(context) : NULL;
    return self && self->owner->device.counts_fragments ? self->backend->meter : NULL;
}

void measure_collect_layers(webgl_context *context) {
    if (fragment_meter(context)) {
        fragment_meter(context)->collect_layers(&resolved(context)->gpu);
    }
}

void measure_forget_depth(webgl_context *context) {
    if (fragment_meter(context)) {
        fragment_meter(context)->forget_depth(&resolved(context)->gpu);
    }
}
