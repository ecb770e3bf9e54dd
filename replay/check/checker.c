/* Runs each record, and hands it to the comparison that it calls for. */
#include "check/checker.h"

#include "base/json_reader.h"
#include "check/renderers.h"
#include "play/replayer.h"

#include <stdlib.h>

typedef struct recent_difference {
    uint64_t frame;
    uint32_t context;
    reel_subject subject;
} recent_difference;

reel_difference checker_difference_at(const reel_record *record, reel_subject subject) {
    return (reel_difference){
        .subject = subject,
        .frame = record->frame,
        .call = record->call - (subject == REEL_SUBJECT_PICTURE && record->call > 0),
        .context = record->context,
        .function = record->function,
    };
}

bool checker_count(reel_checker *self, reel_subject subject, bool equal) {
    self->counts.compared[subject]++;
    self->counts.differing[subject] += !equal;
    self->message.size = 0;
    return equal;
}

void checker_report(reel_checker *self, reel_difference *difference) {
    difference->call_text = difference->subject == REEL_SUBJECT_PICTURE ? "" : bytes_text(&self->call_text);
    difference->message = bytes_text(&self->message);
    recent_difference recent = {difference->frame, difference->context, difference->subject};
    bytes_append(&self->recent_differences, &recent, sizeof recent);
    if (self->desc.difference) {
        self->desc.difference(self->desc.user, difference);
    }
}

describe_style checker_style(const reel_checker *self) {
    const webgl_context *context = self->desc.replayer->session->context;
    return context && webgl_is_2(context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF;
}

void checker_describe_call(reel_checker *self, const reel_record *record) {
    const reel_function *function = record->function;
    self->call_text.size = 0;
    bytes_printf(&self->call_text, "%s(", function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        bytes_puts(&self->call_text, i ? ", " : "");
        describe_value(&self->call_text, &function->parameters[i], &record->args[i], checker_style(self));
    }
    bytes_puts(&self->call_text, ")");
}

/* Keeps the recent differences from `first_frame` on, but takes back those of `lost_context`. */
static void sift_differences(reel_checker *self, uint64_t first_frame, uint32_t lost_context) {
    recent_difference *recent = BYTES_ITEMS(&self->recent_differences, recent_difference);
    size_t kept = 0;
    for (size_t i = 0; i < BYTES_COUNT(&self->recent_differences, recent_difference); i++) {
        if (recent[i].frame >= first_frame && recent[i].context == lost_context) {
            self->counts.compared[recent[i].subject]--;
            self->counts.differing[recent[i].subject]--;
            self->counts.undecided++;
            self->counts.withdrawn++;
        } else if (recent[i].frame >= first_frame) {
            recent[kept++] = recent[i];
        }
    }
    self->recent_differences.size = kept * sizeof *recent;
}

/* When its GPU process dies, a browser goes on giving zeros until a later task hears of the loss. */
static void note_loss(reel_checker *self, const reel_record *event) {
    uint64_t first_frame = event->frame - (event->frame > 0);
    uint64_t withdrawn_before = self->counts.withdrawn;
    sift_differences(self, first_frame, event->context);
    if (self->counts.withdrawn > withdrawn_before && self->desc.withdraw) {
        self->desc.withdraw(self->desc.user, event->context, first_frame);
    }
}

static cJSON *parse_info(const reel_value *info) {
    return info->type == REEL_TYPE_JSON ? json_parse(info->data, info->size) : NULL;
}

static void note_page(reel_checker *self, const reel_value *info) {
    cJSON *page = parse_info(info);
    self->has_call_errors = cJSON_IsTrue(json_member(page, "checkErrors"));
    cJSON_Delete(page);
}

static bool names_this_driver(const reel_checker *self, const cJSON *info) {
    const char *renderer = cJSON_GetStringValue(json_member(info, "renderer"));
    const char *version = cJSON_GetStringValue(json_member(info, "version"));
    const reel_replayer *replayer = self->desc.replayer;
    return renderer && renderers_are_equal(renderer, version, reel_replayer_renderer(replayer),
                                           reel_replayer_version(replayer));
}

/* The first context on another renderer decides for the rest of the trace. */
static void note_renderer(reel_checker *self, const reel_value *info) {
    cJSON *context = parse_info(info);
    const char *renderer = cJSON_GetStringValue(json_member(context, "renderer"));
    const cJSON *back_end = json_member(context, "backEnd");
    bool is_other = !names_this_driver(self, back_end ? back_end : context);
    if (renderer && (is_other || !*self->recorded_renderer)) {
        snprintf(self->recorded_renderer, sizeof self->recorded_renderer, "%s", renderer);
    }
    self->is_other_renderer |= is_other;
    cJSON_Delete(context);
}

static void note_replayed(reel_checker *self, const reel_value *info) {
    cJSON *driver = parse_info(info);
    self->next_origin.is_replayed = true;
    self->next_origin.is_from_this_driver = names_this_driver(self, driver);
    cJSON_Delete(driver);
}

static reel_status follow_event(reel_checker *self, const reel_record *record, reel_error *error) {
    switch (record->function->opcode) {
    case REEL_OP_page:
        note_page(self, &record->args[0]);
        return REEL_OK;
    case REEL_OP_createContext:
        note_renderer(self, &record->args[3]);
        return REEL_OK;
    case REEL_OP_contextLost:
        note_loss(self, record);
        return REEL_OK;
    case REEL_OP_canvasCopy:
        self->next_origin.is_canvas_copy = true;
        return REEL_OK;
    case REEL_OP_replayed:
        note_replayed(self, &record->args[0]);
        return REEL_OK;
    case REEL_OP_present:
        return checker_compare_reference(self, record, error);
    case REEL_OP_digest:
        return checker_compare_digest(self, record, error);
    case REEL_OP_endFrame:
        self->counts.frames++;
        sift_differences(self, record->frame, 0);
        return REEL_OK;
    default:
        return REEL_OK;
    }
}

reel_status reel_checker_create(const reel_checker_desc *desc, reel_checker **checker, reel_error *error) {
    *checker = NULL;
    if (!desc->replayer) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "a checker needs a replayer");
    }
    reel_checker *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->desc = *desc;
    recorded_prove_activity(desc->replayer->session);
    self->tolerance = desc->tolerance ? *desc->tolerance : (reel_tolerance){0};
    *checker = self;
    return REEL_OK;
}

