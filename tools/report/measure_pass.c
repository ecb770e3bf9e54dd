/* Measures the detailed frames, and adds their figures and heat maps. */
#include "report/passes.h"
#include "report/patch.h"

enum {
    MAX_HEAT_MAPS = 64 /* In one frame. */
};

static reel_status write_heat_map(json_writer *json, report_document *document,
                                  const reel_analysis_target *target, reel_error *error) {
    picture heat = {0};
    reel_status status = target->layers ? analysis_heat_map(target, &heat, error) : REEL_OK;
    if (status == REEL_OK) {
        status = picture_shrink(&heat, PATCH_MAX_SIDE, error);
    }
    json_integer(json, NULL, status == REEL_OK && heat.pixels ? patch_add(document, NULL, &heat) : 0);
    picture_free(&heat);
    return status;
}

static reel_status add_frame(void *user, const reel_analysis_frame *measured, reel_error *error) {
    report_job *job = user;
    filmstrip_find(&job->strip, measured->frame)->findings = measured->finding_count;
    job->result->findings += measured->finding_count;
    job->result->detailed[job->result->detailed_count++] = measured->frame;
    reel_status status = REEL_OK;
    json_writer json = {0};
    json_begin_object(&json, NULL);
    analysis_write_frame(&json, "analysis", measured);
    json_begin_array(&json, "heat_maps");
    for (size_t i = 0; status == REEL_OK && i < measured->target_count && i < MAX_HEAT_MAPS; i++) {
        status = write_heat_map(&json, &job->document, &measured->targets[i], error);
    }
    json_end_array(&json);
    json_end_object(&json);
    document_add_json(&job->document, "measures", measured->frame, &json);
    return status;
}

reel_status report_measure(report_job *job, const selection *needed, reel_error *error) {
    job->pass.user = job;
    job->pass.take_frame = add_frame;
    return analysis_measure(&job->pass, needed, error);
}
