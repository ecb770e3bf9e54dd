/* The rules that say what a node is evidence of. Each is told of a node that can run. */
#ifndef SHADERS_ANALYSIS_EVIDENCE_H
#define SHADERS_ANALYSIS_EVIDENCE_H

#include "shaders/analysis/findings.h"

/* evidence.c */

void note_first_use(findings *found, const glsl_expression *use);
void note_builtin_variable(findings *found, const glsl_expression *use);
void note_precision(findings *found, const glsl_expression *expression); /* Of a variable or a field. */
void note_call(findings *found, const glsl_expression *call);
void note_discard(findings *found, const glsl_statement *discard);
void note_loop(findings *found, const found_branch *loop);

/* A user's variable shows all that it needs at its first use. */
static inline void note_variable(findings *found, const glsl_expression *use) {
    if (!found->first_uses[use->variable->index]) {
        note_first_use(found, use);
    } else if (use->variable->builtin != GLSL_USER_VARIABLE) {
        note_builtin_variable(found, use);
    }
}

/* Of all that an assignment or a call writes. */
void note_target(findings *found, const glsl_expression *target);

/* `highest` is the last element that the index may pick. */
void note_index(findings *found, const glsl_expression *index, reel_shader_variation variation,
                uint32_t highest, bool is_written);

/* Whether the node takes more of an integer than a float can stand in for, unless its value is static. */
bool needs_integers(const glsl_expression *expression);
void note_integers(findings *found, const glsl_expression *expression);

/* builtin_calls.c */

/* Whether a fetch of this shader may be Unity's stand-in for one with an explicit LOD. */
bool may_have_lod_fallbacks(const glsl_shader *shader, uint32_t extensions);

/* `fetch_depth` is the longest chain of fetches behind its operands. */
void note_builtin_call(findings *found, const glsl_expression *call, reel_shader_variation control,
                       uint32_t fetch_depth);

static inline void note_at(findings *found, evidence_kind kind, int topic, const glsl_expression *node,
                           const char *what) {
    findings_add(found, kind, topic, node, node->position, what);
}

#endif
