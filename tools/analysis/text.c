/* The analysis as tables for a terminal. */
#include "base/text.h"
#include "analysis/findings/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SLOWEST_DRAWS = 10,
    SLOWEST_PROGRAMS = 10,
    SHARE_END = 15, /* Columns after the start of the unit. */
};

static const struct {
    reel_analysis_figure figure;
    const char *heading;
} columns[] = {
    {REEL_FIGURE_VERTICES, "vertices"},   {REEL_FIGURE_ASSEMBLED, "assembled"},
    {REEL_FIGURE_CULLED, "culled"},       {REEL_FIGURE_RASTERIZED, "rasterised"},
    {REEL_FIGURE_PASSED_DEPTH, "passed"}, {REEL_FIGURE_BLENDED, "blended"},
    {REEL_FIGURE_NANOSECONDS, "ms"},
};

/* The figure that each is shown as a share of. Those that are not listed have none. */
static const struct {
    reel_analysis_figure part;
    reel_analysis_figure whole;
} shares[] = {
    {REEL_FIGURE_UNIQUE_VERTICES, REEL_FIGURE_VERTICES},
    {REEL_FIGURE_SHADED_VERTICES, REEL_FIGURE_VERTICES},
    {REEL_FIGURE_OUTSIDE, REEL_FIGURE_ASSEMBLED},
    {REEL_FIGURE_CULLED, REEL_FIGURE_ASSEMBLED},
    {REEL_FIGURE_CLIPPED, REEL_FIGURE_ASSEMBLED},
    {REEL_FIGURE_PASSED_SCISSOR, REEL_FIGURE_RASTERIZED},
    {REEL_FIGURE_PASSED_DISCARD, REEL_FIGURE_RASTERIZED},
    {REEL_FIGURE_PASSED_STENCIL, REEL_FIGURE_RASTERIZED},
    {REEL_FIGURE_PASSED_DEPTH, REEL_FIGURE_RASTERIZED},
    {REEL_FIGURE_WRITTEN, REEL_FIGURE_RASTERIZED},
    {REEL_FIGURE_BLENDED, REEL_FIGURE_RASTERIZED},
};

/* One cell: the mean over `frames`. */
static void add_figure(bytes *out, const reel_analysis_figures *figures, reel_analysis_figure figure,
                       uint64_t frames) {
    double mean = (double)figures->values[figure] / (double)frames;
    if (figures->values[figure] == REEL_ANALYSIS_UNAVAILABLE) {
        bytes_printf(out, " %11s", "unavailable");
    } else if (figure == REEL_FIGURE_NANOSECONDS) {
        bytes_printf(out, " %11.3f", mean / 1e6);
    } else {
        bytes_printf(out, " %11.0f", mean);
    }
}

static void end_row(bytes *out, const reel_analysis_figures *figures, uint64_t frames) {
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        add_figure(out, figures, columns[i].figure, frames);
    }
    bytes_puts(out, "\n");
}

static void add_headings(bytes *out, const char *title, const char *first, const char *second,
                         const char *third) {
    bytes_printf(out, "\n%s\n  %7s %8s %8s", title, first, second, third);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        bytes_printf(out, " %11s", columns[i].heading);
    }
    bytes_puts(out, "\n");
}

static void begin_row(bytes *out, uint64_t first, uint64_t second, uint64_t third) {
    bytes_printf(out, "  %7" PRIu64 " %8" PRIu64 " %8" PRIu64, first, second, third);
}

