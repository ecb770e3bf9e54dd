/* The analysis as JSON and as pictures. */
#include "analysis/analysis.h"
#include "analysis/counts.h"

const analysis_name analysis_figure_names[REEL_FIGURE_COUNT] = {
    [REEL_FIGURE_VERTICES] = {"vertices", "Vertices", "vertices"},
    [REEL_FIGURE_UNIQUE_VERTICES] = {"unique_vertices", "Unique vertices", "vertices"},
    [REEL_FIGURE_SHADED_VERTICES] = {"shaded_vertices", "Shaded vertices", "vertices"},
    [REEL_FIGURE_ASSEMBLED] = {"assembled", "Assembled", "primitives"},
    [REEL_FIGURE_OUTSIDE] = {"outside", "Outside the view", "primitives"},
    [REEL_FIGURE_CULLED] = {"culled", "Culled", "primitives"},
    [REEL_FIGURE_CLIPPED] = {"clipped", "Clipped", "primitives"},
    [REEL_FIGURE_RASTERIZED] = {"rasterized", "Rasterised", "fragments"},
    [REEL_FIGURE_PASSED_SCISSOR] = {"passed_scissor", "Passed scissor", "fragments"},
    [REEL_FIGURE_PASSED_DISCARD] = {"passed_discard", "Not discarded", "fragments"},
    [REEL_FIGURE_PASSED_STENCIL] = {"passed_stencil", "Passed stencil", "fragments"},
    [REEL_FIGURE_PASSED_DEPTH] = {"passed_depth", "Passed depth", "fragments"},
    [REEL_FIGURE_WRITTEN] = {"written", "Written", "fragments"},
    [REEL_FIGURE_BLENDED] = {"blended", "Blended", "fragments"},
    [REEL_FIGURE_NANOSECONDS] = {"nanoseconds", "Time", "nanoseconds"},
};

const analysis_name analysis_finding_names[REEL_FINDING_KIND_COUNT] = {
    [REEL_FINDING_EARLY_DEPTH] = {"early_depth", "Early depth test defeated", "hidden fragments shaded"},
    [REEL_FINDING_OPAQUE_ORDER] = {"opaque_order", "Opaque geometry drawn back to front",
                                   "pixels painted over"},
    [REEL_FINDING_BLENDED_ORDER] = {"blended_order", "Blended geometry drawn front to back",
                                    "pixels out of order"},
    [REEL_FINDING_COPLANAR] = {"coplanar", "Coplanar draws at risk of z-fighting", "pixels at risk"},
    [REEL_FINDING_BATCHABLE] = {"batchable", "Draws that could be batched", "draws to save"},
    [REEL_FINDING_UNREAD_RESOLVE] = {"unread_resolve", "Resolves that nothing reads", "bytes resolved"},
    [REEL_FINDING_COULD_INVALIDATE] = {"could_invalidate", "Attachments that could be invalidated",
                                       "bytes stored"},
    [REEL_FINDING_STALLING_READ] = {"stalling_read", "Reads that wait for the GPU", "bytes read"},
};

/* Lighter with each layer, so that the order survives colour blindness and grey print. */
const uint8_t analysis_heat_colors[REEL_ANALYSIS_HEAT_LEVELS][3] = {
    {0, 0, 0},      {30, 34, 110},  {88, 38, 150},  {146, 44, 146},  {202, 62, 112},
    {238, 104, 66}, {250, 158, 44}, {250, 212, 80}, {255, 255, 224},
};

reel_status analysis_heat_map(const reel_analysis_target *target, picture *heat_map, reel_error *error) {
    reel_status status = picture_create(heat_map, (int)target->width, (int)target->height, error);
    for (size_t i = 0; status == REEL_OK && i < (size_t)target->width * target->height; i++) {
        size_t level =
            target->layers[i] < REEL_ANALYSIS_HEAT_LEVELS ? target->layers[i] : REEL_ANALYSIS_HEAT_LEVELS - 1;
        memcpy(heat_map->pixels + i * 4, analysis_heat_colors[level], 3);
        heat_map->pixels[i * 4 + 3] = UINT8_MAX;
    }
    return status;
}

