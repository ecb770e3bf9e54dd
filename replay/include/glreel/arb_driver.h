/* ARB programs on a driver: what it allows, and how much of a replay ran on them. */
#ifndef GLREEL_ARB_DRIVER_H
#define GLREEL_ARB_DRIVER_H

#include <glreel/arb_program.h>
#include <glreel/replay.h>

/* Opens the back end, or the driver on desktop GL, and gives its limits for vertex programs and for fragment
 * programs. */
REEL_API reel_status reel_arb_driver_limits(const reel_replayer_desc *desc, reel_arb_counts limits[2],
                                            reel_error *error);

/* One pair of sources, however many program objects linked it. */
typedef struct reel_arb_program_use {
    uint32_t program_id; /* In the trace: the first that linked it. */
    uint64_t draws;
    uint64_t arb_draws;
    size_t substitutions;
    const char *reason; /* Why it stayed on GLSL, in one line; NULL if it did not. */
    uint64_t reserved[4];
} reel_arb_program_use;

typedef struct reel_arb_use {
    const reel_arb_program_use *programs; /* In order of linking. */
    size_t program_count;
    size_t glsl_program_count; /* Those that have a reason. */
    uint64_t draws;
    uint64_t arb_draws;
    uint64_t reserved[4];
} reel_arb_use;

/* So far; valid until the replayer is next used. NULL unless it draws with ARB programs. */
REEL_API const reel_arb_use *reel_replayer_arb_use(const reel_replayer *replayer);

#endif
