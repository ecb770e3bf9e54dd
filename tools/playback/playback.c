/* Replays an input, counts what it did, and saves its frames and draws as PNG files. */
#include "base/clock.h"
#include "base/json_writer.h"
#include "play/replayer.h"

#include <glreel/arb_driver.h>
#include <glreel/play.h>
#include <glreel/playback.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct player {
    const reel_playback_desc *desc;
    reel_playback *result;
    bytes presented; /* The ids of the contexts that drew in this frame. */
    bytes counters;  /* The result's rows. */
    bytes totals;    /* What the device had counted before this frame. */
} player;

static reel_status write_picture(player *self, const reel_canvas *canvas, uint64_t frame, const char *label,
                                 uint64_t number, reel_error *error) {
    bytes path = {0};
    bytes_printf(&path, "%s/frame-%06" PRIu64, self->desc->folder, frame);
    if (label) {
        bytes_printf(&path, "-%s-%" PRIu64, label, number);
    }
    reel_status status = bytes_puts(&path, ".png") ? reel_canvas_write_png(canvas, bytes_text(&path), error)
                                                   : error_out_of_memory(error);
    self->result->pictures += status == REEL_OK;
    bytes_free(&path);
    return status;
}

static reel_status write_frame(player *self, uint64_t frame, reel_error *error) {
    reel_replayer *replayer = self->desc->replayer;
    const uint32_t *ids = BYTES_ITEMS(&self->presented, uint32_t);
    size_t count = BYTES_COUNT(&self->presented, uint32_t);
    size_t largest = replayer_largest_canvas(replayer, ids, count);
    reel_status status = REEL_OK;
    for (size_t i = 0; i < count && status == REEL_OK; i++) {
        reel_canvas canvas = {0};
        if (replayer_canvas_area(replayer, ids[i]) > 0) {
            status = reel_replayer_read_canvas(replayer, ids[i], &canvas, error);
        }
        if (status == REEL_OK && canvas.pixels) {
            status = write_picture(self, &canvas, frame, i == largest ? NULL : "context", ids[i], error);
        }
    }
    self->presented.size = 0;
    return status;
}

/* What the current context's colour target holds after a draw or clear. */
static reel_status write_draw(player *self, const reel_record *record, reel_error *error) {
    webgl_context *context = self->desc->replayer->session->context;
    webgl_image target = webgl_color_image(context, 0);
    if (!target.format) {
        return REEL_OK;
    }
    uint8_t *pixels = calloc((size_t)target.width * target.height, 4);
    if (!pixels) {
        return error_out_of_memory(error);
    }
    context->session->backend->read_color_buffer(context, pixels);
    bool premultiplied = !context->draw_framebuffer && context->drawing_buffer.premultiplied_alpha;
    reel_canvas canvas = {target.width, target.height, premultiplied, pixels};
    reel_status status = write_picture(self, &canvas, record->frame, "call", record->call, error);
    free(pixels);
    return status;
}

static void count_frame(player *self, uint64_t frame) {
    const uint64_t *counted = reel_replayer_device(self->desc->replayer)->counters;
    uint64_t *totals = BYTES_ITEMS(&self->totals, uint64_t);
    bool is_chosen = reel_set_chooses(self->desc->frames, frame);
    if (is_chosen) {
        bytes_append(&self->counters, &frame, sizeof frame);
        self->result->counted_frames++;
    }
    for (size_t i = 0; i < self->result->counter_count; i++) {
        if (is_chosen) {
            bytes_append(&self->counters, &(uint64_t){counted[i] - totals[i]}, sizeof *counted);
        }
        totals[i] = counted[i];
    }
}

static reel_status start_counting(player *self, reel_error *error) {
    const reel_device *device = reel_replayer_device(self->desc->replayer);
    size_t count = 0;
    while (device->counter_names && device->counter_names[count]) {
        count++;
    }
    if (count == 0) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s has no counters; `glreel analyze` measures a GL driver", device->name);
    }
    self->result->counter_count = count;
    return bytes_append(&self->totals, device->counters, count * sizeof *device->counters)
               ? REEL_OK
               : error_out_of_memory(error);
}

/* Kept out of line, like the next, since a plain replay's calls pass them by. */
__attribute__((noinline)) static reel_status end_frame(player *self, const reel_record *record,
                                                       reel_error *error) {
    self->result->frames++;
    if (self->desc->keeps_counters) {
        count_frame(self, record->frame);
    }
    bool is_written = self->desc->folder && reel_set_chooses(self->desc->frames, record->frame);
    return is_written ? write_frame(self, record->frame, error) : REEL_OK;
}

