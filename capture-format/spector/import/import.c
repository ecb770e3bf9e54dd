/* Leads an import through a capture: its context, its commands and its last picture. */
#include "spector/import/importer.h"

#include <glreel/spector.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 300,
    DEFAULT_HEIGHT = 150,
    MAX_INFO_STRING = 1000,
    MAX_INFO_MEMBERS = 200,
    MAX_INFO_ITEMS = 8,
};

/* One part of the capture, whole. */
typedef struct part {
    json_cursor cursor;
    node *json;
} part;

static void read_part(part *out, const spector_capture *capture, spector_part which) {
    out->json = spector_capture_read(capture, which, &out->cursor);
}

static void leave_part(importer *self, part *used) {
    reel_error error;
    import_check(self, spector_capture_leave(&used->cursor, REEL_OK, &error), &error);
}

static void copy_scalar(json_writer *json, const char *key, node *value) {
    if (node_text(value)) {
        json_text(json, key, value->text, value->length < MAX_INFO_STRING ? value->length : MAX_INFO_STRING);
    } else if (node_is(value, NODE_NUMBER)) {
        json_number(json, key, node_number(value));
    } else if (node_is(value, NODE_TRUE) || node_is(value, NODE_FALSE)) {
        json_bool(json, key, value->type == NODE_TRUE);
    }
}

static int by_key(const void *first, const void *second) {
    const node *a = *(node *const *)first;
    const node *b = *(node *const *)second;
    int order = memcmp(a->key, b->key, a->key_length < b->key_length ? a->key_length : b->key_length);
    return order ? order : a->key_length - b->key_length;
}

/*
 * Copies the members that are scalars or short lists, with strings only on request. They are sorted, so that
 * the order of a capture's keys does not show in its trace.
 */
static void copy_members(json_writer *json, node *object, bool with_strings) {
    node_pointer members[MAX_INFO_MEMBERS];
    size_t count = 0;
    for (node *member = node_is(object, NODE_OBJECT) ? object->first : NULL;
         member && count < MAX_INFO_MEMBERS; member = member->next) {
        members[count++] = member;
    }
    qsort(members, count, sizeof(node_pointer), by_key);
    for (size_t i = 0; i < count; i++) {
        node *member = members[i];
        char key[JSON_MAX_KEY_SIZE];
        snprintf(key, sizeof key, "%.*s", (int)member->key_length, member->key);
        if (member->type == NODE_ARRAY && member->length <= MAX_INFO_ITEMS) {
            json_begin_array(json, key);
            NODE_FOR_EACH(item, member) {
                copy_scalar(json, NULL, item);
            }
            json_end_array(json);
        } else if (with_strings || member->type != NODE_STRING) {
            copy_scalar(json, key, member);
        }
    }
}

static void emit_with_json(importer *self, reel_record call, json_writer *json) {
    json_end_object(json);
    call.args[call.function->parameter_count - 1] =
        value_bytes(REEL_TYPE_JSON, json->text.data, json->text.size);
    if (import_check_memory(self, !json->text.failed)) {
        import_emit(self, &call);
    }
    bytes_free(&json->text);
}

static void emit_page(importer *self, node *canvas) {
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "source", "spector");
    copy_scalar(&json, "userAgent", node_get(canvas, "browserAgent"));
    json_bool(&json, "companion", self->has_companion);
    emit_with_json(self, IMPORT_CALL(page), &json);
}

static void emit_context(importer *self, node *canvas, node *context, node *measured) {
    node *attributes = node_get(context, "contextAttributes");
    spector_size size = {(int)node_count(node_get(canvas, "width"), PICTURE_MAX_SIDE, DEFAULT_WIDTH),
                         (int)node_count(node_get(canvas, "height"), PICTURE_MAX_SIDE, DEFAULT_HEIGHT)};
    import_renew_surface(&self->canvas, (import_surface){size});
    self->canvas_planes = GL_COLOR_BUFFER_BIT;
    self->canvas_planes |= node_is(node_get(attributes, "depth"), NODE_FALSE) ? 0 : GL_DEPTH_BUFFER_BIT;
    self->canvas_planes |= node_is(node_get(attributes, "stencil"), NODE_TRUE) ? GL_STENCIL_BUFFER_BIT : 0;

    json_writer json = {0};
    json_begin_object(&json, NULL);
    if (self->is_webgl2) {
        json_integer(&json, "version", 2);
    }
    json_begin_object(&json, "attributes");
    copy_members(&json, attributes, true);
    json_end_object(&json);
    json_begin_object(&json, "parameters");
    node *parameters = node_get(measured, "parameters");
    copy_members(&json, parameters ? parameters : node_get(context, "capabilities"), false);
    json_end_object(&json);
    copy_members(&json, measured, true);
    emit_with_json(self,
                   IMPORT_CALL_WITH(createContext, value_object(++self->last_id),
                                    value_integer(self->canvas.size.width),
                                    value_integer(self->canvas.size.height)),
                   &json);

    /* Spector itself enables every extension on its list. */
    for (api_extension extension = 0; extension < API_EXTENSION_COUNT; extension++) {
        const char *name = api_extension_names[extension];
        if (node_is(node_get(node_get(context, "extensions"), name), NODE_TRUE)) {
            import_enable_extension(self, name, strlen(name));
        }
    }
}

