/*
 * The calls that define or change a texture's images, from arrays, page images, compressed data and copies:
 * ES 2.0, 3.7.1 to 3.7.3, and WebGL 5.14.8.
 */
#include "webgl/images/framebuffers.h"
#include "webgl/images/pixels.h"
#include "webgl/images/textures.h"

#include <string.h>

/* All these calls begin with a target and a level. */
typedef struct upload {
    webgl_call *call;
    webgl_texture_region region;
    bool defines; /* It gives the level a new size and format, instead of changing a part. */
    const webgl_format *format;
} upload;

static surface target_surface(const upload *request) {
    const webgl_texture_region *region = &request->region;
    return texture_surface(region->texture, webgl_face_index(region->texture, region->target), region->level);
}

static bool begin(upload *request, webgl_call *call, bool defines, webgl_rectangle area) {
    uint32_t target = arg_uint(call, 0);
    *request = (upload){call, {NULL, target, arg_uint(call, 1), area}, defines, NULL};
    webgl_texture *texture = bound_texture(call, require_image_target(call, target));
    request->region.texture = texture;
    if (!(call->function->flags & REEL_FLAG_READS)) {
        note_settings(call->context, API_FOR_UNPACK);
    }
    if (texture && !defines && request->region.level < WEBGL_MAX_LEVELS) {
        note_read(call->context, texture->object.id, SLOT_STORAGE, target_surface(request).image);
    }
    return texture != NULL;
}

/* The area whose size is at argument `size`, with the offset that a partial update has at argument 2. */
static webgl_rectangle arg_area(const webgl_call *call, bool defines, size_t size) {
    return (webgl_rectangle){defines ? 0 : arg_int(call, 2), defines ? 0 : arg_int(call, 3),
                             arg_int(call, size), arg_int(call, size + 1)};
}

static webgl_image *target_image(const upload *request) {
    return webgl_texture_image(request->region.texture, request->region.target, request->region.level);
}

static bool check_size(const upload *request, int32_t border) {
    const webgl_call *call = request->call;
    uint32_t level = request->region.level;
    uint32_t largest = largest_side(call->context, request->region.target, level);
    uint32_t width = (uint32_t)request->region.area.width;
    uint32_t height = (uint32_t)request->region.area.height;
    if (!require_value(call, largest > 0, "the level is out of range") ||
        !require_value(call, width <= largest && height <= largest, "the size is negative or too large")) {
        return false;
    }
    return !request->defines ||
           (require_value(call, !is_cube_face(request->region.target) || width == height,
                          "a cube face is not square") &&
            require_value(call, border == 0, "the border is not 0") &&
            require_value(call, level == 0 || (is_power_of_two(width) && is_power_of_two(height)),
                          "the size of a level above 0 is not a power of two"));
}

static bool check_part(const upload *request) {
    const webgl_image *image = target_image(request);
    webgl_rectangle area = request->region.area;
    bool is_inside =
        (int64_t)area.x + area.width <= image->width && (int64_t)area.y + area.height <= image->height;
    return require_value(request->call, area.x >= 0 && area.y >= 0, "an offset is negative") &&
           require_state(request->call, image->format != NULL, "the level is not defined") &&
           require_value(request->call, is_inside, "the area is outside the level");
}

/* WebGL 6.25. */
static bool check_update(const upload *request) {
    return request->defines || (check_part(request) &&
                                require_state(request->call, target_image(request)->format == request->format,
                                              "the level has another format or type"));
}

/* NULL pixels leave a new level zeroed, and an existing one as it is. */
static void commit(const upload *request, const void *pixels, uint32_t alignment) {
    webgl_context *context = request->call->context;
    const webgl_texture_region *region = &request->region;
    bool is_missing = request->call->effect->missing;
    if (request->defines) {
        webgl_image image = {request->format, (uint32_t)region->area.width, (uint32_t)region->area.height, 1};
        if (texture_define(region->texture, webgl_face_index(region->texture, region->target), region->level,
                           image)) {
            backend_of(context)->allocate_image(context, region, pixels, alignment);
        }
    } else {
        note_area(context, target_surface(request), ASPECT_COLOR, region->area);
        if (pixels && region->area.width > 0 && region->area.height > 0) {
            backend_of(context)->update_image(context, region, pixels, alignment);
        }
    }
    bool replaces_texture = request->defines && region->target == GL_TEXTURE_2D && region->level == 0;
    region->texture->is_missing = is_missing || (region->texture->is_missing && !replaces_texture);
}

