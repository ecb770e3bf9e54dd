/* Keeps the evidence and the branches of one shader, each once. */
#include "shaders/analysis/evidence.h"

#include <string.h>

enum {
    TOPIC_SHIFT = 56 /* Above any address. */
};

static helper_kind find_helper_kind(const glsl_function *function) {
    static const char *const integer_helpers[] = {"op_and", "op_or",  "op_xor", "op_not",
                                                  "op_shl", "op_shr", "op_modi"};
    for (size_t i = 0; function->result.base == GLSL_INT && i < COUNT_OF(integer_helpers); i++) {
        if (strcmp(function->name, integer_helpers[i]) == 0) {
            return INTEGER_HELPER;
        }
    }
    bool takes_index = function->parameter_count > 0 && function->parameters[0]->type.base == GLSL_INT;
    const char *suffix = takes_index ? strstr(function->name, "DynamicIndex") : NULL;
    return suffix && !suffix[strlen("DynamicIndex")] ? INDEXING_HELPER : NOT_A_HELPER;
}

bool findings_is_first_sight(findings *found, uint64_t place, int topic) {
    uint64_t key = place ^ (uint64_t)topic << TOPIC_SHIFT;
    if (map_get(&found->seen, key)) {
        return false;
    }
    found->out_of_memory |= !map_put(&found->seen, key, found);
    return true;
}

bool findings_begin(findings *found, const glsl_shader *shader, uint32_t extensions,
                    reel_classification *result) {
    *found = (findings){.shader = shader, .result = result, .function = shader->main};
    found->helpers = arena_array(&found->memory, shader->function_count, sizeof *found->helpers);
    found->first_uses = arena_array(&found->memory, shader->variables.count, sizeof(glsl_expression *));
    if (!found->helpers || !found->first_uses) {
        return false;
    }
    for (size_t i = 0; i < shader->function_count; i++) {
        found->helpers[i] = find_helper_kind(shader->functions[i]);
    }
    found->may_have_lod_fallbacks = may_have_lod_fallbacks(shader, extensions);
    return true;
}

void findings_free(findings *found) {
    for (evidence_kind kind = 0; kind < EVIDENCE_KINDS; kind++) {
        bytes_free(&found->evidence[kind]);
    }
    bytes_free(&found->branches);
    map_free(&found->seen);
    map_free(&found->branches_by_node);
    arena_free(&found->memory);
}

void findings_add(findings *found, evidence_kind kind, int topic, const void *node, reel_position position,
                  const char *what) {
    if (!findings_is_first_sight(found, (uintptr_t)node, (int)kind * TOPICS_PER_KIND + topic)) {
        return;
    }
    reel_evidence evidence = {topic, position, arena_string(&found->memory, what, strlen(what))};
    found->out_of_memory |=
        !evidence.what || !bytes_append(&found->evidence[kind], &evidence, sizeof evidence);
    if (kind == EVIDENCE_REQUIREMENT) {
        found->result->needs.require |= REEL_UNITY_BIT(topic);
    } else if (kind == EVIDENCE_FEATURE) {
        found->result->needs.features |= 1u << topic;
    }
}

found_branch *findings_branch(findings *found, const void *node) {
    found_branch *record = map_get(&found->branches_by_node, (uintptr_t)node);
    if (record) {
        return record;
    }
    record = arena_alloc(&found->memory, sizeof *record);
    if (!record || !map_put(&found->branches_by_node, (uintptr_t)node, record) ||
        !bytes_append(&found->branches, &record, sizeof(found_branch *))) {
        found->out_of_memory = true;
        return NULL;
    }
    record->node = node;
    record->branch.is_generated = findings_in_helper(found);
    return record;
}
