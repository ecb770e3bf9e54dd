#include "api/describe.h"
#include "check/canvas_copy.h"
#include "check/pixels.h"
#include "check/values.h"

#include "base/json_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    ERROR_KINDS = GL_INVALID_FRAMEBUFFER_OPERATION - GL_INVALID_ENUM + 1
};

/* Below every scene that was measured between two correct renderers, noise functions apart. */
static const reel_tolerance other_renderer_tolerance = {.min_psnr = 30};

/* Browsers round in their own ways as they resize. */
static const reel_tolerance resized_tolerance = {.min_psnr = 40};

/* What a replayed call raised. */
typedef struct raised_error {
    const reel_function *function; /* NULL for no call. */
    uint64_t frame;
    uint64_t call;
    uint32_t context;
    uint32_t error;
    uint32_t optional_error;
    const char *reason;
} raised_error;

struct reel_checker {
    reel_checker_desc desc;
    reel_check_counts counts;
    reel_tolerance tolerance;
    bool tolerance_is_fixed;
    char recorded_renderer[256];
    bool has_call_errors; /* The trace holds the errors of every call. */
    bool has_stand_ins;
    bool reference_is_copy;    /* The next one went through a 2D canvas. */
    bool reference_is_resized; /* The one that is being compared. */

    raised_error unsettled;           /* The next record tells what this call raised in the browser. */
    raised_error latest[ERROR_KINDS]; /* To explain a getError that differs. */
    bytes call_text;
    bytes message;
};

static reel_difference difference_at(const reel_record *record, reel_subject subject) {
    return (reel_difference){
        .subject = subject,
        .frame = record->frame,
        .call = record->call - (subject == REEL_SUBJECT_PICTURE && record->call > 0),
        .context = record->context,
        .function = record->function,
    };
}

/* Counts a comparison. When it failed, starts an empty message. */
static bool count(reel_checker *self, reel_subject subject, bool equal) {
    self->counts.compared[subject]++;
    self->counts.differing[subject] += !equal;
    self->message.size = 0;
    return equal;
}

static void report(reel_checker *self, reel_difference *difference) {
    difference->call_text = difference->subject == REEL_SUBJECT_PICTURE ? "" : bytes_text(&self->call_text);
    difference->message = bytes_text(&self->message);
    if (self->desc.difference) {
        self->desc.difference(self->desc.user, difference);
    }
}

static void describe_call(reel_checker *self, const reel_record *record) {
    const reel_function *function = record->function;
    self->call_text.size = 0;
    bytes_printf(&self->call_text, "%s(", function->name);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        bytes_puts(&self->call_text, i ? ", " : "");
        describe_value(&self->call_text, &function->parameters[i], &record->args[i], false);
    }
    bytes_puts(&self->call_text, ")");
}

/* Errors */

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

/* `event` is the `errors` event that followed the last call, or NULL when none did. */
static void settle_errors(reel_checker *self, const reel_record *event) {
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
    if (count(self, REEL_SUBJECT_ERROR, errors_agree(&call, recorded, recorded_count))) {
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
    report(self, &(reel_difference){REEL_SUBJECT_ERROR, call.frame, call.call, call.context, call.function});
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
        describe_call(self, record);
    }
}

/* Results */

static void explain_result(reel_checker *self, const reel_record *record, const reel_effect *effect) {
    reel_parameter result = record->function->result;
    result.group = effect->result_group ? effect->result_group : result.group;
    bytes_puts(&self->message, "the replay gives ");
    describe_value(&self->message, &result, &effect->result, false);
    const raised_error *cause =
        record->function->opcode == REEL_OP_getError ? latest_of_kind(self, effect->result.integer) : NULL;
    if (cause && cause->function && cause->context == record->context) {
        bytes_printf(&self->message, " (from call %" PRIu64 ", %s: %s)", cause->call, cause->function->name,
                     cause->reason ? cause->reason : "the driver raised it");
    } else if (effect->error && effect->reason) {
        bytes_printf(&self->message, " (%s)", effect->reason);
    }
    bytes_puts(&self->message, "; the browser gave ");
    describe_value(&self->message, &result, &record->result, false);
}

static void compare_result(reel_checker *self, const reel_record *record, const reel_effect *effect) {
    self->counts.skipped += effect->answer == REEL_ANSWER_CHOSEN;
    if (effect->answer != REEL_ANSWER_COMPUTED) {
        return;
    }
    if (record->result.type == REEL_TYPE_MISSING || effect->missing) {
        self->counts.undecided++;
        return;
    }
    bool is_error = record->function->opcode == REEL_OP_getError;
    reel_difference difference = difference_at(record, is_error ? REEL_SUBJECT_ERROR : REEL_SUBJECT_RESULT);
    if (!count(self, difference.subject, values_are_equal(&effect->result, &record->result))) {
        explain_result(self, record, effect);
        describe_call(self, record);
        report(self, &difference);
    }
}

