/* Decides how a trim does without the past: by proving that draws cover it, or else by storing what it left.
 */
#include "inspect/trim/passes.h"

enum {
    MOST_TRIALS = 12, /* After this many, nothing is assumed. */
    DEFAULT_HISTORY = 8,
    /* A trial replays the selection twice, and opens a driver twice, which takes as long as so many draws. */
    TRIAL_DRAWS = 64,
};

typedef struct planner {
    const reel_trim_desc *desc;
    trim_goal goal;
    bool wants_smallest;
    trim_storage *storage; /* NULL until there are contents in it. */
    uint64_t history;      /* While contents may yet be stored: the frames of a past that is not too long. */
    dry_run found;
    reel_trim_result *result;
} planner;

static bool has_driver(const reel_trim_desc *desc) {
    return desc->driver && !desc->driver->no_gl;
}

static reel_status select_with(planner *self, const doubts *doubted, uint64_t most_setup_draws,
                               selection *chosen, reel_error *error) {
    selection_free(chosen);
    reel_status status = selection_make(chosen, &self->found.log, doubted, most_setup_draws, error);
    chosen->additions = self->storage ? &self->storage->additions : NULL;
    return status;
}

/* Replaces the selection and gives REEL_OK if one without assumptions is about as good, and else REEL_END. */
static reel_status do_without_assumptions(planner *self, selection *chosen, reel_error *error) {
    uint64_t trial_cost = 2 * (chosen->setup_draws + self->found.wanted_draws) + TRIAL_DRAWS;
    uint64_t most_setup_draws = chosen->setup_draws + (self->wants_smallest ? 0 : trial_cost);
    selection sure = {0};
    reel_status status = select_with(self, NULL, most_setup_draws, &sure, error);
    selection_free(status == REEL_OK ? chosen : &sure);
    *chosen = status == REEL_OK ? sure : *chosen;
    return status;
}

/* A trial of a past that is going to be stored would replay it twice for nothing. */
static reel_status will_store_draws(planner *self, const selection *chosen, bool *will, reel_error *error) {
    long_history history = {0};
    reel_status status = self->history && chosen->setup_draws > self->history
                             ? history_find(&self->found.log, chosen, self->history, &history, error)
                             : REEL_OK;
    *will = history.has_draws;
    bytes_free(&history.slots);
    return status;
}

static reel_status select_with_proof(planner *self, selection *chosen, reel_error *error) {
    doubts doubted = {0};
    reel_status status = REEL_END; /* Until a selection is settled on. */
    bool gives_up = false;
    for (int trial = 0; status == REEL_END && !gives_up && trial < MOST_TRIALS; trial++) {
        status = select_with(self, &doubted, UINT64_MAX, chosen, error);
        if (status == REEL_OK && chosen->assumptions.size) {
            status = do_without_assumptions(self, chosen, error);
        }
        if (status != REEL_END) {
            break;
        }
        bool hold = false;
        status = will_store_draws(self, chosen, &gives_up, error);
        if (status == REEL_OK && !gives_up) {
            gives_up = !has_driver(self->desc) ||
                       trim_try_assumptions(self->desc, chosen, &doubted, &hold, NULL) != REEL_OK;
            self->result->needed_driver |= gives_up;
        }
        status = status == REEL_OK && (gives_up || !hold) ? REEL_END : status;
    }
    doubts_free(&doubted);
    return status == REEL_END ? select_with(self, NULL, UINT64_MAX, chosen, error) : status;
}

static reel_status run_and_select(planner *self, selection *chosen, reel_error *error) {
    const reel_trim_desc *desc = self->desc;
    const dry_run *found = &self->found;
    access_log_free(&self->found.log);
    reel_status status = trim_dry_run(desc, self->goal, self->storage, &self->found, error);
    self->result->damage = found->damage;
    self->result->redundant_calls = found->redundant_calls;
    if (status == REEL_OK && desc->draws && desc->draws->count && !found->wanted_draws &&
        found->damage.status == REEL_OK) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s: none of the chosen calls is a draw of the chosen frames", desc->path);
    }
    return status == REEL_OK ? select_with_proof(self, chosen, error) : status;
}

