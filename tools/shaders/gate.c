/* Holds an inventory against the values that are forbidden or not declared. */
#include "base/text.h"
#include "shaders/inventory.h"
#include "shaders/unity.h"

/* A line that needs a value which the gate does not let through. */
typedef struct violation {
    const reel_shader *shader;
    const reel_evidence *evidence;
    bool is_forbidden;
    bool is_undeclared;
    size_t next_shader;
    size_t next_evidence;
} violation;

/* Steps through the violations, from a zeroed one. */
static bool next_violation(const reel_gate *gate, const reel_inventory *inventory, violation *found) {
    for (; found->next_shader < inventory->shader_count; found->next_shader++) {
        const reel_shader *shader = inventory->shaders[found->next_shader];
        const reel_evidence_list *lines = &shader->classification.requirements;
        while (found->next_evidence < lines->count) {
            found->shader = shader;
            found->evidence = &lines->items[found->next_evidence++];
            found->is_forbidden = gate->forbidden & REEL_UNITY_BIT(found->evidence->topic);
            found->is_undeclared = gate->undeclared & REEL_UNITY_BIT(found->evidence->topic);
            if (found->is_forbidden || found->is_undeclared) {
                return true;
            }
        }
        found->next_evidence = 0;
    }
    return false;
}

/* A shader that the browser refuses too never draws, and needs nothing. */
static size_t count_unchecked(const reel_inventory *inventory) {
    size_t count = 0;
    for (size_t i = 0; i < inventory->shader_count; i++) {
        const reel_shader *shader = inventory->shaders[i];
        bool may_draw = shader->from_file || shader->verdict == REEL_SHADER_VERDICT_ACCEPTED;
        count += shader->status == REEL_SHADER_INVALID ? may_draw : shader->status != REEL_SHADER_CLASSIFIED;
    }
    return count;
}

reel_gate_verdict reel_gate_judge(const reel_gate *gate, const reel_inventory *inventory) {
    if (next_violation(gate, inventory, &(violation){0})) {
        return REEL_GATE_FAILED;
    }
    return inventory->is_incomplete || count_unchecked(inventory) > 0 ? REEL_GATE_INCOMPLETE
                                                                      : REEL_GATE_PASSED;
}

void reel_gate_print(const reel_gate *gate, const reel_inventory *inventory, FILE *out) {
    size_t count = 0;
    for (violation found = {0}; next_violation(gate, inventory, &found); count++) {
        const char *reason = found.is_forbidden ? "not allowed" : "not declared";
        reel_place place = reel_shader_locate(found.shader, found.evidence->position);
        reel_print_line(out, "%s:%u:%u: error: %s needs %s, which is %s", place.path, place.line,
                        place.column, found.evidence->what, reel_unity_value_name(found.evidence->topic),
                        found.is_forbidden && found.is_undeclared ? "neither allowed nor declared" : reason);
        if (place.path != found.shader->label) {
            reel_print_line(out, "    as part of %s", found.shader->label);
        }
    }
    reel_unity_set missing = inventory->needs.require & gate->undeclared;
    if (missing) {
        const char *file = gate->declared_path ? gate->declared_path : "the shader";
        reel_print_line(out, "Add to %s: #pragma require %s", file, unity_names(missing).text);
    }
    size_t unchecked = count_unchecked(inventory);
    if (count > 0) {
        reel_print_line(out, "Check failed in %zu place%s.", count, text_plural(count));
    } else if (unchecked > 0) {
        reel_print_line(out, "Check incomplete: %zu shader%s could not be classified.", unchecked,
                        text_plural(unchecked));
    } else if (inventory->is_incomplete) {
        reel_print_line(out, "Check incomplete: some input could not be read to its end.");
    } else {
        reel_print_line(out, "Check passed.");
    }
}

void gate_write_json(const reel_gate *gate, const reel_inventory *inventory, json_writer *json) {
    json_begin_object(json, "gate");
    json_bool(json, "passed", reel_gate_judge(gate, inventory) == REEL_GATE_PASSED);
    json_integer(json, "unchecked", (int64_t)count_unchecked(inventory));
    unity_set_write_json(inventory->needs.require & gate->forbidden, json, "forbidden");
    unity_set_write_json(inventory->needs.require & gate->undeclared, json, "undeclared");
    json_begin_array(json, "violations");
    for (violation found = {0}; next_violation(gate, inventory, &found);) {
        json_begin_object(json, NULL);
        json_string(json, "shader", found.shader->label);
        shader_position_write_json(found.shader, found.evidence->position, json);
        json_string(json, "name", reel_unity_value_name(found.evidence->topic));
        json_string(json, "what", found.evidence->what);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
