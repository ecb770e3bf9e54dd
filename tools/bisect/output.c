/* What a search found: as files, as text and as JSON. */
#include "bisect/bisect.h"

#include "base/file.h"
#include "base/text.h"
#include "check/suite/suite.h"

#include <glreel/play.h>

#include <inttypes.h>
#include <unistd.h>

static const char *const stage_names[] = {[REEL_VERTEX] = "vertex", [REEL_FRAGMENT] = "fragment"};

static const struct {
    const char *name;
    const char *label;
} verdicts[] = {
    [REEL_BISECT_SAME] = {"same", "SAME"},
    [REEL_BISECT_DIFFERS] = {"differs", "DIFFERS"},
    [REEL_BISECT_CRASHED] = {"crashed", "CRASH"},
    [REEL_BISECT_TIMED_OUT] = {"timeout", "TIMEOUT"},
    [REEL_BISECT_UNSUPPORTED] = {"unsupported", "UNSUPPORTED"},
};

reel_status reel_bisect_write_files(reel_bisect *self, const char *folder, reel_error *error) {
    reel_bisect_result *result = &self->result;
    bool has_files = result->pictures[0].pixels || result->shaders[REEL_VERTEX].file_name;
    reel_status status = has_files ? folder_create(folder, error) : REEL_OK;
    bytes path = {0};
    for (size_t i = 0; status == REEL_OK && i < COUNT_OF(result->pictures) && result->pictures[i].pixels;
         i++) {
        path.size = 0;
        bytes_printf(&path, "%s/call-%" PRIu64 "-%s.png", folder, result->steps[result->pictured_step].call,
                     check_picture_names[i]);
        status = reel_canvas_write_png(&result->pictures[i], bytes_text(&path), error);
        result->picture_paths[i] = status == REEL_OK ? bisect_keep_text(self, path.data, path.size) : NULL;
    }
    for (size_t i = 0; status == REEL_OK && i < COUNT_OF(result->shaders) && result->shaders[i].file_name;
         i++) {
        reel_bisect_shader *shader = &result->shaders[i];
        path.size = 0;
        bytes_printf(&path, "%s/%s", folder, shader->file_name);
        /* It may have been edited for --replace-shaders. */
        if (access(bytes_text(&path), F_OK) != 0) {
            status = reel_write_file(bytes_text(&path), shader->source, strlen(shader->source), error);
        }
        shader->path = status == REEL_OK ? bisect_keep_text(self, path.data, path.size) : NULL;
    }
    bytes_free(&path);
    return status;
}

static void print_step(FILE *stream, const char *before, const reel_bisect_step *step, const char *after) {
    bytes place = {0};
    walk_describe_place(&place, step->function->opcode, step->call, step->call_text);
    reel_print_line(stream, "%sframe %" PRIu64 ", %s%s", before, step->frame, bytes_text(&place), after);
    bytes_free(&place);
}

static void print_fault(FILE *stream, const reel_bisect_result *result, size_t index) {
    const reel_bisect_step *step = &result->steps[index];
    reel_print_line(stream, "      %s%s%s%s", step->subject ? "in " : "", step->subject ? step->subject : "",
                    step->subject ? ", " : "", step->message);
    for (size_t i = 0; index == result->pictured_step && i < COUNT_OF(result->picture_paths); i++) {
        if (result->picture_paths[i]) {
            reel_print_line(stream, "        %-10s  %s", check_picture_names[i], result->picture_paths[i]);
        }
    }
}

