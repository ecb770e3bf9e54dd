/* The first differences of each subject go into the result, and the next thousand into a list beside it. */
#include "check/suite/differences.h"

#include "base/file.h"
#include "base/text.h"
#include "check/pixels.h"

#include <glreel/play.h>

#include <inttypes.h>
#include <unistd.h>

static void write_pictures(const difference_keeper *self, const reel_difference *found,
                           reel_kept_difference *difference) {
    const reel_canvas *canvases[CHECK_PICTURES] = {&found->expected, &found->actual, &found->marked};
    char call[32] = "";
    if (found->subject == REEL_SUBJECT_PIXELS) {
        snprintf(call, sizeof call, "-call-%" PRIu64, found->call);
    }
    bytes path = {0};
    reel_error error;
    reel_status status = folder_create(self->trace->folder, &error);
    for (int which = 0; status == REEL_OK && which < CHECK_PICTURES; which++) {
        reel_canvas as_read = *canvases[which];
        as_read.premultiplied = false; /* The files hold the bytes that were compared. */
        if (as_read.pixels) {
            char name[2 * sizeof difference->pictures[which]];
            snprintf(name, sizeof name, "frame-%06" PRIu64 "%s-%s.png", found->frame, call,
                     check_picture_names[which]);
            status = reel_canvas_write_png(&as_read, check_path(&path, self->trace, name), &error);
            COPY_TEXT(difference->pictures[which], status == REEL_OK ? name : "");
        }
    }
    if (status != REEL_OK) {
        snprintf(self->findings->result.warning, sizeof self->findings->result.warning,
                 "%s; name another folder with --out", error.message);
    }
    bytes_free(&path);
}

static void write_mask(difference_keeper *self, const reel_difference *found) {
    const reel_canvas *marked = &found->marked;
    check_mask mask = {found->subject, found->context, found->frame,
                       found->call,    marked->width,  marked->height};
    bytes entry = {0};
    bytes_append(&entry, &mask, sizeof mask);
    uint8_t *flags = bytes_extend(&entry, (size_t)mask.width * mask.height);
    bool has_marks = false;
    for (size_t at = 0; flags && at < (size_t)mask.width * mask.height; at++) {
        flags[at] = pixels_is_mark(marked->pixels + at * 4);
        has_marks |= flags[at];
    }
    if (has_marks && write(self->masks, entry.data, entry.size) != (ssize_t)entry.size) {
        self->masks = -1; /* What follows a part of an entry could not be read. */
    }
    bytes_free(&entry);
}

reel_kept_difference differences_summarise(const reel_difference *found) {
    reel_kept_difference difference = {
        .subject = found->subject,
        .frame = found->frame,
        .call = found->call,
        .context = found->context,
        .opcode = found->function->opcode,
        .pixels = found->pixels,
    };
    COPY_TEXT(difference.call_text, found->call_text);
    COPY_TEXT(difference.message, found->message);
    return difference;
}

void differences_keep(difference_keeper *self, const reel_difference *found) {
    check_findings *findings = self->findings;
    reel_kept_difference difference = differences_summarise(found);
    if (self->kept[found->subject] == CHECK_KEPT_PER_SUBJECT) {
        if (findings->further_count < COUNT_OF(findings->further)) {
            findings->further[findings->further_count++] = difference;
        }
        return;
    }
    if ((found->expected.pixels || found->actual.pixels) && !self->has_pictures[found->subject]) {
        self->has_pictures[found->subject] = true;
        write_pictures(self, found, &difference);
    }
    if (found->marked.pixels) {
        write_mask(self, found);
    }
    self->kept[found->subject]++;
    findings->result.differences[findings->result.difference_count++] = difference;
}

static void remove_pictures(difference_keeper *self, const reel_kept_difference *difference) {
    bytes path = {0};
    for (int which = 0; which < CHECK_PICTURES; which++) {
        if (*difference->pictures[which]) {
            unlink(check_path(&path, self->trace, difference->pictures[which]));
            self->has_pictures[difference->subject] = false;
        }
    }
    bytes_free(&path);
}

/* Gives how many stay. */
static size_t sift(difference_keeper *self, reel_kept_difference *list, size_t count, uint32_t context,
                   uint64_t first_frame) {
    size_t staying = 0;
    for (size_t i = 0; i < count; i++) {
        if (list[i].context == context && list[i].frame >= first_frame) {
            remove_pictures(self, &list[i]);
        } else {
            list[staying++] = list[i];
        }
    }
    return staying;
}

void differences_withdraw(difference_keeper *self, uint32_t context, uint64_t first_frame) {
    check_findings *findings = self->findings;
    reel_check_result *result = &findings->result;
    findings->further_count = sift(self, findings->further, findings->further_count, context, first_frame);
    result->difference_count =
        sift(self, result->differences, result->difference_count, context, first_frame);
    memset(self->kept, 0, sizeof self->kept);
    for (size_t i = 0; i < result->difference_count; i++) {
        self->kept[result->differences[i].subject]++;
    }
}
