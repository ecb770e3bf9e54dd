/*
 * A leftover is open from the draw or resolve that makes it until something reads it or replaces it. Whatever
 * may read it is taken to, so nothing is named that the page needs.
 */
#include "analysis/findings/unread.h"

#include "analysis/counts.h"
#include "shapes/shapes.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    ANY_POINT = UINT32_MAX
};

/* Of the colour, the depth or the stencil of one image. */
typedef struct leftover {
    image_key image;
    logged_finding finding; /* What it comes to if nothing reads it. */
    webgl_rectangle area;
    uint64_t pass;
    bool is_open;
    bool is_counted;
    bool is_habit; /* The last one that outlived its frame was wasted. */
} leftover;

/* The record that has just run. */
typedef struct event {
    unread_finder *finder;
    const webgl_context *context;
    const reel_record *record;
    bool is_counted;
} event;

static void settle(unread_finder *finder, leftover *left, bool is_wasted) {
    if (!left || !left->is_open) {
        return;
    }
    uint64_t age = finder->frame - left->finding.frame;
    is_wasted &= age <= LEFTOVER_FRAMES;
    if (is_wasted && left->is_counted) {
        finding_log_add(finder->log, &left->finding);
    }
    left->is_habit = age > 0 ? is_wasted : left->is_habit;
    left->is_open = false;
    finder->open_count -= left->is_counted;
}

static bool is_resolve(const leftover *left) {
    return left->finding.kind == REEL_FINDING_UNREAD_RESOLVE;
}

/* The next of an object's leftovers, from a place that starts at 0. NULL after the last. */
static leftover *next_of(const bytes *list, size_t *place) {
    return list && *place < BYTES_COUNT(list, leftover) ? &BYTES_ITEMS(list, leftover)[(*place)++] : NULL;
}

static leftover *find(const unread_finder *finder, const bound_image *image) {
    const bytes *list = map_get(&finder->objects, image->key.owner);
    uint32_t point = subject_of_image(image).point;
    size_t place = 0;
    for (leftover *left; (left = next_of(list, &place));) {
        if (left->finding.subject.point == point && same_image(left->image, image->key)) {
            return left;
        }
    }
    return NULL;
}

/* NULL when out of memory. */
static leftover *add(unread_finder *finder, const bound_image *image) {
    bytes *list = map_get(&finder->objects, image->key.owner);
    if (!list) {
        list = calloc(1, sizeof *list);
        if (!list || !map_put(&finder->objects, image->key.owner, list)) {
            free(list);
            return NULL;
        }
    }
    leftover *left = bytes_extend(list, sizeof *left);
    if (left) {
        *left = (leftover){.image = image->key};
    }
    return left;
}

/* The browser sees to the canvas. */
static bool leave(const event *now, const bound_image *image, reel_analysis_finding_kind kind,
                  webgl_rectangle area) {
    if (!image->object) {
        return true;
    }
    leftover *left = find(now->finder, image);
    left = left ? left : add(now->finder, image);
    if (!left) {
        return false;
    }
    settle(now->finder, left, false);
    left->is_habit &= left->finding.kind == kind;
    left->finding =
        (logged_finding){kind, subject_of_image(image), now->record->frame, now->record->call,
                         .amount = image_bytes(image, (uint64_t)area.width * (uint64_t)area.height)};
    left->area = area;
    left->pass = now->finder->pass;
    left->is_open = true;
    left->is_counted = now->is_counted;
    now->finder->open_count += now->is_counted;
    return true;
}

/* Whatever the level and the layer, since a shader chooses those. */
static void read_object(unread_finder *finder, uint32_t id, uint32_t point) {
    const bytes *list = map_get(&finder->objects, id);
    size_t place = 0;
    for (leftover *left; (left = next_of(list, &place));) {
        if (point == ANY_POINT || point == left->finding.subject.point) {
            settle(finder, left, false);
        }
    }
}

/* Nothing can follow the end of an object, so there was no pass to invalidate after. */
static void forget_object(unread_finder *finder, uint32_t id) {
    bytes *list = map_remove(&finder->objects, id);
    size_t place = 0;
    for (leftover *left; (left = next_of(list, &place));) {
        settle(finder, left, is_resolve(left));
    }
    if (list) {
        bytes_free(list);
        free(list);
    }
}

