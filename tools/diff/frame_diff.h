/* The inside of a reel_frame_diff: what its passes find, and what its outputs keep of that. */
#ifndef DIFF_FRAME_DIFF_H
#define DIFF_FRAME_DIFF_H

#include "base/file.h"
#include "check/pixels.h"
#include "diff/explain/changes.h"
#include "diff/players.h"
#include "report/document.h"

/* A frame whose pictures differ. It is valid while the outputs hear of it. */
typedef struct differing_frame {
    uint64_t number;
    const showing *canvases[2]; /* Of the first canvas that differs. One may be NULL. */
    bytes message;
    bool has_pixels; /* The two pictures have one size. */
    reel_pixel_difference pixels;
    double unmarked_levels;

    uint64_t draws[2];
    const frame_changes *changes;
    bytes causes;     /* Changes in earlier frames, which show only now. */
    uint64_t repeats; /* How many frames directly before it differ in the same ways. */
} differing_frame;

/* The text has a bound, so that memory does not grow with the trace. */
typedef struct listed_frames {
    bytes text;
    size_t count;
    reel_range repeats; /* Not yet in the text. */
    bool has_repeats;
    uint64_t unlisted;
} listed_frames;

struct reel_frame_diff {
    reel_frame_diff_result result;
    char renderer[256];
    bytes frames; /* The ranges of `result.frames`. */
    uint64_t suspect_count;

    listed_frames listed;
    temporary_file json; /* A line for each frame. */
    bool keeps_page;
    report_document page;
    bytes page_frames; /* The numbers of the frames that it has. */
};

typedef struct picture_rule {
    reel_tolerance tolerance;
    bool is_local;
} picture_rule;

/* pictures.c */
pixel_rows showing_rows(const showing *shown);

/* False when the two differ, and `frame` then says how. */
bool pictures_agree(const showing *const pair[2], const picture_rule *rule, differing_frame *frame);

/* output/text.c */
void text_add_frame(listed_frames *listed, const differing_frame *frame);
bool text_is_full(const listed_frames *listed);
void text_describe_verdict(bytes *out, const reel_frame_diff *self); /* One line, with no newline. */
void text_describe_frames(bytes *out, const reel_frame_diff *self);
const char *text_step_name(step_kind kind);

/* output/json.c */
extern const char *const json_side_names[2];

/* The members of an open object. */
void json_write_frame(json_writer *json, const differing_frame *frame);
reel_status json_add_frame(FILE *lines, const differing_frame *frame, reel_error *error);

/* output/page.c */
reel_status page_add_frame(reel_frame_diff *self, const differing_frame *frame, players *both,
                           reel_error *error);
bool page_is_full(const reel_frame_diff *self);

#endif
