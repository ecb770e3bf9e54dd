/* Has the back end measure each draw, and takes the results to targets and findings. */
#include "analysis/measured_frame.h"

#include "analysis/counts.h"
#include "analysis/findings/order.h"
#include "analysis/target.h"
#include "webgl/images/framebuffers.h"

#include <stdlib.h>

enum {
    MOST_MAPPED_PIXELS = 1 << 26 /* In all targets of a frame. Each takes up to 18 bytes. */
};

typedef struct target_image {
    image_key key;
    image_key depth; /* What its last draw had. */
    bool is_mapped;
    reel_layer_map layers;
    order_map order;
} target_image;

static const webgl_rectangle everywhere = {0, 0, INT32_MAX, INT32_MAX};

static size_t target_count(const measured_frame *self) {
    return BYTES_COUNT(&self->images, target_image *);
}

static target_image *image_at(const measured_frame *self, size_t index) {
    return BYTES_ITEMS(&self->images, target_image *)[index];
}

static bool add_target(measured_frame *self, const webgl_context *context, const bound_image *bound) {
    image_key key = bound->key;
    reel_analysis_target target = {
        .context = context->id,
        .framebuffer = webgl_id(context->draw_framebuffer),
        .width = key.width,
        .height = key.height,
        .samples = bound->samples,
        .format = describe_constant_name(bound->format->format, REEL_GROUP_ENUM, naming_of(context)),
        .image = webgl_id(bound->object),
        .level = key.level,
        .layer = key.face + key.layer,
    };
    target_image *image = calloc(1, sizeof *image);
    if (!image || !bytes_append(&self->targets, &target, sizeof target) ||
        !bytes_append(&self->images, (const void *)&image, sizeof(target_image *))) {
        free(image);
        return false;
    }
    size_t pixels = (size_t)key.width * key.height;
    *image = (target_image){
        .key = key,
        .is_mapped = self->device && self->device->counts_fragments &&
                     self->mapped_pixels + pixels <= MOST_MAPPED_PIXELS,
        .layers = {.width = key.width, .height = key.height},
        .order = {.width = key.width, .height = key.height},
    };
    if (image->is_mapped) {
        self->mapped_pixels += pixels;
        image->layers.counts = calloc(pixels, sizeof *image->layers.counts);
    }
    return true;
}

static bool find_target(measured_frame *self, const webgl_context *context, uint32_t *index) {
    bound_image bound = bound_target(context);
    for (*index = 0; *index < target_count(self); ++*index) {
        if (same_image(image_at(self, *index)->key, bound.key)) {
            return true;
        }
    }
    return add_target(self, context, &bound);
}

static void count_on_target(reel_analysis_target *target, const webgl_context *context) {
    uint64_t size = 0;
    for (uint32_t point = 0; point <= WEBGL_STENCIL_POINT; point++) {
        bound_image image = attached_image(context, context->draw_framebuffer, point);
        size += image.format ? image_bytes(&image, (uint64_t)image.key.width * image.key.height) : 0;
    }
    uint32_t colors = (uint32_t)__builtin_popcount(drawn_color_mask(context));
    target->draws++;
    target->color_buffers = colors > target->color_buffers ? colors : target->color_buffers;
    target->bytes = size > target->bytes ? size : target->bytes;
}

static void find_early_depth(measured_frame *self, const api_settings *settings,
                             const reel_measurement *measured, uint64_t call) {
    bool is_late = measured->writes_depth || (measured->discards && settings->depth_mask);
    if (is_late && measured->tests_depth && settings->depth_func != GL_ALWAYS && measured->passed_scissor) {
        bool is_known = measured->passed_stencil >= 0 && measured->passed_depth >= 0;
        finding_set_add(&self->findings, REEL_FINDING_EARLY_DEPTH, call, 0,
                        is_known ? measured->passed_stencil - measured->passed_depth
                                 : REEL_ANALYSIS_UNAVAILABLE);
    }
}

