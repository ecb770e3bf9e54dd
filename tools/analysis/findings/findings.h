/* The findings of one frame: for each kind, the draws that it names. */
#ifndef ANALYSIS_FINDINGS_FINDINGS_H
#define ANALYSIS_FINDINGS_FINDINGS_H

#include "base/bytes.h"

#include <glreel/analysis.h>

enum {
    MEASURED_KIND_COUNT = REEL_FINDING_UNREAD_RESOLVE /* The kinds before it come from measuring draws. */
};

/* What happens and what to do, by kind. */
extern const char *const finding_messages[REEL_FINDING_KIND_COUNT];

typedef struct finding_list {
    bytes calls;
    bytes earlier_calls;
    int64_t amount;
    bool is_unavailable; /* The driver could not examine some draw. */
} finding_list;

/* A zeroed one is empty. */
typedef struct finding_set {
    finding_list lists[MEASURED_KIND_COUNT];
    reel_analysis_finding raised[REEL_FINDING_KIND_COUNT]; /* With room for the frame's other findings. */
} finding_set;

void finding_set_add(finding_set *set, reel_analysis_finding_kind kind, uint64_t call, uint64_t earlier_call,
                     int64_t amount);

/* Gives the findings to a frame whose figures are summed. False when out of memory. */
bool finding_set_raise(finding_set *set, reel_analysis_frame *frame);

void finding_set_free(finding_set *set);

#endif
