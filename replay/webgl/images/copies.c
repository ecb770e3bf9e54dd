/* Copies from the read framebuffer into a texture: ES 2.0, 3.7.2, and ES 3.0, 3.8.5. */
#include "webgl/images/framebuffers.h"
#include "webgl/images/upload.h"

/* Fixed point comes only from fixed point, and integers only from integers of the same sign. */
static bool has_like_components(const webgl_format *format, const webgl_format *source) {
    return format->component == source->component ||
           (format->component == GL_FLOAT && source->component == GL_UNSIGNED_NORMALIZED);
}

/* A sized format takes only channels of its own sizes, and no unsized one stands for RGB10_A2. */
static bool has_like_bits(const webgl_format *format, const webgl_format *source) {
    if (format->use == WEBGL_FOR_TEXTURES) {
        return source->sized != GL_RGB10_A2;
    }
    for (size_t i = 0; i < 4; i++) {
        if (format->bits[i] && format->bits[i] != source->bits[i]) {
            return false;
        }
    }
    return true;
}

static bool is_loop(const upload *request) {
    const webgl_attachment *source = webgl_read_attachment(request->call->context);
    return source && webgl_attachment_image(source) == upload_image(request) &&
           source->layer == (uint32_t)request->region.layer;
}

/* Table 3.9 of ES 2.0, table 3.15 of ES 3.0, and WebGL 6.27. */
static bool check_source(const upload *request) {
    const webgl_call *call = request->call;
    const webgl_format *format = request->format;
    const webgl_format *source = webgl_read_image(call->context).format;
    bool is_convertible =
        !webgl_is_2(call->context) || (has_like_components(format, source) && has_like_bits(format, source));
    return require_state(call,
                         format->use != WEBGL_FOR_COMPRESSED_TEXTURES &&
                             (format->channels & ~source->channels) == 0,
                         "the framebuffer lacks a channel of the texture") &&
           require_state(call, webgl_format_is_srgb(format) == webgl_format_is_srgb(source),
                         "only one side is sRGB") &&
           require_state(call, !webgl_format_is_srgb(format) || webgl_is_2(call->context),
                         "WebGL 1 cannot copy to an sRGB texture") &&
           require_state(call, is_convertible, "the components differ in type or size") &&
           require_state(call, !is_loop(request), "the image would be copied to itself");
}

static bool check_corner(const upload *request, int32_t x, int32_t y) {
    webgl_rectangle area = request->region.area;
    bool overflows = (int64_t)x + area.width > INT32_MAX || (int64_t)y + area.height > INT32_MAX;
    return require_value(request->call, !overflows || !webgl_is_2(request->call->context),
                         "the area's corner does not fit 32 bits");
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
            upload_note_part(request, region.area);
        }
        backend_of(context)->copy_image(context, &region, source.x, source.y);
    }
}

/* NULL unless copyTexImage2D can make this format. Floats need the extension that draws to them. */
static const webgl_format *find_copied_format(const webgl_context *context, uint32_t name) {
    const webgl_format *format = webgl_find_format(WEBGL_FOR_TEXTURES, name, GL_UNSIGNED_BYTE);
    if (format) {
        return format->extension == WEBGL_CORE ? format : NULL; /* EXT_sRGB adds nothing to copy to. */
    }
    format = texture_sized_format(context, name);
    if (!format || format->use != WEBGL_FOR_SIZED_IMAGES || !webgl_format_is_color(format) ||
        format->component == GL_SIGNED_NORMALIZED || format->sized == GL_RGB9_E5) {
        return NULL;
    }
    bool has_floats = webgl_has(context, API_EXT_color_buffer_float) ||
                      (format->type == GL_HALF_FLOAT && webgl_has(context, API_EXT_color_buffer_half_float));
    return format->component != GL_FLOAT || has_floats ? format : NULL;
}

static void copy_image(webgl_call *call) {
    int32_t x = arg_int(call, 3);
    int32_t y = arg_int(call, 4);
    upload request;
    if (!upload_begin(&request, call)) {
        return;
    }
    request.format = find_copied_format(call->context, arg_uint(call, 2));
    if (require_enum(call, request.format != NULL, "not an internal format that can be copied to") &&
        upload_check_size(&request) && check_corner(&request, x, y) && require_readable_framebuffer(call) &&
        upload_check_mutable(&request) && check_source(&request)) {
        upload_commit(&request, &(webgl_pixels){0});
        if (call->context->session->failure.status == REEL_OK) {
            copy_pixels(&request, x, y);
        }
    }
}

static void copy_sub_image(webgl_call *call) {
    size_t corner_at = upload_has_layers(call) ? 5 : 4;
    int32_t x = arg_int(call, corner_at);
    int32_t y = arg_int(call, corner_at + 1);
    upload request;
    if (!upload_begin(&request, call) || !upload_check_size(&request) || !check_corner(&request, x, y) ||
        !require_readable_framebuffer(call) || !upload_check_part(&request)) {
        return;
    }
    request.format = upload_image(&request)->format;
    if (check_source(&request)) {
        copy_pixels(&request, x, y);
    }
}

const webgl_handler_row webgl_copy_handlers[] = {
    {REEL_OP_copyTexImage2D, copy_image},
    {REEL_OP_copyTexSubImage2D, copy_sub_image},
    {REEL_OP_copyTexSubImage3D, copy_sub_image},
    {0},
};
