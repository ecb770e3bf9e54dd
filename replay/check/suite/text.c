/* The result of a checked trace in words. */
#include "check/suite/suite.h"

#include "base/text.h"
#include "check/pair/walk.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    const char *label;
} verdicts[] = {
    [REEL_VERDICT_NOT_FINISHED] = {"not finished", "NOT FINISHED"},
    [REEL_VERDICT_PASSED] = {"passed", "PASS"},
    [REEL_VERDICT_UPDATED] = {"updated", "UPDATED"},
    [REEL_VERDICT_FAILED] = {"failed", "FAIL"},
    [REEL_VERDICT_CRASHED] = {"crashed", "CRASH"},
    [REEL_VERDICT_TIMED_OUT] = {"timeout", "TIMEOUT"},
    [REEL_VERDICT_UNSUPPORTED] = {"unsupported", "UNSUPPORTED"},
    [REEL_VERDICT_INCOMPLETE] = {"incomplete", "INCOMPLETE"},
    [REEL_VERDICT_UNCHECKED] = {"unchecked", "UNCHECKED"},
    [REEL_VERDICT_ERROR] = {"error", "ERROR"},
    [REEL_VERDICT_NO_DRIVER] = {"no driver", "NO DRIVER"},
};

static const char *const subject_nouns[CHECK_SUBJECTS] = {"error", "result", "pixel read", "picture"};

const char *reel_verdict_name(reel_verdict verdict) {
    return verdicts[verdict].name;
}

static void append_count(bytes *out, const char *before, uint64_t count, const char *noun) {
    bytes_printf(out, "%s%" PRIu64 " %s%s", before, count, noun, text_plural(count));
}

void check_describe_difference(bytes *out, const reel_kept_difference *difference) {
    bool is_picture = difference->subject == REEL_SUBJECT_PICTURE;
    bytes_printf(out, "frame %" PRIu64 ", %scall %" PRIu64 "%s%s: %s", difference->frame,
                 is_picture ? "the picture after " : "", difference->call, is_picture ? "" : ", ",
                 difference->call_text, difference->message);
}

static void describe_failure(bytes *out, const reel_check_result *result) {
    const reel_check_counts *counts = &result->counts;
    const char *separator = "";
    for (int subject = CHECK_SUBJECTS - 1; subject >= 0; subject--) {
        if (counts->differing[subject] > 0) {
            bytes_printf(out, "%s%" PRIu64, separator, counts->differing[subject]);
            append_count(out, " of ", counts->compared[subject], subject_nouns[subject]);
            separator = ", ";
        }
    }
    if (*separator) {
        bytes_puts(out, check_differing(result) == 1 ? " differs" : " differ");
    }
    if (result->goldens_lacking > 0) {
        append_count(out, separator, result->goldens_lacking, "golden");
        bytes_puts(out, " cannot be read");
        separator = ", ";
    }
    if (result->goldens_unused > 0) {
        append_count(out, separator, result->goldens_unused, "golden");
        bytes_puts(out, result->goldens_unused == 1 ? " is left over" : " are left over");
    }
    if (result->difference_count > 0) {
        bytes_printf(out, ", first in frame %" PRIu64 " at call %" PRIu64, result->differences[0].frame,
                     result->differences[0].call);
    }
}

void check_describe_outcome(bytes *out, const reel_checked_trace *trace) {
    const reel_check_result *result = &trace->result;
    if (check_is_unexpected_pass(trace)) {
        bytes_puts(out, "it passes, so take it out of the known failures");
    } else if (result->verdict == REEL_VERDICT_FAILED) {
        describe_failure(out, result);
    } else if (result->verdict == REEL_VERDICT_UPDATED) {
        append_count(out, "wrote ", result->goldens_written, "golden");
        if (check_differing(result) > 0) {
            bytes_puts(out, ", although against the trace ");
            describe_failure(out, result);
        }
    } else if (result->verdict == REEL_VERDICT_PASSED) {
        append_count(out, "", result->counts.frames, "frame");
        append_count(out, ", ", result->counts.calls, "call");
    } else {
        bytes_puts(out, result->message);
    }
}

/* One line, whatever a trace or a driver put into it. */
static void add_line(bytes *out, bytes *line) {
    text_append_printable(out, bytes_text(line), line->size);
    bytes_puts(out, "\n");
    line->size = 0;
}

static void describe_counts(bytes *line, const reel_check_result *result) {
    const reel_check_counts *counts = &result->counts;
    if (check_compared(result) == 0) {
        bytes_puts(line, "compared nothing");
    }
    for (int subject = CHECK_SUBJECTS - 1; subject >= 0 && check_compared(result) > 0; subject--) {
        const char *before = subject == REEL_SUBJECT_PICTURE ? "compared " : ", ";
        append_count(line, subject == 0 ? " and " : before, counts->compared[subject],
                     subject_nouns[subject]);
    }
    bytes_printf(line, "; skipped %" PRIu64 " as implementation-defined", counts->skipped);
    if (counts->undecided > 0) {
        bytes_printf(line, " and %" PRIu64 " for missing data", counts->undecided);
    }
    if (counts->choices > 0) {
        append_count(line, "; found ", counts->choices, "free choice");
        bytes_puts(line, " within the rules");
    }
}

