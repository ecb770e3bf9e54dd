/* Turns the places that a search found into calls, with their shaders. */
#include "bisect/bisect.h"

#include "glsl/title.h"

#include <stdlib.h>

const char *bisect_keep_text(reel_bisect *self, const char *text, size_t length) {
    const char *kept = arena_string(&self->memory, length ? text : "", length);
    self->is_out_of_memory |= !kept;
    return kept ? kept : "";
}

/* Empties the text. */
static const char *keep_bytes(reel_bisect *self, bytes *text) {
    const char *kept = bisect_keep_text(self, text->data, text->size);
    self->is_out_of_memory |= text->failed;
    bytes_free(text);
    return kept;
}

static void describe_shaders(reel_bisect *self, const walk_step *step) {
    const reel_record *record = step->record;
    const webgl_program *program = NULL;
    if (record->function->flags & REEL_FLAG_DRAW && step->session->context) {
        program = step->session->context->program;
    } else if (record->function->opcode == REEL_OP_linkProgram) {
        program = webgl_find(step->session, (uint32_t)record->args[0].integer, REEL_KIND_PROGRAM);
    }
    self->result.program = webgl_id(program);
    for (reel_stage stage = REEL_VERTEX; program && program->executable && stage <= REEL_FRAGMENT; stage++) {
        const glsl_shader *shader = program->executable->stages[stage]->glsl;
        glsl_file_name name = glsl_source_file_name(stage, shader->source, shader->source_length);
        size_t length = 0;
        const char *title = glsl_source_title(shader->source, shader->source_length, &length);
        self->result.shaders[stage] = (reel_bisect_shader){
            .file_name = bisect_keep_text(self, name.text, strlen(name.text)),
            .title = title ? bisect_keep_text(self, title, length) : NULL,
            .source = bisect_keep_text(self, shader->source, shader->source_length),
        };
    }
}

/* The links run backwards through the trace, and the steps forwards. */
static reel_status describe_step(void *user, const walk_step *step, reel_error *error) {
    (void)error;
    reel_bisect *self = user;
    reel_bisect_result *result = &self->result;
    const fault_link *link = search_cause(&self->found) - result->step_count;
    if (step->place < link->place) {
        return REEL_OK;
    }
    if (result->step_count == 0) {
        describe_shaders(self, step);
    }
    reel_bisect_step *described = &self->steps[result->step_count++];
    described->frame = step->record->frame;
    described->call = step->record->call;
    described->context = step->record->context;
    described->function = step->record->function;
    bytes text = {0};
    walk_describe_call(&text, step);
    described->call_text = keep_bytes(self, &text);
    if (result->verdict == REEL_BISECT_DIFFERS) {
        content_describe(&text, step->session, link->name);
        described->subject = keep_bytes(self, &text);
    }
    return link == BYTES_ITEMS(&self->found.links, fault_link) ? REEL_END : REEL_OK;
}

static reel_status describe_links(reel_bisect *self, reel_error *error) {
    const search *found = &self->found;
    reel_bisect_result *result = &self->result;
    size_t count = BYTES_COUNT(&found->links, fault_link);
    result->steps = self->steps = arena_array(&self->memory, count, sizeof *self->steps);
    if (!self->steps) {
        return error_out_of_memory(error);
    }
    const char *message = found->messages.data;
    for (size_t i = count; i > 0; i--, message += strlen(message) + 1) {
        self->steps[i - 1].message = message;
    }
    result->pictured_step = count - 1 - found->shown_link;
    result->pixels = found->shown.pixels;
    for (size_t i = 0; i < COUNT_OF(result->pictures); i++) {
        const picture *image = &found->shown.pictures[i];
        result->pictures[i] =
            (reel_canvas){(uint32_t)image->width, (uint32_t)image->height, false, image->pixels};
    }
    reel_status status = walk_trace(&(walk_desc){found->trace, describe_step, .user = self}, error);
    if (status == REEL_OK && result->step_count < count) {
        return reel_error_set(error, REEL_ERROR_IO, "the trace changed while it was being replayed");
    }
    return status;
}

reel_status bisect_trace(const reel_bisect_desc *desc, const char *trace, bool wants_visible,
                         reel_bisect **created, reel_error *error) {
    reel_bisect *self = *created = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->desc = *desc;
    search *found = &self->found;
    *found = (search){&self->desc, trace, wants_visible};
    reel_status status = search_run(found, error);
    self->result = (reel_bisect_result){
        .verdict = found->verdict,
        .renderer = found->drivers[1].renderer,
        .reference_renderer = found->drivers[0].renderer,
        .tolerance = desc->tolerance ? desc->tolerance : (found->rule.is_local ? "local" : "exact"),
        .comparisons = found->comparisons,
        .is_repeatable = found->is_repeatable,
        .log = bytes_text(&found->log),
    };
    if (status == REEL_OK && found->verdict != REEL_BISECT_SAME) {
        status = describe_links(self, error);
    }
    status = status == REEL_OK && self->is_out_of_memory ? error_out_of_memory(error) : status;
    if (status != REEL_OK) {
        reel_bisect_destroy(self);
        *created = NULL;
    }
    return status;
}

reel_status reel_bisect_create(const reel_bisect_desc *desc, reel_bisect **bisect, reel_error *error) {
    reel_status status = bisect_trace(desc, desc->input->trace, false, bisect, error);
    if (status != REEL_OK) {
        reel_error_prefix(error, "%s", desc->input->path);
    }
    return status;
}

void reel_bisect_destroy(reel_bisect *bisect) {
    if (bisect) {
        search_free(&bisect->found);
        arena_free(&bisect->memory);
        free(bisect);
    }
}

const reel_bisect_result *reel_bisect_get(const reel_bisect *bisect) {
    return &bisect->result;
}
