/* A line for each kind of finding, with its advice and some of its calls. */
#include "analysis/findings/text.h"

#include "base/text.h"

#include <inttypes.h>

enum {
    CALLS_IN_FINDING = 6,
    TEXT_WIDTH = 100,
};

static void add_paragraph(bytes *out, const char *text) {
    while (*text) {
        size_t length = strlen(text);
        if (length > TEXT_WIDTH) {
            length = (size_t)((const char *)memrchr(text, ' ', TEXT_WIDTH) - text);
        }
        bytes_printf(out, "    %.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void describe_draws(bytes *out, uint64_t frame, const reel_analysis_finding *finding) {
    bytes_printf(out, "Frame %" PRIu64, frame);
    if (finding->amount != REEL_ANALYSIS_UNAVAILABLE) {
        bytes_printf(out, ", %s: %" PRId64, analysis_finding_names[finding->kind].unit, finding->amount);
    }
    bytes_printf(out, ". Call%s", text_plural(finding->call_count));
    for (size_t i = 0; i < finding->call_count && i < CALLS_IN_FINDING; i++) {
        bytes_printf(out, "%s %" PRIu64, i ? "," : "", finding->calls[i]);
        if (finding->earlier_calls) {
            bytes_printf(out, " (after %" PRIu64 ")", finding->earlier_calls[i]);
        }
    }
    if (finding->call_count > CALLS_IN_FINDING) {
        bytes_printf(out, " and %zu more", finding->call_count - CALLS_IN_FINDING);
    }
    bytes_puts(out, ".");
}

/* Shows the kind by the frame in which it has the most at stake, if any has it. */
static void add_example(bytes *out, const reel_analysis_summary *summary, reel_analysis_finding_kind kind) {
    const reel_analysis_finding *worst = NULL;
    uint64_t worst_frame = 0;
    for (size_t i = 0; i < summary->measured_frames; i++) {
        const reel_analysis_frame *frame = &summary->measurements[i];
        for (size_t j = 0; j < frame->finding_count; j++) {
            if (frame->findings[j].kind == kind && (!worst || frame->findings[j].amount > worst->amount)) {
                worst = &frame->findings[j];
                worst_frame = frame->frame;
            }
        }
    }
    if (worst) {
        bytes draws = {0};
        describe_draws(&draws, worst_frame, worst);
        add_paragraph(out, worst->message);
        add_paragraph(out, bytes_text(&draws));
        bytes_free(&draws);
    }
}

static void add_title(bytes *out, const reel_analysis_summary *summary, reel_analysis_finding_kind kind,
                      const char *noun) {
    int64_t calls = summary->findings[kind];
    bytes_printf(out, "  %s: ", analysis_finding_names[kind].title);
    if (calls > 0) {
        bytes_printf(out, "%" PRId64 " %s%s\n", calls, noun, text_plural((uint64_t)calls));
    } else {
        bytes_puts(out, calls ? "unavailable\n" : "none\n");
    }
}

void findings_write_measured(bytes *out, const reel_analysis_summary *summary) {
    bytes_puts(out, "\nFindings in the measured frames\n");
    for (size_t kind = 0; kind < MEASURED_KIND_COUNT; kind++) {
        add_title(out, summary, kind, "draw");
        add_example(out, summary, kind);
    }
}

/* Shows the calls of the last frame that has any, since the first frames only load. */
static void add_last_calls(bytes *out, const reel_analysis_finding *whole) {
    uint64_t frame = whole->frames[whole->call_count - 1];
    reel_analysis_finding last = finding_in_frame(whole, frame);
    add_paragraph(out, whole->message);
    bytes_printf(out, "    %s in all. In frame %" PRIu64 ":\n",
                 reel_format_size((uint64_t)whole->amount).text, frame);
    for (size_t i = 0; i < last.call_count && i < CALLS_IN_FINDING; i++) {
        bytes_printf(out, "      call %" PRIu64, last.calls[i]);
        if (last.earlier_calls) {
            bytes_printf(out, " (after %" PRIu64 ")", last.earlier_calls[i]);
        }
        bytes_printf(out, ": %s, %s\n", last.subjects[i], reel_format_size(last.amounts[i]).text);
    }
    if (last.call_count > CALLS_IN_FINDING) {
        bytes_printf(out, "      and %zu more\n", last.call_count - CALLS_IN_FINDING);
    }
}

void findings_write_counted(bytes *out, const reel_analysis_summary *summary) {
    const reel_analysis_finding *next = summary->trace_findings;
    bytes_puts(out, "\nFindings in all counted frames\n");
    for (size_t kind = MEASURED_KIND_COUNT; kind < REEL_FINDING_KIND_COUNT; kind++) {
        add_title(out, summary, kind, "call");
        if (summary->findings[kind] > 0) {
            add_last_calls(out, next++);
        }
    }
}
