#include "shaders/inventory.h"

#include <string.h>

static void write_position(json_writer *json, glsl_position position) {
    json_integer(json, "line", position.line);
    json_integer(json, "column", position.column);
}

static void write_draws(json_writer *json, uint64_t draws, uint64_t instanced_draws) {
    json_integer(json, "draws", (int64_t)draws);
    json_integer(json, "instanced_draws", (int64_t)instanced_draws);
}

/* "valid" is null where nothing was checked. */
static void write_status(json_writer *json, const char *key, shader_status status) {
    if (status == SHADER_OTHER_VERSION) {
        json_null(json, key);
    } else {
        json_bool(json, key, status == SHADER_CLASSIFIED);
    }
    json_bool(json, "classified", status == SHADER_CLASSIFIED);
}

static void write_pragmas(json_writer *json, unity_set values, bool is_classified) {
    bytes text = {0};
    if (is_classified) {
        unity_append_pragmas(&text, values);
    }
    json_begin_array(json, "pragmas");
    for (const char *line = bytes_text(&text), *end; (end = strchr(line, '\n')); line = end + 1) {
        json_text(json, NULL, line, (size_t)(end - line));
    }
    json_end_array(json);
    json->text.failed |= text.failed;
    bytes_free(&text);
}

static void write_needs(json_writer *json, const shader_needs *needs, bool is_classified,
                        uint64_t instanced_draws) {
    unity_set_write_json(needs->require, json, "require");
    json_string(json, "target", is_classified ? unity_lowest_target(needs->require)->name : NULL);
    write_pragmas(json, needs->require, is_classified);
    json_begin_object(json, "features");
    if (is_classified) {
        for (shader_feature each = 0; each < SHADER_FEATURE_COUNT; each++) {
            json_bool(json, shader_feature_name(each), needs->features >> each & 1);
        }
        json_bool(json, "instanced_draws", instanced_draws > 0);
        for (shader_count each = 0; each < SHADER_COUNT_KINDS; each++) {
            json_integer(json, shader_count_name(each), needs->counts[each]);
        }
    }
    json_end_object(json);
}

static void begin_evidence(json_writer *json, const shader_evidence *evidence, const char *name) {
    json_begin_object(json, NULL);
    json_string(json, "name", name);
    write_position(json, evidence->position);
    json_string(json, "what", evidence->what);
}

