/* Plays two traces a frame at a time, each in a session of its own, on one back end. */
#ifndef DIFF_PLAYERS_H
#define DIFF_PLAYERS_H

#include "base/picture.h"
#include "diff/track/tracker.h"

#include <glreel/diff.h>

/* What a canvas showed at the end of a frame. */
typedef struct showing {
    uint64_t rank;
    content shown;
    picture image; /* Empty unless pictures are read. */
    bool is_premultiplied;
} showing;

typedef struct frame_plan {
    bool draws;
    bool keeps_facts;
    bool reads_pictures;
} frame_plan;

typedef struct player {
    struct players *both;
    const reel_input *input;
    reel_reader *reader;
    webgl_session *session;
    tracker tracker;
    bytes showings; /* Of the last frame. */
} player;

typedef struct players {
    const reel_frame_diff_desc *desc;
    reel_replayer *replayer; /* Its session is that of the one whose turn it is. */
    player sides[2];
    machine_choices machine;
    frame_plan plan;
    reel_error damage; /* Of the trace that ended, if it was not whole. */
} players;

/* They must not move. Close them after a failure too. */
reel_status players_open(players *self, const reel_frame_diff_desc *desc, const reel_replayer_desc *driver,
                         reel_error *error);
void players_close(players *self);

/* REEL_END when a trace has no further whole frame. */
reel_status players_play_frame(players *self, frame_plan plan, reel_error *error);

/* The first level of a texture, for the caller to free. Empty unless the texture still has that content. */
reel_status player_read_texture(player *side, uint32_t id, uint64_t hash, picture *image, reel_error *error);

/*
 * Goes through the canvases that either trace showed in the last frame, from a cursor that starts at 0. One
 * of the pair is NULL where that trace left its canvas as it was, with another picture.
 */
bool players_next_canvas(const players *self, size_t *cursor, const showing *pair[2]);

#endif