/* Whether some enabled row has this format, or else this type. */
static bool is_known(const webgl_context *context, uint32_t format, uint32_t type) {
    for (const webgl_format *row = webgl_formats; row->use == WEBGL_FOR_TEXTURES; row++) {
        if ((format ? row->format == format : row->type == type) && webgl_has(context, row->extension)) {
            return true;
        }
    }
    return false;
}

static bool check_format(upload *request, uint32_t format, uint32_t type, bool has_pixels) {
    const webgl_call *call = request->call;
    request->format = webgl_find_format(WEBGL_FOR_TEXTURES, format, type);
    const webgl_format *compressed =
        request->defines ? webgl_find_format(WEBGL_FOR_COMPRESSED_TEXTURES, arg_uint(call, 2), 0) : NULL;
    if (!require_state(call, !compressed || !webgl_has(call->context, compressed->extension),
                       "the internal format is compressed") ||
        !require_value(call, !request->defines || is_known(call->context, arg_uint(call, 2), 0),
                       "not an internal format") ||
        !require_enum(call, is_known(call->context, format, 0), "not a texture format") ||
        !require_enum(call, is_known(call->context, 0, type), "not a texture type")) {
        return false;
    }
    bool is_depth = format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL;
    return require_state(
        call,
        !is_depth || (request->region.level == 0 && request->region.target == GL_TEXTURE_2D && !has_pixels),
        "a depth texture is level 0 of a 2D texture, and takes no pixels");
}

static bool check_combination(const upload *request) {
    return require_state(request->call, request->format != NULL, "the format and type do not go together") &&
           require_state(request->call,
                         !request->defines || arg_uint(request->call, 2) == request->format->format,
                         "the internal format is not the format");
}

/* Applies the unpack flags of WebGL 6.10, into tightly packed scratch memory. */
static void commit_converted(const upload *request, const uint8_t *pixels) {
    webgl_context *context = request->call->context;
    const api_settings *settings = &context->settings;
    size_t width = (size_t)request->region.area.width;
    size_t height = (size_t)request->region.area.height;
    size_t row_size = width * request->format->size;
    size_t stride = pixels_row_stride(request->format, (uint32_t)width, settings->unpack_alignment);
    uint8_t *converted = take_scratch(context, row_size * height);
    if (!converted) {
        return;
    }
    for (size_t row = 0; row < height && row_size > 0; row++) {
        size_t source_row = settings->unpack_flip_y ? height - 1 - row : row;
        memcpy(converted + row * row_size, pixels + source_row * stride, row_size);
    }
    if (settings->unpack_premultiply_alpha) {
        pixels_premultiply(request->format, converted, width * height);
    }
    commit(request, converted, 1);
}

static bool check_array(const upload *request, const reel_value *pixels) {
    webgl_rectangle area = request->region.area;
    uint32_t alignment = request->call->context->settings.unpack_alignment;
    uint64_t size = pixels_size(request->format, (uint32_t)area.width, (uint32_t)area.height, alignment);
    return require_state(request->call, pixels_array_suits(pixels->type, request->format->type),
                         "the array does not suit the type") &&
           require_state(request->call, size <= pixels->size, "the array is too small");
}

static void upload_array(webgl_call *call) {
    bool defines = call_is(call, REEL_OP_texImage2D);
    const reel_value *pixels = &call->args[8];
    bool is_null = pixels->type == REEL_TYPE_NULL;
    bool has_data = !is_null && !arg_is_missing(call, 8);
    upload request;
    if (!begin(&request, call, defines, arg_area(call, defines, defines ? 3 : 4)) ||
        !check_format(&request, arg_uint(call, 6), arg_uint(call, 7), has_data) ||
        !check_size(&request, arg_int(call, 5)) ||
        !require_value(call, defines || !is_null, "there are no pixels") || !check_combination(&request) ||
        (has_data && !check_array(&request, pixels)) || !check_update(&request)) {
        return;
    }
    const api_settings *settings = &call->context->settings;
    if (has_data && (settings->unpack_flip_y || settings->unpack_premultiply_alpha)) {
        commit_converted(&request, pixels->data);
    } else {
        commit(&request, has_data ? pixels->data : NULL, settings->unpack_alignment);
    }
}

