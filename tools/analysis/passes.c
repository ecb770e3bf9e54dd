/* Counts a trace without GL, and times and measures some of its frames on a driver. */
#include "analysis/passes.h"

#include "play/replayer.h"

#include <glreel/play.h>

static reel_status take_measured(analysis_pass *pass, const reel_analysis_frame *frame, reel_error *error) {
    int64_t longest = 0;
    for (const reel_analysis_draw *draw = frame->draws; draw && draw < frame->draws + frame->draw_count;
         draw++) {
        if (draw->figures.values[REEL_FIGURE_NANOSECONDS] > longest) {
            longest = draw->figures.values[REEL_FIGURE_NANOSECONDS];
            times_name_draw(&pass->analysis->times, frame->frame, draw->call);
        }
    }
    return pass->take_frame(pass->user, frame, error);
}

static reel_status run_record(analysis_pass *pass, const reel_record *record, analysis_level level,
                              reel_error *error) {
    const reel_analysis_frame *ended;
    reel_status status = analysis_execute(pass->analysis, record, level, &ended, error);
    if (status != REEL_OK) {
        reel_error_prefix(error, "%s", pass->name);
        return status;
    }
    return ended && ended->is_measured ? take_measured(pass, ended, error) : REEL_OK;
}

/* What a chosen frame leaves in an image may be read in a later one, so counting goes on until that is known.
 */
static bool is_done_after(analysis_pass *pass, const reel_record *record) {
    uint64_t next;
    if (record->function->opcode == REEL_OP_endFrame && pass->frames && pass->frames->count &&
        !reel_set_next(pass->frames, record->frame + 1, &next)) {
        pass->frames_past++;
    }
    return pass->frames_past > (pass->analysis->unread.open_count ? LEFTOVER_FRAMES + 1 : 0);
}

static reel_status count_record(void *user, const reel_record *record, reel_error *error) {
    analysis_pass *pass = user;
    webgl_session *session = pass->analysis->replayer->session;
    bool is_chosen = reel_set_chooses(pass->frames, record->frame);
    reel_status status = run_record(pass, record, is_chosen ? ANALYSIS_COUNT : ANALYSIS_SKIP, error);
    if (status == REEL_OK && pass->frames_past == 0) {
        if (pass->observe) {
            pass->observe(pass->user, session, record);
        }
        status = times_add(&pass->analysis->times, session, record, is_chosen)
                     ? bindings_add(pass->analysis->bindings, session, record, is_chosen, error)
                     : error_out_of_memory(error);
    }
    return status == REEL_OK && is_done_after(pass, record) ? REEL_END : status;
}

reel_status analysis_count(analysis_pass *pass, reel_error *error) {
    reel_analysis *self = pass->analysis;
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    analysis_attach(self, replayer);
    reel_play_desc play = {.reader = pass->input->reader,
                           .user = pass,
                           .before = count_record,
                           .progress = pass->progress,
                           .activity = "counting"};
    reel_error ending;
    status = reel_play(&play, &ending);
    /* A call that fails after the chosen frames is not theirs. Damage there is still judged. */
    status = pass->frames_past && status != REEL_ERROR_MEMORY ? REEL_OK : status;
    self->is_damaged = status == REEL_ERROR_INCOMPLETE;
    status = reel_input_judge(pass->input, status, &ending);
    if (status == REEL_ERROR_INCOMPLETE) {
        self->summary.lack = ending;
    }
    const reel_analysis_frame *unended;
    bool is_usable = status == REEL_OK || status == REEL_ERROR_INCOMPLETE;
    status = is_usable ? analysis_finish(self, &unended, error) : error_copy(error, &ending);
    reel_replayer_destroy(replayer);
    return status == REEL_OK ? bindings_finish(self->bindings, &self->summary.bindings, error) : status;
}

reel_status analysis_time(analysis_pass *pass, bool uses_driver, reel_error *error) {
    const reel_analysis_summary *summary = &pass->analysis->summary;
    frame_times *times = &pass->analysis->times;
    for (size_t i = 0; i < summary->frames; i++) {
        frame_time *frame = times_find(times, summary->timeline[i].frame);
        if (frame) {
            frame->primitives = summary->timeline[i].counts.primitives;
        }
    }
    if (!times_end_counting(times)) {
        return error_out_of_memory(error);
    }
    reel_status status =
        uses_driver ? times_replay(times, pass->input, pass->driver, pass->progress, error) : REEL_OK;
    return status != REEL_OK || times_judge(times) ? status : error_out_of_memory(error);
}

reel_trim_desc analysis_trimming(analysis_pass *pass) {
    return (reel_trim_desc){.path = pass->input->trace,
                            .frames = pass->frames,
                            .driver = pass->driver,
                            .progress = pass->progress};
}

static reel_status measure_record(void *user, uint64_t index, const reel_record *record, reel_error *error) {
    (void)index;
    analysis_pass *pass = user;
    bool is_chosen = reel_set_has(pass->frames, record->frame);
    return run_record(pass, record, is_chosen ? ANALYSIS_MEASURE : ANALYSIS_SKIP, error);
}

reel_status analysis_measure(analysis_pass *pass, const selection *needed, reel_error *error) {
    reel_replayer *replayer;
    reel_status status = analysis_create_replayer(pass->driver, &replayer, error);
    if (status != REEL_OK) {
        reel_error_prefix(error, "cannot measure (--measure 0 needs no driver)");
        return status;
    }
    analysis_attach(pass->analysis, replayer);
    reel_trim_desc trimming = analysis_trimming(pass);
    const reel_analysis_frame *unended = NULL;
    status = trim_emit(&trimming, needed, "measuring", measure_record, pass, error);
    if (status == REEL_OK) {
        status = analysis_finish(pass->analysis, &unended, error);
    }
    reel_replayer_destroy(replayer);
    return status == REEL_OK && unended ? pass->take_frame(pass->user, unended, error) : status;
}
