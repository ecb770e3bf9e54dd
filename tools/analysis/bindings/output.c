/* The binding analysis as JSON and as text. */
#include "analysis/bindings/bindings.h"

#include <inttypes.h>

enum {
    FUNCTIONS_IN_TEXT = 8
};

static void write_count(json_writer *json, const char *key, uint64_t count) {
    json_integer(json, key, (int64_t)count);
}

static void write_counts(json_writer *json, const reel_bindings_counts *counts) {
#define WRITE(name) write_count(json, #name, counts->name);
    BINDINGS_COUNTS(WRITE)
#undef WRITE
}

static void write_example(json_writer *json, const char *key, uint64_t count, uint64_t call) {
    if (count) {
        write_count(json, key, call);
    } else {
        json_null(json, key);
    }
}

static void write_functions(json_writer *json, const reel_bindings_result *result) {
    json_begin_array(json, "functions");
    for (size_t i = 0; i < result->function_count; i++) {
        const reel_bindings_function *function = &result->functions[i];
        json_begin_object(json, NULL);
        json_string(json, "name", function->name);
        write_count(json, "calls", function->calls);
        write_count(json, "redundant_calls", function->redundant_calls);
        write_count(json, "unused_calls", function->unused_calls);
        write_example(json, "first_redundant", function->redundant_calls, function->first_redundant);
        write_example(json, "first_unused", function->unused_calls, function->first_unused);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_tables(json_writer *json, const reel_bindings_result *result) {
    json_begin_object(json, "stages");
    for (reel_stage i = REEL_VERTEX; i <= REEL_FRAGMENT; i++) {
        const reel_bindings_stage *stage = &result->stages[i];
        json_begin_object(json, reel_stage_name(i));
        write_count(json, "tables", stage->tables);
        write_count(json, "static_tables", stage->static_tables);
        write_count(json, "per_draw_tables", stage->per_draw_tables);
        write_count(json, "static_descriptors", stage->static_descriptors);
        write_count(json, "per_draw_descriptors", stage->per_draw_descriptors);
        json_end_object(json);
    }
    json_end_object(json);
    json_begin_object(json, "heap");
    write_count(json, "uncached", result->heap_uncached);
    write_count(json, "cached", result->heap_cached);
    write_count(json, "limit", REEL_BINDINGS_SMALL_HEAP);
    json_bool(json, "uncached_fits", result->heap_uncached <= REEL_BINDINGS_SMALL_HEAP);
    json_bool(json, "cached_fits", result->heap_cached <= REEL_BINDINGS_SMALL_HEAP);
    json_end_object(json);
}

void bindings_write_json(json_writer *json, const char *key, const reel_bindings_result *result,
                         bool with_frames) {
    json_begin_object(json, key);
    write_counts(json, &result->total);
    write_count(json, "pipeline_states", result->pipeline_states);
    write_count(json, "sampler_states", result->sampler_states);
    json_bool(json, "capped", result->is_capped);
    write_tables(json, result);
    write_functions(json, result);
    if (with_frames) {
        json_begin_array(json, "frames");
        for (size_t i = 0; i < result->frame_count; i++) {
            json_begin_object(json, NULL);
            write_count(json, "frame", result->frames[i].frame);
            write_counts(json, &result->frames[i].counts);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void print_waste(bytes *out, const reel_bindings_result *result) {
    const reel_bindings_counts *total = &result->total;
    bytes_printf(out, "  %-20s%" PRIu64 " of %" PRIu64 " calls\n", "state calls", total->state_calls,
                 total->calls);
    bytes_printf(out, "  %-20s%" PRIu64 " (%.1f%%) set what was already set\n", "redundant",
                 total->redundant_calls, 100 * ratio(total->redundant_calls, total->state_calls));
    bytes_printf(out, "  %-20s%" PRIu64 " (%.1f%%) were replaced before any use\n", "never used",
                 total->unused_calls, 100 * ratio(total->unused_calls, total->state_calls));
    for (size_t i = 0; i < result->function_count && i < FUNCTIONS_IN_TEXT; i++) {
        const reel_bindings_function *function = &result->functions[i];
        if (!function->redundant_calls && !function->unused_calls) {
            break;
        }
        if (i == 0) {
            bytes_printf(out, "    %-26s %10s %10s %10s %12s\n", "function", "calls", "redundant",
                         "never used", "as at call");
        }
        bytes_printf(out, "    %-26s %10" PRIu64 " %10" PRIu64 " %10" PRIu64 " %12" PRIu64 "\n",
                     function->name, function->calls, function->redundant_calls, function->unused_calls,
                     function->redundant_calls >= function->unused_calls ? function->first_redundant
                                                                         : function->first_unused);
    }
}

static void print_heap(bytes *out, const char *label, uint64_t copies, uint64_t heap, size_t frames) {
    bytes_printf(out,
                 "  %-20s%.1f descriptors copied a frame; a heap of %" PRIu64 ", which %s a small GPU's %d\n",
                 label, ratio(copies, frames), heap,
                 heap <= REEL_BINDINGS_SMALL_HEAP ? "fits" : "is more than", REEL_BINDINGS_SMALL_HEAP);
}

void bindings_write_text(bytes *out, const reel_bindings_result *result) {
    const reel_bindings_counts *total = &result->total;
    print_waste(out, result);
    if (total->compared_calls) {
        bytes_printf(out, "  %-20s%.1f%% of calls repeat the frame before, %.1f%% with the same values\n",
                     "repetition", 100 * ratio(total->repeated_calls, total->compared_calls),
                     100 * ratio(total->identical_calls, total->compared_calls));
    }
    bytes_printf(out, "  %-20s%" PRIu64 " distinct, %.1f switches a frame\n", "pipeline states",
                 result->pipeline_states, ratio(total->pipeline_switches, result->frame_count));
    bytes_printf(out, "  %-20s%" PRIu64 " distinct\n", "sampler states", result->sampler_states);
    if (total->block_uses) {
        bytes_printf(out, "  %-20s%.1f read and %.1f switched a frame\n", "uniform blocks",
                     ratio(total->block_uses, result->frame_count),
                     ratio(total->block_switches, result->frame_count));
    }
    for (reel_stage i = REEL_VERTEX; i <= REEL_FRAGMENT; i++) {
        const reel_bindings_stage *stage = &result->stages[i];
        char label[32];
        snprintf(label, sizeof label, "%s tables", reel_stage_name(i));
        bytes_printf(out, "  %-20s%" PRIu64 " distinct; split, %" PRIu64 " static and %" PRIu64 " per-draw\n",
                     label, stage->tables, stage->static_tables, stage->per_draw_tables);
    }
    print_heap(out, "tables not cached", total->copies_uncached, result->heap_uncached, result->frame_count);
    print_heap(out, "tables cached", total->copies_cached, result->heap_cached, result->frame_count);
    if (result->is_capped) {
        bytes_puts(
            out, "  There were too many tables or states to tell apart: distinct counts are lower bounds.\n");
    }
}
