/*
 * A pass without GL counts every frame. Then the driver replays only the filmstrip's frames and the calls
 * that trimming finds they depend on, so the cost of drawing does not grow with the trace.
 */
#include "report/report.h"

#include "inspect/trim/passes.h"
#include "report/detail.h"
#include "report/filmstrip.h"

#include <glreel/trace.h>
#include <inttypes.h>

enum {
    THUMBNAIL_SIDE = 192
};

typedef struct builder {
    const report_desc *desc;
    report_result *result;
    report_document document;
    overview overview;
    shader_part shaders;
    filmstrip strip;

    reel_replayer *replayer;
    analysis *analysis;
    analysis_summary summary;
    uint64_t frame;
    filmstrip_frame *shown; /* The strip's entry for `frame`, or NULL. */
    uint64_t shown_area;    /* Of the largest canvas that the frame has presented. */
    frame_detail detail;
} builder;

static void enter_frame(builder *self, uint64_t frame) {
    self->frame = frame;
    self->shown = filmstrip_find(&self->strip, frame);
    self->shown_area = 0;
    if (self->shown && self->shown->is_detailed) {
        detail_begin(&self->detail, frame, overview_frame(&self->overview, frame), &self->shaders,
                     self->replayer, &self->document);
    }
}

static reel_status take_thumbnail(builder *self, reel_error *error) {
    const webgl_context *context = self->replayer->session->context;
    uint64_t area = context ? (uint64_t)context->drawing_buffer.width * context->drawing_buffer.height : 0;
    if (area <= self->shown_area) {
        return REEL_OK;
    }
    picture image;
    reel_status status = camera_read_canvas(self->replayer, context->id, &image, error);
    if (status == REEL_OK && image.pixels) {
        self->shown_area = area;
        status = picture_shrink(&image, THUMBNAIL_SIDE, error);
        self->shown->thumbnail = status == REEL_OK ? patch_add(&self->document, NULL, &image) : 0;
    }
    picture_free(&image);
    return status;
}

static reel_status end_detail(builder *self, const analysis_frame *measured, reel_error *error) {
    self->shown->findings = measured->finding_count;
    self->result->findings += measured->finding_count;
    self->result->detailed[self->result->detailed_count++] = self->frame;
    reel_status status = detail_end(&self->detail, measured, error);
    detail_free(&self->detail);
    return status;
}

static reel_status replay_record(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    (void)index;
    builder *self = user;
    if (record->frame != self->frame) {
        enter_frame(self, record->frame);
    }
    bool is_detailed = self->shown && self->shown->is_detailed;
    if (is_detailed) {
        detail_before(&self->detail, record);
    }
    const analysis_frame *ended;
    reel_status status = analysis_execute(self->analysis, record,
                                          is_detailed ? ANALYSIS_MEASURE : ANALYSIS_SKIP, &ended, error);
    if (status != REEL_OK) {
        error_prefix(error, "%s", self->desc->name);
        return status;
    }
    self->result->replayed_draws += (record->function->flags & REEL_FLAG_DRAW) != 0;
    if (is_detailed) {
        detail_after(&self->detail, record);
    }
    if (self->shown && record->function->opcode == REEL_OP_present) {
        return take_thumbnail(self, error);
    }
    return ended ? end_detail(self, ended, error) : REEL_OK;
}

