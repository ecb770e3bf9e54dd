/* The steps: what draws, clears, blits and copies read from their targets, and write to them. */
#include "diff/track/tracker.h"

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

static tracker *begin(const webgl_context *context, step_kind kind) {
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

static const char *buffer_name(step_log *log, aspect which, uint32_t color) {
    static const char *const names[ASPECT_COUNT] = {"colour buffer", "depth buffer", "stencil buffer"};
    return color ? step_text(log, "%s %" PRIu32, names[which], color) : names[which];
}

static const char *part_text(step_log *log, const image_part *part) {
    return step_text(log, "%s%s%s", part->is_canvas ? "the canvas, " : "", image_text(log, &part->size),
                     part->samples ? step_text(log, " with %" PRIu32 " samples", part->samples) : "");
}

static uint64_t part_hash(const image_part *part) {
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
        step_keep(log, FACT_TARGET, hash, "the %s", buffer_name(log, which, color))->text =
            part_text(log, &part);
    }
    return part;
}

/* What a buffer holds is no part of a step's own hash, since that would set each apart from its like. */
static content note_held(step_log *log, const image_part *part, uint32_t color) {
    content held = part_read(part);
    log->current.whole_hash = HASH(log->current.whole_hash, held.hash);
    if (part->image && log->is_keeping) {
        const char *name = step_text(log, "what the %s held", buffer_name(log, part->aspect, color));
        step_keep_content(log, FACT_TARGET, &held, "picture", name);
    }
    return held;
}

