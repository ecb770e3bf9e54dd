/* Runs the analysis over a shader, and sorts its findings into a classification. */
#include "shaders/classify.h"

#include "glsl/link.h"
#include "shaders/analysis/findings.h"

#include <stdlib.h>
#include <string.h>

static int compare_evidence(const void *left, const void *right) {
    const reel_evidence *a = left;
    const reel_evidence *b = right;
    int order = a->topic != b->topic ? a->topic - b->topic : glsl_position_compare(a->position, b->position);
    return order ? order : strcmp(a->what, b->what);
}

static int compare_branches(const void *left, const void *right) {
    const reel_shader_branch *a = left;
    const reel_shader_branch *b = right;
    int order = glsl_position_compare(a->position, b->position);
    return order ? order : (int)a->kind - (int)b->kind;
}

/* Without the samplers, which take no vectors. */
static glsl_variable_list keep_live(findings *found, glsl_variable_list all) {
    const glsl_variable **items = arena_array(&found->memory, all.count, sizeof(glsl_variable *));
    found->out_of_memory |= !items;
    size_t count = 0;
    for (size_t i = 0; items && i < all.count; i++) {
        if (found->first_uses[all.items[i]->index] && !glsl_type_is_sampler(all.items[i]->type)) {
            items[count++] = all.items[i];
        }
    }
    return (glsl_variable_list){items, count};
}

/* The evidence is the first varying that does not fit in the next smaller count. */
static void require_interpolators(findings *found, glsl_variable_list varyings, uint32_t vectors) {
    static const struct {
        uint32_t more_than;
        reel_unity_value value;
    } levels[] = {
        {15, REEL_UNITY_INTERPOLATORS32}, {10, REEL_UNITY_INTERPOLATORS15}, {8, REEL_UNITY_INTERPOLATORS10}};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (vectors > levels[i].more_than) {
            glsl_variable_list first_few = {varyings.items, 1};
            while (glsl_packed_vectors(first_few) <= levels[i].more_than) {
                first_few.count++;
            }
            const glsl_variable *last = varyings.items[first_few.count - 1];
            findings_add(found, EVIDENCE_REQUIREMENT, levels[i].value, last, last->position, last->name);
            return;
        }
    }
}

/* A block's evidence is the first use of what is declared first in it. */
static void count_blocks(findings *found) {
    const glsl_shader *shader = found->shader;
    uint32_t *counts = found->result->needs.counts;
    for (size_t i = 0; i < shader->block_count; i++) {
        const glsl_block_declaration *block = &shader->blocks[i];
        glsl_variable_list live = keep_live(found, glsl_block_variables(shader, block));
        if (live.count > 0) {
            const glsl_expression *use = found->first_uses[live.items[0]->index];
            findings_add(found, EVIDENCE_FEATURE, REEL_SHADER_UNIFORM_BLOCKS, use, use->position,
                         block->members->name);
            counts[REEL_SHADER_BLOCKS] += block->instance ? glsl_type_elements(block->instance->type) : 1;
            counts[REEL_SHADER_BLOCK_VECTORS] += glsl_packed_vectors(live);
        }
    }
}

static void count_interface(findings *found) {
    const glsl_shader *shader = found->shader;
    uint32_t *counts = found->result->needs.counts;
    glsl_variable_list varyings = keep_live(found, shader->varyings);
    counts[REEL_SHADER_VARYINGS] = glsl_packed_vectors(varyings);
    require_interpolators(found, varyings, counts[REEL_SHADER_VARYINGS]);
    counts[REEL_SHADER_UNIFORM_VECTORS] = glsl_packed_vectors(keep_live(found, shader->uniforms));
    uint64_t samplers = 0;
    for (size_t i = 0; i < shader->uniforms.count; i++) {
        const glsl_variable *uniform = shader->uniforms.items[i];
        samplers += found->first_uses[uniform->index] ? glsl_type_samplers(uniform->type) : 0;
    }
    counts[REEL_SHADER_SAMPLERS] = samplers < UINT32_MAX ? (uint32_t)samplers : UINT32_MAX;
}

/* A macro puts several nodes in one place, which is then listed once. */
static bool publish_evidence(bytes *gathered, arena *memory, reel_evidence_list *list) {
    size_t count = BYTES_COUNT(gathered, reel_evidence);
    if (count == 0) {
        return true;
    }
    const reel_evidence *sorted = BYTES_ITEMS(gathered, reel_evidence);
    qsort(gathered->data, count, sizeof *sorted, compare_evidence);
    reel_evidence *items = arena_array(memory, count, sizeof *items);
    list->items = items;
    for (size_t i = 0; items && i < count; i++) {
        if (i == 0 || compare_evidence(&sorted[i - 1], &sorted[i]) != 0) {
            reel_evidence *copy = &items[list->count++];
            *copy = sorted[i];
            copy->what = arena_string(memory, copy->what, strlen(copy->what));
            if (!copy->what) {
                return false;
            }
        }
    }
    return items != NULL;
}

static bool publish_branches(const findings *found, arena *memory, reel_classification *result) {
    size_t count = BYTES_COUNT(&found->branches, found_branch *);
    if (count == 0) {
        return true;
    }
    reel_shader_branch *branches = arena_array(memory, count, sizeof *branches);
    if (!branches) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const found_branch *record = BYTES_ITEMS(&found->branches, found_branch *)[i];
        if (record->is_live) {
            reel_shader_branch *branch = &branches[result->branch_count++];
            *branch = record->branch;
            branch->fetches =
                record->fetches >= 0 && record->fetches < UINT32_MAX ? (uint32_t)record->fetches : UINT32_MAX;
        }
    }
    qsort(branches, result->branch_count, sizeof *branches, compare_branches);
    result->branches = branches;
    return true;
}

static bool publish(findings *found, arena *memory, reel_classification *result) {
    count_interface(found);
    count_blocks(found);
    result->needs.require = unity_without_lesser(result->needs.require);
    return !found->out_of_memory &&
           publish_evidence(&found->evidence[EVIDENCE_REQUIREMENT], memory, &result->requirements) &&
           publish_evidence(&found->evidence[EVIDENCE_FEATURE], memory, &result->features) &&
           publish_evidence(&found->evidence[EVIDENCE_WARNING], memory, &result->warnings) &&
           publish_branches(found, memory, result);
}

static bool classify_once(const glsl_shader *shader, uint32_t extensions, bool assume_worst, arena *memory,
                          reel_classification *result) {
    *result = (reel_classification){.is_approximate = assume_worst};
    findings found;
    bool is_done = findings_begin(&found, shader, extensions, result);
    if (is_done && assume_worst) {
        find_branches(&found, true);
    }
    is_done = is_done && (assume_worst || flow_follow(&found)) && publish(&found, memory, result);
    findings_free(&found);
    return is_done;
}

bool shader_classify(const glsl_shader *shader, uint32_t extensions, arena *memory,
                     reel_classification *result) {
    return classify_once(shader, extensions, false, memory, result) ||
           classify_once(shader, extensions, true, memory, result);
}