static void write_evidence(json_writer *json, const shader_classification *classification) {
    json_begin_array(json, "require_lines");
    for (size_t i = 0; i < classification->requirements.count; i++) {
        const shader_evidence *evidence = &classification->requirements.items[i];
        begin_evidence(json, evidence, unity_value_name(evidence->topic));
        json_end_object(json);
    }
    json_end_array(json);

    json_begin_array(json, "feature_lines");
    for (size_t i = 0; i < classification->features.count; i++) {
        const shader_evidence *evidence = &classification->features.items[i];
        begin_evidence(json, evidence, shader_feature_name(evidence->topic));
        json_end_object(json);
    }
    json_end_array(json);

    json_begin_array(json, "warnings");
    for (size_t i = 0; i < classification->warnings.count; i++) {
        const shader_evidence *evidence = &classification->warnings.items[i];
        begin_evidence(json, evidence, shader_warning_name(evidence->topic));
        bytes message = {0};
        bytes_printf(&message, "%s %s", evidence->what, shader_warning_text(evidence->topic));
        json_string(json, "message", bytes_text(&message));
        bytes_free(&message);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_branch(json_writer *json, const shader_branch *branch) {
    json_begin_object(json, NULL);
    write_position(json, branch->position);
    json_string(json, "construct", shader_construct_name(branch->construct));
    json_string(json, "kind", shader_variation_name(branch->kind));
    json_integer(json, "fetches", branch->fetches);
    if (branch->construct == SHADER_FOR && branch->iterations < SHADER_OPEN_ENDED) {
        json_integer(json, "iterations", branch->iterations);
    } else if (branch->construct == SHADER_FOR) {
        json_null(json, "iterations");
    } else if (branch->may_be_taken != branch->may_be_skipped) {
        json_bool(json, "taken", branch->may_be_taken);
    } else {
        json_null(json, "taken");
    }
    json_bool(json, "only_discards", branch->only_discards);
    json_bool(json, "generated", branch->is_generated);
    json_end_object(json);
}

static void write_provenance(json_writer *json, const collected_shader *shader) {
    json_begin_array(json, "origins");
    for (const shader_origin *origin = &shader->origin; origin; origin = origin->next) {
        json_begin_object(json, NULL);
        json_string(json, "path", origin->path);
        if (origin->call >= 0) {
            json_integer(json, "call", origin->call);
        }
        json_end_object(json);
    }
    json_end_array(json);

    json_begin_array(json, "extensions");
    for (uint32_t bit = 1; bit & GLSL_ALL_EXTENSIONS; bit <<= 1) {
        if (shader->extensions & bit) {
            json_string(json, NULL, glsl_extension_name((glsl_extension)bit));
        }
    }
    json_end_array(json);

    if (shader->verdict == SHADER_VERDICT_UNKNOWN) {
        json_null(json, "browser_accepted");
    } else {
        json_bool(json, "browser_accepted", shader->verdict == SHADER_VERDICT_ACCEPTED);
    }
}

static void write_program(json_writer *json, const inventory_program *program) {
    const collected_program *collected = program->collected;
    json_begin_object(json, NULL);
    for (glsl_stage stage = GLSL_VERTEX; stage <= GLSL_FRAGMENT; stage++) {
        const collected_shader *shader = collected->shaders[stage];
        json_string(json, glsl_stage_name(stage), shader ? shader->file_name : NULL);
    }
    json_begin_array(json, "shaders");
    for (glsl_stage stage = GLSL_VERTEX; stage <= GLSL_FRAGMENT; stage++) {
        if (collected->shaders[stage]) {
            json_integer(json, NULL, (int64_t)collected->shaders[stage]->index);
        }
    }
    json_end_array(json);
    write_draws(json, collected->draws, collected->instanced_draws);
    write_status(json, "linked", program->status);
    json_string(json, "error", program->status == SHADER_INVALID ? program->link_log : NULL);
    write_needs(json, &program->needs, program->status == SHADER_CLASSIFIED, collected->instanced_draws);
    json_end_object(json);
}

static void write_usage(json_writer *json, const char *name, const shader_usage *usage) {
    if (usage->shaders > 0) {
        json_begin_object(json, name);
        json_integer(json, "shaders", (int64_t)usage->shaders);
        json_integer(json, "programs", (int64_t)usage->programs);
        json_integer(json, "draws", (int64_t)usage->draws);
        json_end_object(json);
    }
}

static void write_game(json_writer *json, const shader_inventory *inventory) {
    const shader_collection *collection = inventory->collection;
    json_begin_object(json, "game");
    json_integer(json, "classified", (int64_t)inventory->status_counts[SHADER_CLASSIFIED]);
    json_integer(json, "invalid", (int64_t)inventory->status_counts[SHADER_INVALID]);
    json_integer(json, "not_classified", (int64_t)inventory->status_counts[SHADER_OTHER_VERSION]);
    write_draws(json, collection->draws, collection->instanced_draws);
    write_needs(json, &inventory->needs, inventory->status_counts[SHADER_CLASSIFIED] > 0,
                collection->instanced_draws);

    unity_set_write_json(inventory->drawn_require, json, "drawn_require");

    json_begin_object(json, "usage");
    for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
        write_usage(json, unity_value_name(each), &inventory->value_usage[each]);
    }
    for (shader_feature each = 0; each < SHADER_FEATURE_COUNT; each++) {
        write_usage(json, shader_feature_name(each), &inventory->feature_usage[each]);
    }
    json_end_object(json);

    json_begin_object(json, "branches");
    for (shader_variation each = SHADER_STATIC; each <= SHADER_DIVERGENT; each++) {
        json_integer(json, shader_variation_name(each), (int64_t)inventory->branch_counts[each]);
    }
    json_end_object(json);
    json_integer(json, "warnings", (int64_t)inventory->warning_count);
    json_end_object(json);
}

void unity_set_write_json(unity_set values, json_writer *json, const char *key) {
    json_begin_array(json, key);
    for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
        if (values & UNITY_BIT(each)) {
            json_string(json, NULL, unity_value_name(each));
        }
    }
    json_end_array(json);
}

void inventory_shader_write_json(const inventory_shader *shader, json_writer *json) {
    const collected_shader *collected = shader->collected;
    const shader_classification *classification = &shader->classification;
    json_string(json, "name", collected->label);
    json_string(json, "file", collected->file_name);
    json_string(json, "title", collected->title);
    json_string(json, "stage", glsl_stage_name(collected->stage));
    json_integer(json, "version", shader->version);
    write_provenance(json, collected);
    write_draws(json, collected->draws, collected->instanced_draws);
    write_status(json, "valid", shader->status);
    if (shader->status == SHADER_INVALID) {
        json_begin_object(json, "error");
        write_position(json, shader->error.position);
        json_string(json, "message", shader->error.message);
        json_end_object(json);
    } else {
        json_null(json, "error");
    }
    json_bool(json, "approximate", classification->is_approximate);
    write_needs(json, &classification->needs, shader->status == SHADER_CLASSIFIED,
                collected->instanced_draws);
    write_evidence(json, classification);
    json_begin_array(json, "branches");
    for (size_t i = 0; i < classification->branch_count; i++) {
        write_branch(json, &classification->branches[i]);
    }
    json_end_array(json);
}

void shader_inventory_write_json(const shader_inventory *inventory, json_writer *json) {
    json_begin_array(json, "shaders");
    for (size_t i = 0; i < inventory->collection->shader_count; i++) {
        json_begin_object(json, NULL);
        inventory_shader_write_json(&inventory->shaders[i], json);
        json_end_object(json);
    }
    json_end_array(json);

    json_begin_array(json, "programs");
    for (size_t i = 0; i < inventory->collection->program_count; i++) {
        write_program(json, &inventory->programs[i]);
    }
    json_end_array(json);
    write_game(json, inventory);
}
