/* Keeps small copies of a trace's pictures and digests, and writes them with their times. */
#include "report/movie.h"

#include "check/digest.h"
#include "report/patch.h"

#include <stdlib.h>
#include <sys/param.h>

/* Of each track. docs/report.md lists these. */
enum {
    MAX_STILLS = 1200,
    MAX_PIXELS = 5000000,
    STILL_SIDE = 320,
};

typedef struct still {
    uint64_t frame;
    uint64_t area; /* Of its canvas. The largest canvas stands for a frame. */
    picture image;
} still;

static size_t still_count(const movie_track *track) {
    return BYTES_COUNT(&track->stills, still);
}

static still *stills_of(const movie_track *track) {
    return BYTES_ITEMS(&track->stills, still);
}

static void release(movie_track *track, still *dropped) {
    track->pixels -= (uint64_t)dropped->image.width * (uint64_t)dropped->image.height;
    picture_free(&dropped->image);
}

/* Whether the frame is due, and has no larger still. Drops a smaller one. */
static bool make_place(movie_track *track, uint64_t frame, uint64_t area) {
    track->offered += track->offered == 0 || track->last_frame != frame;
    track->last_frame = frame;
    still *last = still_count(track) ? &stills_of(track)[still_count(track) - 1] : NULL;
    if (!last || last->frame != frame) {
        return ((track->offered - 1) & ((1ULL << track->halvings) - 1)) == 0;
    }
    if (area <= last->area) {
        return false;
    }
    release(track, last);
    track->stills.size -= sizeof *last;
    return true;
}

static void halve(movie_track *track) {
    still *stills = stills_of(track);
    size_t count = still_count(track);
    for (size_t i = 0; i < count; i++) {
        if (i % 2) {
            release(track, &stills[i]);
        } else {
            stills[i / 2] = stills[i];
        }
    }
    track->stills.size = (count + 1) / 2 * sizeof *stills;
    track->halvings++;
}

reel_status movie_make_still(picture *image, reel_error *error) {
    reel_status status = picture_shrink(image, STILL_SIDE, error);
    for (size_t i = 0, size = picture_size(image); i < size; i++) {
        image->pixels[i] = i % 4 == 3 ? UINT8_MAX : (image->pixels[i] & 0xFC) | image->pixels[i] >> 6;
    }
    return status;
}

/* `pixels` are RGBA, with levels that are `step` apart. */
static void add_still(movie_track *track, still added, const uint8_t *pixels, int step) {
    reel_error error;
    picture *image = &added.image;
    reel_status status = picture_create(image, image->width, image->height, &error);
    if (status == REEL_OK) {
        for (size_t i = 0, size = picture_size(image); i < size; i++) {
            image->pixels[i] = (uint8_t)MIN(pixels[i] * step, UINT8_MAX);
        }
        status = movie_make_still(image, &error);
    }
    if (status != REEL_OK || !bytes_append(&track->stills, &added, sizeof added)) {
        track->stills.failed = true;
        picture_free(image);
        return;
    }
    track->pixels += (uint64_t)image->width * (uint64_t)image->height;
    if (track->pixels > MAX_PIXELS || still_count(track) > MAX_STILLS) {
        halve(track);
    }
}

/* A picture or a digest that is not whole is left out; it is for `check` to complain. */
static void add_picture(movie_track *track, const reel_record *present) {
    const reel_value *reference = &present->args[0];
    if (reference->type != REEL_TYPE_IMAGE) {
        return;
    }
    const reel_image *image = reference->data;
    uint64_t area = (uint64_t)image->width * image->height;
    if (area && area <= (reference->size - sizeof *image) / 4 &&
        MAX(image->width, image->height) <= PICTURE_MAX_SIDE && make_place(track, present->frame, area)) {
        add_still(track, (still){present->frame, area, {(int)image->width, (int)image->height}},
                  reel_image_pixels(image), 1);
    }
}

