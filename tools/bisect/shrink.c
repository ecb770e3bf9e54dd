/*
 * Drops runs of draws, first all of them and then ever shorter runs. A cut is kept when a whole search of it
 * blames the same call, and the next cut is made from that one.
 */
#include "bisect/bisect.h"

#include "base/file.h"
#include "bisect/cut.h"
#include "bisect/reference_copy.h"

enum {
    MOST_TRIALS = 200,
    FEW_DRAWS = 5, /* So many are worth keeping for a fault that shows on the canvas. */
};

typedef struct shrinker {
    const reel_bisect *original;
    bool wants_visible;
    const char *trace;       /* The smallest so far, which is the original or `file`. */
    const reel_bisect *best; /* Its search: `original` or `own_best`. */
    reel_bisect *own_best;
    temporary_file file;
    size_t trials;
} shrinker;

/* Calls get other numbers in a cut, but objects keep theirs. */
static bool have_same_cause(const reel_bisect_result *one, const reel_bisect_result *other) {
    return one->verdict == other->verdict && one->program == other->program &&
           strcmp(one->steps[0].call_text, other->steps[0].call_text) == 0 &&
           (!one->steps[0].subject || strcmp(one->steps[0].subject, other->steps[0].subject) == 0);
}

static void free_shrinker(shrinker *self) {
    reel_bisect_destroy(self->own_best);
    temporary_file_close(&self->file);
}

static reel_status try_cut(shrinker *self, cut_desc cut, bool *stays, reel_error *error) {
    const reel_bisect_desc *desc = &self->original->desc;
    reel_bisect_desc quiet = *desc;
    quiet.progress = (reel_progress){0};
    progress_report(desc->progress, "shrinking", self->trials++, MOST_TRIALS);
    cut.source = self->trace;
    cut.found = &self->best->found;
    shrinker next = {self->original, self->wants_visible, .trials = self->trials};
    reel_status status = cut_write(&cut, &next.file, error);
    status = status == REEL_OK
                 ? bisect_trace(&quiet, next.file.path.text, self->wants_visible, &next.own_best, error)
                 : status;
    *stays = status == REEL_OK && have_same_cause(&self->best->result, &next.own_best->result);
    if (!*stays) {
        free_shrinker(&next);
        return status;
    }
    free_shrinker(self);
    *self = next;
    self->trace = self->file.path.text;
    self->best = self->own_best;
    return REEL_OK;
}

static reel_status drop_runs(shrinker *self, bool trims, reel_error *error) {
    uint64_t count;
    reel_status status = cut_count_draws(self->trace, &self->best->found, &count, error);
    for (uint64_t run = count; run > 1;) {
        run = (run + 1) / 2;
        for (uint64_t first = 0; status == REEL_OK && first < count && self->trials < MOST_TRIALS;) {
            bool stays;
            status =
                try_cut(self, (cut_desc){.first_dropped = first, .dropped_count = run, trims}, &stays, error);
            if (!stays) {
                first += run;
            } else {
                status = cut_count_draws(self->trace, &self->best->found, &count, error);
            }
        }
    }
    return status;
}

/* A fault may need calls that the draw does not depend on, so trimming is only tried. */
static reel_status shrink(shrinker *self, reel_error *error) {
    static const cut_desc starts[] = {
        {.dropped_count = UINT64_MAX, .trims = true},
        {.trims = true},
        {.dropped_count = UINT64_MAX},
        {0},
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        bool stays;
        reel_status status = try_cut(self, starts[i], &stays, error);
        if (status != REEL_OK || stays) {
            return status == REEL_OK && !starts[i].dropped_count ? drop_runs(self, starts[i].trims, error)
                                                                 : status;
        }
    }
    return REEL_OK;
}

static reel_status summarise(const char *trace, reel_summary *summary, reel_error *error) {
    reel_reader *reader;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = trace}, &reader, error);
    status = status == REEL_OK ? reel_reader_summary(reader, false, summary, error) : status;
    reel_reader_destroy(reader);
    return status;
}

/* Follows a fault that was noticed early to where a page would see it. Leaves `self` without a cut if not. */
static reel_status shrink_visibly(shrinker *self, reel_error *error) {
    const reel_bisect *original = self->original;
    reel_status status = bisect_trace(&original->desc, self->trace, true, &self->own_best, error);
    if (status != REEL_OK || self->own_best->result.verdict != REEL_BISECT_DIFFERS ||
        search_cause(&self->own_best->found)->place != search_cause(&original->found)->place) {
        return status;
    }
    self->best = self->own_best;
    bool stays;
    reel_summary summary = {0};
    status = try_cut(self, (cut_desc){.dropped_count = UINT64_MAX, .trims = true}, &stays, error);
    status = status == REEL_OK && stays ? summarise(self->trace, &summary, error) : status;
    if (summary.draws > FEW_DRAWS) {
        temporary_file_close(&self->file);
    }
    return status;
}

static reel_status write_output(reel_bisect *self, const shrinker *smallest, const reel_writer_desc *output,
                                reel_error *error) {
    if (!smallest->file.stream) {
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED,
                              "%s is not written, because the fault does not come back in every replay",
                              output->path);
    }
    reel_summary summary;
    reel_status status = summarise(smallest->trace, &summary, error);
    status = status == REEL_OK ? reference_copy_write(smallest->trace, output, error) : status;
    if (status == REEL_OK) {
        self->result.output = bisect_keep_text(self, output->path, strlen(output->path));
        self->result.output_calls = summary.calls;
        self->result.output_draws = summary.draws;
        self->result.output_call = smallest->best->result.steps[0].call;
        self->result.output_shows_it = smallest->best->found.is_visible;
    }
    return status;
}

reel_status reel_bisect_shrink(reel_bisect *self, const reel_writer_desc *output, reel_error *error) {
    if (self->result.verdict == REEL_BISECT_SAME) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "the drivers agree, so there is nothing to shrink");
    }
    shrinker smallest = {self, true, self->found.trace};
    /* It is only the better of two outputs, so its failure is none. */
    if (self->found.is_visible || shrink_visibly(&smallest, NULL) != REEL_OK || !smallest.file.stream) {
        free_shrinker(&smallest);
        smallest = (shrinker){self, false, self->found.trace, self};
    }
    reel_status status = smallest.file.stream ? REEL_OK : shrink(&smallest, error);
    status = status == REEL_OK ? write_output(self, &smallest, output, error) : status;
    free_shrinker(&smallest);
    return status;
}
