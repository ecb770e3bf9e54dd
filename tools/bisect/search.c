/* Runs the passes in turn, and deals with a driver that stops. */
#include "bisect/search.h"

enum {
    MOST_LINKS = 64
};

static reel_status choose_rule(search *self, reel_error *error) {
    const side_driver *drivers = self->drivers;
    comparison_rule *rule = &self->rule;
    bool is_alike = strcmp(drivers[0].renderer, drivers[1].renderer) == 0 &&
                    strcmp(drivers[0].version, drivers[1].version) == 0;
    const char *text = self->desc->tolerance || is_alike ? self->desc->tolerance : "local";
    reel_status status = reel_tolerance_parse(text, &rule->tolerance, &rule->is_local, error);
    rule->is_exact = !rule->is_local && rule->tolerance.min_psnr <= 0 && rule->tolerance.levels <= 0 &&
                     rule->tolerance.percent <= 0;
    return status;
}

/* Where both stop, the fault is the trace's and not the driver's. */
reel_status search_fail(const search *self, reel_error *error) {
    const driver_pair *pair = &self->pair;
    if (pair->reference.end) {
        return reel_error_set(error, pair->reference.failure.status, "on llvmpipe: %s",
                              pair->reference.failure.message);
    }
    return pair->tested.end ? error_copy(error, &pair->tested.failure) : REEL_OK;
}

static side_desc tested_side(const search *self) {
    return (side_desc){self->trace, &self->desc->driver, self->desc->patience};
}

reel_status search_pass(search *self, walk_desc walk, reel_error *error) {
    side_desc tested = tested_side(self);
    pair_stop(&self->pair);
    reel_status status = pair_start(&self->pair, &tested, true, error);
    if (status != REEL_OK || self->pair.reference.end) {
        status = status == REEL_OK ? error_copy(error, &self->pair.reference.failure) : status;
        pair_stop(&self->pair);
        return status;
    }
    self->drivers[0] = self->pair.reference.driver;
    self->drivers[1] = self->pair.tested.driver;
    walk.trace = self->trace;
    walk.progress = self->desc->progress;
    status = choose_rule(self, error);
    return status == REEL_OK ? walk_trace(&walk, error) : status;
}

static void add_link(search *self, fault_link link, const char *message) {
    bytes_append(&self->links, &link, sizeof link);
    bytes_append(&self->messages, message, strlen(message) + 1);
}

/* Takes over the evidence. */
static void add_proven_link(search *self, fault_link link, evidence *found) {
    add_link(self, link, bytes_text(&found->message));
    if (found->pictures[0].pixels) {
        evidence_free(&self->shown);
        self->shown = *found;
        self->shown_link = BYTES_COUNT(&self->links, fault_link) - 1;
        *found = (evidence){0};
    }
    evidence_free(found);
}

static reel_status follow_to_cause(search *self, bytes *suspects, evidence *noticed, reel_error *error) {
    uint64_t until = self->noticed_at + 1;
    reel_status status = REEL_OK;
    for (size_t round = 0; status == REEL_OK && suspects->size > 0 && round < MOST_LINKS; round++) {
        fault_link link;
        evidence found = {0};
        status = search_locate(self, suspects, until, round > 0, &link, &found, error);
        if (status != REEL_OK || found.message.size == 0) {
            evidence_free(&found);
            break;
        }
        if (round == 0 && content_key(link.name) != content_key(self->noticed_in)) {
            self->is_visible = self->is_noticed_by_read = false;
        }
        add_proven_link(self, link, &found);
        until = link.place;
        suspects->size = 0;
        status = link.has_inputs ? search_examine(self, link, suspects, error) : REEL_OK;
    }
    self->is_repeatable = self->links.size > 0;
    if (!self->is_repeatable) {
        const suspect *first = BYTES_ITEMS(suspects, suspect);
        add_proven_link(self, (fault_link){first->last_write, first->name}, noticed);
    }
    return status;
}

static bool has_driver_stopped(const search *self) {
    const side *tested = &self->pair.tested;
    return tested->end && !self->pair.reference.end &&
           (tested->end != SIDE_FAILED || tested->failure.status == REEL_ERROR_UNSUPPORTED);
}

static void note_stop(search *self, const side *stopped) {
    static const reel_bisect_verdict verdicts[] = {[SIDE_FAILED] = REEL_BISECT_UNSUPPORTED,
                                                   [SIDE_CRASHED] = REEL_BISECT_CRASHED,
                                                   [SIDE_TIMED_OUT] = REEL_BISECT_TIMED_OUT};
    self->verdict = verdicts[stopped->end];
    self->noticed_at = side_place(stopped);
    self->is_visible = true;
    self->links.size = self->messages.size = self->log.size = 0;
    add_link(self, (fault_link){self->noticed_at}, stopped->failure.message);
    bytes_append(&self->log, stopped->process.log.data, stopped->process.log.size);
}

/* A driver defers its work, and so stops after the call at fault. This replay waits for each call. */
static reel_status find_stop(search *self, reel_error *error) {
    side *tested = &self->pair.tested;
    side_desc careful = tested_side(self);
    careful.is_careful = true;
    careful.careful_frame = tested->process.watch->frame;
    note_stop(self, tested);
    pair_stop(&self->pair);
    reel_status status = side_start(tested, &careful, error);
    if (status == REEL_OK && side_await(tested)) {
        side_ask(tested, (side_request){SIDE_RUN, self->noticed_at + 1}, NULL);
        self->is_repeatable = !side_await(tested);
    }
    if (self->is_repeatable) {
        note_stop(self, tested);
    }
    return status;
}

reel_status search_run(search *self, reel_error *error) {
    bytes suspects = {0};
    evidence noticed = {0};
    reel_status status = search_scan(self, &suspects, &noticed, error);
    if (suspects.size > 0 && (status == REEL_OK || has_driver_stopped(self))) {
        self->verdict = REEL_BISECT_DIFFERS;
        status = follow_to_cause(self, &suspects, &noticed, error);
        /* A driver may not bear being looked at so closely. What was found until then holds. */
        status = has_driver_stopped(self) ? REEL_OK : status;
    } else if (has_driver_stopped(self)) {
        status = find_stop(self, error);
    }
    pair_stop(&self->pair);
    bytes_free(&suspects);
    evidence_free(&noticed);
    return self->links.failed || self->messages.failed ? error_out_of_memory(error) : status;
}

void search_free(search *self) {
    bytes_free(&self->links);
    bytes_free(&self->messages);
    bytes_free(&self->log);
    evidence_free(&self->shown);
}
