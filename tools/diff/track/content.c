#include "diff/track/content.h"

#include <string.h>
#include <sys/param.h>

static void replace_runs(reel_range *runs, size_t *count, size_t first, size_t end, reel_range by) {
    memmove(&runs[first + 1], &runs[end], (*count - end) * sizeof *runs);
    runs[first] = by;
    *count = *count + 1 - (end - first);
}

static void join_nearest(reel_range *runs, size_t *count) {
    size_t best = 0;
    for (size_t i = 1; i + 1 < *count; i++) {
        if (runs[i + 1].first - runs[i].last < runs[best + 1].first - runs[best].last) {
            best = i;
        }
    }
    replace_runs(runs, count, best, best + 2, (reel_range){runs[best].first, runs[best + 1].last});
}

void runs_add(reel_range *runs, size_t *count, size_t capacity, reel_range added) {
    size_t end = *count;
    while (end > 0 && runs[end - 1].first > added.last + 1) {
        end--;
    }
    size_t first = end;
    while (first > 0 && runs[first - 1].last + 1 >= added.first) {
        first--;
        added = (reel_range){MIN(added.first, runs[first].first), MAX(added.last, runs[first].last)};
    }
    replace_runs(runs, count, first, end, added);
    if (*count == capacity) {
        join_nearest(runs, count);
    }
}

void content_need(content *self, uint64_t frame) {
    runs_add(self->needs, &self->need_count, CONTENT_RUNS, (reel_range){frame, frame});
}

void content_take(content *sum, const content *part) {
    sum->hash = HASH(sum->hash, part->hash);
    if (part->call >= sum->call) {
        sum->frame = part->frame;
        sum->call = part->call;
    }
    for (size_t i = 0; i < part->need_count; i++) {
        runs_add(sum->needs, &sum->need_count, CONTENT_RUNS, part->needs[i]);
    }
}

void content_write(content *self, const content *written, uint64_t area) {
    if (area == AREA_WHOLE) {
        *self = (content){0};
    } else if (area != AREA_MIXED && area == self->last_area) {
        self->hash = self->hash_under_area;
    }
    self->last_area = area;
    self->hash_under_area = self->hash;
    self->hash = HASH(self->hash, area);
    content_take(self, written);
}
