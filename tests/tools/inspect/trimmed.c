#include "trimmed.h"

#include "api/describe.h"
#include "gles/backend.h"
#include "play/replayer.h"
#include "support/scratch.h"

#include <glreel/trace.h>

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct outcome {
    uint64_t call;
    uint64_t frame;
    const char *name;
    uint64_t digest;
    bool failed;
} outcome;

void use_quick_renderer(void) {
    setenv("GALLIUM_DRIVER", "softpipe", false);
    setenv("DRAW_USE_LLVM", "0", false);
}

static void draw_and_flush(reel_gpu *gpu, const reel_gpu_draw *draw) {
    gles_backend.draw(gpu, draw);
    gles_backend.flush(gpu, true);
}

/* The interpreter blends in floats until it is flushed, so pixels would depend on where frames end. */
const reel_replayer_desc *steady_driver(void) {
    static reel_backend backend;
    static const reel_replayer_desc driver = {.backend = &backend};
    backend = gles_backend;
    backend.draw = draw_and_flush;
    return &driver;
}

static reel_reader *open_trace(const char *path) {
    reel_reader *reader;
    cr_assert_eq(reel_reader_open(&(reel_reader_desc){.path = path}, &reader, NULL), REEL_OK);
    return reader;
}

static void append_target(bytes *seen, webgl_context *context) {
    webgl_image image = webgl_color_image(context, 0);
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    bool is_drawn =
        framebuffer ? framebuffer->drawn_mask & 1 : context->drawing_buffer.draw_buffer != GL_NONE;
    if (image.format && is_drawn && webgl_written_channels(context, 0) &&
        !context->settings.rasterizer_discard) {
        context->session->backend->read_color_buffer(
            context, bytes_extend(seen, (size_t)image.width * image.height * 4));
    }
}

static uint64_t digest_of(reel_replayer *replayer, const reel_record *record, const reel_effect *effect) {
    bytes seen = {0};
    bytes_printf(&seen, "%s %u %u ", record->function->name, effect->error, effect->drew);
    if (effect->answer == REEL_ANSWER_COMPUTED || effect->answer == REEL_ANSWER_ALLOWED) {
        describe_value(&seen, &record->function->result, &effect->result, DESCRIBE_FULL);
    }
    if (record->function->opcode == REEL_OP_getBufferSubData) {
        bytes_append(&seen, effect->result.data, effect->result.size);
    }
    if (effect->read) {
        bytes_append(&seen, effect->read->actual,
                     effect->read->width * effect->read->height * effect->read->pixel_size);
    }
    webgl_context *context = replayer->session->context;
    if (record->function->flags & REEL_FLAG_DRAW && effect->drew) {
        append_target(&seen, context);
    }
    reel_canvas canvas;
    if (record->function->opcode == REEL_OP_present &&
        reel_replayer_read_canvas(replayer, record->context, &canvas, NULL) == REEL_OK) {
        bytes_append(&seen, canvas.pixels, (size_t)canvas.width * canvas.height * 4);
    }
    uint64_t digest = XXH3_64bits(seen.data, seen.size);
    bytes_free(&seen);
    return digest;
}

/* A state call may be dropped, and getError is held to its recorded result, so they give no outcome. */
static bytes replay_outcomes(const char *path, const char *label) {
    reel_error error;
    reel_replayer *replayer;
    cr_assert_eq(reel_replayer_create(steady_driver(), &replayer, &error), REEL_OK, "%s", error.message);
    reel_reader *reader = open_trace(path);
    bytes outcomes = {0};
    const reel_record *record;
    while (reel_reader_next(reader, &record, NULL) == REEL_OK) {
        const reel_function *function = record->function;
        const reel_effect *effect;
        if (reel_replayer_execute(replayer, record, &effect, &error) != REEL_OK) {
            cr_assert_fail("%s: %s", label, error.message);
        }
        if (function->opcode == REEL_OP_getError) {
            cr_assert_eq(effect->result.integer, record->result.integer, "%s: getError in %s", label, path);
        } else if (effect->error || function->opcode == REEL_OP_present ||
                   function->opcode == REEL_OP_endFrame ||
                   (function->flags & (REEL_FLAG_QUERY | REEL_FLAG_DRAW))) {
            outcome seen = {record->call, record->frame, function->name, 0, effect->error != 0};
            seen.digest = digest_of(replayer, record, effect);
            bytes_append(&outcomes, &seen, sizeof seen);
        }
    }
    reel_reader_destroy(reader);
    reel_replayer_destroy(replayer);
    return outcomes;
}

