/*
 * The input is a page's stream, which runs on a back end that touches all the memory that a driver would, and
 * that checks the bounds of each draw by itself.
 */
#include "record_mutator.h"
#include "records.h"

#include "codec/stream.h"
#include "null/backend.h"
#include "recorded/recorded.h"
#include "resolve/resolver.h"
#include "webgl/images/pixels.h"

#include <string.h>

enum {
    STORAGE_LEFT = 4 << 20, /* Larger buffers and images would only be slow. */
};

static resolver idle;

static void touch(const void *data, uint64_t size) {
    const volatile uint8_t *first = data;
    if (first && size > 0) {
        (void)(first[0] + first[size - 1]);
    }
}

static void allocate_buffer(webgl_context *context, webgl_buffer *buffer, const void *data) {
    touch(data, buffer->size);
    idle.table.allocate_buffer(context, buffer, data);
}

static void update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                          uint32_t size) {
    (void)context;
    must_hold((uint64_t)offset + size <= buffer->size, "an update is inside its buffer");
    touch(data, size);
}

static bool is_inside_buffer(const webgl_buffer_range *range) {
    return (uint64_t)range->offset + range->size <= range->buffer->size;
}

static void read_buffer(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                        void *data) {
    must_hold((uint64_t)offset + size <= buffer->size, "a read is inside its buffer");
    idle.table.read_buffer(context, buffer, offset, size, data);
}

static void copy_buffer(webgl_context *context, const webgl_buffer_range *source,
                        const webgl_buffer_range *target) {
    (void)context;
    must_hold(is_inside_buffer(source) && is_inside_buffer(target), "a copy is inside its buffers");
}

static bool is_inside_image(webgl_rectangle area, webgl_image image) {
    return (area.x | area.y | area.width | area.height) >= 0 && (int64_t)area.x + area.width <= image.width &&
           (int64_t)area.y + area.height <= image.height;
}

static const webgl_image *image_around(const webgl_texture_region *region) {
    const webgl_image *image = webgl_texture_image(region->texture, region->target, region->level);
    must_hold(is_inside_image(region->area, *image) && (region->layer | region->depth) >= 0 &&
                  (int64_t)region->layer + region->depth <= image->depth,
              "a region is inside its image");
    return image;
}

static void copy_image(webgl_context *context, const webgl_texture_region *region, int32_t x, int32_t y) {
    image_around(region);
    webgl_rectangle source = {x, y, region->area.width, region->area.height};
    must_hold(is_inside_image(source, webgl_read_image(context)), "a copy is inside the framebuffer");
}

static void read_pixels(webgl_context *context, webgl_rectangle area, webgl_layout layout, void *pixels) {
    must_hold(is_inside_image(area, webgl_read_image(context)), "a read is inside the framebuffer");
    idle.table.read_pixels(context, area, layout, pixels);
}

static void write_image(webgl_context *context, const webgl_texture_region *region,
                        const webgl_pixels *pixels) {
    (void)context;
    const webgl_image *image = image_around(region);
    webgl_rectangle area = region->area;
    if (pixels->data && image->format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        touch(pixels->data, webgl_image_size(image->format, area.width, area.height) * region->depth);
    } else if (pixels->data) {
        pixels_store store = {.alignment = pixels->alignment};
        touch(pixels->data,
              pixels_place(webgl_layout_size(pixels->layout), area.width, area.height, region->depth, store)
                  .size);
    }
}

static void set_uniform(webgl_context *context, const webgl_location *location, uint32_t count) {
    (void)context;
    must_hold(location->element + count <= location->uniform->glsl->size, "a uniform has these elements");
}

/* Negative when every index only restarts the primitive. */
static int64_t last_vertex(const webgl_context *context, const webgl_draw *request) {
    const webgl_vertex_array *array = context->vertex_array;
    if (!request->index_type) {
        return (int64_t)request->first + request->count - 1;
    }
    size_t size = request->index_type == GL_UNSIGNED_BYTE    ? 1
                  : request->index_type == GL_UNSIGNED_SHORT ? 2
                                                             : 4;
    must_hold(request->first + (uint64_t)request->count * size <= array->element_buffer->size,
              "indices are inside their buffer");
    int64_t restart = webgl_is_2(context) ? (INT64_C(1) << 8 * size) - 1 : -1;
    int64_t highest = -1;
    for (size_t i = 0; i < request->count; i++) {
        uint32_t index = 0;
        memcpy(&index, array->element_buffer->indices + request->first + i * size, size);
        highest = index > highest && index != restart ? index : highest;
    }
    return highest;
}

