/* Takes each call to the finders of waste, repeats, pipeline states and tables, and sums what they find. */
#include "analysis/bindings/bindings.h"

#include "analysis/bindings/pipeline_key.h"
#include "analysis/bindings/repeats.h"
#include "analysis/bindings/tables.h"
#include "analysis/bindings/waste.h"

#include <stdlib.h>
#include <string.h>

struct bindings_analysis {
    bytes frames; /* reel_bindings_frame items. */
    bool has_previous_frame;
    waste_finder waste;
    repeat_finder commands;
    repeat_finder whole_calls;
    table_set tables;
    map pipelines;
    uint64_t pipeline;                           /* That the last draw used. */
    uint64_t ranges[WEBGL_MAX_UNIFORM_BINDINGS]; /* The buffer and offset that a draw last read at each. */
    bool is_capped;
    reel_bindings_function functions[]; /* By row of api_functions, until the end. */
};

static void count_unused(void *user, const waste_call *unused) {
    bindings_analysis *analysis = user;
    reel_bindings_function *function = &analysis->functions[unused->function - api_functions];
    if (function->unused_calls++ == 0 || unused->call < function->first_unused) {
        function->first_unused = unused->call;
    }
    BYTES_ITEMS(&analysis->frames, reel_bindings_frame)[unused->frame_index].counts.unused_calls++;
}

bindings_analysis *bindings_create(void) {
    bindings_analysis *analysis =
        calloc(1, sizeof *analysis + api_function_count * sizeof(reel_bindings_function));
    if (analysis) {
        analysis->waste = (waste_finder){.found = count_unused, .user = analysis};
    }
    return analysis;
}

void bindings_destroy(bindings_analysis *analysis) {
    if (!analysis) {
        return;
    }
    waste_free(&analysis->waste);
    repeats_free(&analysis->commands);
    repeats_free(&analysis->whole_calls);
    tables_free(&analysis->tables);
    map_free(&analysis->pipelines);
    bytes_free(&analysis->frames);
    free(analysis);
}

static size_t frame_count(const bindings_analysis *analysis) {
    return BYTES_COUNT(&analysis->frames, reel_bindings_frame);
}

/* Starts the frame if it is new. NULL when out of memory. */
static reel_bindings_counts *counts_of(bindings_analysis *analysis, uint64_t frame) {
    size_t count = frame_count(analysis);
    reel_bindings_frame *last =
        count ? &BYTES_ITEMS(&analysis->frames, reel_bindings_frame)[count - 1] : NULL;
    if (last && last->frame == frame) {
        return &last->counts;
    }
    analysis->has_previous_frame = last && last->frame + 1 == frame;
    analysis->pipeline = 0;
    memset(analysis->ranges, 0, sizeof analysis->ranges);
    repeats_end_frame(&analysis->commands);
    repeats_end_frame(&analysis->whole_calls);
    tables_end_frame(&analysis->tables);
    last = bytes_extend(&analysis->frames, sizeof *last);
    if (!last) {
        return NULL;
    }
    *last = (reel_bindings_frame){.frame = frame};
    return &last->counts;
}

static bool count_repeats(bindings_analysis *analysis, const reel_record *record,
                          reel_bindings_counts *counts) {
    call_hashes hashes = repeats_hash_call(record);
    bool is_repeat = false;
    bool is_identical = false;
    bool is_whole = repeats_add(&analysis->commands, hashes.command, &is_repeat) &&
                    repeats_add(&analysis->whole_calls, hashes.whole, &is_identical);
    if (analysis->has_previous_frame) {
        counts->compared_calls++;
        counts->repeated_calls += is_repeat;
        counts->identical_calls += is_identical;
    }
    return is_whole;
}

static void count_state_call(bindings_analysis *analysis, const reel_record *record,
                             const reel_effect *effect, reel_bindings_counts *counts) {
    reel_bindings_function *function = &analysis->functions[record->function - api_functions];
    function->name = record->function->name;
    function->calls++;
    counts->state_calls++;
    if (effect->redundant) {
        counts->redundant_calls++;
        if (function->redundant_calls++ == 0) {
            function->first_redundant = record->call;
        }
    }
}

