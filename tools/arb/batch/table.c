/* A batch as text for a terminal: a compiler's diagnostics, and the table. */
#include "arb/batch/batch.h"

#include "base/text.h"
#include "shaders/inventory.h"

#include <inttypes.h>
#include <math.h>

enum {
    LINE_WIDTH = 100
};

/* Like "53 ALU instructions (limit 48), 5 texture indirections (limit 4)". */
static void describe_excess(bytes *out, const reel_arb_batch *batch, const reel_arb_entry_stage *stage) {
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (stage->past_limits >> resource & 1) {
            bytes_printf(out, "%s%u %s (limit %u)", out->size ? ", " : "", stage->result->counts.of[resource],
                         reel_arb_resource_label(resource),
                         batch->limits.stages[stage->result->stage].of[resource]);
        }
    }
}

static void render_stage(bytes *out, const reel_arb_batch *batch, const reel_arb_entry_stage *stage) {
    const char *label = stage->shader->label;
    if (stage->error) {
        glsl_render_diagnostic(out, batch_tree(batch, stage), label, stage->error);
    }
    for (size_t i = 0; stage->result && i < stage->result->obstacle_count; i++) {
        const reel_arb_obstacle *obstacle = &stage->result->obstacles[i];
        glsl_render_message(out, batch_tree(batch, stage), label, obstacle->position,
                            obstacle->substituted ? "approximated" : "error", obstacle->message);
    }
    bytes excess = {0};
    describe_excess(&excess, batch, stage);
    if (excess.size) {
        text_append_printable(out, label, strlen(label));
        bytes_printf(out, ": %s: past the %s limits: %s\n", batch->has_limits ? "error" : "note",
                     batch->limits.name, bytes_text(&excess));
    }
    bytes_free(&excess);
}

void reel_arb_print_diagnostics(const reel_arb_batch *batch, const reel_arb_entry *entry, FILE *out) {
    bytes text = {0};
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (entry->stages[stage].shader) {
            render_stage(&text, batch, &entry->stages[stage]);
        }
    }
    fputs(bytes_text(&text), out);
    bytes_free(&text);
}

static void append_count(bytes *line, const reel_arb_shader *result, reel_arb_resource resource) {
    if (result && result->compiled) {
        bytes_printf(line, " %6u", result->counts.of[resource]);
    } else {
        bytes_printf(line, " %6s", "-");
    }
}

static void print_stage_details(FILE *out, const reel_arb_batch *batch, const reel_arb_entry_stage *stage) {
    const char *label = stage->shader->label;
    if (stage->error) {
        reel_place place = reel_shader_locate(stage->shader, stage->error->position);
        reel_print_line(out, "      %s:%u: %s", place.path, place.line, stage->error->message);
    }
    for (size_t i = 0; stage->result && i < stage->result->obstacle_count; i++) {
        const reel_arb_obstacle *obstacle = &stage->result->obstacles[i];
        reel_place place = reel_shader_locate(stage->shader, obstacle->position);
        reel_print_line(out, "      %s:%u:%u: %s", place.path, place.line, place.column, obstacle->message);
    }
    bytes excess = {0};
    describe_excess(&excess, batch, stage);
    if (excess.size) {
        reel_print_line(out, "      %s: %s", label, bytes_text(&excess));
    }
    bytes_free(&excess);
}

/* The shaders, the name that the engine gave them, and the recordings that have them. */
static void append_names(bytes *line, const reel_arb_entry *entry) {
    const char *name = NULL;
    bytes_puts(line, " ");
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        const reel_shader *shader = entry->stages[stage].shader;
        if (shader) {
            bytes_printf(line, " %s", shader->label);
            name = shader->title ? shader->title : name;
        }
    }
    if (name) {
        bytes_printf(line, " (%s)", name);
    }
    for (const reel_title *title = entry->titles; title; title = title->next) {
        bytes_printf(line, "%s%s", title == entry->titles ? " in " : ", ", title->path);
    }
}

static void print_entry(FILE *out, const reel_arb_batch *batch, const reel_arb_entry *entry, size_t number) {
    static const reel_arb_resource VERTEX_COLUMNS[] = {REEL_ARB_INSTRUCTIONS, REEL_ARB_TEMPORARIES,
                                                       REEL_ARB_PARAMETERS};
    static const reel_arb_resource FRAGMENT_COLUMNS[] = {REEL_ARB_ALU_INSTRUCTIONS,
                                                         REEL_ARB_TEXTURE_INSTRUCTIONS, REEL_ARB_INDIRECTIONS,
                                                         REEL_ARB_TEMPORARIES, REEL_ARB_PARAMETERS};
    bytes line = {0};
    bytes_printf(&line, "%4zu  %-8s %7" PRIu64, number, reel_arb_status_name(entry->status), entry->draws);
    for (size_t i = 0; i < COUNT_OF(VERTEX_COLUMNS); i++) {
        append_count(&line, entry->stages[REEL_VERTEX].result, VERTEX_COLUMNS[i]);
    }
    for (size_t i = 0; i < COUNT_OF(FRAGMENT_COLUMNS); i++) {
        append_count(&line, entry->stages[REEL_FRAGMENT].result, FRAGMENT_COLUMNS[i]);
    }
    append_names(&line, entry);
    reel_print_line(out, "%s", bytes_text(&line));
    bytes_free(&line);
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (entry->stages[stage].shader) {
            print_stage_details(out, batch, &entry->stages[stage]);
        }
    }
    if (entry->link_log) {
        reel_print_line(out, "      does not link: %s", entry->link_log);
    }
}