static reel_status replay_filmstrip(builder *self, reel_error *error) {
    const report_desc *desc = self->desc;
    trim_desc trim = {.path = desc->path,
                      .frames = &self->strip.set,
                      .driver = &desc->driver,
                      .progress = desc->progress,
                      .user = desc->user};
    selection needed;
    reel_status status = trim_select(&trim, &needed, &(trim_result){0}, error);
    if (status == REEL_OK) {
        status = analysis_create_replayer(&desc->driver, &self->replayer, error);
    }
    if (status == REEL_OK) {
        status = analysis_create(self->replayer, &self->analysis, error);
    }
    if (status == REEL_OK) {
        enter_frame(self, 0);
        status = trim_emit(&trim, &needed, "replaying", replay_record, self, error);
    }
    const analysis_frame *unended = NULL;
    if (status == REEL_OK) {
        status = analysis_finish(self->analysis, &unended, &self->summary, error);
    }
    selection_free(&needed);
    return status == REEL_OK && unended ? end_detail(self, unended, error) : status;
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
    write_names(json, "figure_names", analysis_figure_names, FIGURE_COUNT);
    write_names(json, "finding_names", analysis_finding_names, FINDING_KIND_COUNT);
    json_begin_array(json, "heat_colors");
    for (size_t level = 0; level < ANALYSIS_HEAT_LEVELS; level++) {
        json_begin_array(json, NULL);
        for (size_t channel = 0; channel < COUNT_OF(analysis_heat_colors[level]); channel++) {
            json_integer(json, NULL, analysis_heat_colors[level][channel]);
        }
        json_end_array(json);
    }
    json_end_array(json);
}

static reel_status write_trace_summary(const builder *self, json_writer *json, reel_error *error) {
    reel_reader *reader = NULL;
    reel_summary summary;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = self->desc->path}, &reader, error);
    if (status == REEL_OK) {
        bool is_damaged = self->overview.damage.status != REEL_OK;
        status = reel_reader_summary(reader, is_damaged, &summary, error);
    }
    if (status == REEL_OK) {
        /* It comes from the file, so it is parsed and written anew. */
        cJSON *tree = cJSON_Parse(reel_reader_summary_json(reader));
        json_tree(json, "trace", tree);
        cJSON_Delete(tree);
    }
    reel_reader_destroy(reader);
    return status;
}

static reel_status add_index(builder *self, reel_error *error) {
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "name", self->desc->name);
    json_string(&json, "lacks", self->desc->lacks);
    json_string(&json, "renderer", self->summary.renderer);
    json_string(&json, "clock", self->summary.clock);
    json_integer(&json, "shader_count", (int64_t)self->shaders.collection.shader_count);
    overview_write_json(&self->overview, &json);
    filmstrip_write_json(&self->strip, &self->overview, &json);
    write_legends(&json);
    reel_status status = write_trace_summary(self, &json, error);
    json_end_object(&json);
    document_add_json(&self->document, "report", 0, &json);
    return status;
}

reel_status report_write(const report_desc *desc, report_result *result, reel_error *error) {
    *result = (report_result){0};
    if (desc->frames && number_set_size(desc->frames) > REPORT_MAX_DETAILED_FRAMES) {
        return error_set(error, REEL_ERROR_LIMIT,
                         "a report details at most %d frames, not %" PRIu64 "; choose fewer",
                         REPORT_MAX_DETAILED_FRAMES, number_set_size(desc->frames));
    }
    builder self = {.desc = desc, .result = result};
    reel_status status = shader_part_gather(&self.shaders, desc->path, error);
    if (status == REEL_OK) {
        status = overview_build(&self.overview, desc, &self.shaders, error);
    }
    if (status == REEL_OK) {
        result->frames = overview_frame_count(&self.overview);
        result->damage = self.overview.damage;
        filmstrip_choose(&self.strip, &self.overview, desc->frames);
        status = shader_part_write(&self.shaders, &self.document, error);
    }
    if (status == REEL_OK && self.strip.count > 0) {
        status = replay_filmstrip(&self, error);
    }
    if (status == REEL_OK) {
        status = add_index(&self, error);
    }
    if (status == REEL_OK) {
        status = document_save(&self.document, desc->output, &result->size, error);
    }
    detail_free(&self.detail);
    analysis_destroy(self.analysis);
    reel_replayer_destroy(self.replayer);
    shader_part_free(&self.shaders);
    overview_free(&self.overview);
    document_free(&self.document);
    return status;
}
