/* Pixels that go from one place to another: blits, copies, reads into a buffer, and an import's pictures. */
#include "diff/track/targets.h"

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
        const char *name = step_text(log, "the source's %s", target_buffer_name(log, which, 0));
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
        write_outcome(&tracker_of(context)->log, to, color, scissored_area(context, to, replaces));
    }
}

static void blit(webgl_context *context, const webgl_blit *asked) {
    static const uint32_t bits[ASPECT_COUNT] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT,
                                                GL_STENCIL_BUFFER_BIT};
    tracker *self = begin_step(context, STEP_BLIT);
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
    tracker *self = begin_step(context, STEP_COPY);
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

void track_transfers(webgl_backend *table) {
    table->blit = blit;
    table->copy_image = copy_image;
    table->read_pixels = read_pixels;
    table->paint = paint;
}
