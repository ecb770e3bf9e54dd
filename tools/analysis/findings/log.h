/* The findings that the calls alone give, gathered over a whole trace. */
#ifndef ANALYSIS_FINDINGS_LOG_H
#define ANALYSIS_FINDINGS_LOG_H

#include "analysis/findings/findings.h"
#include "analysis/target.h"
#include "base/arena.h"

/* A buffer, or one part of an image. */
typedef struct finding_subject {
    reel_kind kind; /* REEL_KIND_CONTEXT for the canvas. */
    uint32_t id;
    uint32_t point; /* Of an image: 0 for colour, or that of depth or stencil. */
} finding_subject;

typedef struct logged_finding {
    reel_analysis_finding_kind kind;
    finding_subject subject;
    uint64_t frame;
    uint64_t call;
    uint64_t earlier_call;
    uint64_t amount;
} logged_finding;

/* A zeroed one is empty. */
typedef struct finding_log {
    bytes entries; /* In any order. */
    reel_analysis_finding whole[REEL_FINDING_KIND_COUNT - MEASURED_KIND_COUNT];
} finding_log;

finding_subject subject_of_image(const bound_image *image);

static inline void finding_log_add(finding_log *log, const logged_finding *entry) {
    bytes_append(&log->entries, entry, sizeof *entry);
}

/* Fills in the summary's findings of these kinds, and frees the entries. False when out of memory. */
bool finding_log_finish(finding_log *log, arena *memory, reel_analysis_summary *summary);

/* The part of one of the summary's `trace_findings` that is in a frame. It may have no calls. */
reel_analysis_finding finding_in_frame(const reel_analysis_finding *whole, uint64_t frame);

#endif
