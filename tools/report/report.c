/* Runs the passes of a report, and writes its index. */
#include "base/file.h"
#include "report/passes.h"

#include <glreel/output.h>

#include <inttypes.h>

enum {
    QUICK_TO_SELECT = 1000000 /* Records. */
};

static reel_status replay(report_job *job, reel_error *error) {
    reel_range ranges[FILMSTRIP_MAX_FRAMES];
    reel_set frames = filmstrip_set(&job->strip, false, ranges);
    job->pass.frames = &frames;
    reel_trim_desc trimming = analysis_trimming(&job->pass);
    reel_status status = trim_select(&trimming, &job->needed, &(reel_trim_result){0}, error);
    if (status == REEL_OK) {
        status = report_take_pictures(job, error);
    }
    bool drew_others = reel_set_size(&frames) > filmstrip_detailed_count(&job->strip);
    frames = filmstrip_set(&job->strip, true, ranges);
    /* In a long trace, drawing the thumbnails' frames again costs less than finding what to leave out. */
    if (status == REEL_OK && drew_others && job->needed.count < QUICK_TO_SELECT) {
        selection_free(&job->needed);
        status = trim_select(&trimming, &job->needed, &(reel_trim_result){0}, error);
    }
    if (status == REEL_OK) {
        status = report_measure(job, error);
    }
    selection_free(&job->needed);
    job->pass.frames = NULL;
    return status;
}

static void write_names(json_writer *json, const char *key, const analysis_name *names, size_t count) {
    json_begin_object(json, key);
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json, names[i].key);
        json_string(json, "title", names[i].title);
        json_string(json, "unit", names[i].unit);
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_legends(json_writer *json) {
    write_names(json, "figure_names", analysis_figure_names, REEL_FIGURE_COUNT);
    write_names(json, "finding_names", analysis_finding_names, REEL_FINDING_KIND_COUNT);
    json_begin_array(json, "heat_colors");
    for (size_t level = 0; level < REEL_ANALYSIS_HEAT_LEVELS; level++) {
        json_begin_array(json, NULL);
        for (size_t channel = 0; channel < COUNT_OF(analysis_heat_colors[level]); channel++) {
            json_integer(json, NULL, analysis_heat_colors[level][channel]);
        }
        json_end_array(json);
    }
    json_end_array(json);
}

/* Each kind with its first call. The detailed frames have their own calls. */
static void write_trace_findings(json_writer *json, const reel_analysis_summary *summary) {
    json_begin_array(json, "trace_findings");
    for (size_t i = 0; i < summary->trace_finding_count; i++) {
        const reel_analysis_finding *finding = &summary->trace_findings[i];
        json_begin_object(json, NULL);
        json_string(json, "title", analysis_finding_names[finding->kind].title);
        json_integer(json, "count", (int64_t)finding->call_count);
        json_integer(json, "bytes", finding->amount);
        json_integer(json, "frame", (int64_t)finding->frames[0]);
        json_integer(json, "call", (int64_t)finding->calls[0]);
        json_string(json, "subject", finding->subjects[0]);
        json_end_object(json);
    }
    json_end_array(json);
}

static reel_status add_index(report_job *self, reel_error *error) {
    const reel_analysis *analysis = self->pass.analysis;
    reel_reader *reader = self->pass.input->reader;
    reel_summary summary;
    reel_missing missing;
    reel_status status = reel_reader_summary(reader, false, &summary, error);
    reel_reader_missing(reader, &missing);
    if (status == REEL_OK && analysis->is_damaged) {
        status = reel_reader_summary(reader, true, &summary, error);
    }
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "name", self->pass.name);
    json_string(&json, "lacks", missing.line);
    json_string(&json, "renderer", self->renderer);
    json_string(&json, "clock", analysis->summary.clock ? analysis->summary.clock : "");
    json_integer(&json, "shader_count", (int64_t)self->shaders.inventory->shader_count);
    overview_write_json(&self->overview, &json);
    bindings_write_json(&json, "bindings", &analysis->summary.bindings, false);
    write_trace_findings(&json, &analysis->summary);
    filmstrip_write_json(&self->strip, &self->overview, &json);
    movie_write(&self->movie, &self->strip, &self->document, &json);
    write_legends(&json);
    /* It comes from the file, so it is parsed and written anew. */
    cJSON *tree = cJSON_Parse(reel_reader_summary_json(reader));
    json_tree(&json, "trace", tree);
    cJSON_Delete(tree);
    json_end_object(&json);
    document_add_json(&self->document, "report", 0, &json);
    return status;
}