__attribute__((noinline)) static reel_status follow_pictures(player *self, const reel_record *record,
                                                             const reel_effect *effect, reel_error *error) {
    if (!reel_set_chooses(self->desc->frames, record->frame)) {
        return REEL_OK;
    }
    if (record->function->opcode == REEL_OP_present) {
        return bytes_append(&self->presented, &record->context, sizeof record->context)
                   ? REEL_OK
                   : error_out_of_memory(error);
    }
    return effect->drew && self->desc->draws ? write_draw(self, record, error) : REEL_OK;
}

static reel_status follow_record(void *user, const reel_record *record, const reel_effect *effect,
                                 reel_error *error) {
    player *self = user;
    uint32_t flags = record->function->flags;
    if (record->function->opcode == REEL_OP_endFrame) {
        return end_frame(self, record, error);
    }
    if (!(flags & REEL_FLAG_EVENT)) {
        self->result->calls++;
        self->result->draws += (flags & REEL_FLAG_DRAW) != 0;
    }
    self->result->gl_errors += effect->error != 0;
    return self->desc->folder ? follow_pictures(self, record, effect, error) : REEL_OK;
}

reel_status reel_playback_run(const reel_playback_desc *desc, reel_playback *result, reel_error *error) {
    *result = (reel_playback){0};
    player self = {desc, result};
    reel_status refusal = desc->keeps_counters ? start_counting(&self, error) : REEL_OK;
    if (refusal != REEL_OK) {
        return refusal;
    }
    reel_play_desc play = {
        .reader = desc->input->reader,
        .name = desc->input->path,
        .replayer = desc->replayer,
        .frames = desc->frames,
        .user = &self,
        .after = follow_record,
        .progress = desc->progress,
    };
    double start = clock_seconds();
    reel_error why;
    reel_status ending = reel_play(&play, &why);
    result->seconds = clock_seconds() - start;
    bytes_free(&self.presented);
    bytes_free(&self.totals);
    result->counters = BYTES_ITEMS(&self.counters, uint64_t);
    if (self.counters.failed) {
        return error_out_of_memory(error);
    }
    reel_status status = reel_input_judge(desc->input, ending, &why);
    if (status == REEL_ERROR_INCOMPLETE) {
        result->lack = why;
        return REEL_OK;
    }
    return status == REEL_OK ? REEL_OK : error_copy(error, &why);
}

void reel_playback_free(reel_playback *result) {
    free(result->counters);
    result->counters = NULL;
}

static void write_counters(json_writer *json, const reel_playback *result, const char *const *names) {
    const uint64_t *value = result->counters;
    json_begin_array(json, "counters");
    for (size_t row = 0; row < result->counted_frames; row++) {
        json_begin_object(json, NULL);
        json_integer(json, "frame", (int64_t)*value++);
        for (size_t i = 0; i < result->counter_count; i++) {
            json_integer(json, names[i], (int64_t)*value++);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_arb_use(json_writer *json, const reel_arb_use *use) {
    json_begin_object(json, "arb");
    json_integer(json, "draws", (int64_t)use->draws);
    json_integer(json, "arb_draws", (int64_t)use->arb_draws);
    json_begin_array(json, "programs");
    for (size_t i = 0; i < use->program_count; i++) {
        const reel_arb_program_use *program = &use->programs[i];
        json_begin_object(json, NULL);
        json_integer(json, "program", program->program_id);
        json_string(json, "shaders", program->reason ? "glsl" : "arb");
        json_integer(json, "draws", (int64_t)program->draws);
        json_integer(json, "substitutions", (int64_t)program->substitutions);
        json_string(json, "reason", program->reason);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void reel_playback_write_json(const reel_playback *result, const reel_replayer *replayer, FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    json_begin_object(&json, NULL);
    json_string(&json, "renderer", reel_replayer_renderer(replayer));
    json_bool(&json, "complete", result->lack.status == REEL_OK);
    json_integer(&json, "frames", (int64_t)result->frames);
    json_integer(&json, "calls", (int64_t)result->calls);
    json_integer(&json, "draws", (int64_t)result->draws);
    json_integer(&json, "gl_errors", (int64_t)result->gl_errors);
    json_integer(&json, "pictures", (int64_t)result->pictures);
    json_number(&json, "seconds", result->seconds);
    if (result->counter_count) {
        write_counters(&json, result, reel_replayer_device(replayer)->counter_names);
    }
    if (reel_replayer_arb_use(replayer)) {
        write_arb_use(&json, reel_replayer_arb_use(replayer));
    }
    json_end_object(&json);
    json_finish(&json);
}
