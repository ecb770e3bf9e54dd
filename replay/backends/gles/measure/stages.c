/* Counts what each stage of the pipeline lets through, by repeating a draw with its writes turned off. */
#include "gles/measure/geometry.h"
#include "gles/measure/meter.h"

#include <math.h>
#include <time.h>
#include <xxhash.h>

enum {
    MOST_CAPTURED_PRIMITIVES = 1 << 22,
    POSITION_SIZE = 4 * sizeof(float),
    MOST_LINE_WIDTH = 1 << 16,
};

static int64_t end_fragment_count(const gles_meter *meter) {
    int64_t samples = meter_end_query(meter, QUERY_SAMPLES);
    return samples == REEL_UNMEASURED ? samples
                                      : (samples + meter->result->samples / 2) / meter->result->samples;
}

static int64_t count_fragments(const gles_meter *meter, const reel_settings *settings, bool is_faithful) {
    meter_begin_query(meter, QUERY_SAMPLES);
    (is_faithful ? meter_draw_faithfully : meter_draw_probe)(meter, settings);
    return end_fragment_count(meter);
}

/* Draws with the probe, and returns whether the position buffer took every primitive. */
static bool capture(const gles_meter *meter, size_t primitives, size_t size) {
    static const GLenum kinds[] = {[1] = GL_POINTS, [2] = GL_LINES, [3] = GL_TRIANGLES};
    const gl_functions *gl = gl_of(meter->gpu);
    reel_settings settings = meter->draw->state->settings;
    settings.rasterizer_discard = true;
    gles_use_own_settings(meter->gpu, &settings);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, meter->position_buffer);
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    meter_begin_query(meter, QUERY_CAPTURED);
    gl->BeginTransformFeedback(kinds[corners_of(meter->draw->mode)]);
    gles_send_draw(gl, meter->draw);
    gl->EndTransformFeedback();
    int64_t captured = meter_end_query(meter, QUERY_CAPTURED);
    return !driver_refused(gl) && captured == (int64_t)primitives;
}

/* Points have a size that only the shader knows, so they keep the whole area. */
static void narrow_area(const gles_meter *meter, reel_gpu_area drawn) {
    const reel_settings *settings = &meter->draw->state->settings;
    uint32_t corners = corners_of(meter->draw->mode);
    if (corners == 3 && settings->polygon_mode == GL_FILL_WEBGL) {
        meter->result->area = rectangle_intersection(meter->result->area, drawn);
    } else if (corners == 2) {
        int32_t margin = (int32_t)fminf(settings->line_width, MOST_LINE_WIDTH) + 1;
        reel_gpu_area wide = {drawn.x - margin, drawn.y - margin, drawn.width + 2 * margin,
                              drawn.height + 2 * margin};
        meter->result->area = rectangle_intersection(meter->result->area, wide);
    }
}

static uint64_t primitives_of(const reel_gpu *gpu, const reel_gpu_draw *draw) {
    if (gpu->webgl == 1 || !draw->index_type) {
        return count_primitives(draw->mode, draw->count, draw->instances);
    }
    return count_with_restarts(draw->mode, draw->index_type, draw->indices, draw->count).primitives *
           draw->instances;
}

static void measure_primitives(const gles_meter *meter, uint64_t primitives) {
    const gl_functions *gl = gl_of(meter->gpu);
    uint32_t corners = corners_of(meter->draw->mode);
    size_t size = primitives * corners * POSITION_SIZE;
    if (primitives > MOST_CAPTURED_PRIMITIVES || !meter->has_query[QUERY_CAPTURED] ||
        !capture(meter, primitives, size)) {
        return;
    }
    const float *positions =
        gl->MapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (driver_refused(gl) || !positions) {
        return;
    }
    geometry_fate fate = geometry_classify(&meter->draw->state->settings, positions, primitives, corners);
    meter->result->positions = XXH3_64bits(positions, size);
    gl->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    meter->result->outside = fate.outside;
    meter->result->culled = fate.culled;
    meter->result->clipped = fate.clipped;
    narrow_area(meter, fate.area);
}

/* Each pass turns one more stage back on, with no writes. A stage that the draw does not use needs no pass.
 */
