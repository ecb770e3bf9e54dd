/* The place that an upload or a copy writes to: ES 3.0, 3.8.3 to 3.8.6, and WebGL 5.14.8. */
#include "webgl/images/upload.h"

#include "webgl/geometry/buffers.h"

#include <stdlib.h>

/* How a call lists its arguments. Offsets start at argument 2, and a border follows the size. */
typedef struct upload_shape {
    uint8_t size_at; /* 0 when the size is that of its source. */
    bool defines;
    bool has_layers;
} upload_shape;

// clang-format off
#define WHOLE_2D {3, true, false}
#define WHOLE_3D {3, true, true}
#define PART_2D {4, false, false}
#define PART_3D {5, false, true}
// clang-format on

static const upload_shape shapes[API_OPCODE_LIMIT] = {
    [REEL_OP_compressedTexImage2D] = WHOLE_2D,
    [REEL_OP_compressedTexImage2D_buffer] = WHOLE_2D,
    [REEL_OP_compressedTexImage3D] = WHOLE_3D,
    [REEL_OP_compressedTexImage3D_buffer] = WHOLE_3D,
    [REEL_OP_compressedTexSubImage2D] = PART_2D,
    [REEL_OP_compressedTexSubImage2D_buffer] = PART_2D,
    [REEL_OP_compressedTexSubImage3D] = PART_3D,
    [REEL_OP_compressedTexSubImage3D_buffer] = PART_3D,
    [REEL_OP_copyTexImage2D] = {5, true, false},
    [REEL_OP_copyTexSubImage2D] = {6, false, false},
    [REEL_OP_copyTexSubImage3D] = {7, false, true},
    [REEL_OP_texImage2D] = WHOLE_2D,
    [REEL_OP_texImage2D_buffer] = WHOLE_2D,
    [REEL_OP_texImage2D_image] = {0, true, false},
    [REEL_OP_texImage2D_part] = WHOLE_2D,
    [REEL_OP_texImage3D] = WHOLE_3D,
    [REEL_OP_texImage3D_buffer] = WHOLE_3D,
    [REEL_OP_texImage3D_part] = WHOLE_3D,
    [REEL_OP_texSubImage2D] = PART_2D,
    [REEL_OP_texSubImage2D_buffer] = PART_2D,
    [REEL_OP_texSubImage2D_image] = {0, false, false},
    [REEL_OP_texSubImage2D_part] = PART_2D,
    [REEL_OP_texSubImage3D] = PART_3D,
    [REEL_OP_texSubImage3D_buffer] = PART_3D,
    [REEL_OP_texSubImage3D_part] = PART_3D,
};

bool upload_has_layers(const webgl_call *call) {
    return shapes[call->function->opcode].has_layers;
}

static surface target_surface(const upload *request) {
    const webgl_texture_region *region = &request->region;
    return texture_surface(region->texture, webgl_face_index(region->texture, region->target), region->level);
}

static void take_place(upload *request, upload_shape shape) {
    const webgl_call *call = request->call;
    webgl_texture_region *region = &request->region;
    size_t next = shape.size_at;
    *region = (webgl_texture_region){.target = arg_uint(call, 0), .level = arg_uint(call, 1), .depth = 1};
    if (!shape.defines) {
        region->area.x = arg_int(call, 2);
        region->area.y = arg_int(call, 3);
        region->layer = shape.has_layers ? arg_int(call, 4) : 0;
    }
    if (shape.size_at) {
        region->area.width = arg_int(call, next++);
        region->area.height = arg_int(call, next++);
        if (shape.has_layers && !call_is(call, REEL_OP_copyTexSubImage3D)) {
            region->depth = arg_int(call, next++);
        }
        request->border = shape.defines ? arg_int(call, next) : 0;
    }
}

bool upload_begin(upload *request, webgl_call *call) {
    upload_shape shape = shapes[call->function->opcode];
    *request = (upload){.call = call, .defines = shape.defines};
    take_place(request, shape);
    webgl_texture *texture =
        bound_texture(call, shape.has_layers ? arg_kind_with_layers(call, true)
                                             : require_image_target(call, request->region.target));
    request->region.texture = texture;
    if (!(call->function->flags & REEL_FLAG_READS)) {
        note_settings(call->context, API_FOR_UNPACK);
    }
    if (texture && !shape.defines && request->region.level < WEBGL_MAX_LEVELS) {
        note_read(call->context, texture->object.id, SLOT_STORAGE, target_surface(request).image);
    }
    return texture != NULL;
}