/* The call is valid, so the fault lay in its source, which only the browser has seen. */
static void follow_refusal(upload *request, const reel_refusal *refusal) {
    bool is_known = refusal->error == GL_INVALID_OPERATION || refusal->error == GL_OUT_OF_MEMORY;
    allow_error(request->call, is_known ? refusal->error : GL_INVALID_VALUE,
                "the browser refused the source");
    if (refusal->emptied) {
        request->defines = true;
        request->region.area = (webgl_rectangle){0};
        commit(request, NULL, 1);
    }
}

/* The recorded texels have been through the unpack flags already. */
static void upload_page_image(webgl_call *call) {
    bool defines = call_is(call, REEL_OP_texImage2D_image);
    size_t last = call->function->parameter_count - 1;
    const reel_value *source = &call->args[last];
    upload request;
    if (arg_is_missing(call, last)) {
        /* Its size is unknown too, so the level stays as it is. */
        if (begin(&request, call, defines, (webgl_rectangle){0})) {
            note_modify(call->context, request.region.texture->object.id, SLOT_CONTENT, 0);
            request.region.texture->is_missing = true;
        }
        return;
    }
    const reel_image *image = source->data;
    webgl_rectangle area = arg_area(call, defines, 2);
    const reel_refusal *refusal = api_refusal(source);
    area.width = (int32_t)(refusal ? refusal->width : image->width);
    area.height = (int32_t)(refusal ? refusal->height : image->height);
    if (!begin(&request, call, defines, area) ||
        !check_format(&request, arg_uint(call, last - 2), arg_uint(call, last - 1), true) ||
        !check_size(&request, 0) || !check_combination(&request) || !check_update(&request)) {
        return;
    }
    if (refusal) {
        follow_refusal(&request, refusal);
        return;
    }
    call->effect->missing =
        source->size - sizeof *image < webgl_image_size(request.format, image->width, image->height);
    commit(&request, call->effect->missing ? NULL : reel_image_pixels(image), 1);
}

static bool check_compressed_size(const upload *request) {
    uint32_t width = (uint32_t)request->region.area.width;
    uint32_t height = (uint32_t)request->region.area.height;
    switch (request->format->extension) {
    case API_WEBGL_compressed_texture_pvrtc:
        return require_value(request->call, is_power_of_two(width) && is_power_of_two(height),
                             "the size is not a power of two");
    case API_WEBGL_compressed_texture_s3tc:
    case API_WEBGL_compressed_texture_s3tc_srgb:
    case API_EXT_texture_compression_bptc:
    case API_EXT_texture_compression_rgtc:
        return require_state(request->call, ((width | height) << request->region.level) % 4 == 0,
                             "the size at level 0 is not a multiple of 4");
    default:
        return true;
    }
}

static bool check_compressed_part(const upload *request) {
    const webgl_format *format = request->format;
    const webgl_image *image = target_image(request);
    webgl_rectangle area = request->region.area;
    bool reaches_right = (uint32_t)(area.x + area.width) == image->width;
    bool reaches_top = (uint32_t)(area.y + area.height) == image->height;
    bool is_whole_blocks = area.x % format->block_width == 0 && area.y % format->block_height == 0 &&
                           (area.width % format->block_width == 0 || reaches_right) &&
                           (area.height % format->block_height == 0 || reaches_top);
    bool is_whole_level = area.x == 0 && area.y == 0 && reaches_right && reaches_top;
    return require_state(request->call, format->extension != API_WEBGL_compressed_texture_etc1,
                         "ETC1 has no partial updates") &&
           require_state(request->call,
                         format->extension == API_WEBGL_compressed_texture_pvrtc ? is_whole_level
                                                                                 : is_whole_blocks,
                         "the area is not whole blocks");
}

