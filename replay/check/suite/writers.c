/*
 * Finds the calls that last wrote the pixels that differ, in a replay of its own after the verdict. It reads
 * the image after each write, and a pixel belongs to the last call that changed it. That is done on llvmpipe
 * too, since a draw that the driver lost changes nothing there.
 */
#include "base/text.h"
#include "check/pair/drivers.h"
#include "check/pair/pair.h"
#include "check/pair/walk.h"
#include "check/suite/suite.h"

#include <glreel/input.h>

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_WRITES = 1000 /* That are followed for one difference. An image that is never cleared has more. */
};

/* Follows the image of one difference. */
typedef struct inquiry {
    const reel_kept_difference *difference;
    reel_pixel_writers *answer;
    check_mask mask;
    uint8_t *marked;

    bool is_placed; /* The first walk found the rest of this group. */
    content_name name;
    uint64_t first_write; /* By their number. */
    uint64_t last_write;
    uint32_t left; /* Of the mask, when it is of a read. */
    uint32_t bottom;

    bytes writers;    /* reel_pixel_writer items. */
    uint16_t *owners; /* Beside the mask: one of those, from 1; or 0. */
    contents before[2];
} inquiry;

typedef struct inquirer {
    inquiry all[REEL_KEPT_DIFFERENCES];
    size_t count;
    size_t open; /* How many the walk has yet to finish. */
    driver_pair pair;
} inquirer;

static bool shows_difference(const reel_record *record, const reel_kept_difference *difference) {
    bool is_picture = difference->subject == REEL_SUBJECT_PICTURE;
    return record->function->opcode == (is_picture ? REEL_OP_present : difference->opcode) &&
           record->frame == difference->frame && record->context == difference->context &&
           record->call - (is_picture && record->call > 0) == difference->call;
}

static reel_status place_inquiries(void *user, const walk_step *step, reel_error *error) {
    (void)error;
    inquirer *self = user;
    for (inquiry *one = self->all; step->read_count > 0 && one < self->all + self->count; one++) {
        const content_history *image = step->reads[0];
        if (one->is_placed || !shows_difference(step->record, one->difference) || image->writes == 0) {
            continue;
        }
        one->is_placed = true;
        one->name = image->name;
        one->last_write = image->writes;
        one->first_write =
            MAX(MAX(image->replacing_write, 1), image->writes - MIN(image->writes, MOST_WRITES));
        if (one->difference->subject == REEL_SUBJECT_PIXELS) {
            one->left = (uint32_t)MAX(step->record->args[0].integer, 0);
            one->bottom = (uint32_t)MAX(step->record->args[1].integer, 0);
        }
        self->open++;
    }
    return self->open == self->count ? REEL_END : REEL_OK;
}

/* The picture of a Spector.js capture may be a thumbnail, so a picture's mask is stretched. */
static void claim_changes(inquiry *one, const contents *before, const contents *after, uint16_t owner) {
    if (!after->shape.width || before->data.size != after->data.size) {
        return;
    }
    pixel_rows rows[] = {content_rows(before), content_rows(after)};
    const check_mask *mask = &one->mask;
    bool is_picture = one->difference->subject == REEL_SUBJECT_PICTURE;
    for (size_t at = 0; at < (size_t)mask->width * mask->height; at++) {
        if (!one->marked[at]) {
            continue;
        }
        uint64_t x = at % mask->width;
        uint64_t y = at / mask->width;
        x = is_picture ? x * rows[1].width / mask->width : x + one->left;
        y = is_picture ? y * rows[1].height / mask->height : y + one->bottom;
        if (x < rows[1].width && y < rows[1].height &&
            !pixels_are_same(&rows[0], &rows[1], (uint32_t)x, (uint32_t)y)) {
            one->owners[at] = owner;
        }
    }
}

static uint16_t add_writer(inquiry *one, const walk_step *step) {
    const reel_record *record = step->record;
    reel_pixel_writer writer = {record->frame, record->call, record->function->opcode};
    if (record->function->flags & REEL_FLAG_DRAW) {
        writer.program = webgl_id(step->session->context->program);
    }
    bytes text = {0};
    walk_describe_call(&text, step);
    COPY_TEXT(writer.call_text, bytes_text(&text));
    bytes_free(&text);
    bool is_added = bytes_append(&one->writers, &writer, sizeof writer);
    return is_added ? (uint16_t)BYTES_COUNT(&one->writers, reel_pixel_writer) : 0;
}

static int compare_shares(const void *first, const void *second) {
    const reel_pixel_writer *a = first;
    const reel_pixel_writer *b = second;
    return a->pixels != b->pixels ? (a->pixels < b->pixels) - (a->pixels > b->pixels)
                                  : (a->call > b->call) - (a->call < b->call);
}