double reel_arb_draw_percentage(uint64_t some, uint64_t all) {
    if (some == 0 || some == all) {
        return some ? 100 : 0;
    }
    return fmin(fmax(100.0 * (double)some / (double)all, 0.1), 99.9);
}

static void print_tally(FILE *out, const reel_arb_batch *batch, const char *label, reel_arb_tally tally) {
    if (batch->draws) {
        reel_print_line(out, "%-40s %6zu  %5.1f%% of draws", label, tally.entries,
                        reel_arb_draw_percentage(tally.draws, batch->draws));
    } else {
        reel_print_line(out, "%-40s %6zu", label, tally.entries);
    }
}

static void print_tallies(FILE *out, const reel_arb_batch *batch) {
    const reel_arb_tally *by_status = batch->by_status;
    print_tally(out, batch, "Compile",
                (reel_arb_tally){by_status[REEL_ARB_FITS].entries + by_status[REEL_ARB_COMPILED].entries,
                                 by_status[REEL_ARB_FITS].draws + by_status[REEL_ARB_COMPILED].draws});
    if (batch->approximated.entries) {
        print_tally(out, batch, "  with substitutes", batch->approximated);
    }
    print_tally(out, batch, "Fit the specifications' minimums", by_status[REEL_ARB_FITS]);
    print_tally(out, batch, "Blocked", by_status[REEL_ARB_BLOCKED]);
    if (by_status[REEL_ARB_INVALID].entries) {
        print_tally(out, batch, "Invalid", by_status[REEL_ARB_INVALID]);
    }
    char label[64];
    for (int feature = 0; feature < REEL_ARB_FEATURE_COUNT; feature++) {
        if (batch->by_feature[feature].entries) {
            snprintf(label, sizeof label, "Need %s", reel_arb_feature_name(feature));
            print_tally(out, batch, label, batch->by_feature[feature]);
        }
    }
}

static void print_largest(FILE *out, const reel_arb_batch *batch, reel_stage stage) {
    reel_arb_counts minimums = reel_arb_minimum_limits(stage);
    fputc('\n', out);
    reel_print_line(out, "%-28s %8s %8s %8s", stage == REEL_VERTEX ? "Vertex programs" : "Fragment programs",
                    "largest", "minimum", "past it");
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (minimums.of[resource] != REEL_ARB_UNLIMITED) {
            reel_print_line(out, "  %-26s %8u %8u %8zu", reel_arb_resource_label(resource),
                            batch->largest[stage].of[resource], minimums.of[resource],
                            batch->past_minimum[stage][resource].entries);
        }
    }
}

/* The commonest first. */
static void print_histogram(FILE *out, const uint64_t counts[REEL_ARB_OPCODE_COUNT]) {
    bool is_printed[REEL_ARB_OPCODE_COUNT] = {0};
    bytes line = {0};
    for (int rank = 0; rank < REEL_ARB_OPCODE_COUNT; rank++) {
        int best = -1;
        for (int opcode = 0; opcode < REEL_ARB_OPCODE_COUNT; opcode++) {
            best = !is_printed[opcode] && (best < 0 || counts[opcode] > counts[best]) ? opcode : best;
        }
        is_printed[best] = true;
        if (counts[best]) {
            bytes_printf(&line, "  %s %" PRIu64, reel_arb_opcode_name(best), counts[best]);
        }
        if (line.size > LINE_WIDTH - 16 || (line.size && rank == REEL_ARB_OPCODE_COUNT - 1)) {
            reel_print_line(out, "%s", bytes_text(&line));
            line.size = 0;
        }
    }
    bytes_free(&line);
}

void reel_arb_print_table(const reel_arb_batch *batch, FILE *out) {
    reel_print_line(out, "%22s  %-19s  %s", "", "vertex", "fragment");
    reel_print_line(out, "%4s  %-8s %7s %6s %6s %6s %6s %6s %6s %6s %6s  %s", "#", "status", "draws", "instr",
                    "temps", "params", "alu", "tex", "indir", "temps", "params", "shaders");
    for (size_t i = 0; i < batch->entry_count; i++) {
        print_entry(out, batch, &batch->entries[i], i);
    }
    fputc('\n', out);
    passed_over_print(batch->inventory, out);
    size_t never_drew = batch_count_never_drew(batch);
    size_t counted = batch->entry_count - never_drew;
    reel_print_line(out, "%zu program%s, %" PRIu64 " draw%s", counted, text_plural(counted), batch->draws,
                    text_plural(batch->draws));
    if (never_drew) {
        reel_print_line(out, "%zu more never drew, and the totals leave %s out", never_drew,
                        never_drew == 1 ? "it" : "them");
    }
    print_tallies(out, batch);
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (batch->largest[stage].of[REEL_ARB_INSTRUCTIONS]) {
            print_largest(out, batch, stage);
            print_histogram(out, batch->opcodes[stage]);
        }
    }
}
