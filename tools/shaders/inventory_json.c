/* An inventory as JSON. docs/shaders.md describes the members. */
#include "shaders/inventory.h"

#include "shaders/classify.h"

enum {
    INDENTED_DEPTH = 3
};

void shader_position_write_json(const reel_shader *shader, reel_position position, json_writer *json) {
    reel_place place = reel_shader_locate(shader, position);
    if (place.path != shader->label) {
        json_string(json, "path", place.path);
    }
    json_integer(json, "line", place.line);
    json_integer(json, "column", place.column);
}

static void write_draws(json_writer *json, uint64_t draws, uint64_t instanced_draws) {
    json_integer(json, "draws", (int64_t)draws);
    json_integer(json, "instanced_draws", (int64_t)instanced_draws);
}

/* "valid" is null where nothing was checked. */
static void write_status(json_writer *json, const char *key, reel_shader_status status) {
    if (status == REEL_SHADER_OTHER_VERSION) {
        json_null(json, key);
    } else {
        json_bool(json, key, status == REEL_SHADER_CLASSIFIED);
    }
    json_bool(json, "classified", status == REEL_SHADER_CLASSIFIED);
}

/* `target` is NULL where nothing is classified. */
static void write_pragmas(json_writer *json, reel_unity_set values, const char *target) {
    char line[sizeof "#pragma require " + sizeof(unity_text)];
    json_begin_array(json, "pragmas");
    if (target) {
        stpcpy(stpcpy(line, "#pragma target "), target);
        json_string(json, NULL, line);
    }
    if (target && values) {
        stpcpy(stpcpy(line, "#pragma require "), unity_names(values).text);
        json_string(json, NULL, line);
    }
    json_end_array(json);
}

static void write_needs(json_writer *json, const reel_shader_needs *needs, bool is_classified,
                        uint64_t instanced_draws) {
    const char *target = is_classified ? reel_unity_lowest_target(needs->require) : NULL;
    unity_set_write_json(needs->require, json, "require");
    json_string(json, "target", target);
    write_pragmas(json, needs->require, target);
    json_begin_object(json, "features");
    if (is_classified) {
        for (reel_shader_feature each = 0; each < REEL_SHADER_FEATURE_COUNT; each++) {
            json_bool(json, reel_shader_feature_name(each), needs->features >> each & 1);
        }
        json_bool(json, "instanced_draws", instanced_draws > 0);
        for (reel_shader_count each = 0; each < REEL_SHADER_COUNT_KINDS; each++) {
            json_integer(json, reel_shader_count_name(each), needs->counts[each]);
        }
    }
    json_end_object(json);
}

