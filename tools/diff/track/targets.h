/* What every kind of step does with its target. */
#ifndef DIFF_TRACK_TARGETS_H
#define DIFF_TRACK_TARGETS_H

#include "diff/track/tracker.h"

tracker *begin_step(const webgl_context *context, step_kind kind);

/* Like "colour buffer 1", and "the canvas, 64x64 RGBA". They last as the log's texts do. */
const char *target_buffer_name(step_log *log, aspect which, uint32_t color);
const char *part_text(step_log *log, const image_part *part);

/* Of its size and format. */
uint64_t part_hash(const image_part *part);

/* The buffers that a step uses. */
typedef struct used_buffers {
    image_part colors[WEBGL_MAX_DRAW_BUFFERS];
    image_part depth;
    image_part stencil;
} used_buffers;

/* Notes them as facts. */
used_buffers use_buffers(webgl_context *context, uint32_t color_mask, bool depth, bool stencil);

/* What content_write takes for a step that replaces or mixes all that lies in the scissor box. */
uint64_t scissored_area(const webgl_context *context, const image_part *part, bool replaces);

/* Does nothing for a part without an image. */
void write_outcome(step_log *log, const image_part *part, uint32_t color, uint64_t area);

#endif
