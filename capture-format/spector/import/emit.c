#include "spector/import/importer.h"

#include "spector/base64.h"

#include <string.h>

enum {
    MAX_NOTE_LENGTH = 200
};

bool import_check(importer *self, reel_status status, const reel_error *error) {
    if (status != REEL_OK && self->failure.status == REEL_OK) {
        error_set(&self->failure, status, "%s", error ? error->message : "out of memory");
    }
    return status == REEL_OK;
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
    self->failure.status = self->sink->record(self->sink->user, &placed, &self->failure);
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
    error_set(&error, REEL_ERROR_LIMIT, "its objects need more than %d MiB, which is the limit",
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

static size_t read_index(const node *member) {
    size_t index = 0;
    for (size_t i = 0; i < member->key_length; i++) {
        if (member->key[i] < '0' || member->key[i] > '9' || index > INT32_MAX) {
            return SIZE_MAX;
        }
        index = index * 10 + (size_t)(member->key[i] - '0');
    }
    return index;
}

int import_read_numbers(const node *list, double *numbers, int limit) {
    if (!node_first(list) || list->length > (uint32_t)limit) {
        return -1;
    }
    memset(numbers, 0, list->length * sizeof *numbers);
    size_t position = 0;
    NODE_FOR_EACH(item, list) {
        /* Sorted keys put "10" before "2". */
        size_t index = list->type == NODE_OBJECT ? read_index(item) : position++;
        if (index >= list->length) {
            return -1;
        }
        numbers[index] = node_number(item);
    }
    return (int)list->length;
}

static bool decode_data(importer *self, node *text, bytes *out) {
    if (!node_text(text)) {
        return false;
    }
    reel_error error;
    return base64_decode(out, text->text, text->length) ||
           import_check(self, error_set(&error, REEL_ERROR_FORMAT, "stored data is not valid base64"),
                        &error);
}

bool import_read_data(importer *self, node *value) {
    self->scratch.size = 0;
    return decode_data(self, node_get(value, "base64"), &self->scratch);
}

void import_read_picture(importer *self, picture *image, const char *url) {
    reel_error error;
    import_check(self, spector_picture_decode(image, url, &error), &error);
}

/* The companion stores `base64` with GL's row 0 first, and Spector 0.9.33 stores `data` with it last. */
void import_read_pixels(importer *self, picture *image, node *stored) {
    *image = (picture){0};
    node *top_first = node_get(stored, "data");
    size_t width = node_count(node_get(stored, "width"), PICTURE_MAX_SIDE, 0);
    size_t height = node_count(node_get(stored, "height"), PICTURE_MAX_SIDE, 0);
    bytes data = {0};
    reel_error error;
    if (decode_data(self, top_first ? top_first : node_get(stored, "base64"), &data) && data.size > 0 &&
        data.size == width * height * 4 &&
        import_check(self, picture_create(image, (int)width, (int)height, &error), &error)) {
        for (size_t y = 0; y < height; y++) {
            memcpy(image->pixels + y * width * 4, data.data + (top_first ? height - 1 - y : y) * width * 4,
                   width * 4);
        }
    }
    bytes_free(&data);
}

reel_value import_image_value(importer *self, const picture *image) {
    if (!image->pixels) {
        return (reel_value){0};
    }
    self->scratch.size = 0;
    reel_image header = {(uint32_t)image->width, (uint32_t)image->height};
    bytes_append(&self->scratch, &header, sizeof header);
    bytes_append(&self->scratch, image->pixels, picture_size(image));
    import_check(self, self->scratch.failed ? REEL_ERROR_MEMORY : REEL_OK, NULL);
    return value_bytes(REEL_TYPE_IMAGE, self->scratch.data, self->scratch.size);
}
