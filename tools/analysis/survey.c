#include "analysis/survey.h"

#include "analysis/counts.h"
#include "analysis/findings/order.h"
#include "analysis/measure/geometry.h"
#include "analysis/measure/stages.h"

#include <stdlib.h>

enum {
    MOST_MAPPED_PIXELS = 1 << 26 /* In all targets of a frame. Each takes up to 18 bytes. */
};

typedef struct image_key {
    uint32_t owner; /* The id of a texture or renderbuffer, or of the context for its canvas. 0 for none. */
    uint32_t face;
    uint32_t level;
    uint32_t width;
    uint32_t height;
} image_key;

typedef struct target_image {
    image_key key;
    image_key depth; /* What its last draw had. */
    bool is_mapped;
    layer_map layers;
    order_map order;
} target_image;

static const webgl_rectangle everywhere = {0, 0, INT32_MAX, INT32_MAX};

/* The first image at these attachment points or a later one. */
static image_key bound_image(const webgl_context *context, size_t first_point) {
    if (!context->framebuffer) {
        return (image_key){context->id, 0, 0, context->drawing_buffer.width, context->drawing_buffer.height};
    }
    for (size_t point = first_point; point < WEBGL_ATTACHMENT_POINTS; point++) {
        const webgl_attachment *attachment = &context->framebuffer->attachments[point];
        const webgl_image *image = webgl_attachment_image(attachment);
        if (image) {
            return (image_key){attachment->object->id, attachment->texture_target, attachment->level,
                               image->width, image->height};
        }
    }
    return (image_key){0};
}

static bool same_image(image_key first, image_key second) {
    return memcmp(&first, &second, sizeof first) == 0;
}

static size_t target_count(const frame_survey *survey) {
    return BYTES_COUNT(&survey->images, target_image *);
}

static target_image *image_at(const frame_survey *survey, size_t index) {
    return BYTES_ITEMS(&survey->images, target_image *)[index];
}

static bool add_target(frame_survey *survey, const webgl_context *context, const rig *gear, image_key key) {
    analysis_target target = {context->id, webgl_id(context->framebuffer), key.width, key.height, 1};
    target_image *image = calloc(1, sizeof *image);
    if (!image || !bytes_append(&survey->targets, &target, sizeof target) ||
        !bytes_append(&survey->images, (const void *)&image, sizeof(target_image *))) {
        free(image);
        return false;
    }
    size_t pixels = (size_t)key.width * key.height;
    *image = (target_image){
        .key = key,
        .is_mapped =
            gear && gear->has_query[QUERY_SAMPLES] && survey->mapped_pixels + pixels <= MOST_MAPPED_PIXELS,
        .layers = {.width = key.width, .height = key.height},
        .order = {.width = key.width, .height = key.height},
    };
    if (image->is_mapped) {
        survey->mapped_pixels += pixels;
        image->layers.counts = calloc(pixels, sizeof *image->layers.counts);
    }
    return true;
}

static bool find_target(frame_survey *survey, const webgl_context *context, const rig *gear,
                        uint32_t *index) {
    image_key key = bound_image(context, 0);
    for (*index = 0; *index < target_count(survey); ++*index) {
        if (same_image(image_at(survey, *index)->key, key)) {
            return true;
        }
    }
    return add_target(survey, context, gear, key);
}

static void find_early_depth(frame_survey *survey, const trial *test, const analysis_draw *entry) {
    const webgl_settings *settings = &test->context->settings;
    const int64_t *values = entry->figures.values;
    bool is_late = test->writes_depth || (test->discards && settings->depth_mask);
    if (is_late && test->tests_depth && settings->depth_func != GL_ALWAYS && values[FIGURE_PASSED_SCISSOR]) {
        bool is_known = values[FIGURE_PASSED_STENCIL] >= 0 && values[FIGURE_PASSED_DEPTH] >= 0;
        finding_set_add(&survey->findings, FINDING_EARLY_DEPTH, entry->call, 0,
                        is_known ? values[FIGURE_PASSED_STENCIL] - values[FIGURE_PASSED_DEPTH]
                                 : ANALYSIS_UNAVAILABLE);
    }
}

static void map_draw(frame_survey *survey, target_image *image, const trial *test, const analysis_draw *entry,
                     uint64_t positions) {
    const int64_t *values = entry->figures.values;
    image_key depth = bound_image(test->context, WEBGL_DEPTH_POINT);
    if (!same_image(depth, image->depth)) {
        image->depth = depth;
        survey->run.has_current_depth = false;
        order_clear(&image->order, everywhere, true);
    }
    layers_add_draw(&survey->run, &image->layers, test);
    /* A surface is read without the stencil test, so it would be too large where that test hides a part. */
    if (values[FIGURE_PASSED_STENCIL] == values[FIGURE_PASSED_DISCARD]) {
        order_add_draw(&image->order, test, entry->call, positions, &survey->findings);
    }
}

