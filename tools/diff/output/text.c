/* The frames that differ and their changes, as lines for people. */
#include "base/text.h"
#include "diff/frame_diff.h"

#include <inttypes.h>

enum {
    MOST_LISTED_FRAMES = 50, /* Those that only repeat the one before do not count. */
    MOST_LISTED_CHANGES = 10,
    MOST_LISTED_RANGES = 20,
};

const char *text_step_name(step_kind kind) {
    static const char *const names[] = {
        [STEP_DRAW] = "draw", [STEP_CLEAR] = "clear", [STEP_BLIT] = "blit", [STEP_COPY] = "copy"};
    return names[kind];
}

static void add_line(bytes *out, const char *format, ...) REEL_PRINTF(2);

static void add_line(bytes *out, const char *format, ...) {
    bytes line = {0};
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(&line, format, arguments);
    va_end(arguments);
    text_append_printable(out, line.data, line.size);
    bytes_puts(out, "\n");
    bytes_free(&line);
}

static void describe_range(bytes *out, reel_range range) {
    bytes_printf(out, "%" PRIu64, range.first);
    if (range.last > range.first) {
        bytes_printf(out, "-%" PRIu64, range.last);
    }
}

static void describe_difference(bytes *out, const char *place, const difference *found) {
    if (!found->has_value[0]) {
        add_line(out, "%s%s is new: %s", place, found->name, found->values[1]);
    } else if (!found->has_value[1]) {
        add_line(out, "%s%s is gone: it was %s", place, found->name, found->values[0]);
    } else {
        add_line(out, "%s%s was %s, is %s", place, found->name, found->values[0], found->values[1]);
    }
}

static void describe_change(bytes *out, const change *found) {
    size_t side = found->kind != CHANGE_LOST;
    bytes start = {0};
    bytes_printf(&start, "  frame %" PRIu64 ", ", found->frame);
    if (found->step == STEP_DRAW) {
        bytes_printf(&start, "draw %" PRIu64 " of program %s: ", found->numbers[side], found->program);
    } else {
        bytes_printf(&start, "the %s at call %" PRIu64 ": ", text_step_name(found->step), found->calls[side]);
    }
    const char *place = bytes_text(&start);
    if (found->kind == CHANGE_MOVED) {
        bool is_draw = found->step == STEP_DRAW;
        add_line(out, "%smoved: it was %s %" PRIu64, place, is_draw ? "draw" : "call",
                 is_draw ? found->numbers[0] : found->calls[0]);
    } else if (found->kind != CHANGE_CHANGED) {
        add_line(out, "%s%s: %s", place, side ? "added" : "lost", found->summary);
    }
    for (size_t i = 0; i < found->difference_count; i++) {
        describe_difference(out, place, &found->differences[i]);
    }
    if (found->more_differences) {
        add_line(out, "%s%" PRIu64 " more difference%s", place, found->more_differences,
                 text_plural(found->more_differences));
    }
    bytes_free(&start);
}

static void describe_changes(bytes *out, const bytes *changes, uint64_t more) {
    for (size_t i = 0; i < BYTES_COUNT(changes, change); i++) {
        if (i < MOST_LISTED_CHANGES) {
            describe_change(out, &BYTES_ITEMS(changes, change)[i]);
        } else {
            more++;
        }
    }
    if (more) {
        add_line(out, "  and %" PRIu64 " more change%s", more, text_plural(more));
    }
}

static void describe_repeats(bytes *out, const listed_frames *listed) {
    if (listed->has_repeats) {
        bytes_printf(out, "frame%s ", listed->repeats.last > listed->repeats.first ? "s" : "");
        describe_range(out, listed->repeats);
        bytes_puts(out, ": the same things differ\n");
    }
}

bool text_is_full(const listed_frames *listed) {
    return listed->unlisted > 0;
}

void text_add_frame(listed_frames *listed, const differing_frame *frame) {
    if (text_is_full(listed) || (!frame->repeats && listed->count == MOST_LISTED_FRAMES)) {
        listed->unlisted++;
        return;
    }
    if (frame->repeats) {
        listed->repeats = (reel_range){frame->number + 1 - frame->repeats, frame->number};
        listed->has_repeats = true;
        return;
    }
    bytes *out = &listed->text;
    describe_repeats(out, listed);
    listed->has_repeats = false;
    listed->count++;
    add_line(out, "frame %" PRIu64 ": %.*s", frame->number, (int)frame->message.size, frame->message.data);
    describe_changes(out, &frame->causes, 0);
    describe_changes(out, &frame->changes->changes, frame->changes->more_changes);
    if (frame->changes->is_too_large) {
        add_line(out, "  it has too many draws to align");
    }
}

static void describe_pictures(bytes *out, const reel_frame_diff *self) {
    const reel_frame_diff_result *result = &self->result;
    uint64_t compared = result->compared_frames;
    if (result->frames.count == 0) {
        bytes_printf(out, "no picture differs in %" PRIu64 " frame%s", compared, text_plural(compared));
        if (self->suspect_count) {
            bytes_printf(out, ", though the draws of %" PRIu64 " do", self->suspect_count);
        } else if (compared) {
            bytes_puts(out, ": their draws get the same state and data");
        }
        return;
    }
    bytes_printf(out,
                 "pictures differ in %" PRIu64 " of %" PRIu64 " frame%s: ", reel_set_size(&result->frames),
                 compared, text_plural(compared));
    for (size_t i = 0; i < result->frames.count && i < MOST_LISTED_RANGES; i++) {
        bytes_puts(out, i ? "," : "");
        describe_range(out, result->frames.ranges[i]);
    }
    bytes_puts(out, result->frames.count > MOST_LISTED_RANGES ? ",..." : "");
}

void text_describe_verdict(bytes *out, const reel_frame_diff *self) {
    const uint64_t *counts = self->result.frame_counts;
    if (self->result.lacks_frames) {
        bytes_printf(out, "the old trace has %" PRIu64 " frame%s and the new one has %" PRIu64 "; ",
                     counts[0], text_plural(counts[0]), counts[1]);
    }
    describe_pictures(out, self);
}

void text_describe_frames(bytes *out, const reel_frame_diff *self) {
    const listed_frames *listed = &self->listed;
    bytes_append(out, listed->text.data, listed->text.size);
    describe_repeats(out, listed);
    if (listed->unlisted) {
        add_line(out, "and %" PRIu64 " more frame%s; --frames chooses some, and --json lists all",
                 listed->unlisted, text_plural(listed->unlisted));
    }
}

void reel_frame_diff_print(const reel_frame_diff *diff, FILE *stream) {
    bytes text = {0};
    text_describe_verdict(&text, diff);
    bytes_puts(&text, "\n");
    text_describe_frames(&text, diff);
    fputs(bytes_text(&text), stream);
    bytes_free(&text);
}
