/* A batch as JSON. docs/arb.md describes the members. */
#include "arb/batch/batch.h"

#include "shaders/inventory.h"

enum {
    INDENTED_DEPTH = 5
};

static void write_counts(json_writer *json, const char *key, const reel_arb_counts *counts) {
    json_begin_object(json, key);
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (counts->of[resource] != REEL_ARB_UNLIMITED) {
            json_integer(json, reel_arb_resource_name(resource), counts->of[resource]);
        }
    }
    json_end_object(json);
}

static void write_binding(json_writer *json, const reel_arb_binding *binding) {
    static const char *const KINDS[] = {"attribute", "uniform", "sampler", "varying"};
    json_begin_object(json, NULL);
    json_string(json, "kind", KINDS[binding->kind]);
    json_string(json, "name", binding->name);
    json_string(json, "type", binding->type.name);
    json_integer(json, "index", binding->index);
    json_integer(json, "element", binding->element);
    json_integer(json, "count", binding->count);
    if (binding->kind == REEL_ARB_UNIFORM && binding->type.columns > 1) {
        json_bool(json, "by_rows", binding->by_rows);
    }
    if (binding->kind == REEL_ARB_VARYING) {
        json_string(json, "lanes", arb_binding_lanes(binding).text);
    }
    json_end_object(json);
}

static void write_problem(json_writer *json, const reel_shader *shader, reel_position position,
                          const char *message) {
    shader_position_write_json(shader, position, json);
    json_string(json, "message", message);
}

static void write_obstacles(json_writer *json, const reel_arb_entry_stage *stage) {
    const reel_arb_shader *result = stage->result;
    json_begin_array(json, "obstacles");
    for (size_t i = 0; result && i < result->obstacle_count; i++) {
        json_begin_object(json, NULL);
        json_string(json, "feature", reel_arb_feature_name(result->obstacles[i].feature));
        json_bool(json, "substituted", result->obstacles[i].substituted);
        write_problem(json, stage->shader, result->obstacles[i].position, result->obstacles[i].message);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_compiled(json_writer *json, const reel_arb_batch *batch,
                           const reel_arb_entry_stage *stage) {
    const reel_arb_shader *result = stage->result;
    write_counts(json, "counts", &result->counts);
    json_bool(json, "fits_minimums", stage->past_minimums == 0);
    json_begin_array(json, "exceeded");
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (stage->past_limits >> resource & 1) {
            json_begin_object(json, NULL);
            json_string(json, "resource", reel_arb_resource_name(resource));
            json_integer(json, "used", result->counts.of[resource]);
            json_integer(json, "limit", batch->limits.stages[result->stage].of[resource]);
            json_end_object(json);
        }
    }
    json_end_array(json);
    json_begin_array(json, "bindings");
    for (size_t i = 0; i < result->binding_count; i++) {
        write_binding(json, &result->bindings[i]);
    }
    json_end_array(json);
    json_string(json, "assembly", result->text);
}

static void write_stage(json_writer *json, const reel_arb_batch *batch, const reel_arb_entry_stage *stage) {
    bool is_compiled = stage->result && stage->result->compiled;
    json_begin_object(json, reel_stage_name(stage->shader->stage));
    json_string(json, "source", stage->shader->label);
    json_bool(json, "valid", !stage->error);
    if (stage->error) {
        json_begin_object(json, "error");
        write_problem(json, stage->shader, stage->error->position, stage->error->message);
        json_end_object(json);
    }
    json_bool(json, "compiled", is_compiled);
    write_obstacles(json, stage);
    if (stage->file) {
        json_string(json, "file", stage->file);
    }
    if (is_compiled) {
        write_compiled(json, batch, stage);
    }
    json_end_object(json);
}

static void write_tally(json_writer *json, const char *key, reel_arb_tally tally) {
    json_begin_object(json, key);
    json_integer(json, "programs", (int64_t)tally.entries);
    json_integer(json, "draws", (int64_t)tally.draws);
    json_end_object(json);
}

static void write_stage_summary(json_writer *json, const reel_arb_batch *batch, reel_stage stage) {
    json_begin_object(json, reel_stage_name(stage));
    write_counts(json, "limits", &batch->limits.stages[stage]);
    write_counts(json, "largest", &batch->largest[stage]);
    json_begin_object(json, "opcodes");
    for (int opcode = 0; opcode < REEL_ARB_OPCODE_COUNT; opcode++) {
        if (batch->opcodes[stage][opcode]) {
            json_integer(json, reel_arb_opcode_name(opcode), (int64_t)batch->opcodes[stage][opcode]);
        }
    }
    json_end_object(json);
    json_end_object(json);
}

static void write_summary(json_writer *json, const reel_arb_batch *batch) {
    json_begin_object(json, "summary");
    size_t never_drew = batch_count_never_drew(batch);
    json_integer(json, "programs", (int64_t)(batch->entry_count - never_drew));
    json_integer(json, "never_drew", (int64_t)never_drew);
    json_integer(json, "draws", (int64_t)batch->draws);
    json_begin_object(json, "by_status");
    for (int status = 0; status < REEL_ARB_STATUS_COUNT; status++) {
        write_tally(json, reel_arb_status_name(status), batch->by_status[status]);
    }
    json_end_object(json);
    write_tally(json, "approximated", batch->approximated);
    json_begin_object(json, "by_feature");
    for (int feature = 0; feature < REEL_ARB_FEATURE_COUNT; feature++) {
        if (batch->by_feature[feature].entries) {
            write_tally(json, reel_arb_feature_name(feature), batch->by_feature[feature]);
        }
    }
    json_end_object(json);
    write_stage_summary(json, batch, REEL_VERTEX);
    write_stage_summary(json, batch, REEL_FRAGMENT);
    json_end_object(json);
}

static void write_entry(json_writer *json, const reel_arb_batch *batch, const reel_arb_entry *entry) {
    json_begin_object(json, NULL);
    json_string(json, "status", reel_arb_status_name(entry->status));
    json_integer(json, "draws", (int64_t)entry->draws);
    json_bool(json, "never_drew", entry->never_drew);
    json_begin_array(json, "titles");
    for (const reel_title *title = entry->titles; title; title = title->next) {
        json_begin_object(json, NULL);
        json_string(json, "path", title->path);
        json_integer(json, "draws", (int64_t)title->draws);
        json_end_object(json);
    }
    json_end_array(json);
    if (entry->link_log) {
        json_string(json, "link_error", entry->link_log);
    }
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (entry->stages[stage].shader) {
            write_stage(json, batch, &entry->stages[stage]);
        }
    }
    json_end_object(json);
}

reel_status reel_arb_write_json(const reel_arb_batch *batch, FILE *stream, reel_error *error) {
    json_writer json = {.stream = stream, .indented_depth = INDENTED_DEPTH};
    json_begin_object(&json, NULL);
    json_bool(&json, "complete", !batch->inventory->is_incomplete);
    json_string(&json, "limits", batch->limits.name);
    json_begin_array(&json, "programs");
    for (size_t i = 0; i < batch->entry_count; i++) {
        write_entry(&json, batch, &batch->entries[i]);
    }
    json_end_array(&json);
    write_summary(&json, batch);
    passed_over_write_json(batch->inventory, &json);
    json_end_object(&json);
    return json_finish(&json) || ferror(stream) ? REEL_OK : error_out_of_memory(error);
}
