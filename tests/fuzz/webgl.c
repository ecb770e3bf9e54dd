/*
 * The input is a page's stream, which runs on a back end that touches all the memory that a driver would, and
 * that checks the bounds of each draw by itself. The mutator works on whole records.
 */
#include "records.h"

#include "codec/stream.h"
#include "null/backend.h"
#include "recorded/recorded.h"
#include "resolve/resolver.h"
#include "webgl/images/pixels.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

enum {
    STORAGE_LEFT = 4 << 20, /* Larger buffers and images would only be slow. */
    SMALL = 20,             /* Ids, sizes and offsets below this are the likely valid ones. */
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

static uint32_t likely_word(reel_group group, unsigned *seed) {
    if (group != REEL_GROUP_NONE && rand_r(seed) % 8) {
        return api_constants[rand_r(seed) % api_constant_count].value;
    }
    return rand_r(seed) % 16 ? rand_r(seed) % SMALL : (uint32_t)INT32_MAX * (1 + rand_r(seed) % 2);
}

static reel_value likely_value(const reel_parameter *parameter, unsigned *seed) {
    static const uint32_t words[SMALL] = {1, 1, 2, 0, 3};
    static const reel_type types[] = {
        [REEL_KIND_ANY] = REEL_TYPE_BOOLS,   [REEL_KIND_STRING] = REEL_TYPE_STRING,
        [REEL_KIND_JSON] = REEL_TYPE_JSON,   [REEL_KIND_FLOATS] = REEL_TYPE_FLOAT32,
        [REEL_KIND_INTS] = REEL_TYPE_INT32,  [REEL_KIND_ENUMS] = REEL_TYPE_UINT32,
        [REEL_KIND_VIEW] = REEL_TYPE_UINT8,  [REEL_KIND_DATA] = REEL_TYPE_UINT8,
        [REEL_KIND_IMAGE] = REEL_TYPE_IMAGE, [REEL_KIND_UINTS] = REEL_TYPE_UINT32,
    };
    static const char names[] = "[\"gl_Position\",\"a[1]\"]";
    if (parameter->kind == REEL_KIND_STRINGS) {
        return value_bytes(REEL_TYPE_JSON, names, strlen(names));
    }
    if (parameter->kind >= REEL_KIND_ANY) {
        return value_bytes(types[parameter->kind], words, rand_r(seed) % SMALL * sizeof *words);
    }
    uint32_t word = likely_word(parameter->group, seed);
    return parameter->kind == REEL_KIND_FLOAT ? value_number(word) : value_integer(word);
}

static void append_new_record(bytes *out, unsigned *seed) {
    reel_record record = {.function = &api_functions[rand_r(seed) % api_function_count]};
    for (size_t i = 0; i < record.function->parameter_count; i++) {
        record.args[i] = likely_value(&record.function->parameters[i], seed);
    }
    record.result = likely_value(&record.function->result, seed);
    codec_encode(&record, out, NULL, NULL);
}

/* The size of the record at `at`; 0 when there is no whole one. */
static size_t record_size(const uint8_t *data, size_t size, size_t at) {
    uint32_t header = 0;
    memcpy(&header, data + at, size - at < sizeof header ? 0 : sizeof header);
    size_t length = (1 + (size_t)(header >> 16)) * sizeof header;
    return length <= size - at ? length : 0;
}

static size_t choose_record(const uint8_t *data, size_t size, unsigned *seed) {
    size_t chosen = 0;
    size_t count = 0;
    for (size_t at = 0, length; (length = record_size(data, size, at)) > 0; at += length) {
        chosen = rand_r(seed) % ++count == 0 ? at : chosen;
    }
    return chosen;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    size_t at = choose_record(data, size, &seed);
    size_t length = record_size(data, size, at);
    size_t body_words = length / 4 - 1;
    size_t other = choose_record(data, size, &seed);
    bytes out = {0};
    bytes_append(&out, data, at + length);
    switch (length > 4 ? rand_r(&seed) % 7 : 0) {
    case 0:
        append_new_record(&out, &seed);
        break;
    case 1:
        bytes_append(&out, data + other, record_size(data, size, other));
        break;
    case 2:
        out.size = at;
        break;
    case 3: {
        uint32_t word = likely_word(rand_r(&seed) % 2 ? REEL_GROUP_ENUM : REEL_GROUP_NONE, &seed);
        memcpy(out.data + at + 4 * (1 + rand_r(&seed) % body_words), &word, sizeof word);
        break;
    }
    case 4: {
        /* Of the many constants, those that the input has already are the likeliest to suit. */
        size_t word = rand_r(&seed) % (size / 4);
        memcpy(out.data + at + 4 * (1 + rand_r(&seed) % body_words), data + 4 * word, 4);
        break;
    }
    default:
        LLVMFuzzerMutate((uint8_t *)out.data + at + 4, length - 4, length - 4);
    }
    bytes_append(&out, data + at + length, size - at - length);
    if (out.size > 0 && out.size <= max_size) {
        size = out.size;
        memcpy(data, out.data, size);
    }
    bytes_free(&out);
    return size;
}
