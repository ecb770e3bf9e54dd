/*
 * Spector keeps an upload of up to 50 items, but not the type of its items. So uploads wait until a draw
 * tells how the buffer is read, and how many bytes it has.
 */
#include "spector/import/importer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAITING_UPLOADS = 256,
    MAX_KEPT_SIZE = 64 << 10,
    MAX_BUFFER_SIZE = 1 << 30,
    LARGEST_EXACT_FLOAT = 1 << 24,
};

/* The uses of an object's `held`. */
enum {
    WAITING_UPLOADS,
    CONTENTS /* From the start of the buffer. Known bytes after them are zeros. */
};

typedef struct waiting_upload {
    bool is_whole;
    int64_t offset;
    int count; /* Negative when the items are absent. */
    double items[SPECTOR_MAX_ITEMS];
} waiting_upload;

void import_bind_buffer(importer *self, uint32_t target, const import_buffer *buffer) {
    uint32_t *bound = target == GL_ARRAY_BUFFER ? &self->trace.array_buffer : &self->trace.element_buffer;
    if (*bound != import_id(buffer)) {
        *bound = import_id(buffer);
        EMIT(self, bindBuffer, value_integer(target), value_object(*bound));
    }
}

void import_bind_range(importer *self, uint32_t target, uint32_t index, import_range range) {
    reel_value buffer = value_object(import_id(range.buffer));
    if (range.size) {
        EMIT(self, bindBufferRange, value_integer(target), value_integer(index), buffer,
             value_integer(range.offset), value_integer(range.size));
    } else {
        EMIT(self, bindBufferBase, value_integer(target), value_integer(index), buffer);
    }
}

import_buffer **import_page_buffer(importer *self, uint32_t target) {
    static const uint32_t targets[IMPORT_BUFFER_TARGETS] = {
        GL_ARRAY_BUFFER,      GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
        GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER,  GL_UNIFORM_BUFFER,   GL_TRANSFORM_FEEDBACK_BUFFER,
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (targets[i] == target) {
            return &self->page.buffers[i];
        }
    }
    return NULL;
}

static import_buffer *bound_buffer(importer *self, uint32_t target) {
    import_buffer **binding = import_page_buffer(self, target);
    return binding ? *binding : NULL;
}

void import_forget_buffer(import_buffer *buffer) {
    buffer->object.held[WAITING_UPLOADS].size = 0;
    buffer->object.held[CONTENTS].size = 0;
    buffer->known = (byte_range){0};
    buffer->in_trace = BUFFER_OUTDATED;
}

static void forget_all_contents(importer *self) {
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->objects, &cursor));) {
        import_buffer *buffer = entry->value;
        if (buffer->object.kind == REEL_KIND_BUFFER && buffer->is_for_indices) {
            import_forget_buffer(buffer);
        }
    }
}

void import_follow_buffer(importer *self, const import_command *command) {
    reel_opcode opcode = command->call.function->opcode;
    uint32_t target = import_integer(command, 0);
    if (opcode == REEL_OP_copyBufferSubData || opcode == REEL_OP_readPixels) {
        import_buffer *written = bound_buffer(
            self, opcode == REEL_OP_readPixels ? GL_PIXEL_PACK_BUFFER : import_integer(command, 1));
        if (written) {
            import_forget_buffer(written);
        }
        import_emit_note(self, command->json);
        return;
    }
    bool is_indexed = opcode != REEL_OP_bindBuffer;
    import_buffer *buffer = import_object_of(self, REEL_KIND_BUFFER, command->arguments[is_indexed ? 2 : 1]);
    import_buffer **binding = import_page_buffer(self, target);
    if (binding) {
        *binding = buffer;
    }
    if (self->has_companion && is_indexed && target == GL_UNIFORM_BUFFER &&
        import_integer(command, 1) < IMPORT_MAX_BLOCK_BINDINGS) {
        self->page.blocks[import_integer(command, 1)] =
            (import_range){buffer, import_integer(command, 3), import_integer(command, 4)};
    }
}

