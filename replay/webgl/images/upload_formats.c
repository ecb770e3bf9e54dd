/* ES 2.0, table 3.4, with the extensions; ES 3.0, table 3.2; and the table of WebGL 2, 3.7.6, for images. */
#include "webgl/images/upload_formats.h"

static bool image_gives_type(uint32_t type) {
    switch (type) {
    case GL_UNSIGNED_BYTE:
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_5_5_5_1:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_HALF_FLOAT:
    case GL_FLOAT:
        return true;
    default:
        return false;
    }
}

static bool image_gives_format(const webgl_format *format) {
    if (!webgl_format_is_color(format) || webgl_format_is_integer(format)) {
        return webgl_format_is_color(format) && format->type == GL_UNSIGNED_BYTE;
    }
    return format->component != GL_SIGNED_NORMALIZED || format->extension == API_EXT_texture_norm16;
}

/* Whether some enabled unsized row has this format, or else this type. */
static bool is_unsized(const webgl_context *context, uint32_t format, uint32_t type) {
    for (const webgl_format *row = webgl_formats; row->use == WEBGL_FOR_TEXTURES; row++) {
        if ((format ? row->format == format : row->type == type) && webgl_has(context, row->extension)) {
            return true;
        }
    }
    return false;
}

/* The same of the pixels that sized formats take. */
static bool is_for_sized(const webgl_context *context, uint32_t format, uint32_t type, pixel_source source) {
    for (const webgl_combination *row = webgl_combinations; webgl_is_2(context) && row->sized; row++) {
        bool is_depth = row->layout.format == GL_DEPTH_COMPONENT || row->layout.format == GL_DEPTH_STENCIL;
        if ((format ? row->layout.format == format : row->layout.type == type) &&
            (source != SOURCE_PAGE_IMAGE || (!is_depth && image_gives_type(row->layout.type)))) {
            return true;
        }
    }
    return false;
}

static bool check_internal_format(const webgl_call *call, pixel_source source) {
    const webgl_context *context = call->context;
    uint32_t name = arg_uint(call, 2);
    if (is_unsized(context, name, 0)) {
        return true;
    }
    const webgl_format *sized = texture_sized_format(context, name);
    bool is_compressed = sized && sized->use == WEBGL_FOR_COMPRESSED_TEXTURES;
    bool is_limited = source == SOURCE_PAGE_IMAGE && webgl_is_2(context);
    return require_state(call, !is_compressed || is_limited, "the internal format is compressed") &&
           require_value(call, sized && !is_compressed && (!is_limited || image_gives_format(sized)),
                         "not an internal format");
}

bool upload_check_enums(const upload *request, webgl_layout layout, pixel_source source) {
    const webgl_call *call = request->call;
    const webgl_context *context = call->context;
    if ((webgl_is_2(context) && !upload_check_level(request)) ||
        (request->defines && !check_internal_format(call, source)) ||
        !require_enum(
            call, is_unsized(context, layout.format, 0) || is_for_sized(context, layout.format, 0, source),
            "not a texture format") ||
        !require_enum(call,
                      is_unsized(context, 0, layout.type) || is_for_sized(context, 0, layout.type, source),
                      "not a texture type")) {
        return false;
    }
    bool is_depth = layout.format == GL_DEPTH_COMPONENT || layout.format == GL_DEPTH_STENCIL;
    bool is_plain = request->defines && request->region.level == 0 && request->region.target == GL_TEXTURE_2D;
    return require_state(call, !is_depth || webgl_is_2(context) || (is_plain && source == SOURCE_NONE),
                         "a depth texture is level 0 of a 2D texture, and takes no pixels");
}

static bool check_unsized(upload *request, webgl_layout layout) {
    const webgl_call *call = request->call;
    request->format = webgl_find_format(WEBGL_FOR_TEXTURES, layout.format, layout.type);
    return require_state(call, request->format && webgl_has(call->context, request->format->extension),
                         "the format and type do not go together") &&
           require_state(call, !request->defines || arg_uint(call, 2) == layout.format,
                         "the internal format is not the format");
}

bool upload_check_combination(upload *request, webgl_layout layout) {
    const webgl_call *call = request->call;
    const webgl_texture_region *region = &request->region;
    if (!webgl_is_2(call->context)) {
        return check_unsized(request, layout);
    }
    if (request->defines) {
        request->format = webgl_find_format(WEBGL_FOR_SIZED_IMAGES, arg_uint(call, 2), 0);
        if (!request->format) {
            return check_unsized(request, layout);
        }
    } else {
        request->format = upload_image(request)->format;
    }
    return require_value(call, (region->area.x | region->area.y | region->layer) >= 0,
                         "an offset is negative") &&
           require_state(call, request->format != NULL, "the level is not defined") &&
           require_state(call, webgl_format_takes(request->format, layout),
                         "the format and type do not suit the internal format") &&
           require_state(call, webgl_format_is_color(request->format) || region->target != GL_TEXTURE_3D,
                         "a 3D texture cannot hold depth");
}
