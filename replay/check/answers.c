/* Compares the errors and results of calls. */
#include "check/checker.h"

#include "check/values.h"

#include <inttypes.h>
#include <string.h>

/* Losing the context is no fault of the call during which it happens. */
static uint32_t call_error(uint32_t error) {
    return error == GL_CONTEXT_LOST_WEBGL ? GL_NO_ERROR : error;
}

static bool errors_agree(const raised_error *replayed, const uint32_t *recorded, size_t recorded_count) {
    bool raised_any = false;
    for (size_t i = 0; i < recorded_count; i++) {
        uint32_t error = call_error(recorded[i]);
        if (error && error != replayed->error && error != replayed->optional_error) {
            return false;
        }
        raised_any |= error != GL_NO_ERROR;
    }
    return raised_any || !replayed->error;
}

void checker_settle_errors(reel_checker *self, const reel_record *event) {
    raised_error call = self->unsettled;
    self->unsettled.function = NULL;
    if (!call.function) {
        return;
    }
    if (event && event->args[0].type == REEL_TYPE_MISSING) {
        self->counts.undecided++;
        return;
    }
    const uint32_t *recorded = event ? event->args[0].data : NULL;
    size_t recorded_count = event ? event->args[0].size / sizeof *recorded : 0;
    bool agree = errors_agree(&call, recorded, recorded_count);
    if (agree && call.optional_error && !call.error) {
        self->counts.choices++;
        return;
    }
    if (checker_count(self, REEL_SUBJECT_ERROR, agree)) {
        return;
    }
    bytes_puts(&self->message, "the replay raises ");
    describe_enum(&self->message, call.error, REEL_GROUP_ERROR);
    if (call.error && call.reason) {
        bytes_printf(&self->message, " (%s)", call.reason);
    }
    bytes_puts(&self->message, recorded_count ? "; the browser raised " : "; the browser raised NO_ERROR");
    for (size_t i = 0; i < recorded_count && i < ERROR_KINDS; i++) {
        bytes_puts(&self->message, i ? " and " : "");
        describe_enum(&self->message, recorded[i], REEL_GROUP_ERROR);
    }
    checker_report(
        self, &(reel_difference){REEL_SUBJECT_ERROR, call.frame, call.call, call.context, call.function});
}

static raised_error *latest_of_kind(reel_checker *self, int64_t error) {
    bool is_known = error >= GL_INVALID_ENUM && error < GL_INVALID_ENUM + ERROR_KINDS;
    return is_known ? &self->latest[error - GL_INVALID_ENUM] : NULL;
}

static void note_error(reel_checker *self, const reel_record *record, const reel_effect *effect) {
    raised_error raised = {
        .function = record->function,
        .frame = record->frame,
        .call = record->call,
        .context = record->context,
        .error = call_error(effect->error),
        .optional_error = effect->optional_error,
        .reason = effect->reason,
    };
    raised_error *latest = latest_of_kind(self, effect->error);
    if (latest) {
        *latest = raised;
    }
    if (self->has_call_errors && effect->missing) {
        self->counts.undecided++;
    } else if (self->has_call_errors) {
        self->unsettled = raised;
        checker_describe_call(self, record);
    }
}

static void explain_bytes(reel_checker *self, const reel_value *own, const reel_value *recorded) {
    size_t size = api_element_size(own->type);
    size_t at = 0;
    while (memcmp((const char *)own->data + at * size, (const char *)recorded->data + at * size, size) == 0) {
        at++;
    }
    bytes_printf(&self->message, "element %zu is %.9g in the replay, and was %.9g in the browser", at,
                 api_element(own, at), api_element(recorded, at));
}

/* getBufferSubData has no result: it fills its array. */
static bool fills_array(const reel_record *record) {
    return record->function->opcode == REEL_OP_getBufferSubData;
}

static void explain_result(reel_checker *self, const reel_record *record, const reel_effect *effect) {
    if (fills_array(record)) {
        explain_bytes(self, &effect->result, &record->args[2]);
        return;
    }
    reel_parameter result = record->function->result;
    result.group = effect->result_group ? effect->result_group : result.group;
    bytes_puts(&self->message, "the replay gives ");
    if (result.kind == REEL_KIND_LOCATION && effect->result.integer) {
        bytes_puts(&self->message, "a location"); /* Only the trace could have given it an id. */
    } else {
        describe_value(&self->message, &result, &effect->result, checker_style(self));
    }
    const raised_error *cause =
        record->function->opcode == REEL_OP_getError ? latest_of_kind(self, effect->result.integer) : NULL;
    if (cause && cause->function && cause->context == record->context) {
        bytes_printf(&self->message, " (from call %" PRIu64 ", %s: %s)", cause->call, cause->function->name,
                     cause->reason ? cause->reason : "the driver raised it");
    } else if (effect->error && effect->reason) {
        bytes_printf(&self->message, " (%s)", effect->reason);
    }
    bytes_puts(&self->message, "; the browser gave ");
    describe_value(&self->message, &result, &record->result, checker_style(self));
    if (effect->answer == REEL_ANSWER_ALLOWED && effect->reason && !effect->error) {
        bytes_printf(&self->message, ", but %s", effect->reason);
    }
}

static void compare_result(reel_checker *self, const reel_record *record, const reel_effect *effect) {
    self->counts.skipped += effect->answer == REEL_ANSWER_CHOSEN;
    if (effect->answer == REEL_ANSWER_NONE || effect->answer == REEL_ANSWER_CHOSEN) {
        return;
    }
    if (record->result.type == REEL_TYPE_MISSING || effect->missing) {
        self->counts.undecided++;
        return;
    }
    bool agree = fills_array(record)
                     ? memcmp(effect->result.data, record->args[2].data, effect->result.size) == 0
                     : values_are_equal(&effect->result, &record->result);
    /* Drivers round and rasterise in their own ways, and such a value has no picture to judge it in. */
    if (!agree && effect->is_drawn && self->is_other_renderer) {
        self->counts.undecided++;
        return;
    }
    if (agree && effect->answer == REEL_ANSWER_ALLOWED) {
        self->counts.choices++;
        return;
    }
    /* The replay takes a new object's id from the trace, so that the two agree proves nothing. */
    if (agree && record->function->flags & REEL_FLAG_CREATE && record->result.integer) {
        return;
    }
    bool is_error = record->function->opcode == REEL_OP_getError;
    reel_difference difference =
        checker_difference_at(record, is_error ? REEL_SUBJECT_ERROR : REEL_SUBJECT_RESULT);
    if (!checker_count(self, difference.subject, agree)) {
        explain_result(self, record, effect);
        checker_describe_call(self, record);
        checker_report(self, &difference);
    }
}

void checker_compare_answers(reel_checker *self, const reel_record *record, const reel_effect *effect) {
    note_error(self, record, effect);
    compare_result(self, record, effect);
}
