/* The top level of a capture: its commands, and what Spector.js adds before and after them. */
#include "export/writer.h"

#include "base/json_reader.h"
#include "spector/base64.h"
#include "spector/capture.h"

#include <stdlib.h>
#include <string.h>

enum {
    TRACE_PIECE_SIZE = 3 << 16
};

typedef struct call_count {
    const char *name;
    uint64_t count;
} call_count;

static const struct {
    reel_kind kind;
    const char *name;
    bool has_layers;
} memory_kinds[SPECTOR_MEMORY_KINDS] = {
    {REEL_KIND_BUFFER, "Buffer"},
    {REEL_KIND_RENDERBUFFER, "Renderbuffer"},
    {REEL_KIND_TEXTURE, "Texture2d"},
    {REEL_KIND_TEXTURE, "Texture3d", true},
};

static uint64_t count_memory(const webgl_context *context, size_t kind) {
    uint64_t total = 0;
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&context->session->objects, &cursor));) {
        const webgl_object *object = entry->value;
        bool is_counted = object->context == context && object->kind == memory_kinds[kind].kind &&
                          object_has_layers(object) == memory_kinds[kind].has_layers;
        total += is_counted ? object_length(object) : 0;
    }
    return total;
}

static void write_whole_state(spector_writer *writer, bool starts_frame) {
    json_begin_object(&writer->json, starts_frame ? "initState" : "endState");
    writer_groups(writer, NULL);
    writer_visual_state(writer, starts_frame);
    json_end_object(&writer->json);
}

void writer_begin(spector_writer *writer) {
    static const char *const times[] = {"startTime", "listenCommandsStartTime", "listenCommandsEndTime",
                                        "endTime"};
    writer->context = writer->replayer->session->context;
    for (size_t i = 0; i < SPECTOR_MEMORY_KINDS; i++) {
        writer->memory_before[i] = count_memory(writer->context, i);
    }
    json_begin_object(&writer->json, NULL);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        json_number(&writer->json, times[i], writer->frame->milliseconds);
    }
    write_whole_state(writer, true);
    json_begin_array(&writer->json, "commands");
}

/* Like Spector, this leaves out instances and multi-draw calls. */
static void count_vertices(spector_writer *writer, const reel_record *call) {
    const reel_function *function = call->function;
    for (uint32_t i = 0; i < function->parameter_count && call->args[0].integer <= GL_TRIANGLE_FAN; i++) {
        if (strcmp(function->parameters[i].name, "count") == 0 && call->args[i].integer > 0) {
            writer->vertices_by_mode[call->args[0].integer] += (uint64_t)call->args[i].integer;
        }
    }
}

void writer_add(spector_writer *writer, const reel_record *call) {
    writer->context = writer->replayer->session->context;
    json_writer *json = &writer->json;
    const reel_function *function = call->function;
    json_begin_object(json, NULL);
    json_integer(json, "id", (int64_t)writer->command_count);
    json_string(json, "name", function->name);
    /* A trace has one time for a frame. */
    json_integer(json, "startTime", (int64_t)writer->frame->milliseconds);
    json_integer(json, "commandEndTime", (int64_t)writer->frame->milliseconds);
    json_integer(json, "endTime", (int64_t)writer->frame->milliseconds);
    writer_call(writer, call);
    json_raw(json, "stackTrace", "[]", 2);
    writer_status(writer, call);
    writer_groups(writer, call);
    if (function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_PAINTS)) {
        writer_visual_state(writer, false);
    }
    if (function->flags & REEL_FLAG_DRAW) {
        writer_draw_call(writer, call);
        count_vertices(writer, call);
        writer->draw_count++;
    }
    json_end_object(json);
    writer->command_count++;
    writer->calls_by_opcode[api_function_by_name(function->name)->opcode]++;
}

static int by_count_and_name(const void *first, const void *second) {
    const call_count *a = first;
    const call_count *b = second;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->name, b->name);
}

static void begin_analysis(json_writer *json, const char *name) {
    json_begin_object(json, NULL);
    json_string(json, "analyserName", name);
}

static void write_call_counts(spector_writer *writer) {
    json_writer *json = &writer->json;
    call_count counts[API_OPCODE_LIMIT];
    size_t count = 0;
    for (uint32_t opcode = 0; opcode < API_OPCODE_LIMIT; opcode++) {
        if (writer->calls_by_opcode[opcode]) {
            counts[count++] =
                (call_count){reel_function_by_opcode(opcode)->name, writer->calls_by_opcode[opcode]};
        }
    }
    qsort(counts, count, sizeof *counts, by_count_and_name);
    begin_analysis(json, "Commands");
    for (size_t i = 0; i < count; i++) {
        json_integer(json, counts[i].name, (int64_t)counts[i].count);
    }
    json_end_object(json);
    begin_analysis(json, "CommandsSummary");
    json_integer(json, "total", (int64_t)writer->command_count);
    json_integer(json, "draw", (int64_t)writer->draw_count);
    json_integer(json, "clear", (int64_t)writer->calls_by_opcode[REEL_OP_clear]);
    json_end_object(json);
}

static void write_analyses(spector_writer *writer) {
    static const char *const modes[] = {"points",    "lines",         "lineLoop",   "lineStrip",
                                        "triangles", "triangleStrip", "triangleFan"};
    json_writer *json = &writer->json;
    json_begin_array(json, "analyses");
    write_call_counts(writer);
    uint64_t total = 0;
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        total += writer->vertices_by_mode[mode];
    }
    begin_analysis(json, "Primitives");
    json_integer(json, "total", (int64_t)total);
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        json_integer(json, modes[mode], (int64_t)writer->vertices_by_mode[mode]);
    }
    json_end_object(json);
    json_end_array(json);
}