static void add_target(bytes *out, const reel_analysis_frame *frame, size_t index) {
    const reel_analysis_target *target = &frame->targets[index];
    char name[32] = "canvas";
    char size[32];
    if (target->framebuffer) {
        snprintf(name, sizeof name, "framebuffer#%u", target->framebuffer);
    }
    snprintf(size, sizeof size, "%ux%u", target->width, target->height);
    begin_row(out, frame->frame, index, target->draws);
    bytes_printf(out, "  %-18s %11s  ", name, size);
    if (target->has_layers) {
        double empty = (double)target->histogram[0] / ((double)target->width * target->height);
        bytes_printf(out, "%.2f layers on %.0f%% of it, at most %u", target->overdraw, 100 * (1 - empty),
                     target->max_layers);
    } else {
        bytes_puts(out, "unavailable");
    }
    bytes_printf(out, "; %s", target->format);
    const struct {
        const char *name;
        uint32_t value;
        uint32_t usual;
    } traits[] = {
        {"level", target->level, 0},
        {"layer", target->layer, 0},
        {"samples", target->samples, 1},
        {"colour buffers", target->color_buffers, 1},
    };
    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        if (traits[i].value > traits[i].usual) {
            bytes_printf(out, ", %s %u", traits[i].name, traits[i].value);
        }
    }
    bytes_printf(out, ", %s\n", reel_format_size(target->bytes).text);
}

static void add_count(bytes *out, const char *label, uint64_t count, uint64_t frames) {
    bytes_printf(out, "  %-20s %11" PRIu64 " %11.1f\n", label, count, (double)count / (double)frames);
}

static void add_size(bytes *out, const char *label, uint64_t size, uint64_t frames) {
    bytes_printf(out, "  %-20s %11s %11s\n", label, reel_format_size(size).text,
                 reel_format_size(size / frames).text);
}

static void add_counts(bytes *out, const reel_analysis_summary *summary, bool has_webgl2) {
    const reel_analysis_counts *counts = &summary->counts;
    uint64_t frames = summary->frames ? summary->frames : 1;
    char title[48];
    snprintf(title, sizeof title, "%" PRIu64 " frame%s", summary->frames, text_plural(summary->frames));
    bytes_printf(out, "%-22s %11s %11s\n", title, "in all", "a frame");
    add_count(out, "calls", counts->calls, frames);
    add_count(out, "redundant calls", counts->redundant_calls, frames);
    add_count(out, "draws", counts->draws, frames);
    add_count(out, "clears", counts->clears, frames);
    if (has_webgl2) {
        add_count(out, "blits", counts->blits, frames);
    }
    add_count(out, "vertices", counts->vertices, frames);
    add_count(out, "primitives", counts->primitives, frames);
    add_size(out, "buffer uploads", counts->buffer_bytes, frames);
    add_size(out, "texture uploads", counts->texture_bytes, frames);
    add_size(out, "uniform uploads", counts->uniform_bytes, frames);
    if (has_webgl2) {
        add_size(out, "transform feedback", counts->captured_bytes, frames);
        add_size(out, "buffer copies", counts->copied_bytes, frames);
    }
    add_size(out, "read back", counts->read_bytes, frames);
}

static void add_pipeline(bytes *out, const reel_analysis_summary *summary) {
    const int64_t *values = summary->figures.values;
    bytes_printf(out, "\nPipeline: the mean of %" PRIu64 " measured frame%s, on ", summary->measured_frames,
                 text_plural(summary->measured_frames));
    text_append_printable(out, summary->renderer, strlen(summary->renderer));
    for (reel_analysis_figure figure = 0; figure < REEL_FIGURE_COUNT; figure++) {
        bytes_printf(out, "\n  %-20s", analysis_figure_names[figure].title);
        add_figure(out, &summary->figures, figure, summary->measured_frames);
        const char *unit = figure == REEL_FIGURE_NANOSECONDS ? "ms" : analysis_figure_names[figure].unit;
        bytes_printf(out, " %s", unit);
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            if (shares[i].part == figure && values[figure] >= 0 && values[shares[i].whole] > 0) {
                bytes_printf(out, " %*.1f%%", SHARE_END - (int)strlen(unit),
                             100.0 * (double)values[figure] / (double)values[shares[i].whole]);
            }
        }
    }
    bytes_printf(out, " by the %s clock\n", summary->clock);
}

