#include "support/growth.h"

#include <criterion/criterion.h>
#include <time.h>

/* Quadratic work grows 256 times. Linear work grows 16 times, and somewhat more as it leaves the caches. */
enum {
    SIZE_RATIO = 16,
    MOST_TIME_RATIO = 64,
    ATTEMPTS = 3
};

static double cpu_time(void (*work)(int size), int size) {
    clock_t start = clock();
    work(size);
    return (double)(clock() - start);
}

void expect_linear_time(void (*work)(int size), int size) {
    double ratio = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        work(size / SIZE_RATIO); /* Warms up. */
        double small = cpu_time(work, size / SIZE_RATIO);
        ratio = cpu_time(work, size) / small;
        if (ratio < MOST_TIME_RATIO) {
            return;
        }
    }
    cr_expect_fail("%d times the input took %.0f times as long", SIZE_RATIO, ratio);
}