static bool is_covered(const leftover *left, webgl_rectangle area) {
    webgl_rectangle shared = rectangle_intersection(left->area, area);
    return shared.width == left->area.width && shared.height == left->area.height;
}

static bool is_of_this_pass(const unread_finder *finder, const leftover *left) {
    return left && left->is_open && !is_resolve(left) && left->pass == finder->pass;
}

/* A part that is left as it was has to be loaded, which is a use. */
static void replace(unread_finder *finder, const bound_image *image, webgl_rectangle area, bool is_unmasked) {
    leftover *left = find(finder, image);
    bool is_in_pass = finder->attachments && is_of_this_pass(finder, left);
    settle(finder, left, left && !is_in_pass && is_unmasked && is_covered(left, area));
}

static void enter_pass(const event *now) {
    const webgl_framebuffer *framebuffer = now->context->draw_framebuffer;
    uint64_t attachments = framebuffer
                               ? XXH3_64bits(framebuffer->attachments, sizeof framebuffer->attachments)
                               : now->context->id;
    now->finder->pass += attachments != now->finder->attachments;
    now->finder->attachments = attachments;
}

/* The bits of the image's own channels that the write masks let through, and all that it has. */
static uint32_t written_bits(const webgl_context *context, const bound_image *image, uint32_t *all) {
    const api_settings *settings = &context->settings;
    if (image->point >= WEBGL_DEPTH_POINT) {
        *all = image->point == WEBGL_DEPTH_POINT ? 1 : UINT8_MAX;
        return *all & (image->point == WEBGL_DEPTH_POINT ? settings->depth_mask : settings->stencil_mask);
    }
    *all = image->format->channels & WEBGL_RGBA;
    return *all & webgl_written_channels(context, image->point);
}

static void read_textures(const event *now) {
    const webgl_executable *executable = now->context->program ? now->context->program->executable : NULL;
    for (uint32_t i = 0; executable && i < executable->sampler_count; i++) {
        for (uint32_t element = 0; element < executable->samplers[i]->glsl->size; element++) {
            const webgl_texture *texture =
                webgl_sampler_texture(now->context, executable->samplers[i], element);
            read_object(now->finder, webgl_id(texture), ANY_POINT);
        }
    }
}

static bool keeps_stencil(const api_settings *settings) {
    static const uint32_t kept[] = {GL_KEEP, GL_KEEP, GL_KEEP};
    return memcmp(settings->stencil_op, kept, sizeof kept) == 0 &&
           memcmp(settings->back_stencil_op, kept, sizeof kept) == 0;
}

static bool draw_to(const event *now, const bound_image *image) {
    uint32_t all;
    leftover *left = find(now->finder, image);
    bool writes = written_bits(now->context, image, &all) &&
                  !(image->point == WEBGL_STENCIL_POINT && keeps_stencil(&now->context->settings));
    if (writes || is_of_this_pass(now->finder, left)) {
        webgl_rectangle whole = {0, 0, (int32_t)image->key.width, (int32_t)image->key.height};
        return leave(now, image, REEL_FINDING_COULD_INVALIDATE, whole);
    }
    if (image->point >= WEBGL_DEPTH_POINT) {
        settle(now->finder, left, false);
    }
    return true;
}

static void clear(const event *now, const bound_image *image, webgl_rectangle area) {
    uint32_t all;
    uint32_t written = written_bits(now->context, image, &all);
    if (written) {
        replace(now->finder, image, area, written == all);
    }
}

/* A tiled GPU resolves as it ends the pass, so samples that are only resolved need never reach memory. */
static bool blit_to(const event *now, const bound_image *image, webgl_rectangle area) {
    bound_image source = source_image(now->context, image->point);
    leftover *drawn = find(now->finder, &source);
    if (source.samples > 1 && is_of_this_pass(now->finder, drawn)) {
        leave(now, &source, REEL_FINDING_COULD_INVALIDATE, drawn->area);
    } else {
        read_object(now->finder, source.key.owner, subject_of_image(&source).point);
    }
    replace(now->finder, image, area, true);
    return source.samples <= 1 || leave(now, image, REEL_FINDING_UNREAD_RESOLVE, area);
}

