#include "shaders/inventory.h"

#include "glsl/link.h"

#include <string.h>

/* A tree is kept only until the last program that needs it has been linked. */
typedef struct pending_tree {
    glsl_shader *tree;
    size_t programs_left;
} pending_tree;

/* Desktop versions such as 330 are plainly invalid in WebGL. */
static bool is_other_version(int version) {
    return version == 300 || version == 310 || version == 320;
}

static const char *keep_text(shader_inventory *inventory, const char *text) {
    return arena_string(&inventory->memory, text, strlen(text));
}

static void count_usage(shader_inventory *inventory, const shader_needs *needs, shader_usage added) {
    for (int bit = 0; bit < UNITY_VALUE_COUNT + SHADER_FEATURE_COUNT; bit++) {
        int feature = bit - UNITY_VALUE_COUNT;
        if (feature < 0 ? needs->require >> bit & 1 : needs->features >> feature & 1) {
            shader_usage *usage =
                feature < 0 ? &inventory->value_usage[bit] : &inventory->feature_usage[feature];
            usage->shaders += added.shaders;
            usage->programs += added.programs;
            usage->draws += added.draws;
        }
    }
}

static void add_to_totals(shader_inventory *inventory, const inventory_shader *shader) {
    const shader_classification *classification = &shader->classification;
    inventory->status_counts[shader->status]++;
    inventory->warning_count += classification->warnings.count;
    shader_needs_add(&inventory->needs, &classification->needs);
    count_usage(inventory, &classification->needs, (shader_usage){.shaders = 1});
    for (size_t i = 0; i < classification->branch_count; i++) {
        inventory->branch_counts[classification->branches[i].kind] +=
            !classification->branches[i].is_generated;
    }
}

static bool keep_error(shader_inventory *inventory, inventory_shader *shader, const glsl_shader *tree) {
    bytes excerpt = {0};
    glsl_render_diagnostic(&excerpt, tree, shader->collected->label, tree->error);
    shader->error = *tree->error;
    shader->error.message = keep_text(inventory, tree->error->message);
    shader->error_excerpt = keep_text(inventory, bytes_text(&excerpt));
    bool is_kept = !excerpt.failed && shader->error.message && shader->error_excerpt;
    bytes_free(&excerpt);
    return is_kept;
}

static bool add_shader(shader_inventory *inventory, const collected_shader *collected,
                       pending_tree *pending) {
    inventory_shader *shader = &inventory->shaders[collected->index];
    if (shader->collected) {
        return true;
    }
    const glsl_shader *tree = pending->tree = collected_shader_compile(collected);
    if (!tree) {
        return false;
    }
    shader->collected = collected;
    shader->version = tree->version;
    bool is_added = true;
    if (tree->valid) {
        shader->status = SHADER_CLASSIFIED;
        is_added = shader_classify(tree, collected->extensions, &shader->classification);
    } else if (is_other_version(tree->version)) {
        shader->status = SHADER_OTHER_VERSION;
    } else {
        shader->status = SHADER_INVALID;
        is_added = keep_error(inventory, shader, tree);
    }
    add_to_totals(inventory, shader);
    return is_added;
}

static void release_tree(pending_tree *pending) {
    glsl_shader_free(pending->tree);
    pending->tree = NULL;
}

static bool link_program(shader_inventory *inventory, inventory_program *program,
                         const glsl_shader *trees[2]) {
    glsl_program *linked = glsl_link(trees[GLSL_VERTEX], trees[GLSL_FRAGMENT]);
    if (!linked) {
        return false;
    }
    program->status = linked->linked ? SHADER_CLASSIFIED : SHADER_INVALID;
    program->link_log = keep_text(inventory, linked->log);
    glsl_program_free(linked);
    return program->link_log != NULL;
}

static bool add_program(shader_inventory *inventory, const collected_program *collected,
                        pending_tree *pending) {
    inventory_program *program = &inventory->programs[collected->index];
    program->collected = collected;
    const glsl_shader *trees[2] = {0};
    shader_needs needs = {0};
    for (size_t stage = 0; stage < COUNT_OF(trees); stage++) {
        const collected_shader *part = collected->shaders[stage];
        if (!part) {
            continue;
        }
        if (!add_shader(inventory, part, &pending[part->index])) {
            return false;
        }
        const inventory_shader *shader = &inventory->shaders[part->index];
        trees[stage] = pending[part->index].tree;
        shader_needs_add(&needs, &shader->classification.needs);
        if (shader->status == SHADER_OTHER_VERSION) {
            program->status = SHADER_OTHER_VERSION;
        }
    }
    if (program->status != SHADER_OTHER_VERSION && !link_program(inventory, program, trees)) {
        return false;
    }
    if (program->status == SHADER_CLASSIFIED) {
        program->needs = needs;
        if (collected->draws > 0) {
            inventory->drawn_require = unity_without_lesser(inventory->drawn_require | needs.require);
        }
        count_usage(inventory, &needs, (shader_usage){.programs = 1, .draws = collected->draws});
    }
    for (size_t stage = 0; stage < COUNT_OF(trees); stage++) {
        const collected_shader *part = collected->shaders[stage];
        if (part && --pending[part->index].programs_left == 0) {
            release_tree(&pending[part->index]);
        }
    }
    return true;
}

static bool add_all(shader_inventory *inventory, pending_tree *pending) {
    const shader_collection *collection = inventory->collection;
    for (size_t i = 0; i < collection->program_count; i++) {
        for (glsl_stage stage = GLSL_VERTEX; stage <= GLSL_FRAGMENT; stage++) {
            const collected_shader *part = collection->programs[i]->shaders[stage];
            if (part) {
                pending[part->index].programs_left++;
            }
        }
    }
    bool is_added = true;
    for (size_t i = 0; is_added && i < collection->program_count; i++) {
        is_added = add_program(inventory, collection->programs[i], pending);
    }
    for (size_t i = 0; i < collection->shader_count; i++) {
        is_added = is_added && add_shader(inventory, collection->shaders[i], &pending[i]);
        release_tree(&pending[i]);
    }
    return is_added;
}

reel_status shader_inventory_build(shader_inventory *inventory, const shader_collection *collection,
                                   reel_error *error) {
    *inventory = (shader_inventory){.collection = collection};
    arena *memory = &inventory->memory;
    inventory->shaders = arena_array(memory, collection->shader_count, sizeof *inventory->shaders);
    inventory->programs = arena_array(memory, collection->program_count, sizeof *inventory->programs);
    pending_tree *pending = arena_array(memory, collection->shader_count, sizeof *pending);
    if (!inventory->shaders || !inventory->programs || !pending || !add_all(inventory, pending)) {
        shader_inventory_free(inventory);
        return error_out_of_memory(error);
    }
    return REEL_OK;
}

void shader_inventory_free(shader_inventory *inventory) {
    for (size_t i = 0; inventory->shaders && i < inventory->collection->shader_count; i++) {
        shader_classification_free(&inventory->shaders[i].classification);
    }
    arena_free(&inventory->memory);
    *inventory = (shader_inventory){0};
}
