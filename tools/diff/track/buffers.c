/* Keeps the bytes of each buffer, so that a draw is known by the ones that it reads, wherever they lie. */
#include "diff/track/tracker.h"

#include <stdlib.h>

tracked_buffer *buffer_of(const tracker *self, const webgl_buffer *buffer) {
    return map_get(&self->buffers, (uintptr_t)buffer);
}

void tracked_buffer_free(tracked_buffer *buffer) {
    if (buffer) {
        free(buffer->data);
        free(buffer);
    }
}

static bool is_whole(const webgl_buffer_range *range) {
    return range->size == range->buffer->size;
}

void buffer_write_drawn(tracker *self, const webgl_buffer_range *range, const content *written) {
    tracked_buffer *buffer = buffer_of(self, range->buffer);
    if (buffer) {
        memset(buffer->data + range->offset, 0, range->size);
        buffer->version = ++self->last_version;
        content_write(&buffer->drawn, written,
                      is_whole(range) ? AREA_WHOLE : HASH(0, range->offset, range->size));
    }
}

/* `data` may lie in the same buffer. */
static void write_given(tracker *self, const webgl_buffer_range *range, const void *data) {
    tracked_buffer *buffer = buffer_of(self, range->buffer);
    if (!buffer || !data) {
        return;
    }
    memmove(buffer->data + range->offset, data, range->size);
    buffer->version = ++self->last_version;
    if (is_whole(range)) {
        buffer->drawn = (content){0};
    } else if (content_is_drawn(&buffer->drawn)) {
        content hidden = tracker_upload(self, 0);
        content_write(&buffer->drawn, &hidden, HASH(0, range->offset, range->size));
    }
}

static void allocate_buffer(webgl_context *context, webgl_buffer *buffer, const void *data) {
    tracker *self = tracker_of(context);
    tracked_buffer_free(map_remove(&self->buffers, (uintptr_t)buffer));
    uint8_t *zeros = calloc((size_t)buffer->size + 1, 1);
    tracked_buffer *tracked = zeros ? tracker_entry(context, &self->buffers, buffer, sizeof *tracked) : NULL;
    if (!tracked) {
        free(zeros);
        webgl_out_of_memory(context);
        return;
    }
    *tracked = (tracked_buffer){zeros, ++self->last_version};
    write_given(self, &(webgl_buffer_range){buffer, 0, buffer->size}, data);
    self->below->allocate_buffer(context, buffer, data);
}

static void update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                          uint32_t size) {
    tracker *self = tracker_of(context);
    webgl_buffer_range range = {buffer, offset, size};
    if (content_is_drawn(&self->carried)) {
        content written = tracker_upload(self, offset);
        buffer_write_drawn(self, &range, &written);
    } else {
        write_given(self, &range, data);
    }
    self->below->update_buffer(context, buffer, offset, data, size);
}

static void read_buffer(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                        void *data) {
    tracker *self = tracker_of(context);
    const tracked_buffer *tracked = buffer_of(self, buffer);
    if (tracked && content_is_drawn(&tracked->drawn)) {
        tracker_carry(self, &tracked->drawn);
    }
    self->below->read_buffer(context, buffer, offset, size, data);
}

static void copy_buffer(webgl_context *context, const webgl_buffer_range *from,
                        const webgl_buffer_range *to) {
    tracker *self = tracker_of(context);
    const tracked_buffer *source = buffer_of(self, from->buffer);
    if (source && content_is_drawn(&source->drawn)) {
        content copied =
            tracker_upload(self, hash_data(from->offset, source->data + from->offset, from->size));
        content_take(&copied, &source->drawn);
        buffer_write_drawn(self, to, &copied);
    } else if (source) {
        write_given(self, to, source->data + from->offset);
    }
    self->below->copy_buffer(context, from, to);
}

void note_drawn_buffer(tracker *self, fact_group group, const tracked_buffer *buffer, uint64_t place,
                       const char *name) {
    if (!buffer || !content_is_drawn(&buffer->drawn)) {
        return;
    }
    content read = buffer->drawn;
    read.hash = HASH(read.hash, place);
    if (step_read(&self->log, group, &read)) {
        step_keep_content(&self->log, group, &read, "data", step_text(&self->log, "the buffer of %s", name));
    }
}

void track_buffers(webgl_backend *table) {
    table->allocate_buffer = allocate_buffer;
    table->update_buffer = update_buffer;
    table->read_buffer = read_buffer;
    table->copy_buffer = copy_buffer;
}
