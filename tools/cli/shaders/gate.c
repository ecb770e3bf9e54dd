#include "shaders/gate.h"

#include "base/text.h"
#include "shaders/declared.h"

#include <string.h>

static const unity_set every_value = UNITY_BIT(UNITY_VALUE_COUNT) - 1;

/* A line that needs a value which the gate does not let through. */
typedef struct violation {
    const collected_shader *shader;
    const shader_evidence *evidence;
    bool is_forbidden;
    bool is_undeclared;
    size_t next_shader;
    size_t next_evidence;
} violation;

static bool read_allowed(shader_gate *gate, const cli_args *args) {
    reel_error error;
    unity_set values = 0;
    const char *level = cli_value(args, "--max-target");
    if (level) {
        const unity_target *target;
        if (unity_find_target(level, strlen(level), &target, &error) != REEL_OK) {
            cli_usage_error(args, "--max-target: %s", error.message);
            return false;
        }
        values = target->values;
    }
    size_t cursor = 0;
    for (const char *list; (list = cli_next_value(args, "--allow", &cursor));) {
        if (unity_parse_values(list, &values, &error) != REEL_OK) {
            cli_usage_error(args, "--allow: %s", error.message);
            return false;
        }
    }
    gate->allowed = unity_with_implied(values);
    return true;
}

static bool read_declared(shader_gate *gate, const cli_args *args) {
    bytes list = {0};
    size_t cursor = 0;
    for (const char *keywords; (keywords = cli_next_value(args, "--keyword", &cursor));) {
        bytes_printf(&list, "%s ", keywords);
    }
    reel_error error;
    reel_status status =
        list.failed ? error_out_of_memory(&error)
                    : unity_read_declared(gate->declared_path, bytes_text(&list), &gate->declared, &error);
    bytes_free(&list);
    if (status != REEL_OK) {
        cli_fail(&error);
    }
    return status == REEL_OK;
}

/* Steps through the violations, from a zeroed one. */
static bool next_violation(const shader_gate *gate, const shader_inventory *inventory, violation *found) {
    for (; found->next_shader < inventory->collection->shader_count; found->next_shader++) {
        const inventory_shader *shader = &inventory->shaders[found->next_shader];
        const shader_evidence_list *lines = &shader->classification.requirements;
        while (found->next_evidence < lines->count) {
            found->shader = shader->collected;
            found->evidence = &lines->items[found->next_evidence++];
            found->is_forbidden = !(gate->allowed & UNITY_BIT(found->evidence->topic));
            found->is_undeclared = !(gate->declared & UNITY_BIT(found->evidence->topic));
            if (found->is_forbidden || found->is_undeclared) {
                return true;
            }
        }
        found->next_evidence = 0;
    }
    return false;
}

/* A shader that the browser refuses too never draws, and needs nothing. */
static size_t count_unchecked(const shader_inventory *inventory) {
    size_t count = 0;
    for (size_t i = 0; i < inventory->collection->shader_count; i++) {
        const inventory_shader *shader = &inventory->shaders[i];
        const collected_shader *collected = shader->collected;
        bool may_draw = collected->from_file || collected->verdict == SHADER_VERDICT_ACCEPTED;
        count += shader->status == SHADER_OTHER_VERSION || (shader->status == SHADER_INVALID && may_draw);
    }
    return count;
}

static unity_set undeclared_values(const shader_gate *gate, const shader_inventory *inventory) {
    return inventory->needs.require & ~gate->declared;
}

bool gate_read_options(shader_gate *gate, const cli_args *args) {
    bool has_allowed = cli_flag(args, "--max-target") || cli_flag(args, "--allow");
    size_t cursor = 0;
    *gate = (shader_gate){.allowed = every_value, .declared = every_value};
    gate->declared_path = cli_next_value(args, "--declared", &cursor);
    gate->is_set = has_allowed || gate->declared_path;
    if (cli_next_value(args, "--declared", &cursor)) {
        cli_usage_error(args, "--declared takes one file; run once for each Unity shader");
        return false;
    }
    if (cli_flag(args, "--keyword") && !gate->declared_path) {
        cli_usage_error(args, "--keyword chooses among the lines of --declared FILE, which is missing");
        return false;
    }
    return (!has_allowed || read_allowed(gate, args)) && (!gate->declared_path || read_declared(gate, args));
}

int gate_status(const shader_gate *gate, const shader_inventory *inventory) {
    if (next_violation(gate, inventory, &(violation){0})) {
        return EXIT_FAILED;
    }
    return gate->is_set && (gate->lacks_input || count_unchecked(inventory) > 0) ? EXIT_INCOMPLETE : EXIT_OK;
}

void gate_print(const shader_gate *gate, const shader_inventory *inventory) {
    cli_result("%s", "");
    size_t count = 0;
    for (violation found = {0}; next_violation(gate, inventory, &found); count++) {
        const char *reason = found.is_forbidden ? "not allowed" : "not declared";
        cli_result("%s:%u:%u: error: %s needs %s, which is %s", found.shader->label,
                   found.evidence->position.line, found.evidence->position.column, found.evidence->what,
                   unity_value_name(found.evidence->topic),
                   found.is_forbidden && found.is_undeclared ? "neither allowed nor declared" : reason);
    }
    if (undeclared_values(gate, inventory)) {
        bytes names = {0};
        unity_append_names(&names, undeclared_values(gate, inventory));
        cli_result("Add to %s: #pragma require %s", gate->declared_path, bytes_text(&names));
        bytes_free(&names);
    }
    size_t unchecked = count_unchecked(inventory);
    if (count > 0) {
        cli_result("Check failed in %zu place%s.", count, text_plural(count));
    } else if (unchecked > 0) {
        cli_result("Check incomplete: %zu shader%s could not be classified.", unchecked,
                   text_plural(unchecked));
    } else if (gate->lacks_input) {
        cli_result("Check incomplete: some input could not be read to its end.");
    } else {
        cli_result("Check passed.");
    }
}

void gate_write_json(const shader_gate *gate, const shader_inventory *inventory, json_writer *json) {
    json_begin_object(json, "gate");
    json_bool(json, "passed", gate_status(gate, inventory) == EXIT_OK);
    json_integer(json, "unchecked", (int64_t)count_unchecked(inventory));
    unity_set_write_json(inventory->needs.require & ~gate->allowed, json, "forbidden");
    unity_set_write_json(undeclared_values(gate, inventory), json, "undeclared");
    json_begin_array(json, "violations");
    for (violation found = {0}; next_violation(gate, inventory, &found);) {
        json_begin_object(json, NULL);
        json_string(json, "shader", found.shader->label);
        json_integer(json, "line", found.evidence->position.line);
        json_integer(json, "column", found.evidence->position.column);
        json_string(json, "name", unity_value_name(found.evidence->topic));
        json_string(json, "what", found.evidence->what);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