static uint64_t attribute_size(const webgl_attribute_format *format) {
    switch (format->type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
        return format->size;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
        return (uint64_t)format->size * 2;
    case GL_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
        return 4;
    default:
        return (uint64_t)format->size * 4;
    }
}

static void check_blocks_and_captures(const webgl_context *context, const webgl_draw *request) {
    const webgl_executable *executable = context->program->executable;
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        const webgl_block *block = &executable->blocks[i];
        const webgl_buffer_range *bound = &context->uniform_ranges[block->binding];
        webgl_buffer_range used = {bound->buffer, bound->offset, block->glsl->size};
        must_hold(used.buffer && is_inside_buffer(&used), "uniform blocks are inside their buffers");
    }
    for (uint32_t i = 0; i < request->capture_count; i++) {
        must_hold(is_inside_buffer(&request->captures[i]), "captured vertices are inside their buffers");
    }
}

static void draw(webgl_context *context, const webgl_draw *request) {
    check_blocks_and_captures(context, request);
    const webgl_vertex_array *array = context->vertex_array;
    int64_t vertex = last_vertex(context, request);
    uint32_t read_mask = array->enabled_mask & context->program->executable->attribute_mask;
    for (uint32_t i = 0; vertex >= 0 && i < WEBGL_MAX_ATTRIBUTES; i++) {
        const webgl_attribute *attribute = &array->attributes[i];
        uint64_t size = attribute_size(&attribute->format);
        uint64_t stride = attribute->format.stride ? attribute->format.stride : size;
        uint64_t last = attribute->divisor ? (request->instances - 1) / attribute->divisor : (uint64_t)vertex;
        must_hold(!(read_mask >> i & 1) ||
                      attribute->format.offset + last * stride + size <= attribute->buffer->size,
                  "vertices are inside their buffers");
    }
    idle.table.draw(context, request);
}

/* Each array gets an allocation of its own, so that ASan sees a read past its end. */
static reel_status execute(void *user, const reel_record *record, reel_error *error) {
    webgl_session *session = user;
    reel_record isolated = *record;
    void *copies[REEL_MAX_ARGUMENTS] = {0};
    for (size_t i = 0; i < record->function->parameter_count; i++) {
        const reel_value *value = &record->args[i];
        if (value->type >= REEL_TYPE_STRING) {
            copies[i] = malloc(value->size);
            isolated.args[i].data = memcpy(copies[i], value->data, value->size);
        }
    }
    reel_status status = recorded_execute(session, &isolated, error);
    const reel_effect *effect = &session->effect;
    if (status == REEL_OK) {
        must_hold(!effect->error || (effect->reason && !effect->drew),
                  "an error has a reason, and draws nothing");
        digest_value(0, &effect->result);
    }
    const reel_pixels_read *read = status == REEL_OK ? effect->read : NULL;
    if (read && read->height > 0) {
        touch(read->recorded,
              (read->height - 1) * read->recorded_stride + (size_t)read->width * read->pixel_size);
    }
    for (size_t i = 0; i < REEL_MAX_ARGUMENTS; i++) {
        free(copies[i]);
    }
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    resolver_open(&idle, &null_backend, &null_backend, &(reel_replayer_desc){0}, NULL);
    webgl_backend backend = idle.table;
    backend.is_robust = false;
    backend.allocate_buffer = allocate_buffer;
    backend.update_buffer = update_buffer;
    backend.read_buffer = read_buffer;
    backend.copy_buffer = copy_buffer;
    backend.copy_image = copy_image;
    backend.read_pixels = read_pixels;
    backend.allocate_image = write_image;
    backend.update_image = write_image;
    backend.set_uniform = set_uniform;
    backend.draw = draw;
    webgl_session *session = recorded_session_create(&backend);
    session->allocated_bytes = ((uint64_t)WEBGL_MAX_GIGABYTES << 30) - STORAGE_LEFT;
    record_stream stream = {0};
    reel_error error;
    record_stream_feed(&stream, data, size, &(reel_sink){.user = session, .record = execute}, &error);
    record_stream_free(&stream);
    recorded_session_destroy(session);
    return 0;
}
