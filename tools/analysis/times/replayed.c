/*
 * Replays a trace, and times each frame's work by its cause. The driver finishes before and after each call
 * that is timed alone, so that no work lands on a later call or frame.
 */
#include "analysis/bindings/pipeline_key.h"
#include "analysis/counts.h"
#include "analysis/times/times.h"
#include "base/clock.h"
#include "codec/stream.h"
#include "play/replayer.h"

#include <glreel/play.h>

#include <math.h>
#include <xxhash.h>

enum {
    LEAST_TIMED_UPLOAD = 256 << 10, /* Bytes. To wait around smaller ones would cost more than they do. */
    MOST_HELD_BYTES = 64 << 20,
    MOST_VARIANTS = 1 << 16,
};

typedef struct timed_replay {
    webgl_backend layer; /* Over the replayer's back end. */
    reel_replayer *replayer;
    frame_times *times;
    frame_time *frame;
    size_t ended_frames;
    map variants; /* A set: those that the driver has drawn with. */

    /* The records of a drawn frame wait here, so that reading the file is not timed. */
    bytes held;
    record_cursor held_from;

    bool is_software;
    double wall_start; /* In seconds. */
    double processor_start;
} timed_replay;

static timed_replay *replay_of(const webgl_context *context) {
    return (timed_replay *)context->session->backend;
}

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* Waits for the driver, and gives the milliseconds since the last lap. */
static float lap(timed_replay *self) {
    replayer_wait_for_driver(self->replayer);
    double wall = clock_seconds() - self->wall_start;
    double processor = processor_seconds() - self->processor_start;
    self->wall_start += wall;
    self->processor_start += processor;
    /* Other programs add to the one, and a software renderer's threads to the other. */
    return (float)(1000 * (self->is_software ? fmin(wall, processor) : wall));
}

static void charge(timed_replay *self, reel_time_cause cause) {
    float milliseconds = lap(self);
    if (cause != REEL_CAUSE_DRAWS || self->frame->is_drawn) {
        self->frame->replayed[cause] += milliseconds;
    }
}

static uint64_t add_texture(uint64_t key, const webgl_texture *texture, const webgl_sampler *sampler) {
    const webgl_image *base = &texture->images[0][texture->first_level];
    uint32_t kind[] = {base->format->format, base->format->type, (base->width & (base->width - 1)) == 0,
                       (base->height & (base->height - 1)) == 0};
    key = XXH3_64bits_withSeed(kind, sizeof kind, key);
    return XXH3_64bits_withSeed(webgl_sampling_of(texture, sampler), sizeof(webgl_sampling), key);
}

/* A hash of what a driver may build into a program's code. */
static uint64_t variant_key(const webgl_context *context, uint32_t mode) {
    const webgl_executable *executable = context->program->executable;
    uint64_t key = pipeline_key(context, executable->source_hash ^ webgl_id(context->program), mode);
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *uniform = executable->samplers[i];
        for (uint32_t element = 0; element < uniform->glsl->size; element++) {
            const webgl_texture *texture = webgl_sampler_texture(context, uniform, element);
            const webgl_sampler *sampler = context->units[uniform->values[element].integer].sampler;
            key = webgl_texture_is_sampled(context, texture, sampler) ? add_texture(key, texture, sampler)
                                                                      : key + 1;
        }
    }
    return key;
}

static void set_scissor(webgl_context *context, uint32_t is_on, const int32_t box[4]) {
    context->settings.scissor_test = is_on;
    memcpy(context->settings.scissor, box, sizeof context->settings.scissor);
    replay_of(context)->layer.state_changed(context, SLOT_SETTING, SETTING_SCISSOR_TEST);
    replay_of(context)->layer.state_changed(context, SLOT_SETTING, SETTING_SCISSOR);
}

/* Drivers put off compiling until the first draw. This makes that a draw that changes nothing. */
static void warm_up(timed_replay *self, webgl_context *context, webgl_draw draw) {
    api_settings settings = context->settings;
    draw.count = draw.count < 3 ? draw.count : 3;
    draw.instances = 1;
    draw.capture_count = 0;
    charge(self, REEL_CAUSE_DRAWS);
    set_scissor(context, true, (int32_t[4]){0});
    self->replayer->resolver.table.draw(context, &draw);
    set_scissor(context, settings.scissor_test, settings.scissor);
    charge(self, REEL_CAUSE_COMPILES);
}

static void take_draw(webgl_context *context, const webgl_draw *draw) {
    timed_replay *self = replay_of(context);
    uint64_t key = variant_key(context, draw->mode);
    if (!map_get(&self->variants, key) && self->variants.count < MOST_VARIANTS) {
        if (!map_put(&self->variants, key, self)) {
            webgl_out_of_memory(context);
            return;
        }
        warm_up(self, context, *draw);
    }
    if (self->frame->is_drawn && context->session->failure.status == REEL_OK) {
        self->replayer->resolver.table.draw(context, draw);
    }
}

