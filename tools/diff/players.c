#include "diff/players.h"

#include "inspect/state/canvas.h"
#include "play/replayer.h"
#include "resolve/readback.h"

#include <glreel/play.h>

static void turn_to(player *side) {
    const reel_frame_diff_desc *desc = side->both->desc;
    reel_replayer *replayer = side->both->replayer;
    webgl_context *context = side->session->context;
    if (desc->turn) {
        desc->turn(desc->user, side->input);
    }
    replayer->session = side->session;
    if (context && !context->is_lost) {
        replayer->resolver.table.use_context(context);
    }
}

reel_status players_open(players *self, const reel_frame_diff_desc *desc, const reel_replayer_desc *driver,
                         reel_error *error) {
    *self = (players){desc};
    reel_status status = reel_replayer_create(driver, &self->replayer, error);
    for (size_t i = 0; status == REEL_OK && i < 2; i++) {
        player *side = &self->sides[i];
        *side = (player){self, desc->inputs[i]};
        side->session =
            i == 0 ? self->replayer->session : recorded_session_create(&self->replayer->resolver.table);
        if (!side->session) {
            return error_out_of_memory(error);
        }
        tracker_install(&side->tracker, side->session, &self->machine);
        status = reel_reader_open(&(reel_reader_desc){.path = side->input->trace}, &side->reader, error);
    }
    return status;
}

static size_t showing_count(const player *side) {
    return BYTES_COUNT(&side->showings, showing);
}

static void forget_showings(player *side) {
    for (size_t i = 0; i < showing_count(side); i++) {
        picture_free(&BYTES_ITEMS(&side->showings, showing)[i].image);
    }
    side->showings.size = 0;
}

void players_close(players *self) {
    for (player *side = self->sides + 2; side-- > self->sides;) {
        forget_showings(side);
        bytes_free(&side->showings);
        reel_reader_destroy(side->reader);
        tracker_remove(&side->tracker);
        if (side->session) {
            turn_to(side);
        }
        if (side > self->sides) {
            recorded_session_destroy(side->session);
        }
    }
    reel_replayer_destroy(self->replayer);
}

static showing *find_showing(const player *side, uint64_t rank) {
    for (size_t i = 0; i < showing_count(side); i++) {
        if (BYTES_ITEMS(&side->showings, showing)[i].rank == rank) {
            return &BYTES_ITEMS(&side->showings, showing)[i];
        }
    }
    return NULL;
}

/* Contexts that never show a picture get no rank, since engines make some only to ask what they offer. */
static reel_status note_showing(player *side, webgl_context *context, reel_error *error) {
    image_part canvas = part_of_target(context, NULL, ASPECT_COLOR, 0);
    if (canvas.image && !canvas.image->rank) {
        canvas.image->rank = ++side->tracker.last_rank;
    }
    if (!canvas.image || !map_put(&side->tracker.canvases, canvas.image->rank, canvas.image)) {
        return error_out_of_memory(error);
    }
    showing *entry = find_showing(side, canvas.image->rank);
    if (entry) {
        picture_free(&entry->image);
    } else if (showing_count(side) == 2 * (size_t)WEBGL_MAX_CONTEXTS) {
        return reel_error_set(error, REEL_ERROR_LIMIT, "%s: a frame has more than the limit of %d pictures",
                              side->input->path, 2 * WEBGL_MAX_CONTEXTS);
    } else if (!(entry = bytes_extend(&side->showings, sizeof *entry))) {
        return error_out_of_memory(error);
    }
    *entry = (showing){canvas.image->rank, part_read(&canvas),
                       .is_premultiplied = context->drawing_buffer.premultiplied_alpha};
    entry->shown.hash = canvas.image->shown_hash = HASH(entry->shown.hash, entry->is_premultiplied);
    return side->both->plan.reads_pictures
               ? canvas_read_picture(side->both->replayer, context->id, &entry->image, error)
               : REEL_OK;
}

static reel_status before_record(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    tracker_before_record(&((player *)user)->tracker, record);
    return REEL_OK;
}

static reel_status after_record(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    (void)effect;
    player *side = user;
    webgl_context *context = side->session->context;
    tracker_after_record(&side->tracker);
    if (record->function->opcode == REEL_OP_present && context && !context->is_lost) {
        return note_showing(side, context, error);
    }
    return record->function->opcode == REEL_OP_endFrame ? REEL_END : REEL_OK;
}

reel_status players_play_frame(players *self, frame_plan plan, reel_error *error) {
    self->plan = plan;
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < 2; i++) {
        player *side = &self->sides[i];
        forget_showings(side);
        tracker_begin_frame(&side->tracker, plan.draws, plan.keeps_facts);
        turn_to(side);
        reel_play_desc play = {
            .reader = side->reader,
            .name = side->input->path,
            .replayer = self->replayer,
            .user = side,
            .before = before_record,
            .after = after_record,
            .damage = &self->damage,
        };
        status = reel_play(&play, error);
    }
    return status;
}

reel_status player_read_texture(player *side, uint32_t id, uint64_t hash, picture *image, reel_error *error) {
    *image = (picture){0};
    const webgl_texture *texture = webgl_find(side->session, id, REEL_KIND_TEXTURE);
    if (!texture || !texture->object.context || !texture->has_base ||
        texture_read(&side->tracker, texture).hash != hash) {
        return REEL_OK;
    }
    turn_to(side);
    uint32_t current = side->session->context ? side->session->context->id : 0;
    webgl_context *context = webgl_use_context(side->session, texture->object.context->id);
    readback read;
    reel_status status = readback_image(context, &texture->object, 0, texture->first_level, &read, error);
    webgl_use_context(side->session, current);
    *image = read.image;
    return status;
}

bool players_next_canvas(const players *self, size_t *cursor, const showing *pair[2]) {
    size_t old_count = showing_count(&self->sides[0]);
    while (*cursor < old_count + showing_count(&self->sides[1])) {
        size_t side = *cursor >= old_count;
        const player *other = &self->sides[1 - side];
        pair[side] = &BYTES_ITEMS(&self->sides[side].showings, showing)[(*cursor)++ - side * old_count];
        pair[1 - side] = find_showing(other, pair[side]->rank);
        const tracked_image *left = map_get(&other->tracker.canvases, pair[side]->rank);
        if (pair[1 - side] ? side == 0 : !left || left->shown_hash != pair[side]->shown.hash) {
            return true;
        }
    }
    return false;
}
