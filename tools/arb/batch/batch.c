/* Compiles every program of an inventory, and every shader that is in none, and counts the results. */
#include "arb/batch/batch.h"

#include "glsl/link.h"
#include "shaders/inventory.h"

#include <stdlib.h>

const char *reel_arb_status_name(reel_arb_status status) {
    static const char *const NAMES[] = {"fits", "compiled", "blocked", "invalid"};
    return NAMES[status];
}

static void add_to(reel_arb_tally *tally, const reel_arb_entry *entry) {
    tally->entries++;
    tally->draws += entry->draws;
}

static void judge_shader(const reel_arb_batch *batch, reel_arb_entry *entry, reel_stage stage) {
    const reel_arb_shader *result = entry->stages[stage].result;
    for (size_t i = 0; i < result->obstacle_count; i++) {
        entry->features |= 1u << result->obstacles[i].feature;
    }
    if (!result->compiled) {
        entry->status = REEL_ARB_BLOCKED;
        return;
    }
    reel_arb_counts minimums = reel_arb_minimum_limits(stage);
    entry->stages[stage].past_minimums = reel_arb_exceeded(&result->counts, &minimums);
    entry->stages[stage].past_limits = reel_arb_exceeded(&result->counts, &batch->limits.stages[stage]);
    if (entry->stages[stage].past_minimums && entry->status == REEL_ARB_FITS) {
        entry->status = REEL_ARB_COMPILED;
    }
}

static void count_shader(reel_arb_batch *batch, const reel_arb_entry *entry, reel_stage stage) {
    const reel_arb_shader *result = entry->stages[stage].result;
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        uint32_t *largest = &batch->largest[stage].of[resource];
        *largest = result->counts.of[resource] > *largest ? result->counts.of[resource] : *largest;
        if (entry->stages[stage].past_minimums >> resource & 1) {
            add_to(&batch->past_minimum[stage][resource], entry);
        }
    }
    for (int opcode = 0; opcode < REEL_ARB_OPCODE_COUNT; opcode++) {
        batch->opcodes[stage][opcode] += result->opcodes[opcode];
    }
}

static void count_entry(reel_arb_batch *batch, const reel_arb_entry *entry) {
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (entry->stages[stage].result && entry->stages[stage].result->compiled) {
            count_shader(batch, entry, stage);
        }
    }
    for (int feature = 0; feature < REEL_ARB_FEATURE_COUNT; feature++) {
        if (entry->features >> feature & 1) {
            add_to(&batch->by_feature[feature], entry);
        }
    }
    if (entry->features && entry->status != REEL_ARB_BLOCKED) {
        add_to(&batch->approximated, entry);
    }
    add_to(&batch->by_status[entry->status], entry);
    batch->draws += entry->draws;
}

static void conclude(reel_arb_batch *batch, reel_arb_entry *entry) {
    bool is_file = true;
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        is_file &= !entry->stages[stage].shader || entry->stages[stage].shader->from_file;
        if (entry->stages[stage].result) {
            judge_shader(batch, entry, stage);
        }
    }
    entry->never_drew = entry->draws == 0 && !is_file;
    if (!entry->never_drew) {
        count_entry(batch, entry);
    }
}

size_t batch_count_never_drew(const reel_arb_batch *batch) {
    size_t count = 0;
    for (size_t i = 0; i < batch->entry_count; i++) {
        count += batch->entries[i].never_drew;
    }
    return count;
}

static bool compile_program(reel_arb_batch *batch, reel_arb_entry *entry, const arb_options *options) {
    const glsl_shader *vertex = batch_tree(batch, &entry->stages[REEL_VERTEX]);
    const glsl_shader *fragment = batch_tree(batch, &entry->stages[REEL_FRAGMENT]);
    entry->status = REEL_ARB_INVALID;
    if (!vertex->valid || !fragment->valid) {
        return true;
    }
    glsl_program *program = glsl_link(vertex, fragment, NULL);
    reel_arb_shader *results[2];
    bool done = program != NULL;
    if (done && !program->linked) {
        entry->link_log = arena_string(&storage_of(batch)->memory, program->log, strlen(program->log));
        done = entry->link_log != NULL;
    } else if (done && (done = arb_compile_program(vertex, fragment, options, results))) {
        entry->status = REEL_ARB_FITS;
        entry->stages[REEL_VERTEX].result = results[REEL_VERTEX];
        entry->stages[REEL_FRAGMENT].result = results[REEL_FRAGMENT];
    }
    glsl_program_free(program);
    return done;
}

static bool compile_alone(const reel_arb_batch *batch, reel_arb_entry *entry, const arb_options *options) {
    reel_arb_entry_stage *stage =
        &entry->stages[entry->stages[REEL_VERTEX].shader ? REEL_VERTEX : REEL_FRAGMENT];
    if (stage->error) {
        entry->status = REEL_ARB_INVALID;
        return true;
    }
    stage->result = arb_compile_shader(batch_tree(batch, stage), options);
    return stage->result != NULL;
}