static void write_outcome(step_log *log, const image_part *part, uint32_t color, uint64_t area) {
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

/* The buffers that a step uses. */
typedef struct used_buffers {
    image_part colors[WEBGL_MAX_DRAW_BUFFERS];
    image_part depth;
    image_part stencil;
} used_buffers;

static used_buffers use_buffers(webgl_context *context, uint32_t color_mask, bool depth, bool stencil) {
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

static uint32_t written_channels(const webgl_context *context, uint32_t color) {
    const uint32_t *mask = webgl_color_mask(context, color);
    return (mask[0] ? WEBGL_RED : 0) | (mask[1] ? WEBGL_GREEN : 0) | (mask[2] ? WEBGL_BLUE : 0) |
           (mask[3] ? WEBGL_ALPHA : 0);
}

static void test_against(step_log *log, const image_part *part) {
    if (part->image) {
        content held = note_held(log, part, 0);
        content_take(&log->outcome, &held);
    }
}

static void draw(webgl_context *context, const webgl_draw *asked) {
    const api_settings *settings = &context->settings;
    tracker *self = begin(context, STEP_DRAW);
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
        if (written_channels(context, i)) {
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
        begin(self->session->context, STEP_DRAW);
        step_note(log, FACT_SHADER, effect->error);
        log->current.summary = step_text(log, "%s, which fails with %s: %s", log->current.summary,
                                         reel_enum_name(effect->error, REEL_GROUP_ERROR),
                                         effect->reason ? effect->reason : "it is not valid");
        step_end(log);
    }
}

/* For a step that replaces this much of the part, within the scissor box. */
static uint64_t scissored(const webgl_context *context, const image_part *part, bool replaces) {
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
    tracker *self = begin(context, STEP_CLEAR);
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
        uint32_t channels = written_channels(context, i);
        if (part->image && channels) {
            write_outcome(log, part, i, scissored(context, part, !(part->size.format->channels & ~channels)));
        }
    }
    write_outcome(log, &used.depth, 0, scissored(context, &used.depth, true));
    bool is_unmasked = (settings->stencil_mask & UINT8_MAX) == UINT8_MAX;
    write_outcome(log, &used.stencil, 0, scissored(context, &used.stencil, is_unmasked));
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

static image_part source_part(webgl_context *context, aspect which) {
    const webgl_framebuffer *framebuffer = context->read_framebuffer;
    uint32_t buffer = framebuffer ? framebuffer->read_buffer : context->drawing_buffer.read_buffer;
    if (which != ASPECT_COLOR) {
        return part_of_target(context, framebuffer, which, 0);
    }
    return buffer == GL_NONE
               ? (image_part){0}
               : part_of_target(context, framebuffer, which, framebuffer ? buffer - GL_COLOR_ATTACHMENT0 : 0);
}

static image_part read_source(webgl_context *context, aspect which) {
    step_log *log = &tracker_of(context)->log;
    image_part part = source_part(context, which);
    content held = part_read(&part);
    held.hash = HASH(held.hash, part_hash(&part));
    if (part.image && step_read(log, FACT_TEXTURE, &held)) {
        const char *name = step_text(log, "the source's %s", buffer_name(log, which, 0));
        step_keep_content(log, FACT_TEXTURE, &held, part_text(log, &part), name);
    }
    return part;
}

static void note_integers(step_log *log, const char *name, int32_t a, int32_t b, int32_t c, int32_t d) {
    const webgl_scalar values[] = {{.integer = a}, {.integer = b}, {.integer = c}, {.integer = d}};
    step_note_numbers(log, FACT_ARGUMENT, (numbers){GL_INT, 4, values, 4}, name);
}

static bool lies_inside(webgl_span span, uint32_t size) {
    return span.from >= 0 && span.to >= 0 && (uint32_t)span.from <= size && (uint32_t)span.to <= size &&
           span.from != span.to;
}

static bool reaches_across(webgl_span span, uint32_t size) {
    return (span.from == 0 && (uint32_t)span.to == size) || (span.to == 0 && (uint32_t)span.from == size);
}

static void write_blitted(webgl_context *context, const webgl_blit *asked, const image_part *from,
                          const image_part *to, uint32_t color) {
    bool replaces = lies_inside(asked->source[0], from->size.width) &&
                    lies_inside(asked->source[1], from->size.height) &&
                    reaches_across(asked->destination[0], to->size.width) &&
                    reaches_across(asked->destination[1], to->size.height);
    if (from->image) {
        write_outcome(&tracker_of(context)->log, to, color, scissored(context, to, replaces));
    }
}

static void blit(webgl_context *context, const webgl_blit *asked) {
    static const uint32_t bits[ASPECT_COUNT] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                                GL_STENCIL_BUFFER_BIT};
    tracker *self = begin(context, STEP_BLIT);
    const webgl_span *from = asked->source;
    const webgl_span *to = asked->destination;
    note_integers(&self->log, "the source rectangle", from[0].from, from[1].from, from[0].to, from[1].to);
    note_integers(&self->log, "the destination rectangle", to[0].from, to[1].from, to[0].to, to[1].to);
    step_note_constant(&self->log, FACT_ARGUMENT, asked->filter, REEL_GROUP_ENUM, "filter");
    note_used_settings(self, context, API_FOR_CLEAR);
    image_part sources[ASPECT_COUNT] = {0};
    for (aspect which = 0; which < ASPECT_COUNT; which++) {
        sources[which] = asked->mask & bits[which] ? read_source(context, which) : sources[which];
    }
    used_buffers used = use_buffers(context, sources[ASPECT_COLOR].image ? UINT32_MAX : 0,
                                    sources[ASPECT_DEPTH].image, sources[ASPECT_STENCIL].image);
    for (uint32_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        write_blitted(context, asked, &sources[ASPECT_COLOR], &used.colors[i], i);
    }
    write_blitted(context, asked, &sources[ASPECT_DEPTH], &used.depth, 0);
    write_blitted(context, asked, &sources[ASPECT_STENCIL], &used.stencil, 0);
    step_end(&self->log);
    if (self->draws) {
        self->below->blit(context, asked);
    }
}

static void copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
    tracker *self = begin(context, STEP_COPY);
    step_log *log = &self->log;
    webgl_rectangle area = region->area;
    note_integers(log, "the source rectangle", x, y, area.width, area.height);
    note_integers(log, "the destination rectangle", area.x, area.y, area.width, area.height);
    read_source(context, ASPECT_COLOR);
    image_part part = part_of_region(context, region);
    if (step_note(log, FACT_TARGET, part_hash(&part))) {
        step_keep(log, FACT_TARGET, part_hash(&part), "the texture")->text = part_text(log, &part);
    }
    write_outcome(log, &part, 0, part_area(&part, area));
    step_end(log);
    if (self->draws) {
        self->below->copy_image(context, region, x, y);
    }
}

/* The page's later calls show what it made of the pixels, so only a buffer needs them. */
static void read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    tracker *self = tracker_of(context);
    if (context->pack_buffer) {
        image_part part = source_part(context, ASPECT_COLOR);
        content held = part_read(&part);
        content_need(&held, self->record->frame);
        tracker_carry(self, &held);
        self->below->read_pixels(context, area, layout, pixels);
    }
}

/* An import's picture, in place of draws that it lacks. */
static void paint(webgl_context *context, const reel_image *picture) {
    tracker *self = tracker_of(context);
    image_part part = part_of_target(context, context->draw_framebuffer, ASPECT_COLOR, 0);
    size_t size = sizeof *picture + (size_t)picture->width * picture->height * 4;
    content painted = tracker_upload(self, hash_data(part_hash(&part), picture, size));
    part_write(&part, &painted, AREA_WHOLE);
    self->below->paint(context, picture);
}

void track_targets(webgl_backend *table) {
    table->draw = draw;
    table->clear = clear;
    table->clear_buffer = clear_buffer;
    table->blit = blit;
    table->copy_image = copy_image;
    table->read_pixels = read_pixels;
    table->paint = paint;
}
