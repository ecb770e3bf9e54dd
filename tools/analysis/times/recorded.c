/* What the trace itself says of each frame: its times, its work, and whether it loads. */
#include "analysis/counts.h"
#include "analysis/times/times.h"
#include "analysis/times/usual.h"
#include "base/json_reader.h"

enum {
    BIG_UPLOAD_BYTES = 1000000,
    BIG_UPLOAD_FACTOR = 4, /* Times a usual frame's uploads. */
    STEADY_FRAMES = 8,
};

static float milliseconds_of(const reel_value *microseconds) {
    return (float)microseconds->integer / 1000;
}

static void open_frame(frame_times *self, bool is_chosen) {
    self->has_open_frame = true;
    self->open = (frame_time){.is_chosen = is_chosen};
    self->largest_upload = 0;
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        self->open.calls[cause] = REEL_NO_CALL;
    }
}

static void note_first(frame_time *frame, reel_time_cause cause, uint64_t call) {
    frame->calls[cause] = call < frame->calls[cause] ? call : frame->calls[cause];
}

static void add_call(frame_times *self, const webgl_session *session, const reel_record *record) {
    frame_time *frame = &self->open;
    reel_opcode opcode = record->function->opcode;
    uint32_t flags = record->function->flags;
    if (flags & REEL_FLAG_DRAW && session->effect.drew) {
        const int32_t *viewport = session->context->settings.viewport;
        frame->draws++;
        frame->drawn_area += (uint64_t)viewport[2] * (uint64_t)viewport[3];
    } else if (opcode == REEL_OP_compileShader || opcode == REEL_OP_linkProgram) {
        frame->compiles += opcode == REEL_OP_compileShader;
        frame->links += opcode == REEL_OP_linkProgram;
        note_first(frame, REEL_CAUSE_COMPILES, record->call);
    } else if (flags & REEL_FLAG_WAITS) {
        note_first(frame, REEL_CAUSE_READS, record->call);
    } else if (flags & REEL_FLAG_UPLOAD) {
        uint64_t size = count_uploaded_bytes(record);
        frame->uploaded_bytes += size;
        if (size > self->largest_upload) {
            self->largest_upload = size;
            frame->calls[REEL_CAUSE_UPLOADS] = record->call;
        }
    }
}

static void add_page_time(frame_times *self, const reel_value *args) {
    frame_time *frame = &self->open;
    frame->has_page_time = true;
    frame->recorded[REEL_CAUSE_COMPILES] = milliseconds_of(&args[0]);
    frame->recorded[REEL_CAUSE_UPLOADS] = milliseconds_of(&args[1]);
    frame->recorded[REEL_CAUSE_READS] = milliseconds_of(&args[2]);
    self->busy = milliseconds_of(&args[3]);
    self->waiting = milliseconds_of(&args[4]);
}

static bool end_frame(frame_times *self, int64_t time) {
    frame_time *frame = &self->open;
    float *recorded = frame->recorded;
    int64_t end = time > self->start ? time : self->start;
    float length = (float)(end - self->start) / 1000;
    /* The shim starts to watch the thread only when the first frame ends. */
    if (frame->has_page_time && times_count(self) > 0) {
        recorded[REEL_CAUSE_SCRIPT] = fmaxf(self->busy - frame->recorder - times_sum(recorded), 0);
        length = self->busy + self->waiting;
    }
    recorded[REEL_CAUSE_OTHER] = fmaxf(length - frame->recorder - times_sum(recorded), 0);
    self->start = end;
    self->has_open_frame = false;
    self->result.has_page_times |= frame->has_page_time;
    return bytes_append(&self->frames, frame, sizeof *frame);
}

static bool says_deterministic(const reel_value *info) {
    cJSON *page = json_parse(info->data, info->size);
    bool is_deterministic = cJSON_IsTrue(json_member(page, "deterministic"));
    cJSON_Delete(page);
    return is_deterministic;
}

bool times_add(frame_times *self, const webgl_session *session, const reel_record *record, bool is_chosen) {
    if (!self->has_open_frame) {
        open_frame(self, is_chosen);
    }
    switch (record->function->opcode) {
    case REEL_OP_page:
        self->is_deterministic = says_deterministic(&record->args[0]);
        break;
    case REEL_OP_recorderTime:
        self->open.recorder = milliseconds_of(&record->args[0]);
        break;
    case REEL_OP_pageTime:
        add_page_time(self, record->args);
        break;
    case REEL_OP_endFrame:
        return end_frame(self, record->args[0].integer);
    default:
        if (call_has_run(session, record)) {
            add_call(self, session, record);
        }
    }
    return true;
}

/* Play has begun once a few frames in a row draw about as much as is usual, and load nothing. */
static size_t find_start_of_play(const frame_times *self, float usual_draws) {
    size_t steady = 0;
    for (size_t i = 1; i < times_count(self); i++) {
        const frame_time *frame = times_at(self, i);
        steady = !times_loads(frame) && (float)frame->draws >= usual_draws / 2 ? steady + 1 : 0;
        if (steady == STEADY_FRAMES) {
            return i + 1;
        }
    }
    return 0;
}

/* A menu or a splash screen comes before play too, so only the frames that load and those after them count.
 */
static void mark_loading(frame_times *self, size_t start_of_play) {
    size_t last_load = 0;
    for (size_t i = 0; i < times_count(self); i++) {
        frame_time *frame = times_at(self, i);
        last_load = i < start_of_play && times_loads(frame) ? i : last_load;
        frame->is_loading = i <= last_load + QUEUED_FRAMES;
        self->result.loading_frames += frame->is_loading && frame->is_chosen;
    }
}

static void list_late_loads(frame_times *self) {
    reel_frame_times *result = &self->result;
    result->late_loads = self->late_loads;
    for (size_t i = 0; i < times_count(self); i++) {
        const frame_time *frame = times_at(self, i);
        if (!frame->is_chosen || frame->is_loading || !times_loads(frame)) {
            continue;
        }
        result->late_load_frames++;
        if (result->late_load_count < REEL_LISTED_LATE_LOADS) {
            reel_time_cause cause =
                frame->compiles || frame->links ? REEL_CAUSE_COMPILES : REEL_CAUSE_UPLOADS;
            self->late_loads[result->late_load_count++] =
                (reel_late_load){i, frame->calls[cause], frame->compiles, frame->links,
                                 frame->has_big_upload ? frame->uploaded_bytes : 0};
        }
    }
}

bool times_end_counting(frame_times *self) {
    bytes draws = {0};
    bytes uploads = {0};
    for (size_t i = 0; i < times_count(self); i++) {
        usual_add(&draws, (float)times_at(self, i)->draws);
        usual_add(&uploads, (float)times_at(self, i)->uploaded_bytes);
    }
    float big_upload = fmaxf(BIG_UPLOAD_BYTES, BIG_UPLOAD_FACTOR * usual_take(&uploads));
    for (size_t i = 0; i < times_count(self); i++) {
        times_at(self, i)->has_big_upload = (float)times_at(self, i)->uploaded_bytes >= big_upload;
    }
    mark_loading(self, find_start_of_play(self, usual_take(&draws)));
    list_late_loads(self);
    bool is_whole = !draws.failed && !uploads.failed;
    bytes_free(&draws);
    bytes_free(&uploads);
    return is_whole;
}