static void add_programs(bytes *out, const reel_analysis_summary *summary) {
    add_headings(out, "Slowest programs, with their figures in a mean measured frame", "program", "draws",
                 "measured");
    for (size_t i = 0; i < summary->program_count && i < SLOWEST_PROGRAMS; i++) {
        const reel_analysis_program *program = &summary->programs[i];
        if (program->measured_draws) {
            begin_row(out, program->id, program->counts.draws, program->measured_draws);
            end_row(out, &program->figures, summary->measured_frames);
        }
    }
}

static void add_draw(bytes *out, const reel_analysis_frame *frame, const reel_analysis_draw *draw) {
    begin_row(out, frame->frame, draw->call, draw->program);
    end_row(out, &draw->figures, 1);
}

static int slowest_first(const void *a, const void *b) {
    int64_t first = ((const reel_analysis_draw *)a)->figures.values[REEL_FIGURE_NANOSECONDS];
    int64_t second = ((const reel_analysis_draw *)b)->figures.values[REEL_FIGURE_NANOSECONDS];
    return (first < second) - (first > second);
}

static void add_slowest_draws(bytes *out, const reel_analysis_frame *frame) {
    bytes sorted = {0};
    out->failed |= !bytes_append(&sorted, frame->draws, frame->draw_count * sizeof *frame->draws);
    size_t count = BYTES_COUNT(&sorted, reel_analysis_draw);
    if (count) {
        qsort(sorted.data, count, sizeof *frame->draws, slowest_first);
    }
    for (size_t i = 0; i < count && i < SLOWEST_DRAWS; i++) {
        add_draw(out, frame, &BYTES_ITEMS(&sorted, reel_analysis_draw)[i]);
    }
    bytes_free(&sorted);
}

static void add_measurements(bytes *out, const reel_analysis_summary *summary, bool every_draw) {
    const reel_analysis_frame *first = summary->measurements;
    const reel_analysis_frame *last = first + summary->measured_frames - 1;
    add_pipeline(out, summary);
    add_headings(out, "Measured frames", "frame", "calls", "draws");
    for (const reel_analysis_frame *frame = first; frame <= last; frame++) {
        begin_row(out, frame->frame, frame->counts.calls, frame->counts.draws);
        end_row(out, &frame->figures, 1);
    }
    add_programs(out, summary);
    add_headings(out, every_draw ? "Draws" : "Slowest draws of the last measured frame", "frame", "call",
                 "program");
    for (const reel_analysis_frame *frame = first; every_draw && frame <= last; frame++) {
        for (size_t i = 0; i < frame->draw_count; i++) {
            add_draw(out, frame, &frame->draws[i]);
        }
    }
    /* Targets and draws are much the same in each frame, so the last frame's are enough. */
    if (!every_draw) {
        add_slowest_draws(out, last);
    }
    bytes_printf(out, "\nOverdraw\n  %7s %8s %8s\n", "frame", "target", "draws");
    for (const reel_analysis_frame *frame = every_draw ? first : last; frame <= last; frame++) {
        for (size_t i = 0; i < frame->target_count; i++) {
            add_target(out, frame, i);
        }
    }
    findings_write_measured(out, summary);
}

reel_status reel_analysis_write_text(const reel_analysis *analysis, bool every_draw, FILE *stream,
                                     reel_error *error) {
    bytes out = {0};
    add_counts(&out, &analysis->summary, analysis->has_webgl2);
    times_write_text(&out, analysis->summary.times);
    if (analysis->summary.measured_frames) {
        add_measurements(&out, &analysis->summary, every_draw);
    } else if (analysis->was_to_measure) {
        bytes_puts(&out,
                   "\nNothing was measured: these frames have no draw that is valid and has its data.\n");
    }
    if (analysis->has_webgl2) {
        findings_write_counted(&out, &analysis->summary);
    }
    bytes_puts(&out, "\nBindings\n");
    bindings_write_text(&out, &analysis->summary.bindings);
    reel_status status = out.failed ? error_out_of_memory(error) : REEL_OK;
    if (status == REEL_OK) {
        fputs(bytes_text(&out), stream);
    }
    bytes_free(&out);
    return status;
}
