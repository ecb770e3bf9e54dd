/* Uploads of compressed images: WebGL 6.19, ES 3.0, 3.8.6, and each format's extension. */
#include "webgl/images/upload.h"

#include <stdlib.h>

bool require_compressed_kind(const webgl_call *call, const webgl_format *format, webgl_texture_kind kind) {
    bool is_flat = format->extension == API_WEBGL_compressed_texture_etc1 ||
                   format->extension == API_WEBGL_compressed_texture_pvrtc;
    bool has_volumes = format->extension == API_EXT_texture_compression_bptc;
    return require_state(call, kind != WEBGL_TEXTURE_ARRAY || !is_flat, "this format has no arrays") &&
           require_state(call, kind != WEBGL_TEXTURE_3D || has_volumes, "this format has no 3D textures");
}

bool require_compressed_size(const webgl_call *call, const webgl_image *image, uint32_t level) {
    switch (image->format->extension) {
    case API_WEBGL_compressed_texture_pvrtc:
        return require_value(call, is_power_of_two(image->width) && is_power_of_two(image->height),
                             "the size is not a power of two");
    case API_WEBGL_compressed_texture_s3tc:
    case API_WEBGL_compressed_texture_s3tc_srgb:
    case API_EXT_texture_compression_bptc:
    case API_EXT_texture_compression_rgtc:
        return require_state(call, ((image->width | image->height) << level) % 4 == 0,
                             "the size at level 0 is not a multiple of 4");
    default:
        return true;
    }
}

static bool check_blocks(const upload *request) {
    const webgl_format *format = request->format;
    const webgl_image *image = upload_image(request);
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

static uint64_t data_size(const upload *request) {
    webgl_image part = webgl_region_image(&request->region, request->format);
    return webgl_image_size(part.format, part.width, part.height) * part.depth;
}

/* `size_at` is the argument that has the data or its size. */
static bool check_request(upload *request, size_t size_at) {
    const webgl_call *call = request->call;
    uint32_t name = arg_uint(call, request->defines ? 2 : size_at - 1);
    request->format = webgl_find_format(WEBGL_FOR_COMPRESSED_TEXTURES, name, 0);
    return require_enum(call, request->format && webgl_has(call->context, request->format->extension),
                        "not an enabled compressed format") &&
           upload_check_mutable(request) &&
           require_compressed_kind(call, request->format, request->region.texture->kind) &&
           upload_check_size(request);
}

static bool check_place(const upload *request) {
    webgl_image image = webgl_region_image(&request->region, request->format);
    return request->defines ? require_compressed_size(request->call, &image, request->region.level)
                            : upload_check_part(request) && check_blocks(request);
}

/* Data of another format often has another size too, and browsers report the format. */
static bool check_data(const upload *request, bool has_right_size) {
    const webgl_call *call = request->call;
    const webgl_format *present = request->defines ? NULL : upload_image(request)->format;
    bool is_place_first = webgl_is_2(call->context);
    return require_state(call, !present || present == request->format, "the level has another format") &&
           (!is_place_first || check_place(request)) &&
           require_value(call, has_right_size, "the data has the wrong size") &&
           (is_place_first || check_place(request));
}

static void upload_from_array(webgl_call *call) {
    size_t last = call->function->parameter_count - 1;
    const reel_value *data = &call->args[last];
    upload request;
    if (!upload_check_binding(call, false) || !upload_begin(&request, call) ||
        !check_request(&request, last)) {
        return;
    }
    bool is_missing = arg_is_missing(call, last);
    /* A range that the page named outside its array is recorded as null. */
    bool has_right_size = data->type != REEL_TYPE_NULL && data->size == data_size(&request);
    if (check_data(&request, is_missing || has_right_size)) {
        upload_commit(&request, &(webgl_pixels){.data = is_missing ? NULL : data->data, .alignment = 1});
    }
}

static void upload_from_buffer(webgl_call *call) {
    size_t last = call->function->parameter_count - 1;
    int64_t offset = call->args[last].integer;
    int32_t size = arg_int(call, last - 1);
    upload request;
    if (!upload_check_binding(call, true) || !upload_begin(&request, call) ||
        !check_request(&request, last - 1) || !check_data(&request, (uint64_t)size == data_size(&request)) ||
        !upload_check_buffer(call, offset, (uint64_t)size)) {
        return;
    }
    uint8_t *data = upload_read_buffer(call, (uint32_t)offset, (uint32_t)size);
    if (data) {
        upload_commit(&request, &(webgl_pixels){.data = data, .alignment = 1});
    }
    free(data);
}

const webgl_handler_row webgl_compressed_handlers[] = {
    {REEL_OP_compressedTexImage2D, upload_from_array},
    {REEL_OP_compressedTexImage2D_buffer, upload_from_buffer},
    {REEL_OP_compressedTexImage3D, upload_from_array},
    {REEL_OP_compressedTexImage3D_buffer, upload_from_buffer},
    {REEL_OP_compressedTexSubImage2D, upload_from_array},
    {REEL_OP_compressedTexSubImage2D_buffer, upload_from_buffer},
    {REEL_OP_compressedTexSubImage3D, upload_from_array},
    {REEL_OP_compressedTexSubImage3D_buffer, upload_from_buffer},
    {0},
};