/* Pixels */

static reel_canvas canvas_of(const picture *image) {
    return (reel_canvas){(uint32_t)image->width, (uint32_t)image->height, false, image->pixels};
}

static bool have_same_size(const pixel_rows *a, const pixel_rows *b) {
    return a->width == b->width && a->height == b->height;
}

static void report_pixels(reel_checker *self, reel_difference *difference, const pixel_rows *expected,
                          const pixel_rows *actual) {
    picture pictures[3] = {0};
    pixels_to_picture(expected, &pictures[0]);
    pixels_to_picture(actual, &pictures[1]);
    if (have_same_size(expected, actual)) {
        pixels_mark(expected, actual, &pictures[2]);
        pixels_describe(&self->message, expected, actual, &difference->pixels, &self->tolerance);
    } else {
        bytes_printf(&self->message, "the replay's picture is %ux%u instead of %ux%u", actual->width,
                     actual->height, expected->width, expected->height);
    }
    difference->expected = canvas_of(&pictures[0]);
    difference->actual = canvas_of(&pictures[1]);
    difference->marked = canvas_of(&pictures[2]);
    report(self, difference);
    for (size_t i = 0; i < COUNT_OF(pictures); i++) {
        picture_free(&pictures[i]);
    }
}

static void compare_pixels(reel_checker *self, const reel_record *record, reel_subject subject,
                           const pixel_rows *expected, const pixel_rows *actual) {
    reel_check_counts *counts = &self->counts;
    reel_difference difference = difference_at(record, subject);
    bool agree = have_same_size(expected, actual);
    if (agree) {
        difference.pixels = pixels_measure(expected, actual, self->tolerance.levels);
        agree = pixels_are_tolerated(&difference.pixels, &self->tolerance) ||
                (self->reference_is_resized && pixels_are_tolerated(&difference.pixels, &resized_tolerance));
    }
    /* A stand-in can make pixels agree, and missing data can make them differ from the browser's. */
    if (agree ? self->has_stand_ins : counts->missing > 0 && !self->desc.own_pictures) {
        counts->undecided++;
    } else if (!count(self, subject, agree)) {
        describe_call(self, record);
        report_pixels(self, &difference, expected, actual);
    } else if (difference.pixels.differing > 0) {
        if (counts->tolerated == 0 || difference.pixels.psnr < counts->lowest_psnr) {
            counts->lowest_psnr = difference.pixels.psnr;
        }
        counts->tolerated++;
    }
}

static void compare_read(reel_checker *self, const reel_record *record, const reel_pixels_read *read) {
    if (!read || read->width == 0 || read->height == 0 || self->desc.own_pictures) {
        return;
    }
    if (!read->recorded) {
        self->counts.undecided++;
        return;
    }
    pixel_rows actual = {
        .width = read->width,
        .height = read->height,
        .format = read->format,
        .type = read->type,
        .pixel_size = read->pixel_size,
        .stride = (size_t)read->width * read->pixel_size,
        .data = read->actual,
    };
    pixel_rows expected = actual;
    expected.stride = read->recorded_stride;
    expected.data = read->recorded;
    compare_pixels(self, record, REEL_SUBJECT_PIXELS, &expected, &actual);
}

static reel_status compare_copy(reel_checker *self, const reel_record *present, const reel_canvas *expected,
                                reel_error *error) {
    reel_canvas canvas;
    picture expected_copy = {0};
    picture actual_copy = {0};
    reel_status status = reel_replayer_read_canvas(self->desc.replayer, present->context, &canvas, error);
    if (status == REEL_OK) {
        status = canvas_copy_prepare(expected, &canvas, &expected_copy, &actual_copy, error);
    }
    if (status == REEL_OK) {
        reel_canvas copies[] = {canvas_of(&expected_copy), canvas_of(&actual_copy)};
        pixel_rows rows[] = {pixels_of_canvas(&copies[0]), pixels_of_canvas(&copies[1])};
        self->reference_is_resized = copies[1].width != canvas.width || copies[1].height != canvas.height;
        compare_pixels(self, present, REEL_SUBJECT_PICTURE, &rows[0], &rows[1]);
        self->reference_is_resized = false;
    }
    picture_free(&expected_copy);
    picture_free(&actual_copy);
    return status;
}

