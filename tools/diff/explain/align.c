/* Dynamic programming, between an equal start and an equal end, in a band along the diagonal. */
#include "diff/explain/align.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef enum move {
    TAKE_SECOND,
    TAKE_FIRST,
    TAKE_BOTH,
} move;

/* A cell stands for the first `row` items of one list and the first `column` items of the other. */
typedef struct table {
    const align_desc *desc;
    size_t start;
    size_t rows;
    size_t columns;
    size_t reach; /* Of the band, to either side. */
    size_t width;
    uint8_t *moves;
} table;

static size_t diagonal(const table *self, size_t row) {
    return self->rows ? row * self->columns / self->rows : 0;
}

static size_t first_column(const table *self, size_t row) {
    return diagonal(self, row) - MIN(diagonal(self, row), self->reach);
}

static size_t last_column(const table *self, size_t row) {
    return MIN(diagonal(self, row) + self->reach, self->columns);
}

static uint8_t *move_at(const table *self, size_t row, size_t column) {
    return &self->moves[row * self->width + column - first_column(self, row)];
}

static void fill_row(const table *self, size_t row, const uint64_t *above, uint64_t *sums) {
    size_t first = first_column(self, row);
    size_t first_above = first_column(self, row - 1);
    size_t last_above = last_column(self, row - 1);
    uint8_t *moves = move_at(self, row, first);
    for (size_t column = first, last = last_column(self, row); column <= last; column++) {
        move best = column > first ? TAKE_SECOND : TAKE_FIRST;
        uint64_t sum = column > first ? sums[column - 1] : above[column];
        if (column <= last_above && above[column] > sum) {
            best = TAKE_FIRST;
            sum = above[column];
        }
        bool can_pair = column > first_above && column - 1 <= last_above;
        uint32_t score =
            can_pair ? self->desc->score(self->desc->user, self->start + row - 1, self->start + column - 1)
                     : 0;
        if (score > 0 && above[column - 1] + score > sum) {
            best = TAKE_BOTH;
            sum = above[column - 1] + score;
        }
        sums[column] = sum;
        moves[column - first] = (uint8_t)best;
    }
}

static bool fill(table *self) {
    size_t rows = MAX(self->rows, 1);
    self->reach = MAX(self->desc->most_scores / rows / 2, self->columns / rows + 1);
    self->width = MIN(2 * self->reach, self->columns) + 1;
    self->moves = calloc(self->rows + 1, self->width);
    uint64_t *sums = calloc(2 * (self->columns + 1), sizeof *sums);
    bool has_memory = self->moves && sums;
    for (size_t row = 1; has_memory && row <= self->rows; row++) {
        fill_row(self, row, sums + (row - 1) % 2 * (self->columns + 1), sums + row % 2 * (self->columns + 1));
    }
    free(sums);
    return has_memory;
}

static bool are_same(const align_desc *desc, size_t first, size_t second) {
    return desc->score(desc->user, first, second) == ALIGN_SAME;
}

aligned *align(const align_desc *desc, size_t *count) {
    size_t ends[2] = {desc->counts[0], desc->counts[1]};
    table self = {desc};
    while (self.start < MIN(ends[0], ends[1]) && are_same(desc, self.start, self.start)) {
        self.start++;
    }
    while (self.start < MIN(ends[0], ends[1]) && are_same(desc, ends[0] - 1, ends[1] - 1)) {
        ends[0]--;
        ends[1]--;
    }
    self.rows = ends[0] - self.start;
    self.columns = ends[1] - self.start;
    size_t most = desc->counts[0] + desc->counts[1];
    aligned *places = fill(&self) ? calloc(most + 1, sizeof *places) : NULL;

    /* From the last place to the first. */
    size_t place = most;
    for (size_t first = desc->counts[0], second = desc->counts[1]; places && first + second > 0;) {
        bool is_in_table = first <= ends[0] && second <= ends[1] && first + second > 2 * self.start;
        move next = is_in_table ? *move_at(&self, first - self.start, second - self.start) : TAKE_BOTH;
        places[--place] = (aligned){
            {next == TAKE_SECOND ? ALIGN_NONE : --first, next == TAKE_FIRST ? ALIGN_NONE : --second}};
    }
    *count = most - place;
    if (places) {
        memmove(places, places + place, *count * sizeof *places);
    }
    free(self.moves);
    return places;
}
