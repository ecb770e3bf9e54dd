/* The page of a comparison. tools/report/page/diff-page.js shows it. */
#include "diff/calls/print.h"
#include "diff/frame_diff.h"
#include "report/patch.h"

enum {
    MOST_FRAMES = 64,
    MOST_REPEATS = 3,
    MOST_TEXTURES = 4, /* Of one frame. */
    TEXTURE_SIDE = 256,
    MOST_BYTES = 48 << 20,
};

typedef struct page_frame {
    uint64_t number;
    uint64_t differing; /* Pixels. */
    uint64_t changes;
} page_frame;

bool page_is_full(const reel_frame_diff *self) {
    return !self->keeps_page || BYTES_COUNT(&self->page_frames, page_frame) == MOST_FRAMES ||
           self->page.blocks.size > MOST_BYTES;
}

static void write_pictures(json_writer *json, report_document *page, const differing_frame *frame) {
    json_begin_object(json, "pictures");
    for (size_t side = 0; side < 2; side++) {
        if (frame->canvases[side] && frame->canvases[side]->image.pixels) {
            json_integer(json, json_side_names[side], patch_add(page, NULL, &frame->canvases[side]->image));
        }
    }
    picture marked = {0};
    if (frame->has_pixels) {
        const pixel_rows old = showing_rows(frame->canvases[0]);
        const pixel_rows new = showing_rows(frame->canvases[1]);
        pixels_mark(&old, &new, frame->unmarked_levels, &marked);
    }
    if (marked.pixels) {
        json_integer(json, "difference", patch_add(page, NULL, &marked));
    }
    picture_free(&marked);
    json_end_object(json);
}

static reel_status write_texture(json_writer *json, report_document *page, const difference *found,
                                 players *both, reel_error *error) {
    reel_status status = REEL_OK;
    json_begin_object(json, NULL);
    json_string(json, "name", found->name);
    for (size_t side = 0; status == REEL_OK && side < 2; side++) {
        picture image;
        status = player_read_texture(&both->sides[side], found->textures[side], found->hashes[side], &image,
                                     error);
        status = status == REEL_OK ? picture_shrink(&image, TEXTURE_SIDE, error) : status;
        if (status == REEL_OK && image.pixels) {
            json_integer(json, json_side_names[side], patch_add(page, NULL, &image));
        }
        picture_free(&image);
    }
    json_end_object(json);
    return status;
}

static reel_status write_textures(json_writer *json, report_document *page, const bytes *changes,
                                  players *both, reel_error *error) {
    map shown = {0}; /* Only the keys matter. */
    reel_status status = REEL_OK;
    json_begin_array(json, "textures");
    for (size_t i = 0; i < BYTES_COUNT(changes, change); i++) {
        const change *one = &BYTES_ITEMS(changes, change)[i];
        for (size_t each = 0;
             status == REEL_OK && each < one->difference_count && shown.count < MOST_TEXTURES; each++) {
            const difference *found = &one->differences[each];
            uint64_t key = HASH(0, found->hashes[0], found->hashes[1]);
            if ((found->textures[0] || found->textures[1]) && !map_get(&shown, key) &&
                map_put(&shown, key, json)) {
                status = write_texture(json, page, found, both, error);
            }
        }
    }
    json_end_array(json);
    map_free(&shown);
    return status;
}

reel_status page_add_frame(reel_frame_diff *self, const differing_frame *frame, players *both,
                           reel_error *error) {
    if (page_is_full(self) || frame->repeats > MOST_REPEATS) {
        return REEL_OK;
    }
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_write_frame(&json, frame);
    write_pictures(&json, &self->page, frame);
    reel_status status = write_textures(&json, &self->page, &frame->changes->changes, both, error);
    json_end_object(&json);
    document_add_json(&self->page, "frame", frame->number, &json);
    page_frame added = {frame->number, frame->has_pixels ? frame->pixels.differing : 0,
                        BYTES_COUNT(&frame->causes, change) + BYTES_COUNT(&frame->changes->changes, change) +
                            frame->changes->more_changes};
    self->page.blocks.failed |= !bytes_append(&self->page_frames, &added, sizeof added);
    return status;
}

static void write_frames(json_writer *json, const reel_frame_diff *diff) {
    bytes verdict = {0};
    text_describe_verdict(&verdict, diff);
    json_string(json, "verdict", bytes_text(&verdict));
    bytes_free(&verdict);
    json_string(json, "warning", diff->result.damage.status == REEL_OK ? NULL : diff->result.damage.message);
    json_string(json, "renderer", diff->renderer);
    json_integer(json, "differing_frames", (int64_t)reel_set_size(&diff->result.frames));
    json_begin_array(json, "frames");
    for (size_t i = 0; i < BYTES_COUNT(&diff->page_frames, page_frame); i++) {
        const page_frame *frame = &BYTES_ITEMS(&diff->page_frames, page_frame)[i];
        json_begin_object(json, NULL);
        json_integer(json, "frame", (int64_t)frame->number);
        json_integer(json, "differing", (int64_t)frame->differing);
        json_integer(json, "changes", (int64_t)frame->changes);
        json_end_object(json);
    }
    json_end_array(json);
}

reel_status reel_diff_report_write_page(const reel_diff_report *report, const char *path, reel_error *error) {
    report_document document = {0};
    bytes calls = {0};
    calls_describe(&calls, report->calls);
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "old", report->calls->paths[0]);
    json_string(&json, "new", report->calls->paths[1]);
    json_string(&json, "calls", bytes_text(&calls));
    json_bool(&json, "failed", reel_diff_report_has_failed(report) || report->obstacle);
    if (report->pictures) {
        const bytes *blocks = &report->pictures->page.blocks;
        write_frames(&json, report->pictures);
        bytes_append(&document.blocks, blocks->data, blocks->size);
        document.blocks.failed |= blocks->failed;
    } else {
        json_string(&json, "verdict", "pictures were not compared");
        json_string(&json, "warning", report->obstacle);
    }
    json_end_object(&json);
    document_add_json(&document, "diff", 0, &json);
    reel_status status = document_save(&document, path, NULL, error);
    document_free(&document);
    bytes_free(&calls);
    return status;
}