static void write_figure(json_writer *json, const char *key, int64_t value) {
    if (value == REEL_ANALYSIS_UNAVAILABLE) {
        json_null(json, key);
    } else {
        json_integer(json, key, value);
    }
}

static void write_figures(json_writer *json, const reel_analysis_figures *figures, bool is_measured) {
    if (!is_measured) {
        json_null(json, "figures");
        return;
    }
    json_begin_object(json, "figures");
    for (size_t i = 0; i < REEL_FIGURE_COUNT; i++) {
        write_figure(json, analysis_figure_names[i].key, figures->values[i]);
    }
    json_end_object(json);
}

static void write_counts(json_writer *json, const reel_analysis_counts *counts) {
#define WRITE(name) json_integer(json, #name, (int64_t)counts->name);
    ANALYSIS_COUNTS(WRITE)
#undef WRITE
}

static void write_list(json_writer *json, const char *key, const uint64_t *numbers, size_t count) {
    if (!numbers) {
        json_null(json, key);
        return;
    }
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_integer(json, NULL, (int64_t)numbers[i]);
    }
    json_end_array(json);
}

static void write_draw(json_writer *json, const reel_analysis_draw *draw) {
    json_begin_object(json, NULL);
    json_integer(json, "call", (int64_t)draw->call);
    json_integer(json, "part", draw->part);
    json_string(json, "function", draw->function);
    json_integer(json, "program", draw->program);
    json_integer(json, "target", draw->target);
    json_string(json, "mode", reel_enum_name(draw->mode, REEL_GROUP_PRIMITIVE));
    json_integer(json, "instances", draw->instances);
    json_begin_object(json, "setup");
    write_counts(json, &draw->setup);
    json_end_object(json);
    write_figures(json, &draw->figures, true);
    json_end_object(json);
}

static void write_target(json_writer *json, const reel_analysis_target *target) {
    json_begin_object(json, NULL);
    json_integer(json, "context", target->context);
    json_integer(json, "framebuffer", target->framebuffer);
    json_integer(json, "width", target->width);
    json_integer(json, "height", target->height);
    json_integer(json, "samples", target->samples);
    json_string(json, "format", target->format);
    json_integer(json, "image", target->image);
    json_integer(json, "level", target->level);
    json_integer(json, "layer", target->layer);
    json_integer(json, "color_buffers", target->color_buffers);
    json_integer(json, "bytes", (int64_t)target->bytes);
    json_integer(json, "draws", (int64_t)target->draws);
    if (target->has_layers) {
        json_float(json, "overdraw", (float)target->overdraw);
    } else {
        json_null(json, "overdraw");
    }
    write_figure(json, "max_layers",
                 target->has_layers ? (int64_t)target->max_layers : REEL_ANALYSIS_UNAVAILABLE);
    write_list(json, "histogram", target->has_layers ? target->histogram : NULL, REEL_ANALYSIS_HEAT_LEVELS);
    json_end_object(json);
}

