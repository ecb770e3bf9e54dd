/* What draws and clears read from their targets, and write to them. */
#include "diff/track/targets.h"

#include "api/describe.h"
#include "glsl/title.h"

#include <inttypes.h>

/* Like "the canvas" or "framebuffer#3". */
static const char *target_name(step_log *log, const webgl_framebuffer *framebuffer) {
    return framebuffer ? step_text(log, "framebuffer#%" PRIu32, webgl_id(framebuffer)) : "the canvas";
}

static const char *program_name(step_log *log, const webgl_program *program) {
    for (int stage = REEL_FRAGMENT; program && program->executable && stage >= REEL_VERTEX; stage--) {
        const glsl_shader *shader = program->executable->stages[stage]->glsl;
        size_t length;
        const char *title = glsl_source_title(shader->source, shader->source_length, &length);
        if (title) {
            return step_text(log, "%.*s", (int)length, title);
        }
    }
    return program ? step_text(log, "#%" PRIu32, webgl_id(program)) : "null";
}

tracker *begin_step(const webgl_context *context, step_kind kind) {
    tracker *self = tracker_of(context);
    step_log *log = &self->log;
    step_begin(log, kind, self->record);
    if (log->is_keeping) {
        self->scratch.size = 0;
        describe_record(&self->scratch, self->record, webgl_is_2(context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF);
        log->current.summary = step_text(
            log, "%s %s %s", bytes_text(&self->scratch), kind == STEP_COPY ? "from" : "on",
            target_name(log, kind == STEP_COPY ? context->read_framebuffer : context->draw_framebuffer));
        log->current.number = self->frame_draws;
        log->current.program = kind == STEP_DRAW ? program_name(log, context->program) : NULL;
    }
    return self;
}

const char *target_buffer_name(step_log *log, aspect which, uint32_t color) {
    static const char *const names[ASPECT_COUNT] = {"colour buffer", "depth buffer", "stencil buffer"};
    return color ? step_text(log, "%s %" PRIu32, names[which], color) : names[which];
}

const char *part_text(step_log *log, const image_part *part) {
    return step_text(log, "%s%s%s", part->is_canvas ? "the canvas, " : "", image_text(log, &part->size),
                     part->samples ? step_text(log, " with %" PRIu32 " samples", part->samples) : "");
}

uint64_t part_hash(const image_part *part) {
    return HASH(image_hash(&part->size), part->samples, part->is_canvas, part->aspect, part->layer_count);
}

/* One buffer of what is drawn to, noted as a fact. Its image is NULL when nothing goes to it. */
static image_part use_buffer(webgl_context *context, aspect which, uint32_t color) {
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    step_log *log = &tracker_of(context)->log;
    bool is_drawn = framebuffer ? framebuffer->draw_buffers[color] != GL_NONE
                                : context->drawing_buffer.draw_buffer != GL_NONE;
    bool is_discarded = context->settings.rasterizer_discard && log->current.kind != STEP_BLIT;
    if (is_discarded || (which == ASPECT_COLOR && !is_drawn)) {
        return (image_part){0};
    }
    image_part part = part_of_target(context, framebuffer, which, color);
    if (!part.image) {
        return part;
    }
    uint64_t hash = HASH(part_hash(&part), color);
    if (step_note(log, FACT_TARGET, hash)) {
        step_keep(log, FACT_TARGET, hash, "the %s", target_buffer_name(log, which, color))->text =
            part_text(log, &part);
    }
    return part;
}

/* What a buffer holds is no part of a step's own hash, since that would set each apart from its like. */
static content note_held(step_log *log, const image_part *part, uint32_t color) {
    content held = part_read(part);
    log->current.whole_hash = HASH(log->current.whole_hash, held.hash);
    if (part->image && log->is_keeping) {
        const char *name = step_text(log, "what the %s held", target_buffer_name(log, part->aspect, color));
        step_keep_content(log, FACT_TARGET, &held, "picture", name);
    }
    return held;
}

void write_outcome(step_log *log, const image_part *part, uint32_t color, uint64_t area) {
    if (!part->image) {
        return;
    }
    if (area != AREA_WHOLE) {
        note_held(log, part, color);
    }
    content written = log->outcome;
    written.hash = HASH(written.hash, part->aspect, color);
    part_write(part, &written, area);
}

used_buffers use_buffers(webgl_context *context, uint32_t color_mask, bool depth, bool stencil) {
    used_buffers used = {0};
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (color_mask >> i & 1) {
            used.colors[i] = use_buffer(context, ASPECT_COLOR, i);
        }
    }
    used.depth = depth ? use_buffer(context, ASPECT_DEPTH, 0) : used.depth;
    used.stencil = stencil ? use_buffer(context, ASPECT_STENCIL, 0) : used.stencil;
    return used;
}

static void test_against(step_log *log, const image_part *part) {
    if (part->image) {
        content held = note_held(log, part, 0);
        content_take(&log->outcome, &held);
    }
}

