#include "shaders/print.h"

#include "base/text.h"
#include "cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_LISTED_LINES = 8 /* For one value or feature. JSON has them all. */
};

static void print_line(bytes *line) {
    cli_result("%s", bytes_text(line));
    bytes_free(line);
}

static void append_count(bytes *line, const char *before, uint64_t count, const char *noun) {
    bytes_printf(line, "%s%" PRIu64 " %s%s", before, count, noun, text_plural(count));
}

static void append_fetches(bytes *line, const char *before, uint32_t count) {
    bytes_printf(line, "%s%u fetch%s", before, count, count == 1 ? "" : "es");
}

static void append_draws(bytes *line, uint64_t draws, uint64_t instanced_draws) {
    append_count(line, ", ", draws, "draw");
    if (instanced_draws > 0) {
        bytes_printf(line, ", %" PRIu64 " of them instanced", instanced_draws);
    }
}

static void append_requirements(bytes *line, unity_set values) {
    bytes_printf(line, "target %s%s", unity_lowest_target(values)->name, values ? ", require " : "");
    unity_append_names(line, values);
}

/* Prints the lines of the topic that begins at `first`, and returns where the next begins. */
static size_t print_topic(const shader_evidence_list *list, size_t first, const char *name) {
    bytes line = {0};
    bytes_printf(&line, "  %-22s line ", name);
    size_t lines = 0;
    size_t end = first;
    for (; end < list->count && list->items[end].topic == list->items[first].topic; end++) {
        const shader_evidence *evidence = &list->items[end];
        bool is_new_line = end == first || evidence[-1].position.line != evidence->position.line;
        if (is_new_line && lines++ < MAX_LISTED_LINES) {
            bytes_printf(&line, "%s%u (%s)", end == first ? "" : ", ", evidence->position.line,
                         evidence->what);
        }
    }
    if (lines > MAX_LISTED_LINES) {
        bytes_printf(&line, " and %zu more", lines - MAX_LISTED_LINES);
    }
    print_line(&line);
    return end;
}

static void print_counts(const char *before, const uint32_t *counts) {
    bytes line = {0};
    append_count(&line, before, counts[SHADER_VARYINGS], "varying vector");
    append_count(&line, ", ", counts[SHADER_UNIFORM_VECTORS], "uniform vector");
    append_count(&line, ", ", counts[SHADER_SAMPLERS], "sampler");
    append_fetches(&line, ", ", counts[SHADER_FETCHES]);
    if (counts[SHADER_DEPENDENT_FETCHES] > 0) {
        bytes_printf(&line, " (%u dependent, %u deep)", counts[SHADER_DEPENDENT_FETCHES],
                     counts[SHADER_FETCH_DEPTH]);
    }
    print_line(&line);
}

static void print_branch(const shader_branch *branch) {
    bytes line = {0};
    bytes_printf(&line, "  line %u: %s %s", branch->position.line, shader_variation_name(branch->kind),
                 shader_construct_name(branch->construct));
    if (branch->construct == SHADER_FOR && branch->iterations >= SHADER_OPEN_ENDED) {
        bytes_puts(&line, ", open-ended");
    } else if (branch->construct == SHADER_FOR) {
        append_count(&line, ", at most ", branch->iterations, "iteration");
    } else if (branch->may_be_taken != branch->may_be_skipped) {
        bytes_printf(&line, ", %s taken", branch->may_be_taken ? "always" : "never");
    }
    if (branch->only_discards) {
        bytes_puts(&line, ", only discards");
    } else {
        append_fetches(&line, ", guards ", branch->fetches);
    }
    print_line(&line);
}

static void print_classification(const inventory_shader *shader) {
    const shader_classification *found = &shader->classification;
    for (size_t i = 0; i < found->requirements.count;) {
        i = print_topic(&found->requirements, i, unity_value_name(found->requirements.items[i].topic));
    }
    for (size_t i = 0; i < found->features.count;) {
        i = print_topic(&found->features, i, shader_feature_name(found->features.items[i].topic));
    }
    print_counts("  ", found->needs.counts);
    for (size_t i = 0; i < found->branch_count; i++) {
        if (!found->branches[i].is_generated) {
            print_branch(&found->branches[i]);
        }
    }
    for (size_t i = 0; i < found->warnings.count; i++) {
        const shader_evidence *warning = &found->warnings.items[i];
        cli_result("  %s:%u:%u: warning: %s %s", shader->collected->label, warning->position.line,
                   warning->position.column, warning->what, shader_warning_text(warning->topic));
    }
    if (found->is_approximate) {
        cli_result(
            "  approximate: too large to follow its data flow, so dead code counts, and every branch that is "
            "not constant is given as divergent");
    }
}

static void print_heading(const inventory_shader *shader, bool has_draws) {
    const collected_shader *collected = shader->collected;
    bytes line = {0};
    bytes_printf(&line, "%s (%s", collected->label, glsl_stage_name(collected->stage));
    if (collected->title) {
        bytes_printf(&line, ", %s", collected->title);
    }
    if (has_draws && !collected->from_file) {
        append_draws(&line, collected->draws, collected->instanced_draws);
    }
    bytes_puts(&line, "): ");
    if (shader->status == SHADER_CLASSIFIED) {
        append_requirements(&line, shader->classification.needs.require);
    } else if (shader->status == SHADER_INVALID) {
        bytes_puts(&line, "invalid");
    } else {
        bytes_printf(&line, "GLSL ES %d.%02d, not classified", shader->version / 100, shader->version % 100);
    }
    print_line(&line);
}