static void print_cause(FILE *stream, const reel_bisect_result *result) {
    print_fault(stream, result, 0);
    for (size_t i = 0; i < COUNT_OF(result->shaders) && result->shaders[i].file_name; i++) {
        const reel_bisect_shader *shader = &result->shaders[i];
        reel_print_line(stream, "        %-10s  %s%s%s", stage_names[i],
                        shader->path ? shader->path : shader->file_name, shader->title ? "  " : "",
                        shader->title ? shader->title : "");
    }
    for (const char *line = result->log; *line;) {
        size_t length = strcspn(line, "\n");
        reel_print_line(stream, "      the driver says: %.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
    if (!result->is_repeatable) {
        fputs("      a second replay showed no such fault, so it may lie in an earlier call\n", stream);
    }
}

void reel_bisect_write_text(const reel_bisect *self, FILE *stream) {
    const reel_bisect_result *result = &self->result;
    bytes heading = {0};
    bytes_printf(&heading, "%s  %s: ", verdicts[result->verdict].label, self->desc.input->path);
    if (result->step_count > 0) {
        print_step(stream, bytes_text(&heading), &result->steps[0], "");
        print_cause(stream, result);
    } else {
        reel_print_line(stream, "%sthe drivers agree in %" PRIu64 " comparison%s", bytes_text(&heading),
                        result->comparisons, text_plural(result->comparisons));
    }
    bytes_free(&heading);
    for (size_t i = 1; i < result->step_count; i++) {
        print_step(stream, "      that goes on into ", &result->steps[i], ":");
        print_fault(stream, result, i);
    }
    reel_print_line(stream, "      compared %s with %s, with --tolerance %s", result->renderer,
                    result->reference_renderer, result->tolerance);
    if (result->output) {
        reel_print_line(stream,
                        "      wrote %s: %" PRIu64 " call%s with %" PRIu64
                        " draw%s; the fault is in its call %" PRIu64 "%s",
                        result->output, result->output_calls, text_plural(result->output_calls),
                        result->output_draws, text_plural(result->output_draws), result->output_call,
                        result->output_shows_it ? "" : ", which does not reach the canvas there");
    }
}

static void write_step(json_writer *json, const reel_bisect_step *step) {
    json_integer(json, "frame", (int64_t)step->frame);
    json_integer(json, "call", (int64_t)step->call);
    json_string(json, "function", step->function->name);
    json_integer(json, "context", step->context);
    json_string(json, "call_text", step->call_text);
    json_string(json, "subject", step->subject);
    json_string(json, "message", step->message);
}

static void write_evidence(json_writer *json, const reel_bisect_result *result) {
    json_bool(json, "repeatable", result->is_repeatable);
    json_integer(json, "program", result->program);
    json_begin_object(json, "shaders");
    for (size_t i = 0; i < COUNT_OF(result->shaders) && result->shaders[i].file_name; i++) {
        json_begin_object(json, stage_names[i]);
        json_string(json, "file", result->shaders[i].file_name);
        json_string(json, "title", result->shaders[i].title);
        json_string(json, "path", result->shaders[i].path);
        json_end_object(json);
    }
    json_end_object(json);
    if (result->pixels.pixels > 0) {
        pixels_write_json(json, &result->pixels);
    }
    json_begin_object(json, "pictures");
    for (size_t i = 0; i < COUNT_OF(result->picture_paths) && result->picture_paths[i]; i++) {
        json_string(json, check_picture_names[i], result->picture_paths[i]);
    }
    json_end_object(json);
    json_begin_array(json, "consequences");
    for (size_t i = 1; i < result->step_count; i++) {
        json_begin_object(json, NULL);
        write_step(json, &result->steps[i]);
        json_end_object(json);
    }
    json_end_array(json);
    json_string(json, "log", result->log);
}

void reel_bisect_write_json(const reel_bisect *self, FILE *stream) {
    const reel_bisect_result *result = &self->result;
    json_writer json = {.stream = stream, .indented_depth = 2};
    json_begin_object(&json, NULL);
    json_string(&json, "path", self->desc.input->path);
    json_string(&json, "verdict", verdicts[result->verdict].name);
    json_string(&json, "renderer", result->renderer);
    json_string(&json, "reference_renderer", result->reference_renderer);
    json_string(&json, "tolerance", result->tolerance);
    json_integer(&json, "comparisons", (int64_t)result->comparisons);
    if (result->step_count > 0) {
        write_step(&json, &result->steps[0]);
        write_evidence(&json, result);
    } else {
        json_null(&json, "call");
    }
    if (result->output) {
        json_begin_object(&json, "output");
        json_string(&json, "path", result->output);
        json_integer(&json, "calls", (int64_t)result->output_calls);
        json_integer(&json, "draws", (int64_t)result->output_draws);
        json_integer(&json, "call", (int64_t)result->output_call);
        json_bool(&json, "visible", result->output_shows_it);
        json_end_object(&json);
    }
    json_end_object(&json);
    json_finish(&json);
}
