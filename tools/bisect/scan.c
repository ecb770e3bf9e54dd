/*
 * Compares an image when something reads it, and at the end of a frame, but only if it has been written
 * since. Between unlike drivers, only what a page can see counts: the canvas and readPixels. Other images may
 * hold numbers that are packed into bytes, or noise, in which mere rounding looks like a fault.
 */
#include "bisect/search.h"

#include <sys/param.h>

typedef struct scanner {
    search *owner;
    bytes written; /* The histories that are marked, as written since they were compared. */
    bytes *suspects;
    evidence *found;
} scanner;

static bool counts_only_visible(const scanner *self) {
    return self->owner->wants_visible || !self->owner->rule.is_exact;
}

static bool is_canvas(const walk_step *step, const content_history *history) {
    return map_get(&step->session->contexts, history->name.owner) != NULL;
}

static bool is_pixel_read(const reel_record *record) {
    return record->function->flags & REEL_FLAG_READS &&
           !(record->function->flags & (REEL_FLAG_UPLOAD | REEL_FLAG_PAINTS));
}

static reel_status compare(scanner *self, const walk_step *step, content_history *history,
                           reel_error *error) {
    likeness result;
    evidence *found = self->suspects->size ? NULL : self->found;
    reel_status status = search_compare(self->owner, history, step->place + 1, false, &result, found, error);
    history->is_marked = false;
    self->owner->comparisons += result != LIKENESS_UNKNOWN;
    if (result == LIKENESS_SAME) {
        history->compared_until = step->place + 1;
    } else if (result == LIKENESS_DIFFERENT) {
        suspect spoiled = {history->name, MAX(history->compared_until, history->last_replacement),
                           .is_blank = history_is_blank(history), .last_write = history->last_write};
        bytes_append(self->suspects, &spoiled, sizeof spoiled);
    }
    return status;
}

static reel_status compare_written(scanner *self, const walk_step *step, reel_error *error) {
    content_history **written = BYTES_ITEMS(&self->written, content_history *);
    reel_status status = REEL_OK;
    size_t kept = 0;
    for (size_t i = 0; status == REEL_OK && i < BYTES_COUNT(&self->written, content_history *); i++) {
        content_history *history = written[i];
        bool counts = !counts_only_visible(self) || is_canvas(step, history);
        if (history->is_marked && counts && !history_is_blank(history)) {
            status = compare(self, step, history, error);
        } else if (history->is_marked && content_exists(step->session, history->name)) {
            written[kept++] = history;
        }
        history->is_marked = false; /* So that one which is listed twice is kept once. */
    }
    for (size_t i = 0; i < kept; i++) {
        written[i]->is_marked = true;
    }
    self->written.size = kept * sizeof(content_history *);
    return status;
}

static void mark_writes(scanner *self, const walk_step *step) {
    for (size_t i = 0; i < step->write_count; i++) {
        content_history *history = step->writes[i];
        bool is_uploaded_buffer =
            webgl_find(step->session, history->name.owner, REEL_KIND_BUFFER) && !history->is_drawn;
        if (!history->is_marked && history->name.part == ASPECT_COLOR && !is_uploaded_buffer) {
            history->is_marked = true;
            bytes_append(&self->written, (const void *)&history, sizeof(content_history *));
        }
    }
}

/* glreel makes blanks with clears, so a fault in those is better shown by one of the page's. */
static void drop_blanks(bytes *suspects) {
    suspect *all = BYTES_ITEMS(suspects, suspect);
    size_t kept = 0;
    for (size_t i = 0; i < BYTES_COUNT(suspects, suspect); i++) {
        if (!all[i].is_blank) {
            all[kept++] = all[i];
        }
    }
    suspects->size = kept ? kept * sizeof *all : suspects->size;
}

/* Other images may have gone wrong earlier in the frame than the one that was noticed. */
static reel_status conclude(scanner *self, const walk_step *step, bool is_visible, reel_error *error) {
    if (self->suspects->size == 0) {
        return REEL_OK;
    }
    self->owner->noticed_at = step->place;
    self->owner->noticed_in = BYTES_ITEMS(self->suspects, suspect)->name;
    self->owner->is_visible = is_visible;
    self->owner->is_noticed_by_read = step->record && is_pixel_read(step->record);
    reel_status status = counts_only_visible(self) ? REEL_OK : compare_written(self, step, error);
    drop_blanks(self->suspects);
    return status == REEL_OK ? REEL_END : status;
}

/* The driver must get through each frame even if nothing is compared, for it may crash there. */
static reel_status end_frame(void *user, const walk_step *step, reel_error *error) {
    scanner *self = user;
    reel_status status = compare_written(self, step, error);
    if (status == REEL_OK) {
        pair_ask(&self->owner->pair, (side_request){SIDE_RUN, step->place + 1});
        status = search_fail(self->owner, error);
    }
    return status == REEL_OK ? conclude(self, step, counts_only_visible(self), error) : status;
}

static reel_status visit(void *user, const walk_step *step, reel_error *error) {
    scanner *self = user;
    self->owner->noticed_frame = step->record->frame;
    mark_writes(self, step);
    if (step->record->function->opcode == REEL_OP_endFrame) {
        return end_frame(self, step, error);
    }
    bool is_visible = step->record->function->opcode == REEL_OP_present || is_pixel_read(step->record);
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < step->read_count; i++) {
        if (step->reads[i]->is_marked && (is_visible || !counts_only_visible(self))) {
            status = compare(self, step, step->reads[i], error);
        }
    }
    return status == REEL_OK ? conclude(self, step, is_visible, error) : status;
}

reel_status search_scan(search *self, bytes *suspects, evidence *found, reel_error *error) {
    scanner scan = {self, .suspects = suspects, .found = found};
    walk_desc walk = {.visit = visit, .finish = end_frame, .user = &scan, .activity = "comparing"};
    reel_status status = search_pass(self, walk, error);
    status =
        status == REEL_OK && (scan.written.failed || suspects->failed) ? error_out_of_memory(error) : status;
    bytes_free(&scan.written);
    return status;
}