static void upload_from_companion(importer *self, import_buffer *buffer, const import_command *command,
                                  bool is_whole) {
    reel_value target = value_integer(buffer->is_for_indices ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
    reel_value data = value_bytes(REEL_TYPE_ARRAY_BUFFER, self->scratch.data, self->scratch.size);
    import_bind_buffer(self, (uint32_t)target.integer, buffer);
    if (is_whole) {
        buffer->in_trace = BUFFER_WHOLE;
        buffer->size = data.size;
        EMIT(self, bufferData, target, data, command->call.args[2]);
    } else if (buffer->in_trace == BUFFER_WHOLE) {
        EMIT(self, bufferSubData, target, command->call.args[1], data);
    }
}

void import_upload_buffer(importer *self, const import_command *command) {
    bool is_for_indices = import_integer(command, 0) == GL_ELEMENT_ARRAY_BUFFER;
    import_buffer *buffer = import_object_of(self, REEL_KIND_BUFFER, node_get(command->json, "object"));
    if (!buffer) {
        buffer = bound_buffer(self, import_integer(command, 0));
    }
    if (!buffer) {
        /* A vertex array has bound it, so it may be any of them. */
        if (is_for_indices) {
            forget_all_contents(self);
        }
        import_emit_note(self, command->json);
        return;
    }
    buffer->is_for_indices |= is_for_indices;
    waiting_upload upload = {.is_whole = strstr(command->call.function->name, "Sub") == NULL};
    node *data = command->arguments[upload.is_whole ? 1 : 2];
    if (import_read_data(self, data)) {
        upload_from_companion(self, buffer, command, upload.is_whole);
        return;
    }
    bytes *waiting = &buffer->object.held[WAITING_UPLOADS];
    if (upload.is_whole || BYTES_COUNT(waiting, waiting_upload) >= MAX_WAITING_UPLOADS) {
        import_forget_buffer(buffer);
    }
    buffer->in_trace = BUFFER_OUTDATED;
    if (upload.is_whole) {
        buffer->usage = import_integer(command, 2);
        buffer->size = node_count(data, MAX_BUFFER_SIZE, 0);
        buffer->known.end = buffer->size;
    } else {
        upload.offset = node_count(command->arguments[1], MAX_BUFFER_SIZE, 0);
    }
    if (isnan(node_number(data))) {
        bool has_items = node_is(data, NODE_OBJECT) && !command->has_range;
        upload.count = has_items ? import_read_numbers(data, upload.items, SPECTOR_MAX_ITEMS) : -1;
        import_check_memory(self, bytes_append(waiting, &upload, sizeof upload));
    }
    if (upload.count < 0) {
        import_emit_note(self, command->json);
    }
}

typedef struct item_kind {
    int64_t size; /* 0 when the items cannot be told. */
    bool is_float;
} item_kind;

static item_kind infer_items(const import_buffer *buffer, const waiting_upload *upload, uint32_t sizes,
                             bool as_floats) {
    bool has_fraction = false;
    double lowest = 0;
    double highest = 0;
    for (int i = 0; i < upload->count; i++) {
        double item = upload->items[i];
        if (!isfinite(item)) {
            return (item_kind){0};
        }
        has_fraction |= item != floor(item);
        lowest = fmin(lowest, item);
        highest = fmax(highest, item);
    }
    int64_t size = has_fraction ? 4 : sizes;
    if (upload->is_whole && buffer->size > 0) {
        size = buffer->size % upload->count == 0 ? buffer->size / upload->count : 0;
    }
    if (size != 1 && size != 2 && size != 4) {
        return (item_kind){0};
    }
    double limit = ldexp(1, 8 * (int)size);
    bool fits_integers = !has_fraction && lowest >= -limit / 2 && highest < limit;
    if (size < 4 || !(as_floats || has_fraction)) {
        return (item_kind){fits_integers ? size : 0, false};
    }
    /* Very large whole numbers may be floats, or the bits of floats in an integer array. */
    bool is_ambiguous = fits_integers && fmax(highest, -lowest) > LARGEST_EXACT_FLOAT;
    return (item_kind){is_ambiguous ? 0 : size, true};
}

static void write_items(char *out, const waiting_upload *upload, item_kind kind) {
    for (int i = 0; i < upload->count; i++, out += kind.size) {
        if (kind.is_float) {
            memcpy(out, &(float){(float)upload->items[i]}, sizeof(float));
        } else {
            memcpy(out, &(int64_t){(int64_t)upload->items[i]}, (size_t)kind.size);
        }
    }
}

/* One range is enough for the few buffers that survive: a later upload joins it or replaces it. */
static void apply_upload(importer *self, import_buffer *buffer, const waiting_upload *upload,
                         item_kind kind) {
    byte_range range = {upload->offset, upload->offset + kind.size * upload->count};
    byte_range *known = &buffer->known;
    bytes *contents = &buffer->object.held[CONTENTS];
    if (kind.size == 0 || range.end > MAX_KEPT_SIZE || (buffer->size > 0 && range.end > buffer->size)) {
        known->end = known->end < range.begin ? known->end : range.begin;
        return;
    }
    if (contents->size < (size_t)range.end) {
        size_t extra = (size_t)range.end - contents->size;
        void *added = bytes_extend(contents, extra);
        if (!import_check_memory(self, added != NULL)) {
            return;
        }
        memset(added, 0, extra);
    }
    write_items(contents->data + range.begin, upload, kind);
    if (known->begin < known->end && range.begin <= known->end && range.end >= known->begin) {
        range.begin = range.begin < known->begin ? range.begin : known->begin;
        range.end = range.end > known->end ? range.end : known->end;
    }
    *known = range;
}

void import_settle_buffer(importer *self, import_buffer *buffer, node *tagged, uint32_t sizes,
                          bool as_floats) {
    node *described = node_get(tagged, SPECTOR_CUSTOM_DATA);
    /* Of an upload that took a part of its array, Spector may count items and not bytes. */
    if (buffer->in_trace != BUFFER_WHOLE && !node_get(described, "sourceLength")) {
        buffer->size = node_count(node_get(described, "length"), MAX_BUFFER_SIZE, (uint32_t)buffer->size);
    }
    buffer->usage = spector_constant(node_get(described, "usage"), buffer->usage);
    bytes *waiting = &buffer->object.held[WAITING_UPLOADS];
    for (size_t i = 0; i < BYTES_COUNT(waiting, waiting_upload); i++) {
        const waiting_upload *upload = &BYTES_ITEMS(waiting, waiting_upload)[i];
        item_kind kind = upload->count > 0 ? infer_items(buffer, upload, sizes, as_floats) : (item_kind){0};
        apply_upload(self, buffer, upload, kind);
    }
    bytes_free(waiting);
}

static bool covers(byte_range known, byte_range needed) {
    return needed.begin >= needed.end || (known.begin <= needed.begin && needed.end <= known.end);
}

bool import_index_range(const import_buffer *buffer, byte_range indices, uint32_t index_size,
                        byte_range *vertices) {
    const bytes *contents = &buffer->object.held[CONTENTS];
    if (!covers(buffer->known, indices) || indices.end > (int64_t)contents->size) {
        return false;
    }
    *vertices = (byte_range){UINT32_MAX, 0};
    for (int64_t at = indices.begin; at < indices.end; at += index_size) {
        uint32_t index = 0;
        memcpy(&index, contents->data + at, index_size);
        vertices->begin = index < vertices->begin ? index : vertices->begin;
        vertices->end = index >= vertices->end ? (int64_t)index + 1 : vertices->end;
    }
    return true;
}

static void write_known(importer *self, const import_buffer *buffer, reel_value target, reel_value usage) {
    const bytes *contents = &buffer->object.held[CONTENTS];
    int64_t size = buffer->size ? buffer->size : buffer->known.end;
    int64_t begin = buffer->known.begin;
    int64_t end = buffer->known.end < (int64_t)contents->size ? buffer->known.end : (int64_t)contents->size;
    self->scratch.size = 0;
    if (begin < end) {
        import_check_memory(self,
                            bytes_append(&self->scratch, contents->data + begin, (size_t)(end - begin)));
    }
    reel_value data = value_bytes(REEL_TYPE_ARRAY_BUFFER, self->scratch.data, self->scratch.size);
    if (data.size == size) {
        EMIT(self, bufferData, target, data, usage);
        return;
    }
    EMIT(self, bufferData_size, target, value_integer(size), usage);
    if (data.size) {
        EMIT(self, bufferSubData, target, value_integer(begin), data);
    }
}

bool import_use_buffer(importer *self, import_buffer *buffer, uint32_t target, byte_range needed) {
    import_bind_buffer(self, target, buffer);
    if (buffer->in_trace == BUFFER_WHOLE) {
        return true;
    }
    if (buffer->size > 0 && needed.end > buffer->size) {
        needed.end = buffer->size;
    }
    bool is_known = covers(buffer->known, needed);
    buffer_in_trace wanted = is_known ? BUFFER_WRITTEN : BUFFER_MARKED_MISSING;
    if (buffer->in_trace != wanted) {
        buffer->in_trace = wanted;
        reel_value usage = value_integer(buffer->usage ? buffer->usage : GL_STATIC_DRAW);
        if (is_known) {
            write_known(self, buffer, value_integer(target), usage);
        } else {
            reel_value missing = {.type = REEL_TYPE_MISSING, .size = (uint32_t)buffer->size};
            EMIT(self, bufferData, value_integer(target), missing, usage);
        }
    }
    return is_known;
}

bool import_use_whole_buffer(importer *self, import_buffer *buffer) {
    return buffer->in_trace == BUFFER_WHOLE ||
           import_use_buffer(self, buffer, GL_ARRAY_BUFFER, (byte_range){0, INT32_MAX});
}

bool import_use_output_buffer(importer *self, import_buffer *buffer) {
    if (buffer->in_trace == BUFFER_WHOLE || covers(buffer->known, (byte_range){0, buffer->size})) {
        return import_use_whole_buffer(self, buffer);
    }
    import_bind_buffer(self, GL_ARRAY_BUFFER, buffer);
    EMIT(self, bufferData_size, value_integer(GL_ARRAY_BUFFER), value_integer(buffer->size),
         value_integer(GL_DYNAMIC_COPY));
    return false;
}
