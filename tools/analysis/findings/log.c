/* Sorts what was found by kind and call, and names each call once. */
#include "analysis/findings/log.h"

#include "analysis/counts.h"

#include <stdlib.h>

finding_subject subject_of_image(const bound_image *image) {
    return (finding_subject){image->object ? image->object->kind : REEL_KIND_CONTEXT, image->key.owner,
                             image->point >= WEBGL_DEPTH_POINT ? image->point : 0};
}

static int compare(uint64_t first, uint64_t second) {
    return (first > second) - (first < second);
}

static int in_order(const void *a, const void *b) {
    const logged_finding *first = a;
    const logged_finding *second = b;
    int order = compare(first->kind, second->kind);
    order = order ? order : compare(first->call, second->call);
    order = order ? order : compare(first->subject.point, second->subject.point);
    return order ? order : compare(first->subject.id, second->subject.id);
}

static void name_subject(bytes *out, finding_subject subject) {
    if (subject.kind != REEL_KIND_BUFFER) {
        const char *test = subject.point == WEBGL_DEPTH_POINT ? "depth" : "stencil";
        bytes_printf(out, "%s of ", subject.point ? test : "colour");
    }
    if (subject.kind == REEL_KIND_CONTEXT) {
        bytes_puts(out, "the canvas");
    } else {
        bytes_printf(out, "%s#%u", api_object_kind_name(subject.kind), subject.id);
    }
}

/* The entries are all of one kind. */
static bool gather(const logged_finding *entries, size_t count, arena *memory, reel_analysis_finding *whole) {
    uint64_t *calls = arena_array(memory, count, sizeof *calls);
    uint64_t *earlier_calls = arena_array(memory, count, sizeof *earlier_calls);
    uint64_t *frames = arena_array(memory, count, sizeof *frames);
    uint64_t *amounts = arena_array(memory, count, sizeof *amounts);
    const char **subjects = arena_array(memory, count, sizeof *subjects);
    *whole = (reel_analysis_finding){
        .kind = entries->kind,
        .message = finding_messages[entries->kind],
        .calls = calls,
        .earlier_calls = entries->kind == REEL_FINDING_STALLING_READ ? earlier_calls : NULL,
        .frames = frames,
        .subjects = subjects,
        .amounts = amounts,
    };
    bool is_whole = calls && earlier_calls && frames && amounts && subjects;
    bytes names = {0};
    for (size_t i = 0; is_whole && i < count; i++) {
        const logged_finding *entry = &entries[i];
        size_t place = whole->call_count;
        bytes_puts(&names, names.size ? ", " : "");
        name_subject(&names, entry->subject);
        amounts[place] += entry->amount;
        whole->amount = figure_sum(whole->amount, (int64_t)entry->amount);
        if (i + 1 == count || entries[i + 1].call != entry->call) {
            calls[place] = entry->call;
            earlier_calls[place] = entry->earlier_call;
            frames[place] = entry->frame;
            subjects[place] = arena_string(memory, bytes_text(&names), names.size);
            is_whole = subjects[place] && !names.failed;
            names.size = 0;
            whole->call_count++;
        }
    }
    bytes_free(&names);
    return is_whole;
}

bool finding_log_finish(finding_log *log, arena *memory, reel_analysis_summary *summary) {
    logged_finding *entries = BYTES_ITEMS(&log->entries, logged_finding);
    size_t count = BYTES_COUNT(&log->entries, logged_finding);
    bool is_whole = !log->entries.failed;
    if (count > 1) {
        qsort(entries, count, sizeof *entries, in_order);
    }
    summary->trace_findings = log->whole;
    for (size_t first = 0, end = 0; is_whole && first < count; first = end) {
        while (end < count && entries[end].kind == entries[first].kind) {
            end++;
        }
        reel_analysis_finding *whole = &log->whole[summary->trace_finding_count++];
        is_whole = gather(entries + first, end - first, memory, whole);
        summary->findings[whole->kind] = (int64_t)whole->call_count;
    }
    bytes_free(&log->entries);
    return is_whole;
}

/* The place of the first call in that frame or a later one. */
static size_t first_from(const reel_analysis_finding *whole, uint64_t frame) {
    size_t low = 0;
    size_t high = whole->call_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (whole->frames[middle] < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

reel_analysis_finding finding_in_frame(const reel_analysis_finding *whole, uint64_t frame) {
    size_t first = first_from(whole, frame);
    reel_analysis_finding part = {
        .kind = whole->kind,
        .message = whole->message,
        .calls = whole->calls + first,
        .earlier_calls = whole->earlier_calls ? whole->earlier_calls + first : NULL,
        .call_count = first_from(whole, frame + 1) - first,
        .frames = whole->frames + first,
        .subjects = whole->subjects + first,
        .amounts = whole->amounts + first,
    };
    for (size_t i = 0; i < part.call_count; i++) {
        part.amount = figure_sum(part.amount, (int64_t)part.amounts[i]);
    }
    return part;
}
