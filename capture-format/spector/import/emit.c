/* Gives the import's records to the sink, makes its objects, and keeps its first failure. */
#include "spector/import/importer.h"

#include <string.h>

enum {
    MAX_NOTE_LENGTH = 200
};

bool import_check(importer *self, reel_status status, const reel_error *error) {
    if (status != REEL_OK && self->failure.status == REEL_OK) {
        reel_error_set(&self->failure, status, "%s", error->message);
    }
    return status == REEL_OK;
}

bool import_check_memory(importer *self, bool is_allocated) {
    if (!is_allocated && self->failure.status == REEL_OK) {
        error_out_of_memory(&self->failure);
    }
    return is_allocated;
}

void import_emit(importer *self, const reel_record *record) {
    if (self->failure.status != REEL_OK) {
        return;
    }
    reel_record placed = *record;
    placed.call = self->call_count;
    placed.context = self->last_id > 0;
    /* A sink gets aligned data, and a name lies anywhere in the capture. No call has two. */
    bytes name = {0};
    for (uint32_t i = 0; i < record->function->parameter_count; i++) {
        reel_value *value = &placed.args[i];
        if (value->type == REEL_TYPE_STRING && (uintptr_t)value->data % 4 != 0) {
            bytes_append(&name, value->data, value->size);
            *value = value_bytes(REEL_TYPE_STRING, name.data, name.size);
        }
    }
    self->call_count += !(record->function->flags & REEL_FLAG_EVENT);
    if (import_check_memory(self, !name.failed)) {
        self->failure.status = self->sink->record(self->sink->user, &placed, &self->failure);
    }
    bytes_free(&name);
}

uint32_t import_emit_create(importer *self, reel_record record) {
    record.result = value_object(++self->last_id);
    import_emit(self, &record);
    return self->last_id;
}

void import_emit_note(importer *self, node *command) {
    const char *text = node_text(node_get(command, "text"));
    text = text ? text : node_text_or_empty(node_get(command, "name"));
    size_t length = strnlen(text, MAX_NOTE_LENGTH);
    while (length > 0 && (text[length] & 0xC0) == 0x80) {
        length--;
    }
    bytes note = {0};
    bool is_log = node_text_is(node_get(command, "name"), "LOG");
    bytes_printf(&note, "%s%.*s%s", is_log ? "" : "not replayed: ", (int)length, text,
                 text[length] ? "..." : "");
    EMIT(self, note, value_bytes(REEL_TYPE_STRING, note.data, note.size));
    bytes_free(&note);
}

void *import_remember(importer *self, map *table, uint64_t key, size_t size) {
    void *entry = arena_alloc(&self->memory, size);
    if (entry && map_put(table, key, entry)) {
        return entry;
    }
    reel_error error;
    reel_error_set(&error, REEL_ERROR_LIMIT, "its objects need more than %d MiB, which is the limit",
                   IMPORT_MAX_OBJECT_MEMORY >> 20);
    import_check(self, error.status, &error);
    return NULL;
}

void *import_object_of(importer *self, reel_kind kind, node *tagged) {
    static const struct {
        reel_opcode create;
        size_t size;
    } kinds[] = {
        [REEL_KIND_BUFFER] = {REEL_OP_createBuffer, sizeof(import_buffer)},
        [REEL_KIND_FRAMEBUFFER] = {REEL_OP_createFramebuffer, sizeof(import_framebuffer)},
        [REEL_KIND_RENDERBUFFER] = {REEL_OP_createRenderbuffer, sizeof(import_renderbuffer)},
        [REEL_KIND_TEXTURE] = {REEL_OP_createTexture, sizeof(import_texture)},
        [REEL_KIND_SAMPLER] = {REEL_OP_createSampler, sizeof(import_sampler)},
    };
    uint64_t tag = spector_object_key(tagged);
    uint64_t key = tag << 8 | kind;
    import_object *object = map_get(&self->objects, key);
    if (!object && tag && (object = import_remember(self, &self->objects, key, kinds[kind].size))) {
        object->kind = kind;
        object->id =
            import_emit_create(self, (reel_record){.function = reel_function_by_opcode(kinds[kind].create)});
    }
    return object;
}
