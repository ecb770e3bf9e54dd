/*
 * Wide variables go first, and among equals the tall ones. Those of four and three columns stack from the
 * top. Those of two go on below them in the left half, or else rise from the bottom in the right half. That
 * leaves one free run in each column, and each single column takes the shortest run that holds it.
 */
#include "glsl/front/packing.h"

#include "glsl/link.h"

#include <stdlib.h>

enum {
    COLUMNS = 4,
    MOST_ROWS_COUNTED = 1 << 20
};

static int taller_first(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left < right) - (left > right);
}

static void sort_by_height(glsl_packer *packer) {
    for (int width = 1; width <= 2; width++) {
        bytes *list = &packer->heights[width];
        if (BYTES_COUNT(list, uint32_t) > 1) {
            qsort(list->data, BYTES_COUNT(list, uint32_t), sizeof(uint32_t), taller_first);
        }
    }
}

/* Takes `height` rows from the `width` columns from `first` on. */
static bool take(uint32_t *free_rows, int first, int width, uint32_t height) {
    if (free_rows[first] < height) {
        return false;
    }
    for (int column = first; column < first + width; column++) {
        free_rows[column] -= height;
    }
    return true;
}

static bool place(uint32_t *free_rows, int width, uint32_t height) {
    if (width == 2 && free_rows[0] < height) {
        return take(free_rows, 2, 2, height);
    }
    int best = 0;
    for (int column = 1; width == 1 && column < COLUMNS; column++) {
        if (free_rows[column] >= height &&
            (free_rows[best] < height || free_rows[column] < free_rows[best])) {
            best = column;
        }
    }
    return take(free_rows, best, width, height);
}

static bool fits(const glsl_packer *packer, uint32_t rows) {
    uint32_t free_rows[COLUMNS] = {rows, rows, rows, rows};
    for (int width = COLUMNS; width > 0; width--) {
        const bytes *list = &packer->heights[width];
        for (size_t i = 0; i < BYTES_COUNT(list, uint32_t); i++) {
            uint32_t height = BYTES_ITEMS(list, uint32_t)[i];
            if (!place(free_rows, width, height)) {
                return false;
            }
        }
        if (list->failed) {
            return false;
        }
    }
    return true;
}

static void free_packer(glsl_packer *packer) {
    for (int width = 1; width <= COLUMNS; width++) {
        bytes_free(&packer->heights[width]);
    }
}

void glsl_packer_add(glsl_packer *packer, glsl_type type, uint32_t max_rows) {
    uint32_t elements = glsl_type_elements(type);
    if (!type.structure) {
        int width =
            type.columns == 2 && type.rows == 2 ? COLUMNS : type.rows; /* A mat2 takes two whole rows. */
        uint32_t height = elements * type.columns;
        bytes_append(&packer->heights[width], &height, sizeof height);
        packer->cells += (uint64_t)height * (unsigned)width;
        return;
    }
    const glsl_struct *structure = type.structure;
    for (uint32_t i = 0;
         i < elements * structure->field_count && packer->cells <= (uint64_t)max_rows * COLUMNS; i++) {
        glsl_packer_add(packer, structure->fields[i % structure->field_count].type, max_rows);
    }
}

bool glsl_packer_finish(glsl_packer *packer, uint32_t rows) {
    sort_by_height(packer);
    bool result = fits(packer, rows);
    free_packer(packer);
    return result;
}

uint32_t glsl_packed_vectors(glsl_variable_list variables) {
    glsl_packer packer = {0};
    for (size_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->is_used) {
            glsl_packer_add(&packer, variables.items[i]->type, MOST_ROWS_COUNTED);
        }
    }
    sort_by_height(&packer);
    uint32_t high = packer.cells < MOST_ROWS_COUNTED ? (uint32_t)packer.cells : MOST_ROWS_COUNTED;
    uint32_t low = high / COLUMNS;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (fits(&packer, middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    free_packer(&packer);
    return low;
}
