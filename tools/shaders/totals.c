/* Classifies each shader and program of an inventory, and adds them up for the whole game. */
#include "shaders/inventory.h"

#include "glsl/link.h"
#include "shaders/classify.h"

#include <string.h>

/* A tree is kept only until the last program that needs it has been linked. */
typedef struct pending_tree {
    glsl_shader *tree;
    size_t programs_left;
} pending_tree;

/* A file may be meant for OpenGL ES. Desktop versions such as 330 are plainly invalid in WebGL. */
static bool is_other_version(const reel_shader *shader) {
    return shader->from_file && (shader->version == 310 || shader->version == 320);
}

static const char *keep_text(reel_inventory *inventory, const char *text) {
    return arena_string(inventory_memory(inventory), text, strlen(text));
}

/* Joins the values and features, and keeps the larger of each count. */
static void shader_needs_add(reel_shader_needs *total, const reel_shader_needs *part) {
    total->require = unity_without_lesser(total->require | part->require);
    total->features |= part->features;
    for (reel_shader_count each = 0; each < REEL_SHADER_COUNT_KINDS; each++) {
        if (part->counts[each] > total->counts[each]) {
            total->counts[each] = part->counts[each];
        }
    }
}

static void count_usage(reel_inventory *inventory, const reel_shader_needs *needs, reel_shader_usage added) {
    for (int bit = 0; bit < REEL_UNITY_VALUE_COUNT + REEL_SHADER_FEATURE_COUNT; bit++) {
        int feature = bit - REEL_UNITY_VALUE_COUNT;
        if (feature < 0 ? needs->require >> bit & 1 : needs->features >> feature & 1) {
            reel_shader_usage *usage =
                feature < 0 ? &inventory->value_usage[bit] : &inventory->feature_usage[feature];
            usage->shaders += added.shaders;
            usage->programs += added.programs;
            usage->draws += added.draws;
        }
    }
}

static void add_to_totals(reel_inventory *inventory, const reel_shader *shader) {
    const reel_classification *classification = &shader->classification;
    inventory->status_counts[shader->status]++;
    inventory->warning_count += classification->warnings.count;
    shader_needs_add(&inventory->needs, &classification->needs);
    count_usage(inventory, &classification->needs, (reel_shader_usage){.shaders = 1});
    for (size_t i = 0; i < classification->branch_count; i++) {
        inventory->branch_counts[classification->branches[i].kind] +=
            !classification->branches[i].is_generated;
    }
}

static bool keep_error(reel_inventory *inventory, reel_shader *shader, const glsl_shader *tree) {
    bytes excerpt = {0};
    glsl_render_diagnostic(&excerpt, tree, shader->label, tree->error);
    shader->error = *tree->error;
    shader->error.message = keep_text(inventory, tree->error->message);
    shader->error_excerpt = keep_text(inventory, bytes_text(&excerpt));
    bool is_kept = !excerpt.failed && shader->error.message && shader->error_excerpt;
    bytes_free(&excerpt);
    return is_kept;
}

static bool add_shader(reel_inventory *inventory, reel_shader *shader, pending_tree *pending) {
    if (shader->status != REEL_SHADER_COLLECTED) {
        return true;
    }
    glsl_options options = inventory_shader_options(shader);
    const glsl_shader *tree = pending->tree = glsl_compile(shader->source, shader->source_length, &options);
    if (!tree) {
        return false;
    }
    shader->version = tree->version;
    bool is_added = true;
    if (tree->valid) {
        shader->status = REEL_SHADER_CLASSIFIED;
        is_added =
            shader_classify(tree, shader->extensions, inventory_memory(inventory), &shader->classification);
    } else if (is_other_version(shader)) {
        shader->status = REEL_SHADER_OTHER_VERSION;
    } else {
        shader->status = REEL_SHADER_INVALID;
        is_added = keep_error(inventory, shader, tree);
    }
    add_to_totals(inventory, shader);
    return is_added;
}

static void release_tree(pending_tree *pending) {
    glsl_shader_free(pending->tree);
    pending->tree = NULL;
}

static bool link_program(reel_inventory *inventory, reel_shader_program *program,
                         const glsl_shader *trees[2]) {
    glsl_program *linked = glsl_link(trees[REEL_VERTEX], trees[REEL_FRAGMENT], NULL);
    if (!linked) {
        return false;
    }
    program->status = linked->linked ? REEL_SHADER_CLASSIFIED : REEL_SHADER_INVALID;
    program->link_log = keep_text(inventory, linked->log);
    glsl_program_free(linked);
    return program->link_log != NULL;
}

static bool add_program(reel_inventory *inventory, reel_shader_program *program, pending_tree *pending) {
    const glsl_shader *trees[2] = {0};
    reel_shader_needs needs = {0};
    for (size_t stage = 0; stage < COUNT_OF(trees); stage++) {
        reel_shader *part = program->shaders[stage];
        if (!part) {
            continue;
        }
        if (!add_shader(inventory, part, &pending[part->index])) {
            return false;
        }
        trees[stage] = pending[part->index].tree;
        shader_needs_add(&needs, &part->classification.needs);
        if (part->status == REEL_SHADER_OTHER_VERSION) {
            program->status = REEL_SHADER_OTHER_VERSION;
        }
    }
    if (program->status != REEL_SHADER_OTHER_VERSION && !link_program(inventory, program, trees)) {
        return false;
    }
    if (program->status == REEL_SHADER_CLASSIFIED) {
        program->needs = needs;
        if (program->draws > 0) {
            inventory->drawn_require = unity_without_lesser(inventory->drawn_require | needs.require);
        }
        count_usage(inventory, &needs, (reel_shader_usage){.programs = 1, .draws = program->draws});
    }
    for (size_t stage = 0; stage < COUNT_OF(trees); stage++) {
        const reel_shader *part = program->shaders[stage];
        if (part && --pending[part->index].programs_left == 0) {
            release_tree(&pending[part->index]);
        }
    }
    return true;
}

static bool add_all(reel_inventory *inventory, pending_tree *pending) {
    for (size_t i = 0; i < inventory->program_count; i++) {
        for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
            const reel_shader *part = inventory->programs[i]->shaders[stage];
            if (part) {
                pending[part->index].programs_left++;
            }
        }
    }
    bool is_added = true;
    for (size_t i = 0; is_added && i < inventory->program_count; i++) {
        is_added = add_program(inventory, inventory->programs[i], pending);
    }
    for (size_t i = 0; i < inventory->shader_count; i++) {
        is_added = is_added && add_shader(inventory, inventory->shaders[i], &pending[i]);
        release_tree(&pending[i]);
    }
    return is_added;
}

reel_status reel_inventory_classify(reel_inventory *inventory, reel_error *error) {
    if (inventory->is_classified) {
        return REEL_OK;
    }
    inventory->is_classified = true;
    pending_tree *pending =
        arena_array(inventory_memory(inventory), inventory->shader_count, sizeof *pending);
    return pending && add_all(inventory, pending) ? REEL_OK : error_out_of_memory(error);
}