static void print_shader(const inventory_shader *shader, bool has_draws) {
    const collected_shader *collected = shader->collected;
    print_heading(shader, has_draws);
    for (const shader_origin *origin = collected->origin.next; origin; origin = origin->next) {
        cli_result("  also in %s", origin->path);
    }
    if (shader->status == SHADER_CLASSIFIED) {
        print_classification(shader);
    } else if (shader->status == SHADER_INVALID) {
        fputs(shader->error_excerpt, stdout);
    }
    shader_verdict contrary =
        shader->status == SHADER_INVALID ? SHADER_VERDICT_ACCEPTED : SHADER_VERDICT_REJECTED;
    if (shader->status != SHADER_OTHER_VERSION && collected->verdict == contrary) {
        cli_result("  but the browser %s it", contrary == SHADER_VERDICT_ACCEPTED ? "accepted" : "rejected");
    }
    cli_result("%s", "");
}

static void print_program(const inventory_program *program, bool has_draws) {
    const collected_program *collected = program->collected;
    const collected_shader *vertex = collected->shaders[GLSL_VERTEX];
    const collected_shader *fragment = collected->shaders[GLSL_FRAGMENT];
    bytes line = {0};
    bytes_printf(&line, "program %zu (%s", collected->index, vertex ? vertex->label : "no vertex shader");
    if (!vertex || !fragment || strcmp(vertex->label, fragment->label) != 0) {
        bytes_printf(&line, " + %s", fragment ? fragment->label : "no fragment shader");
    }
    if (has_draws) {
        append_draws(&line, collected->draws, collected->instanced_draws);
    }
    bytes_puts(&line, "): ");
    if (program->status == SHADER_CLASSIFIED) {
        append_requirements(&line, program->needs.require);
    } else if (program->status == SHADER_INVALID) {
        bytes_printf(&line, "does not link: %s", program->link_log);
    } else {
        bytes_puts(&line, "not classified");
    }
    print_line(&line);
}

static void print_usage(const char *name, const shader_usage *usage, const shader_collection *collection) {
    if (usage->shaders == 0) {
        return;
    }
    bytes line = {0};
    bytes_printf(&line, "  %-22s", name);
    append_count(&line, " ", usage->shaders, "shader");
    if (collection->program_count > 0) {
        append_count(&line, ", ", usage->programs, "program");
    }
    if (collection->draws > 0) {
        append_draws(&line, usage->draws, 0);
    }
    print_line(&line);
}

static void print_totals(const shader_inventory *inventory) {
    const shader_collection *collection = inventory->collection;
    bytes line = {0};
    append_count(&line, "In all: ", collection->shader_count, "shader");
    if (inventory->status_counts[SHADER_INVALID] > 0) {
        bytes_printf(&line, ", %zu invalid", inventory->status_counts[SHADER_INVALID]);
    }
    if (inventory->status_counts[SHADER_OTHER_VERSION] > 0) {
        bytes_printf(&line, ", %zu not classified", inventory->status_counts[SHADER_OTHER_VERSION]);
    }
    if (collection->program_count > 0) {
        append_count(&line, "; ", collection->program_count, "program");
    }
    if (collection->draws > 0) {
        append_draws(&line, collection->draws, collection->instanced_draws);
    }
    print_line(&line);
}

static void print_game(const shader_inventory *inventory) {
    const shader_needs *needs = &inventory->needs;
    for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
        print_usage(unity_value_name(each), &inventory->value_usage[each], inventory->collection);
    }
    for (shader_feature each = 0; each < SHADER_FEATURE_COUNT; each++) {
        print_usage(shader_feature_name(each), &inventory->feature_usage[each], inventory->collection);
    }
    print_counts("  at most ", needs->counts);
    bytes line = {0};
    bytes_printf(&line, "  branches: %zu static, %zu uniform, %zu divergent",
                 inventory->branch_counts[SHADER_STATIC], inventory->branch_counts[SHADER_UNIFORM],
                 inventory->branch_counts[SHADER_DIVERGENT]);
    append_count(&line, "; ", inventory->warning_count, "warning");
    print_line(&line);
    if (inventory->collection->draws > 0 && inventory->drawn_require != needs->require) {
        bytes_puts(&line, "  the programs that drew need only ");
        append_requirements(&line, inventory->drawn_require);
        print_line(&line);
    }
    if (!needs->require && (needs->features >> SHADER_VERTEX_TEXTURE_FETCH & 1)) {
        cli_result("  note: no value stands for vertex texture fetch, but a GPU of target 2.0 may lack it");
    }

    bytes pragmas = {0};
    unity_append_pragmas(&pragmas, needs->require);
    printf("\n%s", bytes_text(&pragmas));
    bytes_free(&pragmas);
}

void shaders_print(const shader_inventory *inventory, bool is_brief) {
    const shader_collection *collection = inventory->collection;
    for (size_t i = 0; i < collection->shader_count; i++) {
        if (!is_brief || inventory->shaders[i].status == SHADER_INVALID) {
            print_shader(&inventory->shaders[i], collection->draws > 0);
        }
    }
    if (!is_brief && collection->program_count > 0) {
        for (size_t i = 0; i < collection->program_count; i++) {
            print_program(&inventory->programs[i], collection->draws > 0);
        }
        cli_result("%s", "");
    }
    print_totals(inventory);
    if (inventory->status_counts[SHADER_CLASSIFIED] > 0) {
        print_game(inventory);
    }
}