static reel_status compare_reference(reel_checker *self, const reel_record *record, reel_error *error) {
    const reel_value *reference = &record->args[0];
    bool is_copy = self->reference_is_copy;
    self->reference_is_copy = false;
    if (self->desc.own_pictures || reference->type != REEL_TYPE_IMAGE) {
        return REEL_OK;
    }
    const reel_image *image = reference->data;
    uint64_t pixels = (uint64_t)image->width * image->height;
    if (pixels > (reference->size - sizeof *image) / 4) {
        return error_set(error, REEL_ERROR_FORMAT,
                         "frame %" PRIu64 ": the reference picture is %ux%u, but has too few pixels",
                         record->frame, image->width, image->height);
    }
    reel_canvas expected = {image->width, image->height, false, reel_image_pixels(image)};
    return (is_copy ? compare_copy : reel_checker_compare_picture)(self, record, &expected, error);
}

/* Events */

static cJSON *parse_info(const reel_value *info) {
    return info->type == REEL_TYPE_JSON ? json_parse(info->data, info->size) : NULL;
}

static void note_page(reel_checker *self, const reel_value *info) {
    cJSON *page = parse_info(info);
    self->has_call_errors = cJSON_IsTrue(json_member(page, "checkErrors"));
    cJSON_Delete(page);
}

/* The first context on another renderer sets the tolerance for the rest of the trace. */
static void note_renderer(reel_checker *self, const reel_value *info) {
    cJSON *context = parse_info(info);
    const char *renderer = cJSON_GetStringValue(json_member(context, "renderer"));
    bool is_other = !renderer || !renderers_are_equal(renderer, reel_replayer_renderer(self->desc.replayer));
    if (renderer && (is_other || !*self->recorded_renderer)) {
        snprintf(self->recorded_renderer, sizeof self->recorded_renderer, "%s", renderer);
    }
    if (is_other && !self->tolerance_is_fixed) {
        self->tolerance = other_renderer_tolerance;
    }
    cJSON_Delete(context);
}

static reel_status follow_event(reel_checker *self, const reel_record *record, reel_error *error) {
    switch (record->function->opcode) {
    case REEL_OP_page:
        note_page(self, &record->args[0]);
        return REEL_OK;
    case REEL_OP_createContext:
        note_renderer(self, &record->args[3]);
        return REEL_OK;
    case REEL_OP_canvasCopy:
        self->reference_is_copy = true;
        return REEL_OK;
    case REEL_OP_present:
        return compare_reference(self, record, error);
    case REEL_OP_endFrame:
        self->counts.frames++;
        return REEL_OK;
    default:
        return REEL_OK;
    }
}

reel_status reel_checker_create(const reel_checker_desc *desc, reel_checker **checker, reel_error *error) {
    *checker = NULL;
    if (!desc->replayer) {
        return error_set(error, REEL_ERROR_ARGUMENT, "a checker needs a replayer");
    }
    reel_checker *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->desc = *desc;
    self->tolerance = desc->tolerance ? *desc->tolerance : (reel_tolerance){0};
    self->tolerance_is_fixed = desc->tolerance || desc->own_pictures;
    *checker = self;
    return REEL_OK;
}

void reel_checker_destroy(reel_checker *checker) {
    if (checker) {
        bytes_free(&checker->call_text);
        bytes_free(&checker->message);
        free(checker);
    }
}

reel_status reel_checker_execute(reel_checker *checker, const reel_record *record, reel_error *error) {
    uint32_t opcode = record->function->opcode;
    if (opcode != REEL_OP_incomplete && opcode < API_OPTIONAL_OPCODE) {
        settle_errors(checker, opcode == REEL_OP_errors ? record : NULL);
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
    note_error(checker, record, effect);
    compare_result(checker, record, effect);
    compare_read(checker, record, effect->read);
    return REEL_OK;
}

reel_status reel_checker_compare_picture(reel_checker *checker, const reel_record *present,
                                         const reel_canvas *expected, reel_error *error) {
    reel_canvas canvas;
    reel_status status = reel_replayer_read_canvas(checker->desc.replayer, present->context, &canvas, error);
    if (status == REEL_OK) {
        pixel_rows expected_rows = pixels_of_canvas(expected);
        pixel_rows actual_rows = pixels_of_canvas(&canvas);
        compare_pixels(checker, present, REEL_SUBJECT_PICTURE, &expected_rows, &actual_rows);
    }
    return status;
}

void reel_checker_finish(reel_checker *checker) {
    settle_errors(checker, NULL);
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