static reel_status prepare(const reel_report_desc *desc, reel_input *input, reel_set *detailed,
                           reel_error *error) {
    if (!desc->output) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "a report needs an output");
    }
    reel_input_desc source = {.path = desc->path, .progress = desc->progress};
    reel_status status = reel_input_open(&source, input, error);
    if (status == REEL_OK && desc->frames) {
        status = reel_input_frames(input, desc->frames, detailed, error);
    }
    if (status == REEL_OK && reel_is_same_file(desc->path, desc->output)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s is a recording; write the report to another file", desc->output);
    }
    if (status == REEL_OK) {
        status = reel_prepare_result(desc->output, "report", error);
    }
    if (status == REEL_OK && reel_set_size(detailed) > REEL_REPORT_MAX_DETAILED_FRAMES) {
        return reel_error_set(error, REEL_ERROR_LIMIT,
                              "a report details at most %d frames, not %" PRIu64 "; choose fewer",
                              REEL_REPORT_MAX_DETAILED_FRAMES, reel_set_size(detailed));
    }
    return status;
}

static void watch_record(void *user, const webgl_session *session, const reel_record *record) {
    (void)session;
    movie_add(user, record);
}

static reel_status build(report_job *self, const reel_set *detailed, reel_error *error) {
    reel_status status = shader_part_gather(&self->shaders, self->pass.input->trace, error);
    if (status == REEL_OK) {
        analysis_pass counting = self->pass;
        counting.user = &self->movie;
        counting.observe = watch_record;
        status = overview_build(&self->overview, counting, &self->shaders, detailed->count == 0, error);
    }
    if (status == REEL_OK) {
        self->result->frames = overview_frame_count(&self->overview);
        self->result->lack = self->pass.analysis->summary.lack;
        filmstrip_choose(&self->strip, &self->overview, detailed);
        movie_lend_stills(&self->movie, &self->strip, &self->document);
        status = shader_part_write(&self->shaders, &self->document, error);
    }
    if (status == REEL_OK && self->strip.count > 0) {
        status = replay(self, error);
    }
    return status == REEL_OK ? add_index(self, error) : status;
}

reel_status reel_report_write(const reel_report_desc *desc, reel_report_result *result, reel_error *error) {
    *result = (reel_report_result){.output = desc->output};
    reel_input input = {0};
    reel_set detailed = {0};
    report_job self = {{analysis_create(), &input, .driver = &desc->driver, .progress = desc->progress},
                       result};
    reel_status status =
        self.pass.analysis ? prepare(desc, &input, &detailed, error) : error_out_of_memory(error);
    if (status == REEL_OK) {
        self.pass.name = basename(desc->path);
        status = build(&self, &detailed, error);
    }
    if (status == REEL_OK) {
        status = document_save(&self.document, desc->output, &result->size, error);
    }
    shader_part_free(&self.shaders);
    overview_free(&self.overview);
    movie_free(&self.movie);
    document_free(&self.document);
    reel_analysis_destroy(self.pass.analysis);
    reel_set_free(&detailed);
    reel_input_close(&input);
    return status;
}

void reel_report_result_write_json(const reel_report_result *result, FILE *stream) {
    json_writer json = {.stream = stream, .indented_depth = 1};
    json_begin_object(&json, NULL);
    json_string(&json, "path", result->output);
    json_integer(&json, "bytes", (int64_t)result->size);
    json_bool(&json, "complete", result->lack.status == REEL_OK);
    json_integer(&json, "frames", (int64_t)result->frames);
    json_begin_array(&json, "detailed_frames");
    for (size_t i = 0; i < result->detailed_count; i++) {
        json_integer(&json, NULL, (int64_t)result->detailed[i]);
    }
    json_end_array(&json);
    json_integer(&json, "replayed_draws", (int64_t)result->replayed_draws);
    json_integer(&json, "findings", (int64_t)result->findings);
    json_end_object(&json);
    json_finish(&json);
}
