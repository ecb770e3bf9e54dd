/* Replays the filmstrip's frames, for thumbnails and details. */
#include "inspect/state/canvas.h"
#include "report/detail.h"
#include "report/passes.h"

typedef struct pass {
    webgl_backend layer; /* First, so that a draw finds the rest. */
    report_job *job;
    reel_replayer *replayer;
    uint64_t frame;
    filmstrip_frame *shown; /* The strip's entry for `frame`, or NULL. */
    uint64_t shown_area;    /* Of the largest canvas that the frame has presented. */
    bool is_detailing;
    frame_detail detail;
    detail_room room;
} pass;

static void take_draw(webgl_context *context, const webgl_draw *draw) {
    pass *self = (pass *)context->session->backend;
    self->replayer->resolver.table.draw(context, draw);
    if (self->is_detailing && context->session->failure.status == REEL_OK) {
        geometry_add_part(&self->detail.geometry, context, draw);
    }
}

static void enter_frame(pass *self, uint64_t frame) {
    report_job *job = self->job;
    self->frame = frame;
    self->shown = filmstrip_find(&job->strip, frame);
    self->shown_area = 0;
    self->is_detailing = self->shown && self->shown->is_detailed;
    if (self->is_detailing) {
        detail_begin(&self->detail, frame, overview_frame(&job->overview, frame), &job->shaders,
                     self->replayer, &job->document, &self->room);
    }
}

static reel_status leave_frame(pass *self, reel_error *error) {
    reel_status status = self->is_detailing ? detail_end(&self->detail, error) : REEL_OK;
    detail_free(&self->detail);
    self->is_detailing = false;
    return status;
}

static reel_status take_thumbnail(pass *self, reel_error *error) {
    const webgl_context *context = self->replayer->session->context;
    uint64_t area = context ? (uint64_t)context->drawing_buffer.width * context->drawing_buffer.height : 0;
    if (area <= self->shown_area) {
        return REEL_OK;
    }
    picture image;
    reel_status status = canvas_read_picture(self->replayer, context->id, &image, error);
    if (status == REEL_OK && image.pixels) {
        self->shown_area = area;
        status = movie_make_still(&image, error);
        self->shown->thumbnail = status == REEL_OK ? patch_add(&self->job->document, NULL, &image) : 0;
    }
    picture_free(&image);
    return status;
}

static reel_status replay_record(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    (void)index;
    pass *self = user;
    if (record->frame != self->frame) {
        enter_frame(self, record->frame);
    }
    if (self->is_detailing) {
        detail_before(&self->detail, record);
    }
    reel_status status = reel_replayer_execute(self->replayer, record, NULL, error);
    if (status != REEL_OK) {
        reel_error_prefix(error, "%s", self->job->pass.name);
        return status;
    }
    self->job->result->replayed_draws += (record->function->flags & REEL_FLAG_DRAW) != 0;
    if (self->is_detailing) {
        detail_after(&self->detail, record);
    }
    if (self->shown && record->function->opcode == REEL_OP_present) {
        return take_thumbnail(self, error);
    }
    return record->function->opcode == REEL_OP_endFrame ? leave_frame(self, error) : REEL_OK;
}

reel_status report_take_pictures(report_job *job, const selection *needed, reel_error *error) {
    pass self = {.job = job, .room = detail_room_for(filmstrip_detailed_count(&job->strip))};
    reel_status status = reel_replayer_create(job->pass.driver, &self.replayer, error);
    if (status == REEL_OK) {
        snprintf(job->renderer, sizeof job->renderer, "%s", reel_replayer_renderer(self.replayer));
        self.layer = self.replayer->resolver.table;
        self.layer.draw = take_draw;
        self.replayer->session->backend = &self.layer;
        enter_frame(&self, 0);
        reel_trim_desc trimming = analysis_trimming(&job->pass);
        status = trim_emit(&trimming, needed, "replaying", replay_record, &self, error);
    }
    if (status == REEL_OK) {
        status = leave_frame(&self, error);
    }
    detail_free(&self.detail);
    reel_replayer_destroy(self.replayer);
    return status;
}