static void write_finding(json_writer *json, const reel_analysis_finding *finding) {
    const analysis_name *name = &analysis_finding_names[finding->kind];
    json_begin_object(json, NULL);
    json_string(json, "kind", name->key);
    json_string(json, "title", name->title);
    json_string(json, "message", finding->message);
    write_list(json, "calls", finding->calls, finding->call_count);
    write_list(json, "earlier_calls", finding->earlier_calls, finding->call_count);
    write_figure(json, "amount", finding->amount);
    json_string(json, "unit", name->unit);
    if (finding->subjects) {
        write_list(json, "frames", finding->frames, finding->call_count);
        write_list(json, "amounts", finding->amounts, finding->call_count);
        json_begin_array(json, "subjects");
        for (size_t i = 0; i < finding->call_count; i++) {
            json_string(json, NULL, finding->subjects[i]);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

void analysis_write_findings(json_writer *json, const char *key, const reel_analysis_finding *findings,
                             size_t count) {
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        write_finding(json, &findings[i]);
    }
    json_end_array(json);
}

static void write_measurements(json_writer *json, const reel_analysis_frame *frame) {
    write_figures(json, &frame->figures, true);
    json_begin_array(json, "measured_draws");
    for (size_t i = 0; i < frame->draw_count; i++) {
        write_draw(json, &frame->draws[i]);
    }
    json_end_array(json);
    json_begin_array(json, "targets");
    for (size_t i = 0; i < frame->target_count; i++) {
        write_target(json, &frame->targets[i]);
    }
    json_end_array(json);
    analysis_write_findings(json, "findings", frame->findings, frame->finding_count);
}

void analysis_write_frame(json_writer *json, const char *key, const reel_analysis_frame *frame) {
    json_begin_object(json, key);
    json_integer(json, "frame", (int64_t)frame->frame);
    write_counts(json, &frame->counts);
    json_bool(json, "measured", frame->is_measured);
    if (frame->is_measured) {
        write_measurements(json, frame);
    }
    json_end_object(json);
}

void analysis_write_summary(json_writer *json, const reel_analysis_summary *summary) {
    json_string(json, "renderer", summary->renderer);
    json_string(json, "clock", summary->clock);
    json_integer(json, "frames", (int64_t)summary->frames);
    json_integer(json, "measured_frames", (int64_t)summary->measured_frames);
    write_counts(json, &summary->counts);
    write_figures(json, &summary->figures, summary->measured_frames > 0);
    json_begin_object(json, "findings");
    for (size_t kind = 0; kind < REEL_FINDING_KIND_COUNT; kind++) {
        bool is_known = summary->measured_frames || kind >= MEASURED_KIND_COUNT;
        write_figure(json, analysis_finding_names[kind].key,
                     is_known ? summary->findings[kind] : REEL_ANALYSIS_UNAVAILABLE);
    }
    json_end_object(json);
    analysis_write_findings(json, "trace_findings", summary->trace_findings, summary->trace_finding_count);
    json_begin_array(json, "programs");
    for (size_t i = 0; i < summary->program_count; i++) {
        const reel_analysis_program *program = &summary->programs[i];
        json_begin_object(json, NULL);
        json_integer(json, "id", program->id);
        write_counts(json, &program->counts);
        json_integer(json, "measured_draws", (int64_t)program->measured_draws);
        write_figures(json, &program->figures, program->measured_draws > 0);
        json_end_object(json);
    }
    json_end_array(json);
}

reel_status reel_analysis_write_json(const reel_analysis *analysis, FILE *stream, reel_error *error) {
    const reel_analysis_summary *summary = &analysis->summary;
    /* These can be long, so they are not indented. */
    json_writer measurements = {0};
    json_begin_array(&measurements, NULL);
    for (size_t i = 0; i < summary->measured_frames; i++) {
        analysis_write_frame(&measurements, NULL, &summary->measurements[i]);
    }
    json_end_array(&measurements);
    if (measurements.text.failed) {
        bytes_free(&measurements.text);
        return error_out_of_memory(error);
    }
    json_writer json = {.stream = stream, .indented_depth = 2};
    json_begin_object(&json, NULL);
    json_bool(&json, "complete", summary->lack.status == REEL_OK);
    analysis_write_summary(&json, summary);
    times_write_json(&json, summary->times);
    json_raw(&json, "measurements", measurements.text.data, measurements.text.size);
    bytes_free(&measurements.text);
    json_begin_array(&json, "timeline");
    for (size_t i = 0; i < summary->frames; i++) {
        json_begin_object(&json, NULL);
        json_integer(&json, "frame", (int64_t)summary->timeline[i].frame);
        write_counts(&json, &summary->timeline[i].counts);
        times_write_frame(&json, times_find(&analysis->times, summary->timeline[i].frame));
        json_end_object(&json);
    }
    json_end_array(&json);
    bindings_write_json(&json, "bindings", &summary->bindings, true);
    json_integer(&json, "pictures", (int64_t)summary->heat_maps);
    json_end_object(&json);
    return json_finish(&json) || ferror(stream) ? REEL_OK : error_out_of_memory(error);
}