static bool add_painting(const event *now) {
    const reel_record *record = now->record;
    webgl_rectangle area = painted_area(now->context, record);
    if (rectangle_is_empty(area)) {
        return true;
    }
    if (is_blit(record)) {
        now->finder->attachments = 0;
    } else {
        enter_pass(now);
    }
    bool is_whole = true;
    for (uint32_t rest = aimed_points(now->context, record); rest; rest &= rest - 1) {
        bound_image image =
            attached_image(now->context, now->context->draw_framebuffer, (uint32_t)__builtin_ctz(rest));
        if (is_clear(record)) {
            clear(now, &image, area);
        } else {
            is_whole &= is_blit(record) ? blit_to(now, &image, area) : draw_to(now, &image);
        }
    }
    return is_whole;
}

static void invalidate(const event *now, const webgl_framebuffer *framebuffer, uint32_t point) {
    const reel_value *args = now->record->args;
    bound_image image = attached_image(now->context, framebuffer, point);
    leftover *left = find(now->finder, &image);
    bool is_whole = now->record->function->opcode == REEL_OP_invalidateFramebuffer;
    if (left) {
        webgl_rectangle area = is_whole
                                   ? left->area
                                   : (webgl_rectangle){(int32_t)args[2].integer, (int32_t)args[3].integer,
                                                       (int32_t)args[4].integer, (int32_t)args[5].integer};
        settle(now->finder, left, is_resolve(left) && is_covered(left, area));
    }
}

static void add_invalidation(const event *now) {
    const reel_value *args = now->record->args;
    const webgl_framebuffer *framebuffer = args[0].integer == GL_READ_FRAMEBUFFER
                                               ? now->context->read_framebuffer
                                               : now->context->draw_framebuffer;
    const uint32_t *names = args[1].data;
    for (size_t i = 0; framebuffer && names && i < args[1].size / sizeof *names; i++) {
        uint32_t point = webgl_attachment_point(names[i], WEBGL_MAX_DRAW_BUFFERS);
        if (point == WEBGL_DEPTH_STENCIL_POINT) {
            invalidate(now, framebuffer, WEBGL_DEPTH_POINT);
            invalidate(now, framebuffer, WEBGL_STENCIL_POINT);
        } else if (point < WEBGL_ATTACHMENT_POINTS) {
            invalidate(now, framebuffer, point);
        }
    }
}

static void add_other(const event *now) {
    const reel_function *function = now->record->function;
    uint32_t object = (uint32_t)now->record->args[0].integer;
    if (function->flags & REEL_FLAG_READS) {
        read_object(now->finder, source_image(now->context, 0).key.owner, 0);
    }
    read_object(now->finder, webgl_id(written_texture(now->context, now->record)), ANY_POINT);
    if (function->opcode == REEL_OP_renderbufferStorage ||
        function->opcode == REEL_OP_renderbufferStorageMultisample) {
        forget_object(now->finder, webgl_id(now->context->renderbuffer));
    }
    if ((function->flags & REEL_FLAG_DELETE || function->opcode == REEL_OP_release) &&
        !map_get(&now->context->session->objects, object)) {
        forget_object(now->finder, object);
    }
}

/* With `by_habit`, as they were last time; otherwise as needed. */
static void settle_all(unread_finder *finder, bool by_habit) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&finder->objects, &cursor));) {
        size_t place = 0;
        for (leftover *left; (left = next_of(entry->value, &place));) {
            settle(finder, left, by_habit && left->is_habit);
        }
    }
}

bool unread_add(unread_finder *finder, const webgl_session *session, const reel_record *record,
                bool is_counted) {
    event now = {finder, session->context, record, is_counted};
    finder->attachments = record->frame == finder->frame ? finder->attachments : 0;
    finder->frame = record->frame;
    /* An import that lacks data may lack the read. */
    if (session->effect.missing) {
        settle_all(finder, false);
        unread_free(finder);
        return true;
    }
    if (record->function->flags & REEL_FLAG_DRAW) {
        read_textures(&now);
    }
    if (is_painting(record)) {
        return !session->effect.drew || add_painting(&now);
    }
    if (is_invalidation(record)) {
        add_invalidation(&now);
    } else if (finder->objects.count) {
        add_other(&now);
    }
    return true;
}

void unread_finish(unread_finder *finder) {
    settle_all(finder, true);
}

void unread_free(unread_finder *finder) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&finder->objects, &cursor));) {
        bytes_free(entry->value);
        free(entry->value);
    }
    map_free(&finder->objects);
}
