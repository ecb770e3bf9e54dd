/* Writes one call as a statement that does the same in a browser which makes other free choices. */
#include "api/formats.h"
#include "base/text.h"
#include "reproduce/page/writer.h"

#include <inttypes.h>

enum {
    NO_PARAMETER = REEL_MAX_ARGUMENTS
};

static size_t parameter_of_kind(const reel_function *function, reel_kind kind) {
    for (size_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].kind == kind) {
            return i;
        }
    }
    return NO_PARAMETER;
}

static bool takes(const reel_function *function, reel_kind kind) {
    return parameter_of_kind(function, kind) != NO_PARAMETER;
}

/* It names a variable of a program by an index or a location, which another browser may not have. */
static bool asks_by_choice(const reel_function *function) {
    return function->flags & REEL_FLAG_QUERY && takes(function, REEL_KIND_PROGRAM) &&
           (takes(function, REEL_KIND_UINT) || takes(function, REEL_KIND_UINTS) ||
            takes(function, REEL_KIND_LOCATION));
}

/* An image with no size that emptied its level is written like any other. */
static bool is_refused_upload(const reel_record *record, const reel_value *source) {
    const reel_refusal *refusal = api_refusal(source);
    return refusal && !(refusal->emptied && record->function->opcode == REEL_OP_texImage2D_image);
}

static const char *argument_obstacle(const page_writer *self, const reel_record *record, size_t index,
                                     const reel_effect *effect) {
    const reel_parameter *parameter = &record->function->parameters[index];
    const reel_value *value = &record->args[index];
    bool is_image = parameter->kind == REEL_KIND_IMAGE;
    if (api_kind_is_object(parameter->kind)) {
        bool is_there = !value->integer || map_get(&self->objects, object_key(parameter->kind, value));
        return is_there ? NULL : "it names an object that was never made";
    }
    if (value->type == REEL_TYPE_MISSING) {
        bool only_allocates = parameter->nullable && record->function->opcode != REEL_OP_bufferSubData_range;
        return only_allocates ? NULL : "the trace lacks its data";
    }
    /* The trace has no true argument for these, and what stands for one could throw. */
    if (effect->error && (is_image || (parameter->kind == REEL_KIND_VIEW && value->type == REEL_TYPE_NULL))) {
        return "it failed";
    }
    return is_image && is_refused_upload(record, value) ? "the browser refused its source" : NULL;
}

/* Why the page does not make the call, or NULL. */
static const char *obstacle(const page_writer *self, const reel_record *record, const reel_effect *effect) {
    const reel_function *function = record->function;
    if (!self->was_callable) {
        return "its context is lost, or lacks the function";
    }
    if (function->opcode == REEL_OP_getExtension && !effect->result.integer) {
        return "the recording did not get the extension";
    }
    if (function->opcode == REEL_OP_deleteSync && !self->is_in_setup &&
        map_get(&self->setup_fences, (uint32_t)record->args[0].integer)) {
        return "each round of a loop needs the fence";
    }
    const char *reason = asks_by_choice(function) ? "its arguments differ between browsers" : NULL;
    for (size_t i = 0; !reason && i < function->parameter_count; i++) {
        reason = argument_obstacle(self, record, i, effect);
    }
    return reason;
}

static void write_argument(page_writer *self, const reel_record *record, size_t index) {
    page_literal_value(self, &record->function->parameters[index], &record->args[index]);
}

static void write_name(page_writer *self, const char *name) {
    text_append_json(&self->script, name, strlen(name));
}

static void bind_attributes(page_writer *self, const reel_record *record, const surveyed_link *link) {
    for (size_t i = 0; i < link->count; i++) {
        if (link->attributes[i].location >= 0) {
            bytes_puts(&self->script, STATEMENT "gl.bindAttribLocation(");
            write_argument(self, record, 0);
            bytes_printf(&self->script, ", %" PRId32 ", ", link->attributes[i].location);
            write_name(self, link->attributes[i].name);
            bytes_puts(&self->script, ");\n");
        }
    }
}

/* False when the call names no block. */
static bool write_block_index(page_writer *self, const reel_record *record) {
    const webgl_program *program =
        webgl_find(self->session, (uint32_t)record->args[0].integer, REEL_KIND_PROGRAM);
    const webgl_executable *executable = program ? program->executable : NULL;
    uint32_t index = (uint32_t)record->args[1].integer;
    if (!executable || index >= executable->glsl->block_count) {
        return false;
    }
    bytes_puts(&self->script, "gl.getUniformBlockIndex(");
    write_argument(self, record, 0);
    bytes_puts(&self->script, ", ");
    write_name(self, executable->blocks[index].glsl->name);
    bytes_puts(&self->script, ")");
    return true;
}

/* False unless the user has edited the shader. */
static bool write_edited_source(page_writer *self, const reel_record *record) {
    webgl_shader *shader = webgl_find(self->session, (uint32_t)record->args[0].integer, REEL_KIND_SHADER);
    const shader_file *file = shader ? shader_folder_find(&self->edits, webgl_shader_stage(shader),
                                                          bytes_text(&shader->source), shader->source.size)
                                     : NULL;
    if (!file || !file->is_changed) {
        return false;
    }
    reel_value text = value_bytes(REEL_TYPE_STRING, file->text, file->size);
    page_literal_value(self, &record->function->parameters[1], &text);
    return true;
}

