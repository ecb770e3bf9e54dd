/* Says how the values of two facts differ. */
#include "diff/explain/changes.h"

#include "base/json_writer.h"
#include "base/text.h"

#include <math.h>
#include <sys/param.h>

enum {
    MOST_ELEMENTS = 4 /* That are listed of one uniform. */
};

difference *add_difference(change *out, fact_group group, const char *const values[2],
                           const char *name_format, ...) {
    if (out->difference_count == MOST_DIFFERENCES) {
        out->more_differences++;
        return NULL;
    }
    difference *added = &out->differences[out->difference_count++];
    *added = (difference){group};
    bytes name = {0};
    va_list arguments;
    va_start(arguments, name_format);
    bytes_vprintf(&name, name_format, arguments);
    va_end(arguments);
    COPY_TEXT(added->name, bytes_text(&name));
    bytes_free(&name);
    for (size_t side = 0; side < 2; side++) {
        added->has_value[side] = values[side] != NULL;
        COPY_TEXT(added->values[side], values[side] ? values[side] : "");
    }
    return added;
}

static void describe_scalar(bytes *out, uint32_t base, reel_gpu_scalar value) {
    if (base == GL_BOOL) {
        bytes_puts(out, value.integer ? "true" : "false");
    } else if (base == GL_UNSIGNED_INT) {
        bytes_printf(out, "%u", (uint32_t)value.integer);
    } else if (base != GL_FLOAT) {
        bytes_printf(out, "%d", value.integer);
    } else if (isfinite(value.real)) {
        json_append_shortest(out, value.real, true);
    } else {
        bytes_puts(out, isnan(value.real) ? "NaN" : value.real > 0 ? "Infinity" : "-Infinity");
    }
}

/* An item is a scalar, a vector, or a column of a matrix. */
static size_t item_count(const numbers *list) {
    return list->count / list->rows;
}

static void describe_item(bytes *out, const numbers *list, size_t item) {
    for (uint32_t row = 0; row < list->rows; row++) {
        bytes_puts(out, row ? ", " : list->rows > 1 ? "(" : "");
        describe_scalar(out, list->base, list->values[item * list->rows + row]);
    }
    bytes_puts(out, list->rows > 1 ? ")" : "");
}

static bool have_like_items(const fact *const facts[2]) {
    const numbers *a = facts[0] ? &facts[0]->numbers : NULL;
    const numbers *b = facts[1] ? &facts[1]->numbers : NULL;
    return a && b && a->values && b->values && a->base == b->base && a->rows == b->rows &&
           a->columns == b->columns && facts[0]->item == facts[1]->item;
}

static bool are_same_items(const fact *const facts[2], size_t old_item, size_t new_item) {
    size_t rows = facts[0]->numbers.rows;
    return memcmp(facts[0]->numbers.values + old_item * rows, facts[1]->numbers.values + new_item * rows,
                  rows * sizeof(reel_gpu_scalar)) == 0;
}

static size_t shorter_count(const fact *const facts[2]) {
    return MIN(item_count(&facts[0]->numbers), item_count(&facts[1]->numbers));
}

static size_t shared_start(const fact *const facts[2]) {
    size_t shared = 0;
    while (shared < shorter_count(facts) && are_same_items(facts, shared, shared)) {
        shared++;
    }
    return shared;
}

size_t shared_vertices(const fact *const facts[2]) {
    bool counts_differ =
        have_like_items(facts) && facts[0]->item && facts[0]->numbers.count != facts[1]->numbers.count;
    return counts_differ ? shared_start(facts) : SIZE_MAX;
}

/* The difference of one item. A side that is not `shown` lacks it. */
static void add_item(change *out, const fact *const facts[2], size_t item, const bool shown[2], bytes *name) {
    bytes texts[2] = {0};
    const char *values[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        if (shown[side]) {
            describe_item(&texts[side], &facts[side]->numbers, item);
            values[side] = bytes_text(&texts[side]);
        }
    }
    add_difference(out, facts[0]->group, values, "%s", bytes_text(name));
    bytes_free(&texts[0]);
    bytes_free(&texts[1]);
    bytes_free(name);
}

static void compare_elements(change *out, const fact *const facts[2]) {
    const numbers *list = &facts[0]->numbers;
    size_t columns = MAX(list->columns, 1);
    size_t listed = 0;
    for (size_t item = 0; item < shorter_count(facts); item++) {
        if (are_same_items(facts, item, item)) {
            continue;
        }
        if (listed++ >= MOST_ELEMENTS) {
            out->more_differences++;
            continue;
        }
        bytes name = {0};
        bytes_puts(&name, facts[0]->name);
        if (list->is_array) {
            bytes_printf(&name, "[%zu]", item / columns);
        }
        if (columns > 1) {
            bytes_printf(&name, "[%zu]", item % columns);
        }
        add_item(out, facts, item, (const bool[]){true, true}, &name);
    }
}

static void compare_vertices(change *out, const fact *const facts[2]) {
    const size_t counts[2] = {item_count(&facts[0]->numbers), item_count(&facts[1]->numbers)};
    size_t first = shared_start(facts);
    size_t last_shared = 0;
    while (first + last_shared < shorter_count(facts) &&
           are_same_items(facts, counts[0] - 1 - last_shared, counts[1] - 1 - last_shared)) {
        last_shared++;
    }
    const size_t runs[2] = {counts[0] - first - last_shared, counts[1] - first - last_shared};
    size_t differing = MAX(runs[0], runs[1]);
    for (size_t item = first; counts[0] == counts[1] && item < first + runs[0]; item++) {
        differing -= are_same_items(facts, item, item);
    }
    if (differing > 0) {
        bytes name = {0};
        bytes_printf(&name, "%s of %s %zu", facts[0]->name, facts[0]->item, first);
        if (differing > 1) {
            bytes_printf(&name, " (the first of %zu)", differing);
        }
        add_item(out, facts, first, (const bool[]){runs[0] > 0, runs[1] > 0}, &name);
    }
}

static const char *describe_whole(bytes *out, const fact *whole) {
    if (!whole || whole->text || !whole->numbers.values) {
        return !whole ? NULL : whole->text ? whole->text : "there";
    }
    size_t count = item_count(&whole->numbers);
    for (size_t item = 0; item < MIN(count, MOST_ELEMENTS); item++) {
        bytes_puts(out, item ? ", " : "");
        describe_item(out, &whole->numbers, item);
    }
    bytes_puts(out, count > MOST_ELEMENTS ? ", ..." : "");
    return bytes_text(out);
}

void compare_values(change *out, const fact *const facts[2]) {
    if (have_like_items(facts)) {
        (facts[0]->item ? compare_vertices : compare_elements)(out, facts);
        return;
    }
    const fact *one = facts[0] ? facts[0] : facts[1];
    bytes texts[2] = {0};
    const char *const values[2] = {describe_whole(&texts[0], facts[0]), describe_whole(&texts[1], facts[1])};
    difference *added = add_difference(out, one->group, values, "%s", one->name);
    for (size_t side = 0; added && side < 2; side++) {
        added->textures[side] = facts[side] ? facts[side]->texture : 0;
        added->hashes[side] = facts[side] ? facts[side]->hash : 0;
    }
    bytes_free(&texts[0]);
    bytes_free(&texts[1]);
}
