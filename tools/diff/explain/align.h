/* Pairs the items of two lists in order, so that the pairs' scores add up to the most. */
#ifndef DIFF_EXPLAIN_ALIGN_H
#define DIFF_EXPLAIN_ALIGN_H

#include <glreel/base.h>

enum {
    ALIGN_SAME = 40 /* The highest score. Items that score 0 are never paired. */
};

typedef struct align_desc {
    size_t counts[2];
    uint32_t (*score)(const void *user, size_t first, size_t second);
    const void *user;
    size_t most_scores; /* In longer lists, only items at about the same place are tried. */
} align_desc;

/* One place of the two lists when they are merged. A side that has no item there has ALIGN_NONE. */
typedef struct aligned {
    size_t items[2];
} aligned;

#define ALIGN_NONE SIZE_MAX

/* For the caller to free. Between two pairs, the first list's items come first. NULL when out of memory. */
aligned *align(const align_desc *desc, size_t *count);

#endif