static bool add_stage(reel_arb_batch *batch, reel_arb_entry *entry, const reel_shader *shader,
                      const reel_arb_desc *desc) {
    glsl_shader **tree = &storage_of(batch)->trees[shader->index];
    if (!*tree) {
        glsl_options options = inventory_shader_options(shader);
        options.defines = desc->defines;
        options.define_count = shader->from_file ? desc->define_count : 0;
        *tree = glsl_compile(shader->source, shader->source_length, &options);
    }
    entry->stages[shader->stage] = (reel_arb_entry_stage){shader, *tree ? (*tree)->error : NULL};
    return *tree != NULL;
}

static uint64_t count_draws(const reel_inventory *inventory, const reel_shader *shader,
                            const char *recording) {
    uint64_t draws = 0;
    for (size_t i = 0; i < inventory->program_count; i++) {
        const reel_shader_program *program = inventory->programs[i];
        if (program->shaders[shader->stage] != shader) {
            continue;
        }
        for (const reel_title *title = reel_shader_program_titles(program); title; title = title->next) {
            draws += strcmp(title->path, recording) == 0 ? title->draws : 0;
        }
    }
    return draws;
}

/* A shader on its own has the draws of all its programs, which a batch of one stage does not list. */
static bool add_lone_shader(reel_arb_batch *batch, const reel_shader *shader, const reel_arb_desc *desc) {
    reel_arb_entry *entry = &batch->entries[batch->entry_count++];
    entry->draws = shader->draws;
    reel_title *last = NULL;
    for (const reel_shader_origin *origin = &shader->origin; origin; origin = origin->next) {
        if (origin->call < 0) {
            continue;
        }
        reel_title *title = arena_alloc(&storage_of(batch)->memory, sizeof *title);
        if (!title) {
            return false;
        }
        title->path = origin->path;
        title->draws = shader->draws ? count_draws(batch->inventory, shader, origin->path) : 0;
        if (last) {
            last->next = title;
        } else {
            entry->titles = title;
        }
        last = title;
    }
    return add_stage(batch, entry, shader, desc);
}

static bool list_entries(reel_arb_batch *batch, const reel_arb_desc *desc) {
    const reel_inventory *inventory = desc->inventory;
    for (size_t i = 0; i < inventory->program_count && !desc->has_stage; i++) {
        const reel_shader_program *program = inventory->programs[i];
        if (program->shaders[REEL_VERTEX] && program->shaders[REEL_FRAGMENT]) {
            reel_arb_entry *entry = &batch->entries[batch->entry_count++];
            *entry = (reel_arb_entry){
                .program = program, .draws = program->draws, .titles = reel_shader_program_titles(program)};
            if (!add_stage(batch, entry, program->shaders[REEL_VERTEX], desc) ||
                !add_stage(batch, entry, program->shaders[REEL_FRAGMENT], desc)) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < inventory->shader_count; i++) {
        const reel_shader *shader = inventory->shaders[i];
        if (!storage_of(batch)->trees[i] && (!desc->has_stage || shader->stage == desc->stage) &&
            !add_lone_shader(batch, shader, desc)) {
            return false;
        }
    }
    return true;
}

static bool compile_entries(batch_storage *store, const reel_arb_desc *desc) {
    reel_arb_batch *batch = &store->batch;
    size_t shader_count = desc->inventory->shader_count;
    batch->entries =
        arena_array(&store->memory, desc->inventory->program_count + shader_count, sizeof *batch->entries);
    store->trees = arena_array(&store->memory, shader_count, sizeof(glsl_shader *));
    store->tree_count = store->trees ? shader_count : 0;
    bool done = batch->entries && store->trees && list_entries(batch, desc);
    arb_options options = {desc->approximate, desc->max_unroll};
    for (size_t i = 0; done && i < batch->entry_count; i++) {
        reel_arb_entry *entry = &batch->entries[i];
        progress_report(desc->progress, "compiling", i, batch->entry_count);
        options.captured = entry->program ? inventory_program_captured(entry->program) : NULL;
        done =
            entry->program ? compile_program(batch, entry, &options) : compile_alone(batch, entry, &options);
        conclude(batch, entry);
    }
    return done;
}

reel_status reel_arb_compile(const reel_arb_desc *desc, reel_arb_batch **batch, reel_error *error) {
    batch_storage *store = calloc(1, sizeof *store);
    *batch = (reel_arb_batch *)store;
    if (store) {
        reel_arb_limits minimums = {
            "minimum", {reel_arb_minimum_limits(REEL_VERTEX), reel_arb_minimum_limits(REEL_FRAGMENT)}};
        store->batch.inventory = desc->inventory;
        store->batch.has_limits = desc->limits.name != NULL;
        store->batch.limits = desc->limits.name ? desc->limits : minimums;
    }
    if (!store || !compile_entries(store, desc)) {
        reel_arb_batch_destroy(*batch);
        *batch = NULL;
        return error_out_of_memory(error);
    }
    return REEL_OK;
}

void reel_arb_batch_destroy(reel_arb_batch *batch) {
    batch_storage *store = storage_of(batch);
    if (!store) {
        return;
    }
    for (size_t i = 0; i < batch->entry_count; i++) {
        arb_shader_free(batch->entries[i].stages[REEL_VERTEX].result);
        arb_shader_free(batch->entries[i].stages[REEL_FRAGMENT].result);
    }
    for (size_t i = 0; i < store->tree_count; i++) {
        glsl_shader_free(store->trees[i]);
    }
    arena_free(&store->memory);
    free(store);
}