bool upload_check_level(const upload *request) {
    return require_value(request->call,
                         largest_side(request->call->context, request->region.target, request->region.level) >
                             0,
                         "the level is out of range");
}

bool upload_check_size(const upload *request) {
    const webgl_call *call = request->call;
    const webgl_texture_region *region = &request->region;
    webgl_image size = webgl_region_image(region, NULL);
    if (!upload_check_level(request) || !require_size(call, region->target, region->level, &size)) {
        return false;
    }
    bool is_free = region->level == 0 || webgl_is_2(call->context);
    return !request->defines ||
           (require_value(call, !is_cube_face(region->target) || size.width == size.height,
                          "a cube face is not square") &&
            require_value(call, request->border == 0, "the border is not 0") &&
            require_value(call, is_free || (is_power_of_two(size.width) && is_power_of_two(size.height)),
                          "the size of a level above 0 is not a power of two"));
}

bool upload_check_mutable(const upload *request) {
    return require_state(request->call, !request->defines || !request->region.texture->immutable_levels,
                         "the texture is immutable");
}

bool upload_check_part(const upload *request) {
    const webgl_image *image = upload_image(request);
    const webgl_texture_region *region = &request->region;
    webgl_rectangle area = region->area;
    bool is_inside = (int64_t)area.x + area.width <= image->width &&
                     (int64_t)area.y + area.height <= image->height &&
                     (int64_t)region->layer + region->depth <= image->depth;
    return require_value(request->call, (area.x | area.y | region->layer) >= 0, "an offset is negative") &&
           require_state(request->call, image->format != NULL, "the level is not defined") &&
           require_value(request->call, is_inside, "the area is outside the level");
}

bool upload_check_binding(const webgl_call *call, bool takes_buffer) {
    if (webgl_is_2(call->context)) {
        note_binding(call->context, ACCESS_READ, BINDING_UNPACK_BUFFER);
    }
    return require_state(call, (call->context->unpack_buffer != NULL) == takes_buffer,
                         takes_buffer ? "no pixel unpack buffer is bound" : "a pixel unpack buffer is bound");
}

bool upload_check_buffer(const webgl_call *call, int64_t offset, uint64_t size) {
    webgl_buffer *buffer = call->context->unpack_buffer;
    note_read(call->context, buffer->object.id, SLOT_STORAGE, 0);
    note_read(call->context, buffer->object.id, SLOT_CONTENT, 0);
    return require_state(call, size <= buffer->size && (uint64_t)offset <= buffer->size - size,
                         "the pixel unpack buffer is too small") &&
           require_not_captured(call, buffer);
}

uint8_t *upload_read_buffer(const webgl_call *call, uint32_t offset, uint32_t size) {
    webgl_context *context = call->context;
    uint8_t *data = malloc((size_t)size + 1);
    if (require_memory(context, data != NULL) &&
        (size == 0 || buffer_read(context, context->unpack_buffer, offset, size, data))) {
        return data;
    }
    free(data);
    return NULL;
}

void upload_note_part(const upload *request, webgl_rectangle area) {
    const webgl_texture_region *region = &request->region;
    surface layers =
        surface_layers(target_surface(request), (uint32_t)region->layer, (uint32_t)region->depth);
    for (aspect part = 0; region->depth > 0 && part < ASPECT_COUNT; part++) {
        if (format_has_aspect(upload_image(request)->format, part)) {
            note_area(request->call->context, layers, part, area);
        }
    }
}

void upload_commit(const upload *request, const webgl_pixels *pixels) {
    webgl_context *context = request->call->context;
    const webgl_texture_region *region = &request->region;
    bool is_missing = request->call->effect->missing;
    if (request->defines) {
        if (texture_define(region->texture, webgl_face_index(region->texture, region->target), region->level,
                           webgl_region_image(region, request->format))) {
            backend_of(context)->allocate_image(context, region, pixels);
        }
    } else {
        upload_note_part(request, region->area);
        if (pixels->data && !webgl_region_is_empty(region)) {
            backend_of(context)->update_image(context, region, pixels);
        }
    }
    bool replaces_texture = request->defines && !is_cube_face(region->target) && region->level == 0;
    region->texture->is_missing = is_missing || (region->texture->is_missing && !replaces_texture);
}