/* WebGL 6.19, and each format's extension. */
static void upload_compressed(webgl_call *call) {
    bool defines = call_is(call, REEL_OP_compressedTexImage2D);
    size_t last = call->function->parameter_count - 1;
    const reel_value *data = &call->args[last];
    upload request;
    if (!begin(&request, call, defines, arg_area(call, defines, defines ? 3 : 4))) {
        return;
    }
    request.format = webgl_find_format(WEBGL_FOR_COMPRESSED_TEXTURES, arg_uint(call, defines ? 2 : 6), 0);
    if (!require_enum(call, request.format && webgl_has(call->context, request.format->extension),
                      "not an enabled compressed format") ||
        !check_size(&request, arg_int(call, 5))) {
        return;
    }
    /* Data of another format often has another size too, and browsers report the format. */
    const webgl_format *present = defines ? NULL : target_image(&request)->format;
    if (!require_state(call, !present || present == request.format, "the level has another format")) {
        return;
    }
    bool is_missing = arg_is_missing(call, last);
    uint64_t size = webgl_image_size(request.format, (uint32_t)request.region.area.width,
                                     (uint32_t)request.region.area.height);
    if (require_value(call, is_missing || data->size == size, "the data has the wrong size") &&
        check_update(&request) &&
        (defines ? check_compressed_size(&request) : check_compressed_part(&request))) {
        commit(&request, is_missing ? NULL : data->data, 1);
    }
}

/* Table 3.9 of ES 2.0, and WebGL 6.27. */
static bool check_copy_source(const upload *request) {
    const webgl_call *call = request->call;
    const webgl_format *format = request->format;
    if (!require_readable_framebuffer(call)) {
        return false;
    }
    const webgl_format *source = webgl_read_image(call->context).format;
    const webgl_framebuffer *framebuffer = call->context->read_framebuffer;
    bool is_loop =
        framebuffer && webgl_attachment_image(&framebuffer->attachments[0]) == target_image(request);
    return require_state(call,
                         format->use == WEBGL_FOR_TEXTURES && (format->channels & ~source->channels) == 0,
                         "the framebuffer lacks a channel of the texture") &&
           require_state(call, webgl_format_is_srgb(format) == webgl_format_is_srgb(source),
                         "only one side is sRGB") &&
           require_state(call, !is_loop, "the image would be copied to itself");
}

/* What lies outside the framebuffer is not copied (WebGL 6.11). */
static void copy_pixels(const upload *request, int32_t x, int32_t y) {
    webgl_context *context = request->call->context;
    webgl_texture_region region = request->region;
    webgl_rectangle source =
        clip_to_framebuffer(context, (webgl_rectangle){x, y, region.area.width, region.area.height});
    if (source.width > 0) {
        region.area = (webgl_rectangle){region.area.x + (source.x - x), region.area.y + (source.y - y),
                                        source.width, source.height};
        if (!request->defines) {
            note_area(context, target_surface(request), ASPECT_COLOR, region.area);
        }
        backend_of(context)->copy_image(context, &region, source.x, source.y);
    }
}

static void copy_image(webgl_call *call) {
    uint32_t format = arg_uint(call, 2);
    upload request;
    if (!begin(&request, call, true, arg_area(call, true, 5))) {
        return;
    }
    request.format = webgl_find_format(WEBGL_FOR_TEXTURES, format, GL_UNSIGNED_BYTE);
    if (require_enum(call, request.format && webgl_has(call->context, request.format->extension),
                     "not an internal format that can be copied to") &&
        check_size(&request, arg_int(call, 7)) && check_copy_source(&request)) {
        commit(&request, NULL, 1);
        if (call->context->session->failure.status == REEL_OK) {
            copy_pixels(&request, arg_int(call, 3), arg_int(call, 4));
        }
    }
}

static void copy_sub_image(webgl_call *call) {
    upload request;
    if (!begin(&request, call, false, arg_area(call, false, 6)) || !check_size(&request, 0) ||
        !require_readable_framebuffer(call) || !check_part(&request)) {
        return;
    }
    request.format = target_image(&request)->format;
    if (check_copy_source(&request)) {
        copy_pixels(&request, arg_int(call, 4), arg_int(call, 5));
    }
}

const webgl_handler_row webgl_image_handlers[] = {
    {REEL_OP_compressedTexImage2D, upload_compressed},
    {REEL_OP_compressedTexSubImage2D, upload_compressed},
    {REEL_OP_copyTexImage2D, copy_image},
    {REEL_OP_copyTexSubImage2D, copy_sub_image},
    {REEL_OP_texImage2D, upload_array},
    {REEL_OP_texImage2D_image, upload_page_image},
    {REEL_OP_texSubImage2D, upload_array},
    {REEL_OP_texSubImage2D_image, upload_page_image},
    {0},
};