static void give_answer(inquiry *one) {
    reel_pixel_writer *writers = BYTES_ITEMS(&one->writers, reel_pixel_writer);
    size_t count = BYTES_COUNT(&one->writers, reel_pixel_writer);
    reel_pixel_writers answer = {0};
    for (size_t at = 0; at < (size_t)one->mask.width * one->mask.height; at++) {
        answer.other_pixels += one->marked[at];
        if (one->marked[at] && one->owners[at]) {
            writers[one->owners[at] - 1].pixels++;
        }
    }
    qsort(writers, count, sizeof *writers, compare_shares);
    for (; answer.count < MIN(count, COUNT_OF(answer.calls)) && writers[answer.count].pixels;
         answer.count++) {
        answer.calls[answer.count] = writers[answer.count];
        answer.other_pixels -= writers[answer.count].pixels;
    }
    *one->answer = answer;
}

static void follow_write(inquirer *self, inquiry *one, const walk_step *step, const content_history *image) {
    const side *sides[] = {&self->pair.tested, &self->pair.reference};
    uint16_t owner = add_writer(one, step);
    pair_ask(&self->pair, (side_request){SIDE_READ, step->place + 1, image->name});
    for (size_t at = 0;
         image->replacing_write == image->writes && at < (size_t)one->mask.width * one->mask.height; at++) {
        one->owners[at] = owner;
    }
    for (size_t i = 0; i < COUNT_OF(sides) && !sides[i]->end; i++) {
        contents *before = &one->before[i];
        claim_changes(one, before, &sides[i]->read, owner);
        before->shape = sides[i]->read.shape;
        before->data.size = 0;
        bytes_append(&before->data, sides[i]->read.data.data, sides[i]->read.data.size);
    }
    if (image->writes == one->last_write && owner && !self->pair.tested.end) {
        give_answer(one);
    }
    self->open -= image->writes == one->last_write;
}

static reel_status follow_writes(void *user, const walk_step *step, reel_error *error) {
    (void)error;
    inquirer *self = user;
    for (size_t i = 0; i < step->write_count; i++) {
        const content_history *image = step->writes[i];
        for (inquiry *one = self->all; one < self->all + self->count; one++) {
            if (one->is_placed && content_key(one->name) == content_key(image->name) &&
                image->writes >= one->first_write && image->writes <= one->last_write) {
                follow_write(self, one, step, image);
            }
        }
    }
    return self->open == 0 || self->pair.tested.end ? REEL_END : REEL_OK;
}

/* The mask of a difference that was withdrawn has no match. */
static void add_inquiry(inquirer *self, check_findings *findings, const check_mask *mask, int masks,
                        off_t at) {
    size_t size = (size_t)mask->width * mask->height;
    for (size_t i = 0; i < findings->result.difference_count && self->count < COUNT_OF(self->all); i++) {
        const reel_kept_difference *difference = &findings->result.differences[i];
        if (difference->subject != mask->subject || difference->frame != mask->frame ||
            difference->call != mask->call || difference->context != mask->context) {
            continue;
        }
        inquiry one = {difference, &findings->writers[i], *mask, malloc(size),
                       .owners = calloc(size, sizeof *one.owners)};
        if (one.marked && one.owners && pread(masks, one.marked, size, at) == (ssize_t)size) {
            self->all[self->count++] = one;
        } else {
            free(one.marked);
            free(one.owners);
        }
    }
}

static void inquire(inquirer *self, const reel_suite_desc *desc, const char *trace, const char *renderer) {
    side_desc tested = {trace, &desc->replayer, desc->time_limit.patience};
    if (walk_trace(&(walk_desc){trace, place_inquiries, .user = self}, NULL) == REEL_OK && self->open > 0 &&
        pair_start(&self->pair, &tested, !drivers_is_reference(&desc->replayer, renderer), NULL) == REEL_OK) {
        walk_trace(&(walk_desc){trace, follow_writes, .user = self}, NULL);
    }
    pair_stop(&self->pair);
}

void check_find_writers(const reel_suite_desc *desc, const char *path, int masks, check_findings *findings) {
    inquirer self = {0};
    check_mask mask;
    for (off_t at = 0; pread(masks, &mask, sizeof mask, at) == sizeof mask;
         at += (off_t)(sizeof mask + (size_t)mask.width * mask.height)) {
        add_inquiry(&self, findings, &mask, masks, at + (off_t)sizeof mask);
    }
    reel_input input;
    if (reel_input_open(&(reel_input_desc){.path = path}, &input, NULL) == REEL_OK) {
        inquire(&self, desc, input.trace, findings->result.renderer);
        reel_input_close(&input);
    }
    for (inquiry *one = self.all; one < self.all + self.count; one++) {
        free(one->marked);
        free(one->owners);
        bytes_free(&one->writers);
        bytes_free(&one->before[0].data);
        bytes_free(&one->before[1].data);
    }
}