static void describe_coverage(bytes *line, const reel_check_counts *counts) {
    bytes_printf(line, "compared the pixels of %" PRIu64, counts->compared_frames);
    append_count(line, " of ",
                 counts->frames > counts->compared_frames ? counts->frames : counts->compared_frames,
                 "frame");
    if (counts->digests > 0) {
        append_count(line, "; ", counts->digests, "picture");
        bytes_puts(line, " by a digest");
    }
    if (counts->replayed > 0) {
        append_count(line, "; ", counts->replayed, "picture");
        bytes_puts(line, " from the replay that trim made, not from the browser");
    }
}

static void describe_tolerance(bytes *line, const reel_check_result *result) {
    const reel_check_counts *counts = &result->counts;
    bytes text = {0};
    const char *tolerance = check_tolerance_text(&text, result);
    if (check_compared_pixels(result) == 0) {
        bytes_printf(line, "no pixels were compared; replayed on %s", result->renderer);
    } else if (strcmp(tolerance, "exact") == 0) {
        bytes_printf(line, "pixels were compared exactly, on %s", result->renderer);
    } else {
        bytes_printf(line, "pixels were compared with --tolerance %s", tolerance);
        if (counts->tolerated > 0) {
            bytes_printf(line, " (%" PRIu64 " needed it", counts->tolerated);
            bytes_printf(line, isfinite(counts->lowest_psnr) ? ", the worst at %.1f dB)" : ")",
                         counts->lowest_psnr);
        }
        bytes_printf(line, ", on %s; recorded on %s", result->renderer,
                     *result->recorded_renderer ? result->recorded_renderer : "an unknown renderer");
    }
    bytes_free(&text);
}

static void add_writers(bytes *out, const reel_pixel_writers *writers) {
    bytes line = {0};
    for (const reel_pixel_writer *writer = writers->calls; writer < writers->calls + writers->count;
         writer++) {
        append_count(&line, "  ", writer->pixels, "pixel");
        bytes_puts(&line, " last written by ");
        walk_describe_place(&line, writer->opcode, writer->call, writer->call_text);
        if (writer->program) {
            bytes_printf(&line, ", with program#%u", writer->program);
        }
        add_line(out, &line);
    }
    if (writers->count > 0 && writers->other_pixels > 0) {
        append_count(&line, "  ", writers->other_pixels, "pixel");
        bytes_puts(&line, " last written by other calls");
        add_line(out, &line);
    }
    bytes_free(&line);
}

void check_describe_details(bytes *out, const reel_checked_trace *trace) {
    const reel_check_result *result = &trace->result;
    bytes line = {0};
    bytes path = {0};
    for (size_t i = 0; i < result->difference_count; i++) {
        const reel_kept_difference *difference = &result->differences[i];
        check_describe_difference(&line, difference);
        add_line(out, &line);
        for (int which = 0; which < CHECK_PICTURES; which++) {
            if (*difference->pictures[which]) {
                bytes_printf(&line, "  %-10s  %s", check_picture_names[which],
                             check_path(&path, trace, difference->pictures[which]));
                add_line(out, &line);
            }
        }
        if (trace->writers) {
            add_writers(out, &trace->writers[i]);
        }
    }
    uint64_t all = check_faults(result);
    if (all > result->difference_count) {
        bytes_printf(out, "and %" PRIu64 " more\n", all - result->difference_count);
    }
    if (trace->has_page) {
        bytes_printf(&line, "to look at them, open %s", check_path(&path, trace, CHECK_PAGE_NAME));
        add_line(out, &line);
    }
    if (trace->bisect_command) {
        bytes_printf(&line, "to find the first call that goes wrong, run: %s", trace->bisect_command);
        add_line(out, &line);
    }
    if (result->verdict == REEL_VERDICT_FAILED && *result->message) {
        bytes_printf(&line, "also, %s", result->message);
        add_line(out, &line);
    }
    if (result->goldens_written > 0 && result->verdict != REEL_VERDICT_UPDATED &&
        result->verdict != REEL_VERDICT_ERROR) {
        append_count(&line, "wrote ", result->goldens_written, "golden");
        add_line(out, &line);
    }
    if (result->goldens_were_kept) {
        bytes_puts(out, result->verdict == REEL_VERDICT_FAILED && !*result->message
                            ? "the goldens stay as they were; if this replay is right, add --force\n"
                            : "the goldens stay as they were\n");
    }
    if (*result->renderer && result->verdict != REEL_VERDICT_ERROR) {
        describe_counts(&line, result);
        add_line(out, &line);
        if (check_compared_pixels(result) > 0) {
            describe_coverage(&line, &result->counts);
            add_line(out, &line);
        }
        describe_tolerance(&line, result);
        add_line(out, &line);
    }
    bytes_free(&line);
    bytes_free(&path);
}

void reel_check_write_text(const reel_checked_trace *trace, FILE *stream) {
    bool is_excused = trace->is_known_failure && check_is_failure(trace->result.verdict);
    const char *label =
        check_is_unexpected_pass(trace) ? "UNEXPECTED PASS" : verdicts[trace->result.verdict].label;
    bytes text = {0};
    check_describe_outcome(&text, trace);
    reel_print_line(stream, "%s%s  %s: %s", is_excused ? "KNOWN " : "", label, trace->path,
                    bytes_text(&text));
    text.size = 0;
    check_describe_details(&text, trace);
    for (const char *line = bytes_text(&text), *end; (end = strchr(line, '\n')); line = end + 1) {
        fprintf(stream, "      %.*s\n", (int)(end - line), line);
    }
    bytes_free(&text);
}