static reel_status select_for(const reel_trim_desc *desc, trim_goal goal, selection *chosen,
                              reel_trim_result *result, reel_error *error) {
    *chosen = (selection){0};
    planner self = {desc, goal, .result = result};
    reel_status status = run_and_select(&self, chosen, error);
    access_log_free(&self.found.log);
    return status;
}

reel_status trim_find_needed(const reel_trim_desc *desc, trim_goal goal, selection *chosen,
                             reel_error *damage, reel_error *error) {
    reel_trim_result result = {0};
    reel_status status = select_for(desc, goal, chosen, &result, error);
    if (damage) {
        *damage = result.damage;
    }
    return status;
}

reel_status trim_select(const reel_trim_desc *desc, selection *chosen, reel_trim_result *result,
                        reel_error *error) {
    return select_for(desc, TRIM_FOR_DRAWS, chosen, result, error);
}

/* Selects again, from a trace that has the contents at the start of the chosen frames. */
static reel_status store_contents(planner *self, const long_history *history, selection *chosen,
                                  trim_storage *storage, reel_error *error) {
    self->history = 0;
    if (!has_driver(self->desc) ||
        contents_read(self->desc, chosen, history, &storage->contents, NULL) != REEL_OK) {
        self->result->needed_driver = true;
        return REEL_OK;
    }
    if (storage->contents.size == 0) {
        return history->has_draws ? select_with_proof(self, chosen, error) : REEL_OK;
    }
    self->storage = storage;
    storage->last_id = self->found.last_id;
    return run_and_select(self, chosen, error);
}

static void count_stored(const selection *chosen, const trim_storage *storage, reel_trim_result *result) {
    for (size_t i = 0; i < BYTES_COUNT(&storage->additions, addition); i++) {
        const addition *added = &BYTES_ITEMS(&storage->additions, addition)[i];
        const reel_function *function = added->record.function;
        /* The only other upload is that of the corners of a triangle. */
        if (function->flags & REEL_FLAG_UPLOAD && function->opcode != REEL_OP_bufferData &&
            selection_has(chosen, added->index)) {
            result->stored_buffers += function->opcode == REEL_OP_bufferSubData;
            result->stored_images += function->opcode != REEL_OP_bufferSubData;
        }
    }
}

static reel_status count_covered(const selection *chosen, reel_trim_result *result, reel_error *error) {
    map images = {0};
    bool is_counted = true;
    for (size_t i = 0; i < BYTES_COUNT(&chosen->assumptions, assumption); i++) {
        is_counted &=
            map_put(&images, slot_key(BYTES_ITEMS(&chosen->assumptions, assumption)[i].image), &images);
    }
    result->covered_images = images.count;
    map_free(&images);
    return is_counted ? REEL_OK : error_out_of_memory(error);
}

reel_status trim_select_smallest(const reel_trim_desc *desc, selection *chosen, trim_storage *storage,
                                 reel_trim_result *result, reel_error *error) {
    *chosen = (selection){0};
    *storage = (trim_storage){0};
    uint64_t most_frames = desc->history ? desc->history : DEFAULT_HISTORY;
    planner self = {desc, TRIM_FOR_DRAWS, .wants_smallest = true, .history = most_frames, .result = result};
    long_history history = {0};
    reel_status status = run_and_select(&self, chosen, error);
    if (status == REEL_OK && self.found.log.frames > most_frames) {
        status = history_find(&self.found.log, chosen, most_frames, &history, error);
    }
    if (status == REEL_OK && history.slots.size) {
        status = store_contents(&self, &history, chosen, storage, error);
        bytes_free(&history.slots);
        status =
            status == REEL_OK ? history_find(&self.found.log, chosen, most_frames, &history, error) : status;
    }
    if (status == REEL_OK) {
        result->has_long_past = history.has_draws;
        count_stored(chosen, storage, result);
        status = count_covered(chosen, result, error);
    }
    bytes_free(&history.slots);
    access_log_free(&self.found.log);
    return status;
}

void trim_storage_free(trim_storage *storage) {
    contents_free(&storage->contents);
    bytes_free(&storage->additions);
}
