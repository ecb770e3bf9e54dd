/*
 * Compares all that a call reads, just before it runs: textures of any format, depth, stencil and buffers.
 *
 * Between unlike drivers, a texture that was drawn may differ and be right, as when its bytes are the digits
 * of a depth. So llvmpipe is given the driver's texels, and runs the call. If it then agrees with the driver,
 * the call is sound and the texture is at fault.
 */
#include "bisect/search.h"

typedef struct examiner {
    search *owner;
    fault_link link;
    bytes *inputs;     /* suspect items: those that differ. */
    size_t swapped;    /* How many of them llvmpipe gets from the driver. */
    bool is_explained; /* It then agreed. */
} examiner;

static bool is_listed(const bytes *suspects, content_name name) {
    for (size_t i = 0; i < BYTES_COUNT(suspects, suspect); i++) {
        if (content_key(BYTES_ITEMS(suspects, suspect)[i].name) == content_key(name)) {
            return true;
        }
    }
    return false;
}

/* The walk has run the call, but the sides stop before it. */
static reel_status compare_inputs(void *user, const walk_step *step, reel_error *error) {
    examiner *self = user;
    if (step->place < self->link.place) {
        return REEL_OK;
    }
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < step->read_count; i++) {
        const content_history *input = step->reads[i];
        likeness result = LIKENESS_UNKNOWN;
        if (input->writes > 0 && input->last_replacement < step->place &&
            !is_listed(self->inputs, input->name)) {
            status = search_compare(self->owner, input, step->place, true, &result, NULL, error);
        }
        suspect differing = {input->name, input->last_replacement,
                             content_is_writable(step->session, input->name), input->is_drawn};
        if (result == LIKENESS_DIFFERENT && !bytes_append(self->inputs, &differing, sizeof differing)) {
            status = error_out_of_memory(error);
        }
    }
    return status == REEL_OK ? REEL_END : status;
}

static reel_status swap_and_run(void *user, const walk_step *step, reel_error *error) {
    examiner *self = user;
    driver_pair *pair = &self->owner->pair;
    if (step->place < self->link.place) {
        return REEL_OK;
    }
    for (size_t i = 0; i < self->swapped; i++) {
        content_name name = BYTES_ITEMS(self->inputs, suspect)[i].name;
        side_ask(&pair->tested, (side_request){SIDE_READ_ANY, step->place, name}, NULL);
        if (side_await(&pair->tested) && pair->tested.read.shape.width) {
            side_ask(&pair->reference, (side_request){SIDE_WRITE, step->place, name}, &pair->tested.read);
            side_await(&pair->reference);
        }
    }
    reel_status status = search_fail(self->owner, error);
    for (size_t i = 0; status == REEL_OK && i < step->write_count; i++) {
        if (content_key(step->writes[i]->name) == content_key(self->link.name)) {
            likeness result;
            status =
                search_compare(self->owner, step->writes[i], step->place + 1, true, &result, NULL, error);
            self->is_explained = result == LIKENESS_SAME;
        }
    }
    return status == REEL_OK ? REEL_END : status;
}

/* The index at which the inputs of the same texture as the one before `end` begin. */
static size_t start_of_texture(const suspect *inputs, size_t end) {
    size_t start = end - 1;
    while (start > 0 && inputs[start - 1].name.owner == inputs[start].name.owner) {
        start--;
    }
    return start;
}

/* Swaps fewer and fewer textures. The last one that was needed for agreement is at fault. */
static reel_status keep_proven(examiner *self, reel_error *error) {
    suspect *inputs = BYTES_ITEMS(self->inputs, suspect);
    size_t needed_end = 0;
    reel_status status = REEL_OK;
    for (self->swapped = BYTES_COUNT(self->inputs, suspect); self->swapped > 0;) {
        self->is_explained = false;
        walk_desc walk = {.visit = swap_and_run, .user = self, .activity = "trying inputs"};
        status = search_pass(self->owner, walk, error);
        if (status != REEL_OK || !self->is_explained) {
            break;
        }
        needed_end = self->swapped;
        self->swapped = start_of_texture(inputs, needed_end);
    }
    size_t count = needed_end ? needed_end - self->swapped : 0;
    memmove(inputs, inputs + self->swapped, count * sizeof *inputs);
    self->inputs->size = count * sizeof *inputs;
    return status;
}

/* False when that leaves none, and then it changes nothing. */
static bool keep_undoubted(bytes *suspects) {
    suspect *inputs = BYTES_ITEMS(suspects, suspect);
    size_t kept = 0;
    for (size_t i = 0; i < BYTES_COUNT(suspects, suspect); i++) {
        if (!inputs[i].is_drawn || !inputs[i].is_writable) {
            inputs[kept++] = inputs[i];
        }
    }
    suspects->size = kept ? kept * sizeof *inputs : suspects->size;
    return kept > 0;
}

reel_status search_examine(search *self, fault_link link, bytes *suspects, reel_error *error) {
    examiner examine = {self, link, suspects};
    walk_desc walk = {.visit = compare_inputs, .user = &examine, .activity = "comparing inputs"};
    reel_status status = search_pass(self, walk, error);
    if (status != REEL_OK || suspects->size == 0 || self->rule.is_exact || keep_undoubted(suspects)) {
        return status;
    }
    return keep_proven(&examine, error);
}