static void write_memory(spector_writer *writer) {
    json_writer *json = &writer->json;
    int64_t after[SPECTOR_MEMORY_KINDS];
    json_begin_object(json, "frameMemory");
    for (size_t i = 0; i < SPECTOR_MEMORY_KINDS; i++) {
        after[i] = (int64_t)count_memory(writer->context, i);
        json_integer(json, memory_kinds[i].name, after[i] - (int64_t)writer->memory_before[i]);
    }
    json_end_object(json);
    json_begin_object(json, "memory");
    for (size_t i = 0; i < SPECTOR_MEMORY_KINDS; i++) {
        json_begin_object(json, memory_kinds[i].name);
        json_integer(json, "0", after[i]);
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_canvas(json_writer *json, const webgl_drawing_buffer *buffer, const char *user_agent) {
    json_begin_object(json, "canvas");
    json_integer(json, "width", buffer->width);
    json_integer(json, "height", buffer->height);
    json_integer(json, "clientWidth", buffer->width);
    json_integer(json, "clientHeight", buffer->height);
    json_string(json, "browserAgent", user_agent ? user_agent : "");
    json_end_object(json);
}

static void write_context(spector_writer *writer) {
    json_writer *json = &writer->json;
    const cJSON *info = recorded_context_info(writer->context);
    json_begin_object(json, "context");
    json_integer(json, "version", writer->context->profile.version);
    json_tree(json, "contextAttributes", json_member(info, "attributes"));
    json_begin_object(json, "capabilities");
    json_tree(json, "RENDERER", json_member(info, "renderer"));
    json_tree(json, "VENDOR", json_member(info, "vendor"));
    json_string(json, "VERSION", webgl_is_2(writer->context) ? "WebGL 2.0" : "WebGL 1.0");
    json_string(json, "SHADING_LANGUAGE_VERSION",
                webgl_is_2(writer->context) ? "WebGL GLSL ES 3.00" : "WebGL GLSL ES 1.0");
    const cJSON *parameters = json_member(info, "parameters");
    for (const cJSON *each = cJSON_IsObject(parameters) ? parameters->child : NULL; each; each = each->next) {
        json_tree(json, each->string, each);
    }
    json_end_object(json);
    json_begin_object(json, "extensions");
    for (api_extension extension = 0; extension < API_EXTENSION_COUNT; extension++) {
        json_bool(json, api_extension_names[extension], writer_has_extension(writer, extension));
    }
    json_end_object(json);
    json_begin_object(json, "compressedTextures");
    json_begin_array(json, "COMPRESSED_TEXTURE_FORMATS");
    for (const webgl_format *each = webgl_formats; each < webgl_formats + WEBGL_FORMAT_COUNT; each++) {
        if (each->use == WEBGL_FOR_COMPRESSED_TEXTURES && writer_has_extension(writer, each->extension)) {
            writer_constant(writer, NULL, each->format, REEL_GROUP_ENUM);
        }
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

/* In pieces, so that a reader never holds all of it. */
static bool write_trace(spector_writer *writer, FILE *traces) {
    const planned_frame *frame = writer->frame;
    json_writer *json = &writer->json;
    json_begin_object(json, "glreel");
    json_integer(json, "version", SPECTOR_EXTRA_VERSION);
    json_begin_array(json, "trace");
    bytes *piece = &writer->scratch;
    piece->size = 0;
    bool is_read =
        bytes_reserve(piece, TRACE_PIECE_SIZE) && fseeko(traces, (off_t)frame->trace_offset, SEEK_SET) == 0;
    for (uint64_t done = 0; is_read && done < frame->trace_size; done += TRACE_PIECE_SIZE) {
        size_t size = frame->trace_size - done < TRACE_PIECE_SIZE ? (size_t)(frame->trace_size - done)
                                                                  : TRACE_PIECE_SIZE;
        is_read = fread(piece->data, 1, size, traces) == size;
        json_raw(json, NULL, "\"", 1);
        base64_encode(&json->text, piece->data, size);
        bytes_puts(&json->text, "\"");
    }
    json_end_array(json);
    json_end_object(json);
    return is_read;
}

reel_status writer_finish(spector_writer *writer, const char *user_agent, FILE *traces, reel_error *error) {
    writer->context = writer->replayer->session->context;
    json_writer *json = &writer->json;
    json_end_array(json);
    write_whole_state(writer, false);
    write_canvas(json, &writer->context->drawing_buffer, user_agent);
    write_context(writer);
    write_analyses(writer);
    write_memory(writer);
    if (!write_trace(writer, traces)) {
        return error_from_errno(error, "cannot read a temporary file");
    }
    json_end_object(json);
    if (json->text.failed || writer->scratch.failed || writer->out_of_memory) {
        return error_out_of_memory(error);
    }
    return json_finish(json) && writer_fill_in_statuses(writer) ? REEL_OK
                                                                : error_from_errno(error, "cannot write");
}

void writer_free(spector_writer *writer) {
    writer_forget_textures(writer);
    for (size_t i = 0; i < COUNT_OF(writer->bands); i++) {
        band_cache_free(&writer->bands[i]);
    }
    bytes_free(&writer->target_url);
    bytes_free(&writer->block);
    bytes_free(&writer->json.text);
    bytes_free(&writer->scratch);
    bytes_free(&writer->setters);
    for (size_t i = 0; i < SPECTOR_PARAMETER_COUNT; i++) {
        bytes_free(&writer->waiting[i]);
    }
}