static void write_evidence(json_writer *json, const reel_shader *shader, const char *key,
                           reel_evidence_list list, evidence_kind kind) {
    json_begin_array(json, key);
    for (size_t i = 0; i < list.count; i++) {
        const reel_evidence *evidence = &list.items[i];
        json_begin_object(json, NULL);
        json_string(json, "name", shader_topic_name(kind, evidence->topic));
        shader_position_write_json(shader, evidence->position, json);
        json_string(json, "what", evidence->what);
        if (kind == EVIDENCE_WARNING) {
            bytes message = {0};
            bytes_puts(&message, evidence->what);
            bytes_puts(&message, " ");
            bytes_puts(&message, reel_shader_warning_text(evidence->topic));
            json_string(json, "message", bytes_text(&message));
            bytes_free(&message);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_branch(json_writer *json, const reel_shader *shader, const reel_shader_branch *branch) {
    json_begin_object(json, NULL);
    shader_position_write_json(shader, branch->position, json);
    json_string(json, "construct", reel_shader_construct_name(branch->construct));
    json_string(json, "kind", reel_shader_variation_name(branch->kind));
    json_integer(json, "fetches", branch->fetches);
    if (reel_shader_is_loop(branch->construct) && branch->iterations < REEL_SHADER_OPEN_ENDED) {
        json_integer(json, "iterations", branch->iterations);
    } else if (reel_shader_is_loop(branch->construct)) {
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

static void write_provenance(json_writer *json, const reel_shader *shader) {
    json_begin_array(json, "origins");
    for (const reel_shader_origin *origin = &shader->origin; origin; origin = origin->next) {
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
            json_string(json, NULL, glsl_extension_source_name((glsl_extension)bit));
        }
    }
    json_end_array(json);

    if (shader->verdict == REEL_SHADER_VERDICT_UNKNOWN) {
        json_null(json, "browser_accepted");
    } else {
        json_bool(json, "browser_accepted", shader->verdict == REEL_SHADER_VERDICT_ACCEPTED);
    }
}

static void write_program(json_writer *json, const reel_shader_program *program) {
    json_begin_object(json, NULL);
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        const reel_shader *shader = program->shaders[stage];
        json_string(json, reel_stage_name(stage), shader ? shader->file_name : NULL);
    }
    json_begin_array(json, "shaders");
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (program->shaders[stage]) {
            json_integer(json, NULL, (int64_t)program->shaders[stage]->index);
        }
    }
    json_end_array(json);
    write_draws(json, program->draws, program->instanced_draws);
    write_status(json, "linked", program->status);
    json_string(json, "error", program->status == REEL_SHADER_INVALID ? program->link_log : NULL);
    write_needs(json, &program->needs, program->status == REEL_SHADER_CLASSIFIED, program->instanced_draws);
    json_end_object(json);
}

static void write_usage(json_writer *json, const char *name, const reel_shader_usage *usage) {
    if (usage->shaders > 0) {
        json_begin_object(json, name);
        json_integer(json, "shaders", (int64_t)usage->shaders);
        json_integer(json, "programs", (int64_t)usage->programs);
        json_integer(json, "draws", (int64_t)usage->draws);
        json_end_object(json);
    }
}

static void write_game(json_writer *json, const reel_inventory *inventory) {
    json_begin_object(json, "game");
    json_integer(json, "classified", (int64_t)inventory->status_counts[REEL_SHADER_CLASSIFIED]);
    json_integer(json, "invalid", (int64_t)inventory->status_counts[REEL_SHADER_INVALID]);
    json_integer(json, "not_classified", (int64_t)inventory->status_counts[REEL_SHADER_OTHER_VERSION]);
    write_draws(json, inventory->draws, inventory->instanced_draws);
    write_needs(json, &inventory->needs, inventory->status_counts[REEL_SHADER_CLASSIFIED] > 0,
                inventory->instanced_draws);

    unity_set_write_json(inventory->drawn_require, json, "drawn_require");

    json_begin_object(json, "usage");
    for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
        write_usage(json, reel_unity_value_name(each), &inventory->value_usage[each]);
    }
    for (reel_shader_feature each = 0; each < REEL_SHADER_FEATURE_COUNT; each++) {
        write_usage(json, reel_shader_feature_name(each), &inventory->feature_usage[each]);
    }
    json_end_object(json);

    json_begin_object(json, "branches");
    for (reel_shader_variation each = REEL_SHADER_STATIC; each <= REEL_SHADER_DIVERGENT; each++) {
        json_integer(json, reel_shader_variation_name(each), (int64_t)inventory->branch_counts[each]);
    }
    json_end_object(json);
    json_integer(json, "warnings", (int64_t)inventory->warning_count);
    json_end_object(json);
}

void unity_set_write_json(reel_unity_set values, json_writer *json, const char *key) {
    json_begin_array(json, key);
    for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
        if (values & REEL_UNITY_BIT(each)) {
            json_string(json, NULL, reel_unity_value_name(each));
        }
    }
    json_end_array(json);
}

static void write_shader(json_writer *json, const reel_shader *shader) {
    const reel_classification *classification = &shader->classification;
    json_begin_object(json, NULL);
    json_string(json, "name", shader->label);
    json_string(json, "file", shader->file_name);
    json_string(json, "title", shader->title);
    json_string(json, "host", reel_shader_host(shader));
    json_string(json, "stage", reel_stage_name(shader->stage));
    json_integer(json, "version", shader->version);
    write_provenance(json, shader);
    write_draws(json, shader->draws, shader->instanced_draws);
    write_status(json, "valid", shader->status);
    if (shader->error.message) {
        json_begin_object(json, "error");
        shader_position_write_json(shader, shader->error.position, json);
        json_string(json, "message", shader->error.message);
        json_end_object(json);
    } else {
        json_null(json, "error");
    }
    json_bool(json, "approximate", classification->is_approximate);
    write_needs(json, &classification->needs, shader->status == REEL_SHADER_CLASSIFIED,
                shader->instanced_draws);
    write_evidence(json, shader, "require_lines", classification->requirements, EVIDENCE_REQUIREMENT);
    write_evidence(json, shader, "feature_lines", classification->features, EVIDENCE_FEATURE);
    write_evidence(json, shader, "warnings", classification->warnings, EVIDENCE_WARNING);
    json_begin_array(json, "branches");
    for (size_t i = 0; i < classification->branch_count; i++) {
        write_branch(json, shader, &classification->branches[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

void inventory_write_members(const reel_inventory *inventory, json_writer *json) {
    json_begin_array(json, "shaders");
    for (size_t i = 0; i < inventory->shader_count; i++) {
        write_shader(json, inventory->shaders[i]);
    }
    json_end_array(json);

    json_begin_array(json, "programs");
    for (size_t i = 0; i < inventory->program_count; i++) {
        write_program(json, inventory->programs[i]);
    }
    json_end_array(json);
    write_game(json, inventory);
}

reel_status reel_inventory_write_json(const reel_inventory *inventory, const reel_gate *gate, FILE *stream,
                                      reel_error *error) {
    json_writer json = {.stream = stream, .indented_depth = INDENTED_DEPTH};
    json_begin_object(&json, NULL);
    json_bool(&json, "complete", !inventory->is_incomplete);
    inventory_write_members(inventory, &json);
    passed_over_write_json(inventory, &json);
    if (gate) {
        gate_write_json(gate, inventory, &json);
    }
    json_end_object(&json);
    return json_finish(&json) || ferror(stream) ? REEL_OK : error_out_of_memory(error);
}