static void map_draw(measured_frame *self, target_image *image, webgl_context *context,
                     const reel_measurement *measured, uint64_t call) {
    image_key depth = bound_depth(context);
    if (!same_image(depth, image->depth)) {
        image->depth = depth;
        measure_forget_depth(context);
        order_clear(&image->order, everywhere, true);
    }
    measure_layers(context, &image->layers);
    /* Depths are read without the stencil test, so there would be too many where that test hides a part. */
    if (measured->passed_stencil == measured->passed_discard) {
        order_add_draw(&image->order, context, measured, call, &self->findings);
    }
}

static void take_figures(int64_t *values, const webgl_context *context, const reel_measurement *measured) {
    _Static_assert((int)REEL_UNMEASURED == REEL_ANALYSIS_UNAVAILABLE, "counts are copied as they are");
    values[REEL_FIGURE_SHADED_VERTICES] = measured->shaded_vertices;
    values[REEL_FIGURE_OUTSIDE] = measured->outside;
    values[REEL_FIGURE_CULLED] = measured->culled;
    values[REEL_FIGURE_CLIPPED] = measured->clipped;
    values[REEL_FIGURE_RASTERIZED] = measured->rasterized;
    values[REEL_FIGURE_PASSED_SCISSOR] = measured->passed_scissor;
    values[REEL_FIGURE_PASSED_DISCARD] = measured->passed_discard;
    values[REEL_FIGURE_PASSED_STENCIL] = measured->passed_stencil;
    values[REEL_FIGURE_PASSED_DEPTH] = measured->passed_depth;
    values[REEL_FIGURE_WRITTEN] = written_colors(context) ? measured->passed_depth : 0;
    values[REEL_FIGURE_BLENDED] = blended_colors(context) ? measured->passed_depth : 0;
    values[REEL_FIGURE_NANOSECONDS] = measured->nanoseconds;
}

static void measure(measured_frame *self, webgl_context *context, const webgl_draw *draw,
                    reel_analysis_draw *entry) {
    target_image *image = image_at(self, entry->target);
    reel_measurement measured;
    if (!measure_begin(context, draw, &measured)) {
        return;
    }
    BYTES_ITEMS(&self->targets, reel_analysis_target)[entry->target].samples = measured.samples;
    if (image->is_mapped && !rectangle_is_empty(measured.area)) {
        map_draw(self, image, context, &measured, entry->call);
    }
    measure_end(context);
    take_figures(entry->figures.values, context, &measured);
    find_early_depth(self, &context->settings, &measured, entry->call);
}

const reel_analysis_draw *measured_frame_draw(measured_frame *self, webgl_context *context,
                                              const reel_record *record, const webgl_draw *draw) {
    uint32_t target = 0;
    reel_analysis_draw *entry =
        find_target(self, context, &target) ? bytes_extend(&self->draws, sizeof *entry) : NULL;
    if (!entry) {
        webgl_out_of_memory(context);
        return NULL;
    }
    *entry =
        (reel_analysis_draw){record->call, draw->draw_id, record->function->name, webgl_id(context->program),
                             target,       draw->mode,    draw->instances};
    int64_t *values = entry->figures.values;
    for (size_t i = 0; i < REEL_FIGURE_COUNT; i++) {
        values[i] = REEL_ANALYSIS_UNAVAILABLE;
    }
    shape_counts shapes = count_shapes(context, draw);
    values[REEL_FIGURE_VERTICES] = (int64_t)shapes.vertices;
    values[REEL_FIGURE_UNIQUE_VERTICES] = shapes.vertices ? count_unique_vertices(context, draw) : 0;
    values[REEL_FIGURE_ASSEMBLED] = (int64_t)shapes.primitives;
    count_on_target(&BYTES_ITEMS(&self->targets, reel_analysis_target)[target], context);
    if (!image_at(self, target)->is_mapped) {
        order_set_unavailable(&self->findings);
    }
    if (self->device) {
        measure(self, context, draw, entry);
    } else {
        self->findings.lists[REEL_FINDING_EARLY_DEPTH].is_unavailable = true;
    }
    batches_add_draw(&self->batches, context, draw, entry, &self->findings);
    return entry;
}

void measured_frame_before_record(webgl_context *context, const reel_record *record) {
    /* These can change or end the context whose layers are not yet collected. */
    reel_opcode opcode = record->function->opcode;
    if ((record->function->flags & REEL_FLAG_EVENT && opcode != REEL_OP_errors) ||
        opcode == REEL_OP_loseContext) {
        measure_collect_layers(context);
    }
}