static void draw(webgl_context *context, const webgl_draw *asked) {
    const api_settings *settings = &context->settings;
    tracker *self = begin_step(context, STEP_DRAW);
    step_log *log = &self->log;
    note_program(self, context);
    note_vertices(self, context, asked);
    note_used_settings(self, context, API_FOR_DRAW);
    used_buffers used = use_buffers(context, UINT32_MAX, settings->depth_test, settings->stencil_test);
    if (settings->depth_func != GL_ALWAYS) {
        test_against(log, &used.depth);
    }
    test_against(log, &used.stencil);

    uint64_t area = draw_paints_over(self, context, asked) ? AREA_WHOLE : AREA_MIXED;
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        if (webgl_written_channels(context, i)) {
            write_outcome(log, &used.colors[i], i, area);
        }
    }
    if (settings->depth_mask) {
        write_outcome(log, &used.depth, 0, AREA_MIXED);
    }
    write_outcome(log, &used.stencil, 0, AREA_MIXED);
    for (uint32_t i = 0; i < asked->capture_count; i++) {
        content captured = log->outcome;
        captured.hash = HASH(captured.hash, i);
        buffer_write_drawn(self, &asked->captures[i], &captured);
    }
    step_end(log);
    if (self->draws) {
        self->draws_made++;
        self->below->draw(context, asked);
    }
}

void note_failed_draw(tracker *self) {
    const reel_effect *effect = &self->session->effect;
    step_log *log = &self->log;
    if (log->is_keeping) {
        begin_step(self->session->context, STEP_DRAW);
        step_note(log, FACT_SHADER, effect->error);
        log->current.summary = step_text(log, "%s, which fails with %s: %s", log->current.summary,
                                         reel_enum_name(effect->error, REEL_GROUP_ERROR),
                                         effect->reason ? effect->reason : "it is not valid");
        step_end(log);
    }
}

uint64_t scissored_area(const webgl_context *context, const image_part *part, bool replaces) {
    const int32_t *box = context->settings.scissor;
    if (!replaces) {
        return AREA_MIXED;
    }
    return context->settings.scissor_test ? part_area(part, (webgl_rectangle){box[0], box[1], box[2], box[3]})
                                          : AREA_WHOLE;
}

static void clear_buffers(webgl_context *context, uint32_t color_mask, bool depth, bool stencil,
                          const webgl_buffer_clear *values) {
    const api_settings *settings = &context->settings;
    tracker *self = begin_step(context, STEP_CLEAR);
    step_log *log = &self->log;
    if (color_mask) {
        step_note_numbers(log, FACT_ARGUMENT, (numbers){values->color_type, 4, values->color, 4},
                          "the colour");
    }
    if (depth) {
        webgl_scalar value = {.real = values->depth};
        step_note_numbers(log, FACT_ARGUMENT, (numbers){GL_FLOAT, 1, &value, 1}, "the depth");
    }
    if (stencil) {
        webgl_scalar value = {.integer = values->stencil};
        step_note_numbers(log, FACT_ARGUMENT, (numbers){GL_INT, 1, &value, 1}, "the stencil value");
    }
    note_used_settings(self, context,
                       API_FOR_CLEAR | (color_mask ? API_FOR_CLEAR_COLOR : 0) |
                           (depth ? API_FOR_CLEAR_DEPTH : 0) | (stencil ? API_FOR_CLEAR_STENCIL : 0));
    used_buffers used = use_buffers(context, color_mask, depth && settings->depth_mask, stencil);
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const image_part *part = &used.colors[i];
        uint32_t channels = webgl_written_channels(context, i);
        if (part->image && channels) {
            write_outcome(log, part, i,
                          scissored_area(context, part, !(part->size.format->channels & ~channels)));
        }
    }
    write_outcome(log, &used.depth, 0, scissored_area(context, &used.depth, true));
    bool is_unmasked = (settings->stencil_mask & UINT8_MAX) == UINT8_MAX;
    write_outcome(log, &used.stencil, 0, scissored_area(context, &used.stencil, is_unmasked));
    step_end(log);
}

static void clear(webgl_context *context, uint32_t mask) {
    const api_settings *settings = &context->settings;
    webgl_buffer_clear values = {
        .color_type = GL_FLOAT, .depth = settings->clear_depth, .stencil = settings->clear_stencil};
    memcpy(values.color, settings->clear_color, sizeof values.color);
    clear_buffers(context, mask & GL_COLOR_BUFFER_BIT ? UINT32_MAX : 0, mask & GL_DEPTH_BUFFER_BIT,
                  mask & GL_STENCIL_BUFFER_BIT, &values);
    if (tracker_of(context)->draws) {
        tracker_of(context)->below->clear(context, mask);
    }
}

static void clear_buffer(webgl_context *context, const webgl_buffer_clear *asked) {
    uint32_t buffer = asked->buffer;
    clear_buffers(context, buffer == GL_COLOR ? 1U << asked->index : 0,
                  buffer == GL_DEPTH || buffer == GL_DEPTH_STENCIL,
                  buffer == GL_STENCIL || buffer == GL_DEPTH_STENCIL, asked);
    if (tracker_of(context)->draws) {
        tracker_of(context)->below->clear_buffer(context, asked);
    }
}

void track_targets(webgl_backend *table) {
    table->draw = draw;
    table->clear = clear;
    table->clear_buffer = clear_buffer;
}
