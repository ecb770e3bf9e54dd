/*
 * Stands before a session's back end, and follows the content of every image and buffer. It passes on uploads
 * always, and steps only in a frame that is drawn.
 */
#ifndef DIFF_TRACK_TRACKER_H
#define DIFF_TRACK_TRACKER_H

#include "diff/track/steps.h"
#include "webgl/access/notes.h"

/* What a recording's machine chose that shows in pictures. Two traces share one, taken from the first. */
typedef struct machine_choices {
    bool are_made;
    webgl_profile profile;
    uint32_t canvas_samples;
} machine_choices;

typedef struct tracked_buffer {
    uint8_t *data;    /* What the page gave. */
    uint64_t version; /* No other contents of any buffer have it. */
    content drawn;    /* What transform feedback or readPixels put over that. */
} tracked_buffer;

/* A texture, a renderbuffer or a canvas. The faces of a cube map count as layers. */
typedef struct tracked_image {
    content *layers[ASPECT_COUNT][WEBGL_MAX_LEVELS];
    uint32_t layer_counts[WEBGL_MAX_LEVELS];

    /* Of a canvas. */
    uint64_t rank; /* From 1, in the order in which they first showed a picture. */
    uint64_t shown_hash;
} tracked_image;

/* One aspect of some layers of a level. */
typedef struct image_part {
    tracked_image *image; /* NULL for none. */
    aspect aspect;
    uint32_t level;
    uint32_t layer;
    uint32_t layer_count;
    webgl_image size;
    uint32_t samples;
    bool is_canvas;
} image_part;

typedef struct known_hash {
    uint64_t key;
    uint64_t hash;
} known_hash;

typedef struct tracker {
    webgl_backend table; /* First, so that a context's session leads to the rest. */
    const webgl_backend *below;
    webgl_session *session;
    machine_choices *machine;

    const reel_record *record; /* That is running. */
    bool draws;                /* In this frame. */
    uint64_t frame_draws;      /* The calls so far. */
    uint64_t draws_made;       /* By the back end, in all frames. */
    step_log log;

    map buffers; /* By the address of the object or context, as is the next. */
    map images;
    map canvases; /* Of those, by rank. */
    uint64_t last_rank;
    uint64_t last_version;
    known_hash *vertex_hashes;
    bytes scratch;
    content carried; /* What the running call read from the back end, and may now write elsewhere. */
} tracker;

static inline tracker *tracker_of(const webgl_context *context) {
    return (tracker *)context->session->backend;
}

/* tracker.c. The session is new. The tracker must not move, and is removed before the session ends. */
void tracker_install(tracker *self, webgl_session *session, machine_choices *machine);
void tracker_remove(tracker *self);

void tracker_begin_frame(tracker *self, bool draws, bool keeps_facts);
void tracker_before_record(tracker *self, const reel_record *record);
void tracker_after_record(tracker *self);

/* An upload by the running call, with what that has carried. */
content tracker_upload(const tracker *self, uint64_t hash);
void tracker_carry(tracker *self, const content *read);

/* Finds or makes a zeroed entry of `buffers` or `images`. NULL after stopping the replay. */
void *tracker_entry(webgl_context *context, map *entries, const void *key, size_t size);

/* buffers.c */
void track_buffers(webgl_backend *table);
void tracked_buffer_free(tracked_buffer *buffer);

/* NULL for a buffer that never had a size. */
tracked_buffer *buffer_of(const tracker *self, const webgl_buffer *buffer);
void buffer_write_drawn(tracker *self, const webgl_buffer_range *range, const content *written);

/* Notes what was drawn into a buffer that the step reads at `place`, if anything was. */
void note_drawn_buffer(tracker *self, fact_group group, const tracked_buffer *buffer, uint64_t place,
                       const char *name);

/* images.c */
void track_images(webgl_backend *table);
void tracked_image_free(tracked_image *image);

/* `framebuffer` is NULL for the canvas. `color` counts only for ASPECT_COLOR. */
image_part part_of_target(webgl_context *context, const webgl_framebuffer *framebuffer, aspect which,
                          uint32_t color);
image_part part_of_region(webgl_context *context, const webgl_texture_region *region);

content part_read(const image_part *part);
void part_write(const image_part *part, const content *written, uint64_t area);

/* What content_write takes for a write that replaces this rectangle. */
uint64_t part_area(const image_part *part, webgl_rectangle area);

/* All the levels that a shader can reach. */
content texture_read(const tracker *self, const webgl_texture *texture);

/* Like "64x64 RGBA8". It lasts as the log's texts do. */
const char *image_text(step_log *log, const webgl_image *size);
uint64_t image_hash(const webgl_image *size);

/* targets.c */
void track_targets(webgl_backend *table);
void note_failed_draw(tracker *self);

/* transfers.c */
void track_transfers(webgl_backend *table);

/* inputs.c */
void note_program(tracker *self, const webgl_context *context);
void note_used_settings(tracker *self, const webgl_context *context, uint32_t users);

/* vertices.c */
void note_vertices(tracker *self, const webgl_context *context, const webgl_draw *draw);

/* The number of the vertex at a place in the draw. */
uint32_t draw_vertex(const webgl_context *context, const webgl_draw *draw, uint32_t place);

/* As a shader gets it. False when it lies outside its buffer, or was drawn into that. */
bool read_attribute(const tracker *self, const webgl_context *context, uint32_t location, uint32_t vertex,
                    webgl_scalar value[4]);

/* coverage.c. True only when the draw is known to replace every pixel of its one colour buffer. */
bool draw_paints_over(const tracker *self, const webgl_context *context, const webgl_draw *draw);

#endif
