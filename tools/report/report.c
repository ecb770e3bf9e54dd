/* Runs the passes of a report, and writes its index. */
#include "base/file.h"
#include "report/passes.h"

#include <glreel/output.h>

#include <inttypes.h>
#include <pthread.h>

enum {
    QUICK_TO_SELECT = 1000000 /* Records. */
};

static reel_status select_frames(report_job *job, const reel_set *frames, selection *needed,
                                 reel_error *error) {
    reel_trim_desc trimming = analysis_trimming(&job->pass);
    trimming.frames = frames;
    return trim_select(&trimming, needed, &(reel_trim_result){0}, error);
}

/* `for_details` is what the detailed frames need, or is empty until that is found. */
static reel_status replay(report_job *job, selection *for_details, reel_error *error) {
    reel_range ranges[FILMSTRIP_MAX_FRAMES];
    reel_set frames = filmstrip_set(&job->strip, false, ranges);
    job->pass.frames = &frames;
    bool draws_others = reel_set_size(&frames) > filmstrip_detailed_count(&job->strip);
    selection for_strip = {0};
    selection *needed = draws_others ? &for_strip : for_details;
    reel_status status = needed->kept ? REEL_OK : select_frames(job, &frames, needed, error);
    if (status == REEL_OK) {
        status = report_take_pictures(job, needed, error);
    }
    frames = filmstrip_set(&job->strip, true, ranges);
    /* In a long trace, drawing the thumbnails' frames again costs less than finding what to leave out. */
    if (status == REEL_OK && !for_details->kept && needed->count < QUICK_TO_SELECT) {
        status = select_frames(job, &frames, for_details, error);
    }
    if (status == REEL_OK) {
        status = report_measure(job, for_details->kept ? for_details : needed, error);
    }
    selection_free(&for_strip);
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

/* The passes over the whole trace. */
typedef struct survey {
    report_job *job;
    analysis_pass pass;
    bool times_frames; /* On the driver. */
    reel_status status;
    reel_error error;
} survey;

static void *run_survey(void *user) {
    survey *self = user;
    report_job *job = self->job;
    self->pass.user = &job->movie;
    self->pass.observe = watch_record;
    self->status = shader_part_gather(&job->shaders, self->pass.input->trace, &self->error);
    if (self->status == REEL_OK) {
        self->status =
            overview_build(&job->overview, self->pass, &job->shaders, self->times_frames, &self->error);
    }
    return NULL;
}

/*
 * When the frames are given, the survey needs no driver, and what they need can be found meanwhile. The
 * driver and the caller's progress stay on the caller's thread.
 */
static reel_status survey_and_select(report_job *job, const reel_set *detailed, selection *for_details,
                                     reel_error *error) {
    survey whole = {job, job->pass, .times_frames = detailed->count == 0};
    pthread_t thread;
    reel_status status = REEL_OK;
    whole.pass.progress = detailed->count ? (reel_progress){0} : job->pass.progress;
    if (detailed->count && pthread_create(&thread, NULL, run_survey, &whole) == 0) {
        status = select_frames(job, detailed, for_details, error);
        pthread_join(thread, NULL);
    } else {
        run_survey(&whole);
    }
    return whole.status == REEL_OK ? status : error_copy(error, &whole.error);
}

static reel_status build(report_job *self, const reel_set *detailed, reel_error *error) {
    selection for_details = {0};
    reel_status status = survey_and_select(self, detailed, &for_details, error);
    if (status == REEL_OK) {
        self->result->frames = overview_frame_count(&self->overview);
        self->result->lack = self->pass.analysis->summary.lack;
        filmstrip_choose(&self->strip, &self->overview, detailed);
        movie_lend_stills(&self->movie, &self->strip, &self->document);
        status = shader_part_write(&self->shaders, &self->document, error);
    }
    if (status == REEL_OK && self->strip.count > 0) {
        status = replay(self, &for_details, error);
    }
    selection_free(&for_details);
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
