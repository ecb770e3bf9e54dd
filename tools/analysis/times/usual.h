/* What is usual among a trace's frames. */
#ifndef ANALYSIS_TIMES_USUAL_H
#define ANALYSIS_TIMES_USUAL_H

#include "base/bytes.h"

#include <stdlib.h>

static inline void usual_add(bytes *values, float value) {
    bytes_append(values, &value, sizeof value);
}

static inline int usual_compare(const void *a, const void *b) {
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

/* The median of the values, or 0 of none. It empties the list, which keeps `failed`. */
static inline float usual_take(bytes *values) {
    size_t count = BYTES_COUNT(values, float);
    if (count == 0) {
        return 0;
    }
    qsort(values->data, count, sizeof(float), usual_compare);
    values->size = 0;
    return BYTES_ITEMS(values, float)[(count - 1) / 2];
}

#endif