static void begin_frame(importer *self, const spector_capture *capture) {
    static const spector_part wanted[] = {SPECTOR_PART_CANVAS, SPECTOR_PART_CONTEXT,
                                          SPECTOR_PART_CONTEXT_INFO, SPECTOR_PART_INIT_STATE,
                                          SPECTOR_PART_FIRST_PICTURE};
    part parts[SPECTOR_PART_COUNT];
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        read_part(&parts[wanted[i]], capture, wanted[i]);
    }
    node *canvas = parts[SPECTOR_PART_CANVAS].json;
    node *context = parts[SPECTOR_PART_CONTEXT].json;
    node *init_state = parts[SPECTOR_PART_INIT_STATE].json;
    emit_page(self, canvas);
    emit_context(self, canvas, context, parts[SPECTOR_PART_CONTEXT_INFO].json);
    if (node_is(node_get(node_get(context, "contextAttributes"), "preserveDrawingBuffer"), NODE_TRUE)) {
        import_restore_canvas(self, init_state, parts[SPECTOR_PART_FIRST_PICTURE].json);
    }
    import_reach_snapshot(self, init_state);
    import_follow_visual_state(self, init_state);
    self->page.read_framebuffer = self->page.framebuffer;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        leave_part(self, &parts[wanted[i]]);
    }
}

static void end_frame(importer *self, const spector_capture *capture) {
    part end_state;
    part last_picture;
    read_part(&end_state, capture, SPECTOR_PART_END_STATE);
    read_part(&last_picture, capture, SPECTOR_PART_LAST_PICTURE);
    import_present(self, end_state.json, last_picture.json);
    EMIT(self, endFrame, value_integer(0));
    leave_part(self, &end_state);
    leave_part(self, &last_picture);
}

/* Each addition names the command that it goes before. */
static void follow_additions(importer *self, part *additions, uint64_t command) {
    while (additions->json && self->failure.status == REEL_OK &&
           node_count(node_get(additions->json, "before"), UINT32_MAX, 0) <= command) {
        import_follow(self, additions->json, true);
        additions->json = spector_capture_next(&additions->cursor);
    }
}

static void follow_commands(importer *self, const spector_capture *capture, const reel_import_desc *desc) {
    part additions = {0};
    if (spector_capture_enter(capture, SPECTOR_PART_ADDITIONS, &additions.cursor)) {
        additions.json = spector_capture_next(&additions.cursor);
    }
    part commands;
    spector_capture_enter(capture, SPECTOR_PART_COMMANDS, &commands.cursor);
    for (uint64_t index = 0;
         self->failure.status == REEL_OK && (commands.json = spector_capture_next(&commands.cursor));
         index++) {
        self->next_command = commands.json;
        follow_additions(self, &additions, index);
        self->next_command = NULL;
        if (node_text(node_get(commands.json, "name"))) {
            import_follow(self, commands.json, false);
        } else if (self->failure.status == REEL_OK) {
            reel_error_set(&self->failure, REEL_ERROR_FORMAT, "it has no \"name\"; save the capture again");
        }
        if (self->failure.status != REEL_OK) {
            reel_error_prefix(&self->failure, "command %" PRIu64, index);
        }
        if (desc->progress) {
            desc->progress(desc->user, (double)json_cursor_offset(&commands.cursor) / (double)capture->size);
        }
    }
    follow_additions(self, &additions, UINT32_MAX);
    leave_part(self, &commands);
    leave_part(self, &additions);
}

static void destroy(importer *self) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->objects, &cursor));) {
        import_object *object = entry->value;
        for (size_t i = 0; i < COUNT_OF(object->held); i++) {
            bytes_free(&object->held[i]);
        }
    }
    map_free(&self->objects);
    map_free(&self->programs);
    map_free(&self->uniforms);
    map_free(&self->spelled_values);
    map_free(&self->blocks);
    map_free(&self->feedbacks);
    bytes_free(&self->filled_places);
    for (size_t i = 0; i < IMPORT_MAX_LISTS; i++) {
        bytes_free(&self->lists[i]);
    }
    arena_free(&self->memory);
    spector_sources_free(&self->sources);
    bytes_free(&self->last_canvas_picture);
    bytes_free(&self->scratch);
    free(self);
}

static reel_status rebuild(const spector_capture *capture, const reel_import_desc *desc,
                           const reel_sink *sink, reel_error *error) {
    importer *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->sink = sink;
    self->is_webgl2 = capture->is_webgl2;
    self->has_companion = capture->offsets[SPECTOR_PART_ADDITIONS] != 0;
    self->memory.limit = IMPORT_MAX_OBJECT_MEMORY;
    self->page.unit = IMPORT_UNKNOWN_UNIT;
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        for (size_t i = 0; i < COUNT_OF(self->state.values[index]); i++) {
            self->state.values[index][i] = NAN;
        }
    }
    begin_frame(self, capture);
    if (self->failure.status == REEL_OK) {
        follow_commands(self, capture, desc);
    }
    end_frame(self, capture);
    import_check_memory(self, !self->scratch.failed);
    reel_status status = error_copy(error, &self->failure);
    destroy(self);
    return status;
}

reel_status reel_import_spector(const reel_import_desc *desc, const reel_sink *sink, reel_error *error) {
    if (!desc->path || !sink->record) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "an import needs a path and a sink");
    }
    spector_capture capture;
    reel_status status = spector_capture_open(&capture, desc->path, error);
    if (status == REEL_OK) {
        status = capture.offsets[SPECTOR_PART_TRACE] ? import_embedded_trace(&capture, sink, error)
                                                     : rebuild(&capture, desc, sink, error);
    }
    spector_capture_close(&capture);
    if (status != REEL_OK) {
        reel_error_prefix(error, "%s", desc->path);
        return status;
    }
    return sink->close ? sink->close(sink->user, NULL, error) : REEL_OK;
}