/* A frame that is not drawn still has its programs warmed up. */
static void enter_frame(timed_replay *self) {
    self->frame = times_at(self->times, self->ended_frames);
    self->layer = self->replayer->resolver.table;
    if (!self->frame->is_drawn) {
        skip_drawing_in(&self->layer);
    }
    self->layer.draw = take_draw;
}

static reel_time_cause cause_of(const frame_time *frame, const reel_record *record) {
    switch (record->function->opcode) {
    case REEL_OP_compileShader:
    case REEL_OP_linkProgram:
        return REEL_CAUSE_COMPILES;
    case REEL_OP_readPixels:
    case REEL_OP_getBufferSubData:
        return REEL_CAUSE_READS;
    case REEL_OP_generateMipmap:
    case REEL_OP_texStorage2D:
    case REEL_OP_texStorage3D:
        return REEL_CAUSE_UPLOADS;
    default:
        break;
    }
    bool is_timed_upload = record->function->flags & REEL_FLAG_UPLOAD &&
                           (frame->has_big_upload || count_uploaded_bytes(record) >= LEAST_TIMED_UPLOAD);
    return is_timed_upload ? REEL_CAUSE_UPLOADS : REEL_CAUSE_DRAWS;
}

static reel_status execute(void *user, const reel_record *record, reel_error *error) {
    timed_replay *self = user;
    reel_time_cause cause = cause_of(self->frame, record);
    /* Each context that drew presents, and only the current one can be waited for. */
    bool ends_drawing = record->function->opcode == REEL_OP_present && self->frame->is_drawn;
    if (cause != REEL_CAUSE_DRAWS || ends_drawing) {
        charge(self, REEL_CAUSE_DRAWS);
    }
    reel_status status = reel_replayer_execute(self->replayer, record, NULL, error);
    if (cause != REEL_CAUSE_DRAWS) {
        charge(self, cause);
    }
    return status;
}

static reel_status execute_held(timed_replay *self, reel_error *error) {
    record_stream stream = {.cursor = self->held_from};
    reel_sink sink = {.user = self, .record = execute};
    lap(self);
    reel_status status = record_stream_feed(&stream, self->held.data, self->held.size, &sink, error);
    charge(self, REEL_CAUSE_DRAWS);
    record_stream_free(&stream);
    self->held.size = 0;
    return status;
}

static reel_status hold(timed_replay *self, const reel_record *record, reel_error *error) {
    if (self->held.size == 0) {
        self->held_from = (record_cursor){record->call, record->frame, record->context};
    }
    reel_status status = codec_encode(record, &self->held, NULL, error);
    bool is_due = record->function->opcode == REEL_OP_endFrame || self->held.size > MOST_HELD_BYTES;
    return status == REEL_OK && is_due ? execute_held(self, error) : status;
}

static reel_status take_record(void *user, const reel_record *record, reel_error *error) {
    timed_replay *self = user;
    reel_status status = self->frame->is_drawn ? hold(self, record, error) : execute(self, record, error);
    if (status != REEL_OK || record->function->opcode != REEL_OP_endFrame) {
        return status;
    }
    self->times->result.replayed_frames += self->frame->is_drawn;
    if (++self->ended_frames == times_count(self->times)) {
        return REEL_END;
    }
    enter_frame(self);
    return REEL_OK;
}

static void attach(timed_replay *self) {
    const char *clock_name = reel_replayer_device(self->replayer)->clock;
    self->is_software = clock_name && strcmp(clock_name, "cpu") == 0;
    enter_frame(self);
    self->replayer->session->backend = &self->layer;
    self->replayer->resolver.is_timed = true;
}

reel_status times_replay(frame_times *times, const reel_input *input, const reel_replayer_desc *driver,
                         reel_progress progress, reel_error *error) {
    if (!times_choose_drawn(times)) {
        return REEL_OK;
    }
    timed_replay self = {.times = times};
    reel_error failure;
    reel_status status = reel_replayer_create(driver, &self.replayer, &failure);
    if (status == REEL_OK) {
        attach(&self);
        reel_play_desc play = {.path = input->trace,
                               .user = &self,
                               .before = take_record,
                               .progress = progress,
                               .activity = "timing"};
        status = reel_play(&play, &failure);
    }
    reel_replayer_destroy(self.replayer);
    map_free(&self.variants);
    bytes_free(&self.held);
    for (size_t i = self.ended_frames; i < times_count(times); i++) {
        frame_time *frame = times_at(times, i);
        frame->is_drawn = frame->is_spread = false;
        memset(frame->replayed, 0, sizeof frame->replayed);
    }
    if (status != REEL_OK && status != REEL_END) {
        times->result.replay_failure = failure;
    }
    return status == REEL_ERROR_MEMORY ? error_copy(error, &failure) : REEL_OK;
}
