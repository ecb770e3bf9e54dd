/* The slow frames as JSON and for a terminal. */
#include "analysis/times/times.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHOWN_LATE_LOADS = 5
};

const char *const time_cause_names[REEL_CAUSE_COUNT] = {"draws", "compiles", "uploads",
                                                        "reads", "script",   "other"};

/* To a microsecond. A negative time is one that is not known. */
static void write_time(json_writer *json, const char *key, double milliseconds) {
    json_number(json, key, milliseconds < 0 ? NAN : round(milliseconds * 1000) / 1000);
}

static void write_call(json_writer *json, uint64_t call) {
    if (call == REEL_NO_CALL) {
        json_null(json, "call");
    } else {
        json_integer(json, "call", (int64_t)call);
    }
}

static void write_slow_frame(json_writer *json, const reel_slow_frame *slow) {
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)slow->frame);
    json_integer(json, "first_frame", (int64_t)slow->first_frame);
    json_integer(json, "last_frame", (int64_t)slow->last_frame);
    json_string(json, "cause", time_cause_names[slow->cause]);
    write_call(json, slow->call);
    write_time(json, "ms", slow->milliseconds);
    json_begin_object(json, "parts_ms");
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        write_time(json, time_cause_names[cause], slow->parts[cause]);
    }
    json_end_object(json);
    write_time(json, "recorded_ms", slow->recorded_milliseconds);
    write_time(json, "replayed_ms", slow->replayed_milliseconds);
    json_end_object(json);
}

static void write_late_load(json_writer *json, const reel_late_load *load) {
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)load->frame);
    write_call(json, load->call);
    json_integer(json, "compiles", load->compiles);
    json_integer(json, "links", load->links);
    json_integer(json, "uploaded_bytes", (int64_t)load->uploaded_bytes);
    write_time(json, "ms", load->milliseconds);
    json_end_object(json);
}

void times_write_json(json_writer *json, const reel_frame_times *result) {
    json_begin_object(json, "times");
    write_time(json, "usual_ms", result->usual_milliseconds);
    json_bool(json, "has_page_times", result->has_page_times);
    json_integer(json, "loading_frames", (int64_t)result->loading_frames);
    json_integer(json, "slow_frames", (int64_t)result->slow_frames);
    json_integer(json, "late_load_frames", (int64_t)result->late_load_frames);
    json_integer(json, "replayed_frames", (int64_t)result->replayed_frames);
    json_string(json, "replay_failure",
                result->replay_failure.status ? result->replay_failure.message : NULL);
    json_end_object(json);
    json_begin_array(json, "slowest_frames");
    for (size_t i = 0; i < result->slowest_count; i++) {
        write_slow_frame(json, &result->slowest[i]);
    }
    json_end_array(json);
    json_begin_array(json, "late_loads");
    for (size_t i = 0; i < result->late_load_count; i++) {
        write_late_load(json, &result->late_loads[i]);
    }
    json_end_array(json);
}

void times_write_frame(json_writer *json, const frame_time *frame) {
    write_time(json, "ms", frame ? times_total(frame) : -1);
    json_string(json, "cause", frame && frame->is_slow ? time_cause_names[frame->cause] : NULL);
    json_bool(json, "loading", frame && frame->is_loading);
}

static void add_cell(bytes *out, double milliseconds) {
    if (milliseconds < 0) {
        bytes_printf(out, " %8s", "-");
    } else {
        bytes_printf(out, " %8.1f", milliseconds);
    }
}

static void add_slow_frame(bytes *out, const reel_slow_frame *slow) {
    bytes_printf(out, "  %7" PRIu64, slow->frame);
    add_cell(out, slow->milliseconds);
    bytes_printf(out, "  %-8s", time_cause_names[slow->cause]);
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        add_cell(out, slow->parts[cause]);
    }
    add_cell(out, slow->recorded_milliseconds);
    add_cell(out, slow->replayed_milliseconds);
    if (slow->call != REEL_NO_CALL) {
        bytes_printf(out, "  call %" PRIu64, slow->call);
    }
    if (slow->first_frame < slow->last_frame) {
        bytes_printf(out, "  frames %" PRIu64 "-%" PRIu64, slow->first_frame, slow->last_frame);
    }
    bytes_puts(out, "\n");
}

static void add_slowest(bytes *out, const reel_frame_times *result) {
    bytes_printf(out, "  %7s %8s  %-8s", "frame", "ms", "cause");
    for (size_t cause = 0; cause < REEL_CAUSE_COUNT; cause++) {
        bytes_printf(out, " %8s", time_cause_names[cause]);
    }
    bytes_puts(out, " recorded replayed\n");
    for (size_t i = 0; i < result->slowest_count; i++) {
        add_slow_frame(out, &result->slowest[i]);
    }
    if (!result->has_page_times) {
        bytes_puts(
            out, "  This trace has only the length of each frame, so a short pause can look like script.\n");
    }
}

static void add_late_loads(bytes *out, const reel_frame_times *result) {
    bytes_printf(out, "\nCompiles and big uploads in mid-play: %" PRIu64 " frame%s\n",
                 result->late_load_frames, text_plural(result->late_load_frames));
    for (size_t i = 0; i < result->late_load_count && i < SHOWN_LATE_LOADS; i++) {
        const reel_late_load *load = &result->late_loads[i];
        bytes_printf(out, "  frame %" PRIu64 ", call %" PRIu64 ":", load->frame, load->call);
        if (load->compiles || load->links) {
            bytes_printf(out, " %u compile%s, %u link%s,", load->compiles, text_plural(load->compiles),
                         load->links, text_plural(load->links));
        }
        if (load->uploaded_bytes) {
            bytes_printf(out, " %s uploaded,", reel_format_size(load->uploaded_bytes).text);
        }
        bytes_printf(out, " in a frame of %.1f ms\n", load->milliseconds);
    }
    if (result->late_load_frames > SHOWN_LATE_LOADS) {
        bytes_printf(out, "  and %" PRIu64 " more\n", result->late_load_frames - SHOWN_LATE_LOADS);
    }
}

void times_write_text(bytes *out, const reel_frame_times *result) {
    if (result->usual_milliseconds > 0 || result->slow_frames) {
        bytes_printf(out,
                     "\nSlow frames: %" PRIu64 ". A usual frame takes %.1f ms, and %" PRIu64
                     " that load%s left out.\n",
                     result->slow_frames, result->usual_milliseconds, result->loading_frames,
                     result->loading_frames == 1 ? "s is" : " are");
    }
    if (result->slowest_count) {
        add_slowest(out, result);
    }
    if (result->replay_failure.status != REEL_OK) {
        bytes_puts(out, "  The timed replay stopped early: ");
        text_append_printable(out, result->replay_failure.message, strlen(result->replay_failure.message));
        bytes_puts(out, "\n");
    }
    if (result->late_load_frames) {
        add_late_loads(out, result);
    }
}
