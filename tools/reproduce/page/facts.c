/* Collects what the page's interface shows: the steps, the references, and what a browser must have. */
#include "base/json_reader.h"
#include "check/digest.h"
#include "recorded/recorded.h"
#include "reproduce/page/writer.h"

#include <glreel/needs.h>

enum {
    ERROR_KINDS = 8 /* From INVALID_ENUM on. */
};

void page_facts_begin(page_facts *facts) {
    json_begin_array(&facts->steps, NULL);
    json_begin_array(&facts->references, NULL);
}

/* NULL when the player cannot show an image of the format. */
static const char *read_as(const webgl_format *format) {
    if (!format || webgl_format_is_integer(format)) {
        return NULL;
    }
    return webgl_format_is_float(format) ? "floats" : "bytes";
}

uint64_t page_facts_add_step(page_writer *self, const reel_record *record) {
    const webgl_context *context = self->session->context;
    json_writer *json = &self->facts.steps;
    bytes text = {0};
    describe_record(&text, record, context_style(context));
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)record->frame);
    json_integer(json, "context", context->id);
    json_integer(json, "call", (int64_t)excerpt_original_call(self->source, record->call));
    json_string(json, "text", bytes_text(&text));
    if (record->function->flags & REEL_FLAG_DRAW) {
        json_integer(json, "program", webgl_id(context->program));
    }
    if (context->draw_framebuffer) {
        webgl_image image = webgl_color_image(context, 0);
        json_begin_object(json, "target");
        json_integer(json, "id", webgl_id(context->draw_framebuffer));
        json_integer(json, "width", image.width);
        json_integer(json, "height", image.height);
        json_string(json, "readAs", read_as(image.format));
        if (image.format && context->draw_framebuffer->samples) {
            json_integer(json, "multisampledFormat", image.format->sized);
        }
        json_end_object(json);
    }
    json_end_object(json);
    json->text.failed |= text.failed;
    bytes_free(&text);
    return self->facts.step_count++;
}

static void write_bytes(page_writer *self, const char *key, const void *data, size_t size) {
    json_writer *json = &self->facts.references;
    json_begin_array(json, key);
    json_integer(json, NULL, (int64_t)page_data_add(&self->data, data, size));
    json_integer(json, NULL, (int64_t)size);
    json_end_array(json);
}

/* A reference whose bytes do not fit its size is as good as none. */
static void write_picture(page_writer *self, const reel_value *value) {
    const reel_image *image = value->type == REEL_TYPE_IMAGE ? value->data : NULL;
    uint64_t count = image ? (uint64_t)image->width * image->height : 0;
    if (count > 0 && count <= (value->size - sizeof *image) / 4) {
        json_writer *json = &self->facts.references;
        json_begin_object(json, "picture");
        json_integer(json, "width", image->width);
        json_integer(json, "height", image->height);
        write_bytes(self, "pixels", reel_image_pixels(image), count * 4);
        json_end_object(json);
    }
}

static void write_digest(page_writer *self, const reel_record *record) {
    digest read;
    if (digest_from_event(record, &read, NULL) == REEL_OK && record->args[3].size > 0) {
        json_writer *json = &self->facts.references;
        json_begin_object(json, "digest");
        json_integer(json, "width", read.width);
        json_integer(json, "height", read.height);
        json_integer(json, "hash", read.hash);
        write_bytes(self, "cells", read.cells, record->args[3].size);
        json_end_object(json);
    }
}

static void open_reference(page_writer *self, const reel_record *record, const webgl_context *context) {
    page_facts *facts = &self->facts;
    json_writer *json = &facts->references;
    json_begin_object(json, NULL);
    json_integer(json, "frame", (int64_t)record->frame);
    json_integer(json, "context", context->id);
    json_string(json, "replayedOn", cJSON_GetStringValue(json_member(facts->replayed, "renderer")));
    json_bool(json, "isCopy", facts->is_copy);
    write_picture(self, &record->args[0]);
    facts->has_open_reference = true;
    facts->is_copy = false;
    cJSON_Delete(facts->replayed);
    facts->replayed = NULL;
    if (!facts->renderer) {
        facts->renderer = cJSON_Duplicate(json_member(recorded_context_info(context), "renderer"), false);
    }
}

static void keep_json(cJSON **kept, const reel_value *text) {
    cJSON_Delete(*kept);
    *kept = json_parse(text->data, text->size);
}

/* Making a fence or a query again does no harm, and engines do it in every frame. */
static bool is_repeatable(const reel_function *function) {
    reel_kind kind = function->flags & REEL_FLAG_CREATE   ? function->result.kind
                     : function->flags & REEL_FLAG_DELETE ? function->parameters[0].kind
                                                          : REEL_KIND_VOID;
    bool is_harmless = kind == REEL_KIND_VOID || kind == REEL_KIND_LOCATION || kind == REEL_KIND_SYNC ||
                       kind == REEL_KIND_QUERY;
    reel_opcode opcode = function->opcode;
    return is_harmless && opcode != REEL_OP_createContext && opcode != REEL_OP_loseContext &&
           opcode != REEL_OP_contextLost && opcode != REEL_OP_contextRestored;
}