void reel_checker_destroy(reel_checker *checker) {
    if (checker) {
        bytes_free(&checker->recent_differences);
        bytes_free(&checker->call_text);
        bytes_free(&checker->message);
        free(checker);
    }
}

reel_status reel_checker_execute(reel_checker *checker, const reel_record *record, reel_error *error) {
    uint32_t opcode = record->function->opcode;
    if (opcode != REEL_OP_incomplete && opcode < API_OPTIONAL_OPCODE) {
        checker_settle_errors(checker, opcode == REEL_OP_errors ? record : NULL);
    }
    const reel_effect *effect = NULL;
    reel_status status = reel_replayer_execute(checker->desc.replayer, record, &effect, error);
    if (status != REEL_OK) {
        return status;
    }
    checker->has_stand_ins |= opcode == REEL_OP_standIn;
    checker->counts.missing += effect->missing || opcode == REEL_OP_standIn;
    if (record->function->flags & REEL_FLAG_EVENT) {
        return follow_event(checker, record, error);
    }
    checker->counts.calls++;
    checker_compare_answers(checker, record, effect);
    return checker_compare_read(checker, record, effect->read, error);
}

void reel_checker_finish(reel_checker *checker) {
    checker_settle_errors(checker, NULL);
}

const reel_check_counts *reel_checker_counts(const reel_checker *checker) {
    return &checker->counts;
}

const reel_tolerance *reel_checker_tolerance(const reel_checker *checker) {
    return &checker->tolerance;
}

const char *reel_checker_recorded_renderer(const reel_checker *checker) {
    return checker->recorded_renderer;
}

bool reel_checker_is_local(const reel_checker *checker) {
    return checker->used_local_rule;
}
