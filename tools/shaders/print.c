/* An inventory as text for a terminal. */
#include "base/text.h"
#include "shaders/classify.h"
#include "shaders/inventory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_LISTED_LINES = 8 /* For one value or feature. JSON has them all. */
};

/* For what comes from an input: a path or a title. */
static void put_untrusted(FILE *out, const char *before, const char *text) {
    char *printable = reel_printable(text, strlen(text));
    fprintf(out, "%s%s", before, printable ? printable : "?");
    free(printable);
}

static void put_count(FILE *out, const char *before, uint64_t count, const char *noun) {
    const char *plural = strcmp(noun, "fetch") == 0 ? "es" : "s";
    fprintf(out, "%s%" PRIu64 " %s%s", before, count, noun, count == 1 ? "" : plural);
}

static void put_draws(FILE *out, uint64_t draws, uint64_t instanced_draws) {
    put_count(out, ", ", draws, "draw");
    if (instanced_draws > 0) {
        fprintf(out, ", %" PRIu64 " of them instanced", instanced_draws);
    }
}

static void print_requirements(FILE *out, reel_unity_set values) {
    fprintf(out, "target %s%s%s\n", reel_unity_lowest_target(values), values ? ", require " : "",
            unity_names(values).text);
}

/* "line 12" in the shader's own file, and "lib/noise.glsl:3" in another. */
static void put_place(FILE *out, const char *before, const reel_shader *shader, reel_position position) {
    reel_place place = reel_shader_locate(shader, position);
    if (place.path == shader->label) {
        fprintf(out, "%sline %u", before, place.line);
    } else {
        put_untrusted(out, before, place.path);
        fprintf(out, ":%u", place.line);
    }
}

/* A line for each topic. It names a file only where that changes. */
static void print_evidence(FILE *out, const reel_shader *shader, reel_evidence_list list,
                           evidence_kind kind) {
    for (const reel_evidence *each = list.items; list.count > 0;) {
        const reel_evidence *first = each;
        const char *path = NULL;
        size_t lines = 0;
        fprintf(out, "  %-22s ", shader_topic_name(kind, first->topic));
        for (; list.count > 0 && each->topic == first->topic; each++, list.count--) {
            bool is_new_line = each == first || each[-1].position.line != each->position.line;
            if (!is_new_line || lines++ >= MAX_LISTED_LINES) {
                continue;
            }
            reel_place place = reel_shader_locate(shader, each->position);
            if (place.path == path) {
                fprintf(out, ", %u", place.line);
            } else {
                put_place(out, path ? ", " : "", shader, each->position);
            }
            fprintf(out, " (%s)", each->what);
            path = place.path;
        }
        fprintf(out, lines > MAX_LISTED_LINES ? " and %zu more\n" : "\n", lines - MAX_LISTED_LINES);
    }
}

static void print_counts(FILE *out, const char *before, const uint32_t *counts) {
    put_count(out, before, counts[REEL_SHADER_VARYINGS], "varying vector");
    put_count(out, ", ", counts[REEL_SHADER_UNIFORM_VECTORS], "uniform vector");
    if (counts[REEL_SHADER_BLOCKS] > 0) {
        put_count(out, ", ", counts[REEL_SHADER_BLOCK_VECTORS], "vector");
        put_count(out, " in ", counts[REEL_SHADER_BLOCKS], "block");
    }
    put_count(out, ", ", counts[REEL_SHADER_SAMPLERS], "sampler");
    put_count(out, ", ", counts[REEL_SHADER_FETCHES], "fetch");
    if (counts[REEL_SHADER_DEPENDENT_FETCHES] > 0) {
        fprintf(out, " (%u dependent, %u deep)", counts[REEL_SHADER_DEPENDENT_FETCHES],
                counts[REEL_SHADER_FETCH_DEPTH]);
    }
    fputc('\n', out);
}