static void measure_fragments(const gles_meter *meter) {
    const reel_settings *own = &meter->draw->state->settings;
    reel_settings pass = *own;
    pass.blend = pass.depth_test = pass.scissor_test = pass.stencil_test = false;
    pass.sample_coverage = pass.sample_alpha_to_coverage = false;
    pass.stencil_mask = pass.back_stencil_mask = 0;
    memset(pass.color_mask, 0, sizeof pass.color_mask);
    int64_t left = rectangle_is_empty(meter->result->area) ? 0 : count_fragments(meter, &pass, false);
    meter->result->rasterized = left;
    pass.scissor_test = own->scissor_test;
    if (left && pass.scissor_test) {
        left = count_fragments(meter, &pass, false);
    }
    meter->result->passed_scissor = left;
    pass.sample_coverage = own->sample_coverage;
    pass.sample_alpha_to_coverage = own->sample_alpha_to_coverage;
    if (left && meter->drops_fragments) {
        left = count_fragments(meter, &pass, true);
    }
    meter->result->passed_discard = left;
    pass.stencil_test = own->stencil_test;
    if (left && meter->tests_stencil) {
        left = count_fragments(meter, &pass, true);
    }
    meter->result->passed_stencil = left;
}

void meter_begin(reel_gpu *gpu, const reel_gpu_draw *draw, reel_measurement *result) {
    gles_meter *meter = meter_prepare(gpu, draw, result);
    if (!meter) {
        return;
    }
    uint64_t primitives = draw->state->settings.rasterizer_discard ? 0 : primitives_of(gpu, draw);
    if (primitives == 0) {
        result->outside = result->culled = result->clipped = 0;
        result->area = (reel_gpu_area){0};
    } else {
        measure_primitives(meter, primitives);
    }
    if (meter->has_query[QUERY_SAMPLES]) {
        measure_fragments(meter);
    }
    if (draw->state->settings.scissor_test) {
        const int32_t *box = draw->state->settings.scissor;
        result->area = rectangle_intersection(result->area, (reel_gpu_area){box[0], box[1], box[2], box[3]});
    }
}

/* Drivers compile for each new combination of state at its first draw. That must not be the timed one. */
static void warm_up(const gles_meter *meter) {
    reel_gpu_state confined = {~meter->draw->state->version, confined_to(meter, (reel_gpu_area){0}),
                               meter->draw->state->buffer_settings};
    reel_gpu_draw first = *meter->draw;
    first.count = first.count < 3 ? first.count : 3;
    first.instances = 1;
    first.capture_count = 0;
    first.state = &confined;
    meter_begin_query(meter, QUERY_SAMPLES);
    gles_draw(meter->gpu, &first);
    meter_end_query(meter, QUERY_SAMPLES);
    gl_of(meter->gpu)->Finish();
}

static int64_t nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t timed_draw(const gles_meter *meter) {
    if (meter->has_query[QUERY_TIME]) {
        meter_begin_query(meter, QUERY_TIME);
        gles_draw(meter->gpu, meter->draw);
        return meter_end_query(meter, QUERY_TIME);
    }
    bool is_software = strcmp(gles_clock(driver_of(meter->gpu)), "cpu") == 0;
    clockid_t clock = is_software ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC;
    int64_t start = nanoseconds(clock);
    gles_draw(meter->gpu, meter->draw);
    gl_of(meter->gpu)->Finish();
    return nanoseconds(clock) - start;
}

void meter_end(reel_gpu *gpu) {
    const gles_meter *meter = gles_of(gpu)->meter;
    warm_up(meter);
    meter_begin_query(meter, QUERY_SAMPLES);
    meter_begin_query(meter, QUERY_SHADED_VERTICES);
    meter->result->nanoseconds = timed_draw(meter);
    meter->result->shaded_vertices = meter_end_query(meter, QUERY_SHADED_VERTICES);
    int64_t passed = end_fragment_count(meter);
    /* The earlier passes could not see what the draw does to the stencil buffer as it goes. */
    if (meter->tests_stencil && (!meter->result->tests_depth || passed > meter->result->passed_stencil)) {
        meter->result->passed_stencil = passed;
    }
    meter->result->passed_depth = passed;
}