static void count_blocks(bindings_analysis *analysis, const webgl_context *context,
                         reel_bindings_counts *counts) {
    const webgl_executable *executable = context->program->executable;
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        const webgl_block *block = &executable->blocks[i];
        const webgl_buffer_range *range = &context->uniform_ranges[block->binding];
        uint64_t place = (uint64_t)webgl_id(range->buffer) << 32 | range->offset;
        if (block->glsl->is_used_by[REEL_VERTEX] || block->glsl->is_used_by[REEL_FRAGMENT]) {
            counts->block_uses++;
            counts->block_switches += place != analysis->ranges[block->binding];
            analysis->ranges[block->binding] = place;
        }
    }
}

static bool count_draw(bindings_analysis *analysis, const webgl_context *context, uint32_t mode,
                       reel_bindings_counts *counts) {
    count_blocks(analysis, context, counts);
    uint64_t pipeline = pipeline_key(context, context->program->executable->source_hash, mode);
    counts->pipeline_switches += pipeline != analysis->pipeline;
    analysis->pipeline = pipeline;
    if (!map_get(&analysis->pipelines, pipeline)) {
        if (analysis->pipelines.count >= REEL_BINDINGS_MAX_DISTINCT) {
            analysis->is_capped = true;
        } else if (map_put(&analysis->pipelines, pipeline, analysis)) {
            counts->new_pipelines++;
        } else {
            return false;
        }
    }
    return tables_add_draw(&analysis->tables, context, frame_count(analysis) - 1, counts);
}

static bool count_call(bindings_analysis *analysis, const webgl_session *session, const reel_record *record,
                       reel_bindings_counts *counts) {
    uint32_t flags = record->function->flags;
    counts->calls++;
    if (flags & REEL_FLAG_STATE) {
        count_state_call(analysis, record, &session->effect, counts);
    }
    if (flags & REEL_FLAG_DRAW) {
        const webgl_context *context = session->context;
        bool is_valid = !session->effect.error && context && !context->is_lost && context->program &&
                        context->program->executable;
        counts->draws++;
        if (is_valid && !count_draw(analysis, context, (uint32_t)record->args[0].integer, counts)) {
            return false;
        }
    }
    return count_repeats(analysis, record, counts);
}

reel_status bindings_add(bindings_analysis *analysis, webgl_session *session, const reel_record *record,
                         bool is_counted, reel_error *error) {
    const reel_function *function = record->function;
    bool is_call = !(function->flags & REEL_FLAG_EVENT);
    if (is_counted && (is_call || function->opcode == REEL_OP_endFrame)) {
        reel_bindings_counts *counts = counts_of(analysis, record->frame);
        if (!counts || (is_call && !count_call(analysis, session, record, counts))) {
            return error_out_of_memory(error);
        }
    }
    waste_call call = {function, record->call, frame_count(analysis) - 1};
    bool is_judged = is_counted && (function->flags & REEL_FLAG_STATE);
    return waste_add(&analysis->waste, session, record, is_judged ? &call : NULL)
               ? REEL_OK
               : error_out_of_memory(error);
}

static int by_waste(const void *a, const void *b) {
    const reel_bindings_function *first = a;
    const reel_bindings_function *second = b;
    uint64_t first_waste = first->redundant_calls + first->unused_calls;
    uint64_t second_waste = second->redundant_calls + second->unused_calls;
    if (first_waste != second_waste) {
        return first_waste > second_waste ? -1 : 1;
    }
    return strcmp(first->name, second->name);
}

reel_status bindings_finish(bindings_analysis *analysis, reel_bindings_result *result, reel_error *error) {
    reel_bindings_frame *frames = BYTES_ITEMS(&analysis->frames, reel_bindings_frame);
    *result = (reel_bindings_result){.frames = frames,
                                     .frame_count = frame_count(analysis),
                                     .functions = analysis->functions,
                                     .pipeline_states = analysis->pipelines.count,
                                     .is_capped = analysis->is_capped};
    if (!tables_finish(&analysis->tables, frames, result)) {
        return error_out_of_memory(error);
    }
    for (size_t i = 0; i < result->frame_count; i++) {
#define ADD(name) result->total.name += frames[i].counts.name;
        BINDINGS_COUNTS(ADD)
#undef ADD
        if (frames[i].counts.copies_uncached > result->heap_uncached) {
            result->heap_uncached = frames[i].counts.copies_uncached;
        }
    }
    result->heap_cached = result->total.copies_cached;
    for (size_t i = 0; i < api_function_count; i++) {
        if (analysis->functions[i].calls) {
            analysis->functions[result->function_count++] = analysis->functions[i];
        }
    }
    qsort(analysis->functions, result->function_count, sizeof(reel_bindings_function), by_waste);
    return REEL_OK;
}