static void print_branch(FILE *out, const reel_shader *shader, const reel_shader_branch *branch) {
    put_place(out, "  ", shader, branch->position);
    fprintf(out, ": %s %s", reel_shader_variation_name(branch->kind),
            reel_shader_construct_name(branch->construct));
    if (reel_shader_is_loop(branch->construct) && branch->iterations >= REEL_SHADER_OPEN_ENDED) {
        fputs(", open-ended", out);
    } else if (reel_shader_is_loop(branch->construct)) {
        put_count(out, ", at most ", branch->iterations, "iteration");
    } else if (branch->may_be_taken != branch->may_be_skipped) {
        fprintf(out, ", %s taken", branch->may_be_taken ? "always" : "never");
    }
    if (branch->only_discards) {
        fputs(", only discards", out);
    } else {
        put_count(out, ", guards ", branch->fetches, "fetch");
    }
    fputc('\n', out);
}

static void print_classification(FILE *out, const reel_shader *shader) {
    const reel_classification *found = &shader->classification;
    print_evidence(out, shader, found->requirements, EVIDENCE_REQUIREMENT);
    print_evidence(out, shader, found->features, EVIDENCE_FEATURE);
    print_counts(out, "  ", found->needs.counts);
    for (size_t i = 0; i < found->branch_count; i++) {
        if (!found->branches[i].is_generated) {
            print_branch(out, shader, &found->branches[i]);
        }
    }
    for (size_t i = 0; i < found->warnings.count; i++) {
        const reel_evidence *warning = &found->warnings.items[i];
        reel_place place = reel_shader_locate(shader, warning->position);
        reel_print_line(out, "  %s:%u:%u: warning: %s %s", place.path, place.line, place.column,
                        warning->what, reel_shader_warning_text(warning->topic));
    }
    if (found->is_approximate) {
        fputs("  approximate: too large to follow its data flow, so dead code counts, and every branch that "
              "is not constant is given as divergent\n",
              out);
    }
}

static void print_heading(FILE *out, const reel_shader *shader, bool has_draws) {
    put_untrusted(out, "", shader->label);
    fprintf(out, " (%s", reel_stage_name(shader->stage));
    if (reel_shader_host(shader)) {
        fprintf(out, ", %s", reel_shader_host(shader));
    }
    if (shader->title) {
        put_untrusted(out, ", ", shader->title);
    }
    if (has_draws && !shader->from_file) {
        put_draws(out, shader->draws, shader->instanced_draws);
    }
    fputs("): ", out);
    if (shader->status == REEL_SHADER_CLASSIFIED) {
        print_requirements(out, shader->classification.needs.require);
    } else if (shader->status == REEL_SHADER_INVALID) {
        fputs("invalid\n", out);
    } else {
        fprintf(out, "GLSL ES %d.%02d, not classified\n", shader->version / 100, shader->version % 100);
    }
}

static void print_shader(FILE *out, const reel_shader *shader, bool has_draws) {
    print_heading(out, shader, has_draws);
    for (const reel_shader_origin *origin = shader->origin.next; origin; origin = origin->next) {
        reel_print_line(out, "  also in %s", origin->path);
    }
    if (shader->status == REEL_SHADER_CLASSIFIED) {
        print_classification(out, shader);
        fputs(shader->verdict == REEL_SHADER_VERDICT_REJECTED ? "  but the browser rejected it\n" : "", out);
    } else if (shader->error_excerpt) {
        fputs(shader->error_excerpt, out);
        fputs(shader->verdict == REEL_SHADER_VERDICT_ACCEPTED ? "  but the browser accepted it\n" : "", out);
    }
    fputc('\n', out);
}

static void print_program(FILE *out, const reel_shader_program *program, bool has_draws) {
    const reel_shader *vertex = program->shaders[REEL_VERTEX];
    const reel_shader *fragment = program->shaders[REEL_FRAGMENT];
    fprintf(out, "program %zu", program->index);
    put_untrusted(out, " (", vertex ? vertex->label : "no vertex shader");
    if (!vertex || !fragment || strcmp(vertex->label, fragment->label) != 0) {
        put_untrusted(out, " + ", fragment ? fragment->label : "no fragment shader");
    }
    if (has_draws) {
        put_draws(out, program->draws, program->instanced_draws);
    }
    fputs("): ", out);
    if (program->status == REEL_SHADER_CLASSIFIED) {
        print_requirements(out, program->needs.require);
    } else if (program->status == REEL_SHADER_INVALID) {
        reel_print_line(out, "does not link: %s", program->link_log);
    } else {
        fputs("not classified\n", out);
    }
}