/* Each frame of the trimmed trace ends with the outcomes of the original frame. Before them nothing fails. */
static void assert_same_outcomes(const bytes *original, const bytes *trimmed, const reel_set *frames,
                                 const char *label) {
    const outcome *expected = BYTES_ITEMS(original, outcome);
    const outcome *actual = BYTES_ITEMS(trimmed, outcome);
    size_t left = BYTES_COUNT(trimmed, outcome);
    for (size_t i = BYTES_COUNT(original, outcome); i > 0; i--) {
        const outcome *wanted = &expected[i - 1];
        if (frames && !reel_set_has(frames, wanted->frame)) {
            continue;
        }
        if (left == 0 || actual[--left].digest != wanted->digest) {
            cr_assert_fail("%s: %s differs, at call %zu of the original", label, wanted->name,
                           (size_t)wanted->call);
        }
        bool starts_frame = i == 1 || expected[i - 2].frame != wanted->frame;
        for (uint64_t frame = actual[left].frame; starts_frame && left && actual[left - 1].frame == frame;
             left--) {
            cr_assert(!actual[left - 1].failed, "%s: the kept %s fails, at call %zu", label,
                      actual[left - 1].name, (size_t)actual[left - 1].call);
        }
    }
    cr_assert_eq(left, 0, "%s: there are too many frames", label);
}

reel_trim_result trim_to_scratch(const reel_trim_desc *desc) {
    reel_writer *writer;
    reel_writer_desc output = {.path = scratch_path("trimmed.reel"), .overwrite = true};
    cr_assert_eq(reel_writer_open(&output, &writer, NULL), REEL_OK);
    reel_sink sink = reel_writer_sink(writer);
    reel_trim_result result;
    reel_error error;
    cr_assert_eq(reel_trim(desc, &sink, &result, &error), REEL_OK, "%s", error.message);
    reel_writer_destroy(writer);
    return result;
}

reel_trim_result assert_trims(const char *path, trimming options) {
    const char *label = options.label ? options.label : path;
    reel_reader *reader = open_trace(path);
    reel_summary summary;
    cr_assert_eq(reel_reader_summary(reader, false, &summary, NULL), REEL_OK);
    reel_reader_destroy(reader);
    reel_set frames = {0};
    cr_assert(!options.frames ||
              reel_set_parse(&frames, options.frames, summary.frames, "frame", NULL) == REEL_OK);

    reel_trim_desc desc = {.path = path,
                           .frames = options.frames ? &frames : NULL,
                           .drop_redundant = options.drop_redundant,
                           .history = options.history,
                           .driver = options.without_driver ? NULL : steady_driver()};
    reel_trim_result result = trim_to_scratch(&desc);

    bytes original = replay_outcomes(path, label);
    bytes trimmed = replay_outcomes(scratch_path("trimmed.reel"), label);
    assert_same_outcomes(&original, &trimmed, desc.frames, label);
    bytes_free(&original);
    bytes_free(&trimmed);
    reel_set_free(&frames);
    return result;
}

size_t trimmed_count(reel_opcode opcode) {
    reel_reader *reader = open_trace(scratch_path("trimmed.reel"));
    reel_reader_show_input(reader, true);
    size_t count = 0;
    for (const reel_record *record; reel_reader_next(reader, &record, NULL) == REEL_OK;) {
        count += record->function->opcode == opcode;
    }
    reel_reader_destroy(reader);
    return count;
}