void page_facts_follow(page_writer *self, const reel_record *record, const reel_effect *effect) {
    page_facts *facts = &self->facts;
    const webgl_context *context = self->session->context;
    reel_opcode opcode = record->function->opcode;
    if (facts->has_open_reference) {
        if (opcode == REEL_OP_digest) {
            write_digest(self, record);
        }
        json_end_object(&facts->references);
        facts->has_open_reference = false;
    }
    if (opcode == REEL_OP_present && context && !context->is_lost) {
        open_reference(self, record, context);
    } else if (opcode == REEL_OP_page || opcode == REEL_OP_replayed) {
        keep_json(opcode == REEL_OP_page ? &facts->page : &facts->replayed, &record->args[0]);
    } else if (opcode == REEL_OP_bindBufferRange && record->args[0].integer == GL_UNIFORM_BUFFER &&
               record->args[2].integer && !effect->error) {
        facts->uniform_offsets |= (uint64_t)record->args[3].integer;
    }
    uint32_t error = effect->error ? effect->error : effect->optional_error;
    if (error - GL_INVALID_ENUM < ERROR_KINDS) {
        facts->errors |= 1U << (error - GL_INVALID_ENUM);
    }
    facts->is_copy |= opcode == REEL_OP_canvasCopy;
    facts->missing_calls += effect->missing;
    facts->needs_fresh_start |= !self->is_in_setup && !is_repeatable(record->function);
}

static void write_limit(json_writer *json, const char *name, const char *bound, int64_t value) {
    uint32_t constant;
    if (api_constant_by_name(name, &constant)) {
        json_begin_object(json, NULL);
        json_string(json, "name", name);
        json_integer(json, "constant", constant);
        json_integer(json, bound, value);
        json_end_object(json);
    }
}

static void write_needs(json_writer *json, reel_need_list used, uint64_t uniform_offsets) {
    json_begin_array(json, "extensions");
    for (size_t i = 0; i < used.count; i++) {
        if (used.items[i].kind == REEL_NEED_EXTENSION) {
            json_string(json, NULL, used.items[i].name);
        }
    }
    json_end_array(json);
    json_begin_array(json, "limits");
    for (size_t i = 0; i < used.count; i++) {
        if (used.items[i].kind == REEL_NEED_LIMIT) {
            write_limit(json, used.items[i].name, "least", used.items[i].value);
        }
    }
    if (uniform_offsets) {
        write_limit(json, "UNIFORM_BUFFER_OFFSET_ALIGNMENT", "most",
                    (int64_t)1 << __builtin_ctzll(uniform_offsets));
    }
    json_end_array(json);
}

static void write_errors(json_writer *json, uint32_t errors) {
    json_begin_array(json, "errors");
    for (uint32_t rest = errors; rest; rest &= rest - 1) {
        json_integer(json, NULL, GL_INVALID_ENUM + __builtin_ctz(rest));
    }
    json_end_array(json);
}

static void write_list(json_writer *json, const char *key, json_writer *list) {
    json_end_array(list);
    json_raw(json, key, list->text.data, list->text.size);
    json->text.failed |= list->text.failed;
}

reel_status page_facts_write(page_writer *self, json_writer *json, reel_progress progress,
                             reel_error *error) {
    page_facts *facts = &self->facts;
    const char *trace = self->source->file.path.text;
    reel_needs *needs;
    reel_status status = reel_needs_find(
        &(reel_needs_desc){.paths = &trace, .path_count = 1, .progress = progress}, &needs, error);
    if (status != REEL_OK) {
        return status;
    }
    json_begin_object(json, NULL);
    json_string(json, "title", cJSON_GetStringValue(json_member(facts->page, "title")));
    json_string(json, "userAgent", cJSON_GetStringValue(json_member(facts->page, "userAgent")));
    json_string(json, "renderer", cJSON_GetStringValue(facts->renderer));
    json_string(json, "version", reel_version());
    json_integer(json, "calls", (int64_t)self->source->counts.calls);
    json_integer(json, "missingCalls", (int64_t)facts->missing_calls);
    json_bool(json, "needsFreshStart", facts->needs_fresh_start);
    json_integer(json, "dataSize", (int64_t)self->data.size);
    write_errors(json, facts->errors);
    write_needs(json, needs->used, facts->uniform_offsets);
    write_list(json, "references", &facts->references);
    write_list(json, "steps", &facts->steps);
    json_end_object(json);
    reel_needs_destroy(needs);
    return json_finish(json) ? REEL_OK : error_out_of_memory(error);
}

void page_facts_free(page_facts *facts) {
    cJSON_Delete(facts->page);
    cJSON_Delete(facts->renderer);
    cJSON_Delete(facts->replayed);
    bytes_free(&facts->steps.text);
    bytes_free(&facts->references.text);
}