static void print_usage(FILE *out, const char *name, const reel_shader_usage *usage,
                        const reel_inventory *inventory) {
    if (usage->shaders == 0) {
        return;
    }
    fprintf(out, "  %-22s", name);
    put_count(out, " ", usage->shaders, "shader");
    if (inventory->program_count > 0) {
        put_count(out, ", ", usage->programs, "program");
    }
    if (inventory->draws > 0) {
        put_draws(out, usage->draws, 0);
    }
    fputc('\n', out);
}

static void print_totals(FILE *out, const reel_inventory *inventory) {
    put_count(out, "In all: ", inventory->shader_count, "shader");
    if (inventory->status_counts[REEL_SHADER_INVALID] > 0) {
        fprintf(out, ", %zu invalid", inventory->status_counts[REEL_SHADER_INVALID]);
    }
    if (inventory->status_counts[REEL_SHADER_OTHER_VERSION] > 0) {
        fprintf(out, ", %zu not classified", inventory->status_counts[REEL_SHADER_OTHER_VERSION]);
    }
    if (inventory->program_count > 0) {
        put_count(out, "; ", inventory->program_count, "program");
    }
    if (inventory->draws > 0) {
        put_draws(out, inventory->draws, inventory->instanced_draws);
    }
    fputc('\n', out);
}

static void print_game(FILE *out, const reel_inventory *inventory) {
    const reel_shader_needs *needs = &inventory->needs;
    for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
        print_usage(out, reel_unity_value_name(each), &inventory->value_usage[each], inventory);
    }
    for (reel_shader_feature each = 0; each < REEL_SHADER_FEATURE_COUNT; each++) {
        print_usage(out, reel_shader_feature_name(each), &inventory->feature_usage[each], inventory);
    }
    print_counts(out, "  at most ", needs->counts);
    const size_t *branches = inventory->branch_counts;
    fprintf(out, "  branches: %zu static, %zu uniform, %zu divergent; %zu warning%s\n",
            branches[REEL_SHADER_STATIC], branches[REEL_SHADER_UNIFORM], branches[REEL_SHADER_DIVERGENT],
            inventory->warning_count, text_plural(inventory->warning_count));
    if (inventory->draws > 0 && inventory->drawn_require != needs->require) {
        fputs("  the programs that drew need only ", out);
        print_requirements(out, inventory->drawn_require);
    }
    if (!needs->require && (needs->features >> REEL_SHADER_VERTEX_TEXTURE_FETCH & 1)) {
        fputs("  note: no value stands for vertex texture fetch, but a GPU of target 2.0 may lack it\n", out);
    }
    fprintf(out, "\n#pragma target %s\n", reel_unity_lowest_target(needs->require));
    if (needs->require) {
        fprintf(out, "#pragma require %s\n", unity_names(needs->require).text);
    }
}

void reel_inventory_print(const reel_inventory *inventory, bool is_brief, FILE *out) {
    for (size_t i = 0; i < inventory->shader_count; i++) {
        if (!is_brief || inventory->shaders[i]->status == REEL_SHADER_INVALID) {
            print_shader(out, inventory->shaders[i], inventory->draws > 0);
        }
    }
    if (!is_brief && inventory->program_count > 0) {
        for (size_t i = 0; i < inventory->program_count; i++) {
            print_program(out, inventory->programs[i], inventory->draws > 0);
        }
        fputc('\n', out);
    }
    passed_over_print(inventory, out);
    print_totals(out, inventory);
    if (inventory->status_counts[REEL_SHADER_CLASSIFIED] > 0) {
        print_game(out, inventory);
    }
}
