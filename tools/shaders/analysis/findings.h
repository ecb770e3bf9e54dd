/* What the passes over one shader have found so far. */
#ifndef SHADERS_ANALYSIS_FINDINGS_H
#define SHADERS_ANALYSIS_FINDINGS_H

#include "base/map.h"
#include "shaders/classify.h"

enum {
    TOPICS_PER_KIND = 32
};

/* The functions with which Unity's compiler emulates what the language lacks. */
typedef enum helper_kind {
    NOT_A_HELPER,
    INTEGER_HELPER,
    INDEXING_HELPER
} helper_kind;

typedef struct found_branch {
    reel_shader_branch branch;
    const void *node;
    bool is_live;
    bool indexes_variables; /* A loop that reads or writes an element by a computed index. */
    uint8_t jumps;          /* The scan's: the kinds of jump inside that have not met their target. */
    double fetches;
} found_branch;

typedef struct findings {
    const glsl_shader *shader;
    reel_classification *result;
    const glsl_function *function;      /* Being visited. */
    uint64_t call_path;                 /* A hash of the calls that led there. */
    helper_kind *helpers;               /* By function. */
    const glsl_expression **first_uses; /* By variable; NULL for one that is not live. */
    bytes evidence[EVIDENCE_KINDS];
    map seen;
    bytes branches; /* Of found_branch pointers. */
    map branches_by_node;
    struct scanned_function *scanned; /* By function; NULL before the scan. */
    bool may_have_lod_fallbacks;      /* Otherwise no fetch need be looked up in the source. */
    arena memory;
    bool out_of_memory;
} findings;

bool findings_begin(findings *found, const glsl_shader *shader, uint32_t extensions,
                    reel_classification *result);
void findings_free(findings *found);

/* Repeats for one node and topic are dropped. */
void findings_add(findings *found, evidence_kind kind, int topic, const void *node, reel_position position,
                  const char *what);

/* False when this has been asked before about the place and the topic, which is below 256. */
bool findings_is_first_sight(findings *found, uint64_t place, int topic);

static inline bool findings_in_helper(const findings *found) {
    return found->helpers[found->function->index] != NOT_A_HELPER;
}

/* The record of a branch or a loop, made on first use; NULL when out of memory. */
found_branch *findings_branch(findings *found, const void *node);

/*
 * Makes a record of each branch in the functions that main reaches, with the fetches that it guards. With
 * `assume_worst` it also notes every node, in place of flow_follow.
 */
void find_branches(findings *found, bool assume_worst);

/* The records of branches. Many shaders have none, so the scan waits until one is asked for. */
found_branch *branch_of_statement(findings *found, const glsl_statement *statement);
found_branch *branch_of_conditional(findings *found, const glsl_expression *conditional);

/* Of a loop that is counted, up to REEL_SHADER_OPEN_ENDED. */
uint32_t count_iterations(const glsl_loop *loop);

/* Follows the data flow from main and notes what can run. False when the shader is past a limit. */
bool flow_follow(findings *found);

#endif
