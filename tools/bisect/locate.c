/*
 * Compares the suspects after each of their writes. Under an exact rule, the first difference is the fault.
 * Under any other, a difference that a later write hides is harmless, so the fault is the one that stays.
 */
#include "bisect/search.h"

#include <stdlib.h>

static const uint64_t nowhere = UINT64_MAX;

typedef struct watched {
    const suspect *about;
    const content_history *history;
    fault_link unseen; /* A write. A face of a cube map cannot be read until the others are there. */
    fault_link spoiled;
    evidence found;
} watched;

typedef struct locator {
    search *owner;
    watched *all;
    size_t count;
    map by_key;
    uint64_t until;
    bool may_draw;
} locator;

static reel_status look_at(locator *self, watched *one, uint64_t until, reel_error *error) {
    likeness result;
    bool was_spoiled = one->spoiled.place != nowhere;
    reel_status status = search_compare(self->owner, one->history, until, self->may_draw, &result,
                                        was_spoiled ? NULL : &one->found, error);
    if (result == LIKENESS_SAME) {
        one->spoiled.place = nowhere;
    } else if (result == LIKENESS_DIFFERENT && !was_spoiled) {
        one->spoiled = one->unseen;
    }
    one->unseen.place = result == LIKENESS_UNKNOWN ? one->unseen.place : nowhere;
    return status;
}

/* An exact search names the frame's first wrong write, even if a later one replaces it. */
static bool counts(const search *owner, const suspect *about, const walk_step *step,
                   const content_history *written) {
    return step->place >= about->from ||
           (owner->rule.is_exact && step->record->frame == owner->noticed_frame &&
            !history_is_blank(written));
}

static reel_status visit(void *user, const walk_step *step, reel_error *error) {
    locator *self = user;
    bool is_last = step->place + 1 >= self->until;
    bool has_news = is_last;
    for (size_t i = 0; i < step->write_count; i++) {
        watched *one = map_get(&self->by_key, content_key(step->writes[i]->name));
        if (one && counts(self->owner, one->about, step, step->writes[i])) {
            one->history = step->writes[i];
            one->unseen = (fault_link){step->place, one->about->name, step->read_count > 0};
            has_news = true;
        }
    }
    reel_status status = REEL_OK;
    bool is_settled = false;
    for (size_t i = 0; has_news && status == REEL_OK && i < self->count; i++) {
        if (self->all[i].unseen.place != nowhere) {
            status = look_at(self, &self->all[i], step->place + 1, error);
        }
        is_settled |= self->all[i].spoiled.place != nowhere && self->owner->rule.is_exact;
    }
    return status == REEL_OK && (is_last || is_settled) ? REEL_END : status;
}

reel_status search_locate(search *self, const bytes *suspects, uint64_t until, bool may_draw,
                          fault_link *link, evidence *found, reel_error *error) {
    size_t count = BYTES_COUNT(suspects, suspect);
    locator locate = {self, calloc(count, sizeof *locate.all), count, .until = until, .may_draw = may_draw};
    if (!locate.all) {
        return error_out_of_memory(error);
    }
    reel_status status = REEL_OK;
    for (size_t i = 0; i < count; i++) {
        locate.all[i] = (watched){&BYTES_ITEMS(suspects, suspect)[i], NULL, {nowhere}, {nowhere}};
        if (!map_put(&locate.by_key, content_key(locate.all[i].about->name), &locate.all[i])) {
            status = error_out_of_memory(error);
        }
    }
    if (status == REEL_OK) {
        status =
            search_pass(self, (walk_desc){.visit = visit, .user = &locate, .activity = "narrowing"}, error);
    }
    watched *first = locate.all;
    for (watched *one = locate.all; one < locate.all + count; one++) {
        first = one->spoiled.place < first->spoiled.place ? one : first;
    }
    if (first->spoiled.place != nowhere) {
        *link = first->spoiled;
        *found = first->found;
        first->found = (evidence){0};
    }
    for (size_t i = 0; i < count; i++) {
        evidence_free(&locate.all[i].found);
    }
    free(locate.all);
    map_free(&locate.by_key);
    return status;
}