static void measure(frame_survey *survey, rig *gear, const webgl_draw *draw, analysis_draw *entry) {
    target_image *image = image_at(survey, entry->target);
    trial test;
    if (!trial_begin(&test, gear, draw, image->key.width, image->key.height)) {
        return;
    }
    BYTES_ITEMS(&survey->targets, analysis_target)[entry->target].samples = test.samples;
    uint64_t positions = stages_rehearse(&test, &entry->figures);
    restore_page_state(test.context);
    if (image->is_mapped && !rectangle_is_empty(test.area)) {
        map_draw(survey, image, &test, entry, positions);
        restore_page_state(test.context);
    }
    stages_perform(&test, &entry->figures);
    find_early_depth(survey, &test, entry);
}

const analysis_draw *survey_draw(frame_survey *survey, webgl_context *context, rig *gear,
                                 const reel_record *record, const webgl_draw *draw) {
    uint32_t target = 0;
    analysis_draw *entry =
        find_target(survey, context, gear, &target) ? bytes_extend(&survey->draws, sizeof *entry) : NULL;
    if (!entry) {
        webgl_fail(context, REEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *entry = (analysis_draw){record->call, draw->draw_id, record->function->name, webgl_id(context->program),
                             target,       draw->mode,    draw->instances};
    int64_t *values = entry->figures.values;
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        values[i] = ANALYSIS_UNAVAILABLE;
    }
    values[FIGURE_VERTICES] = (int64_t)count_vertices(draw);
    values[FIGURE_UNIQUE_VERTICES] = count_unique_vertices(context, draw);
    values[FIGURE_ASSEMBLED] = (int64_t)count_primitives(draw);
    BYTES_ITEMS(&survey->targets, analysis_target)[target].draws++;
    if (!image_at(survey, target)->is_mapped) {
        order_set_unavailable(&survey->findings);
    }
    if (gear) {
        measure(survey, gear, draw, entry);
    } else {
        survey->findings.lists[FINDING_EARLY_DEPTH].is_unavailable = true;
    }
    batches_add_draw(&survey->batches, context, draw, entry, &survey->findings);
    return entry;
}

void survey_before_record(frame_survey *survey, const reel_record *record) {
    /* These can change or end the context that holds the run. */
    reel_opcode opcode = record->function->opcode;
    if ((record->function->flags & REEL_FLAG_EVENT && opcode != REEL_OP_errors) ||
        opcode == REEL_OP_loseContext) {
        layers_end_run(&survey->run);
    }
}

static void forget_cleared(frame_survey *survey, const webgl_context *context, uint32_t mask) {
    const webgl_settings *settings = &context->settings;
    const int32_t *box = settings->scissor;
    webgl_rectangle area = settings->enabled[WEBGL_SCISSOR_TEST]
                               ? (webgl_rectangle){box[0], box[1], box[2], box[3]}
                               : everywhere;
    image_key color = bound_image(context, 0);
    image_key depth = bound_image(context, WEBGL_DEPTH_POINT);
    for (size_t i = 0; i < target_count(survey); i++) {
        target_image *image = image_at(survey, i);
        bool clears_depth =
            mask & GL_DEPTH_BUFFER_BIT && settings->depth_mask && same_image(image->depth, depth);
        if (clears_depth || (mask & GL_COLOR_BUFFER_BIT && same_image(image->key, color))) {
            order_clear(&image->order, area, clears_depth);
        }
    }
}

void survey_after_record(frame_survey *survey, const webgl_context *context, const reel_record *record,
                         const reel_effect *effect) {
    uint32_t flags = record->function->flags;
    if (flags & REEL_FLAG_DRAW) {
        return;
    }
    batches_add_record(&survey->batches, record, effect);
    reel_opcode opcode = record->function->opcode;
    if (flags & REEL_FLAG_CLEAR || opcode == REEL_OP_renderbufferStorage || opcode == REEL_OP_texImage2D ||
        opcode == REEL_OP_drawingBufferStorage) {
        survey->run.has_current_depth = false;
    }
    if (flags & REEL_FLAG_CLEAR && effect->drew) {
        forget_cleared(survey, context, (uint32_t)record->args[0].integer);
    }
}

bool survey_finish(frame_survey *survey, analysis_frame *frame) {
    analysis_target *targets = BYTES_ITEMS(&survey->targets, analysis_target);
    layers_end_run(&survey->run);
    frame->draws = BYTES_ITEMS(&survey->draws, analysis_draw);
    frame->draw_count = BYTES_COUNT(&survey->draws, analysis_draw);
    frame->targets = targets;
    frame->target_count = target_count(survey);
    for (size_t i = 0; i < frame->draw_count; i++) {
        figures_add(&frame->figures, &frame->draws[i].figures);
    }
    for (size_t i = 0; i < frame->target_count; i++) {
        layers_summarize(&image_at(survey, i)->layers, &targets[i]);
    }
    return finding_set_raise(&survey->findings, frame);
}

void survey_free(frame_survey *survey) {
    for (size_t i = 0; i < target_count(survey); i++) {
        target_image *image = image_at(survey, i);
        free(image->layers.counts);
        order_free(&image->order);
        free(image);
    }
    bytes_free(&survey->draws);
    bytes_free(&survey->targets);
    bytes_free(&survey->images);
    finding_set_free(&survey->findings);
    *survey = (frame_survey){0};
}