static void add_digest(movie_track *track, const reel_record *event) {
    digest read;
    reel_error error;
    if (digest_from_event(event, &read, &error) != REEL_OK) {
        return;
    }
    uint64_t area = (uint64_t)read.width * read.height;
    picture size = {(int)howmany(read.width, DIGEST_CELL_SIDE), (int)howmany(read.height, DIGEST_CELL_SIDE)};
    if (area && make_place(track, event->frame, area)) {
        add_still(track, (still){event->frame, area, size}, read.cells, DIGEST_STEP);
    }
}

/* Calls after the last frame's end take no time. */
static int64_t time_of(const movie *self, uint64_t frame) {
    size_t count = BYTES_COUNT(&self->times, int64_t);
    return count ? BYTES_ITEMS(&self->times, int64_t)[MIN(frame, count - 1)] : 0;
}

void movie_add(movie *self, const reel_record *record) {
    if (record->function->opcode == REEL_OP_present) {
        add_picture(&self->pictures, record);
    } else if (record->function->opcode == REEL_OP_digest) {
        add_digest(&self->digests, record);
    } else if (record->function->opcode == REEL_OP_endFrame) {
        int64_t now = MAX(record->args[0].integer, time_of(self, record->frame));
        bytes_append(&self->times, &now, sizeof now);
    }
}

/* The nearest to `frame` from `first` to `last`, or NULL. */
static const still *nearest_still(const movie_track *track, uint64_t frame, uint64_t first, uint64_t last) {
    const still *nearest = NULL;
    for (size_t i = 0; i < still_count(track); i++) {
        const still *each = &stills_of(track)[i];
        bool is_nearer =
            !nearest || llabs((int64_t)(each->frame - frame)) < llabs((int64_t)(nearest->frame - frame));
        nearest = each->frame >= first && each->frame <= last && is_nearer ? each : nearest;
    }
    return nearest;
}

void movie_lend_stills(const movie *self, filmstrip *strip, report_document *document) {
    for (size_t i = 0; i < strip->count; i++) {
        filmstrip_frame *each = &strip->frames[i];
        bool is_inner = i > 0 && i + 1 < strip->count;
        uint64_t first = is_inner ? (each[-1].frame + each->frame) / 2 + 1 : each->frame;
        uint64_t last = is_inner ? (each->frame + each[1].frame) / 2 : each->frame;
        const still *lent =
            each->is_detailed ? NULL : nearest_still(&self->pictures, each->frame, first, last);
        if (lent) {
            each->frame = lent->frame;
            each->thumbnail = patch_add(document, NULL, &lent->image);
            each->is_lent = true;
        }
    }
}

static void write_still(const movie *self, uint64_t frame, uint32_t number, json_writer *json) {
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)frame);
    json_integer(json, "microseconds", time_of(self, frame));
    json_integer(json, "picture", number);
    json_end_object(json);
}

static void write_track(const movie *self, const char *key, const movie_track *track,
                        report_document *document, json_writer *json) {
    document->blocks.failed |= track->stills.failed || self->times.failed;
    json_begin_object(json, key);
    json_integer(json, "offered", (int64_t)track->offered);
    json_begin_array(json, "stills");
    for (size_t i = 0; i < still_count(track); i++) {
        const still *each = &stills_of(track)[i];
        write_still(self, each->frame, patch_add(document, NULL, &each->image), json);
    }
    json_end_array(json);
    json_end_object(json);
}

void movie_write(const movie *self, const filmstrip *strip, report_document *document, json_writer *json) {
    json_begin_object(json, "movie");
    write_track(self, "pictures", &self->pictures, document, json);
    write_track(self, "digests", &self->digests, document, json);
    json_begin_array(json, "replayed");
    for (const filmstrip_frame *each = strip->frames; each < strip->frames + strip->count; each++) {
        if (each->thumbnail && !each->is_lent) {
            write_still(self, each->frame, each->thumbnail, json);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

static void free_track(movie_track *track) {
    for (size_t i = 0; i < still_count(track); i++) {
        picture_free(&stills_of(track)[i].image);
    }
    bytes_free(&track->stills);
}

void movie_free(movie *self) {
    free_track(&self->pictures);
    free_track(&self->digests);
    bytes_free(&self->times);
}