/* Forgets the surfaces that a clear or a blit has replaced. */
static void forget_painted(measured_frame *self, const webgl_context *context, const reel_record *record) {
    webgl_rectangle area = painted_area(context, record);
    uint32_t points = aimed_points(context, record);
    bool replaces_depth =
        points >> WEBGL_DEPTH_POINT & 1 && (context->settings.depth_mask || is_blit(record));
    image_key depth = bound_depth(context);
    for (size_t i = 0; i < target_count(self); i++) {
        target_image *image = image_at(self, i);
        bool has_depth = replaces_depth && same_image(image->depth, depth);
        bool has_color = false;
        for (uint32_t rest = points & COLOR_POINTS; rest; rest &= rest - 1) {
            uint32_t point = (uint32_t)__builtin_ctz(rest);
            has_color |=
                same_image(image->key, attached_image(context, context->draw_framebuffer, point).key);
        }
        if (has_depth || has_color) {
            order_clear(&image->order, area, has_depth);
        }
    }
}

static bool may_change_depth(const webgl_context *context, const reel_record *record) {
    reel_opcode opcode = record->function->opcode;
    const webgl_texture *texture = written_texture(context, record);
    return is_painting(record) || is_invalidation(record) || opcode == REEL_OP_renderbufferStorage ||
           opcode == REEL_OP_renderbufferStorageMultisample || opcode == REEL_OP_drawingBufferStorage ||
           (texture && texture->object.id == bound_depth(context).owner);
}

void measured_frame_after_record(measured_frame *self, webgl_session *session, const reel_record *record) {
    webgl_context *context = session->context;
    if (record->function->flags & REEL_FLAG_DRAW || !call_has_run(session, record)) {
        return;
    }
    if (!session->effect.redundant) {
        batches_add_record(&self->batches, context, record);
    }
    if (may_change_depth(context, record)) {
        measure_forget_depth(context);
    }
    if (is_painting(record) && session->effect.drew) {
        forget_painted(self, context, record);
    }
}

static void summarize_layers(const reel_layer_map *layers, reel_analysis_target *target) {
    target->layers = layers->counts;
    target->has_layers = layers->counts != NULL;
    if (!layers->counts) {
        return;
    }
    size_t pixels = (size_t)layers->width * layers->height;
    uint64_t total = 0;
    for (size_t i = 0; i < pixels; i++) {
        uint32_t count = layers->counts[i];
        total += count;
        target->histogram[count < REEL_ANALYSIS_HEAT_LEVELS ? count : REEL_ANALYSIS_HEAT_LEVELS - 1]++;
        target->max_layers = count > target->max_layers ? count : target->max_layers;
    }
    uint64_t covered = pixels - target->histogram[0];
    target->overdraw = covered ? (double)total / (double)covered : 0;
}

bool measured_frame_finish(measured_frame *self, webgl_context *context, reel_analysis_frame *frame) {
    reel_analysis_target *targets = BYTES_ITEMS(&self->targets, reel_analysis_target);
    measure_collect_layers(context);
    frame->draws = BYTES_ITEMS(&self->draws, reel_analysis_draw);
    frame->draw_count = BYTES_COUNT(&self->draws, reel_analysis_draw);
    frame->targets = targets;
    frame->target_count = target_count(self);
    for (size_t i = 0; i < frame->draw_count; i++) {
        figures_add(&frame->figures, &frame->draws[i].figures);
    }
    for (size_t i = 0; i < frame->target_count; i++) {
        summarize_layers(&image_at(self, i)->layers, &targets[i]);
    }
    return finding_set_raise(&self->findings, frame);
}

void measured_frame_free(measured_frame *self) {
    for (size_t i = 0; i < target_count(self); i++) {
        target_image *image = image_at(self, i);
        free(image->layers.counts);
        order_free(&image->order);
        free(image);
    }
    bytes_free(&self->draws);
    bytes_free(&self->targets);
    bytes_free(&self->images);
    finding_set_free(&self->findings);
    *self = (measured_frame){.device = self->device};
}