/* Writes an argument that is not to be the recorded value. False for any other. */
static bool write_replacement(page_writer *self, const reel_record *record, size_t index) {
    const reel_function *function = record->function;
    const reel_value *value = &record->args[index];
    if (function->flags & REEL_FLAG_QUERY && function->parameters[index].kind == REEL_KIND_VIEW &&
        value->type > REEL_TYPE_MISSING) {
        page_literal_view(self, value->type, NULL, value->size); /* The call fills it in. */
        return true;
    }
    if (function->opcode == REEL_OP_uniformBlockBinding && index == 1) {
        return write_block_index(self, record);
    }
    return function->opcode == REEL_OP_shaderSource && index == 1 && write_edited_source(self, record);
}

static void write_arguments(page_writer *self, const reel_record *record) {
    for (size_t i = 0; i < record->function->parameter_count; i++) {
        bytes_puts(&self->script, i ? ", " : "");
        if (!write_replacement(self, record, i)) {
            write_argument(self, record, i);
        }
    }
}

/* The call becomes its overload for an array. Each ends with a format, a type and the source. */
static void write_image_arguments(page_writer *self, const reel_record *record) {
    const reel_function *function = record->function;
    size_t source = parameter_of_kind(function, REEL_KIND_IMAGE);
    const reel_value *value = &record->args[source];
    const reel_image *image = value->data;
    for (size_t i = 0; i < source; i++) {
        if (i == source - 2 && !(function->flags & REEL_FLAG_WEBGL2)) {
            bytes_printf(&self->script, "%" PRIu32 ", %" PRIu32 ", %s", image->width, image->height,
                         function->opcode == REEL_OP_texImage2D_image ? "0, " : "");
        }
        if (strcmp(function->parameters[i].name, "border") == 0) {
            bytes_puts(&self->script, "0");
        } else {
            write_argument(self, record, i);
        }
        bytes_puts(&self->script, ", ");
    }
    reel_type type = api_array_type((uint32_t)record->args[source - 1].integer);
    page_literal_view(self, type == REEL_TYPE_NULL ? REEL_TYPE_UINT8 : type, reel_image_pixels(image),
                      api_refusal(value) ? 0 : value->size - sizeof *image);
}

static void write_expression(page_writer *self, const reel_record *record) {
    const reel_function *function = record->function;
    bytes *out = &self->script;
    if (takes(function, REEL_KIND_IMAGE)) {
        bytes_printf(out, "page.uploadImage(() => gl.%s(", function->name);
        write_image_arguments(self, record);
        bytes_puts(out, "))");
        return;
    }
    if (function->opcode == REEL_OP_getExtension || function->opcode == REEL_OP_getError ||
        function->opcode == REEL_OP_loseContext) {
        bytes_puts(out, "page");
    } else if (function->extension) {
        bytes_printf(out, "page.getExtension(\"%s\")", function->extension);
    } else {
        bytes_puts(out, "gl");
    }
    bytes_printf(out, ".%s(", function->name);
    write_arguments(self, record);
    bytes_puts(out, ")");
}

/* A uniform's name has passed the GLSL front end, so it is safe in a comment. */
static void write_comment(page_writer *self, const reel_record *record, const reel_effect *effect) {
    const webgl_location *location =
        record->function->flags & REEL_FLAG_UNIFORM
            ? webgl_find(self->session, (uint32_t)record->args[0].integer, REEL_KIND_LOCATION)
            : NULL;
    if (effect->error) {
        bytes_puts(&self->script, " // The recording got ");
        describe_enum(&self->script, effect->error, REEL_GROUP_ERROR);
    } else if (location) {
        bytes_printf(&self->script, " // %s", location->uniform->glsl->name);
    }
}

static bool is_step(const page_writer *self, const reel_function *function) {
    return !self->is_in_setup && function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_PAINTS);
}

void page_call_write(page_writer *self, const reel_record *record, const reel_effect *effect) {
    const reel_function *function = record->function;
    bytes *out = &self->script;
    const char *reason = obstacle(self, record, effect);
    if (reason) {
        bytes_printf(out, STATEMENT "// %s is left out: %s.\n", function->name, reason);
        return;
    }
    const surveyed_link *link = map_get(&self->survey.links, record->call);
    if (link) {
        bind_attributes(self, record, link);
    }
    bytes_puts(out, STATEMENT);
    if (api_kind_is_object(function->result.kind) && record->result.integer) {
        out->failed |= !map_put(&self->objects, object_key(function->result.kind, &record->result), self);
        if (function->result.kind == REEL_KIND_SYNC && self->is_in_setup) {
            out->failed |= !map_put(&self->setup_fences, (uint32_t)record->result.integer, self);
        }
        page_literal_value(self, &function->result, &record->result);
        bytes_puts(out, " = ");
    }
    write_expression(self, record);
    bytes_puts(out, ";");
    if (is_step(self, function)) {
        bytes_printf(out, " yield %" PRIu64 ";", page_facts_add_step(self, record));
    }
    write_comment(self, record, effect);
    bytes_puts(out, "\n");
    if (link) {
        bytes_printf(out, STATEMENT "page.checkLink(program[%" PRId64 "], %" PRId64 ");\n",
                     record->args[0].integer, record->args[0].integer);
    }
}
