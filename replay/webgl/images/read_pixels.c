/* readPixels: ES 3.0, 4.3.2, and WebGL 5.14.12 and 6.11. */
#include "webgl/geometry/buffers.h"
#include "webgl/images/framebuffers.h"
#include "webgl/images/packing.h"
#include "webgl/images/pixels.h"

typedef struct read_request {
    webgl_rectangle area;
    webgl_layout layout;
    pixels_placement placement; /* In the page's memory. */
} read_request;

webgl_layout usual_read_layout(const webgl_context *context) {
    const webgl_format *color = webgl_read_image(context).format;
    if (webgl_is_2(context)) {
        return webgl_own_layout(color);
    }
    return (webgl_layout){color->channels & WEBGL_ALPHA ? GL_RGBA : GL_RGB, color->type};
}

static bool is_luminance(uint32_t format) {
    return format == GL_LUMINANCE || format == GL_LUMINANCE_ALPHA;
}

/* WebGL 2 refuses luminance only later. */
static bool is_read_format(const webgl_context *context, uint32_t format) {
    bool is_of_webgl_2 = is_luminance(format) || format == GL_RED || format == GL_RG ||
                         format == GL_RED_INTEGER || format == GL_RG_INTEGER || format == GL_RGB_INTEGER ||
                         format == GL_RGBA_INTEGER;
    return format == GL_ALPHA || format == GL_RGB || format == GL_RGBA ||
           (is_of_webgl_2 && webgl_is_2(context));
}

static bool is_read_type(const webgl_context *context, uint32_t type) {
    switch (type) {
    case GL_UNSIGNED_BYTE:
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_5_5_5_1:
        return true;
    case GL_FLOAT:
        return webgl_is_2(context) || webgl_has_float_targets(context) ||
               webgl_has(context, API_OES_texture_float);
    case GL_HALF_FLOAT_OES:
        return !webgl_is_2(context) && (webgl_has(context, API_OES_texture_half_float) ||
                                        webgl_has(context, API_EXT_color_buffer_half_float));
    case GL_BYTE:
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_INT:
    case GL_UNSIGNED_INT:
    case GL_HALF_FLOAT:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
    case GL_UNSIGNED_INT_5_9_9_9_REV:
        return webgl_is_2(context);
    default:
        return false;
    }
}

static bool layouts_are_equal(webgl_layout a, webgl_layout b) {
    return a.format == b.format && a.type == b.type;
}

/* The promised layout to take a colour buffer's pixels in: the usual one, unless that loses bits of `wanted`.
 */
static webgl_layout transfer_layout(const webgl_format *color, const pixel_packing *wanted) {
    uint32_t red_bits = webgl_channel_bits(color, WEBGL_RED);
    if (color->component == GL_UNSIGNED_NORMALIZED && red_bits > 8 && wanted->bits[0] > 8) {
        return (webgl_layout){GL_RGBA, red_bits == 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT_2_10_10_10_REV};
    }
    return webgl_plain_read_layout(color);
}

/* Besides the promised layouts, the implementation chooses one more. */
static bool can_be_read_as(const webgl_context *context, webgl_layout layout) {
    const webgl_format *color = webgl_read_image(context).format;
    pixel_packing wanted = packing_of(layout.format, layout.type);
    webgl_layout transfer = transfer_layout(color, &wanted);
    pixel_packing taken = packing_of(transfer.format, transfer.type);
    bool is_offered = layout.format == context->read_format && layout.type == context->read_type &&
                      (!webgl_is_2(context) || context->read_source == color->sized);
    return packing_narrows(&taken, &wanted) && (layouts_are_equal(layout, transfer) || is_offered ||
                                                layouts_are_equal(layout, usual_read_layout(context)));
}

static bool check_layout(const webgl_call *call, const read_request *request, const reel_value *array) {
    const webgl_context *context = call->context;
    bool is_norm16 = layouts_are_equal(request->layout, (webgl_layout){GL_RGBA, GL_UNSIGNED_SHORT});
    return require_enum(call, is_read_format(context, request->layout.format), "not a format to read") &&
           require_enum(call, is_read_type(context, request->layout.type), "not a type to read") &&
           require_state(call, !array || pixels_array_suits(array->type, request->layout.type),
                         "the array does not suit the type") &&
           require_state(call, !is_norm16 || webgl_has(context, API_EXT_texture_norm16),
                         "EXT_texture_norm16 is not enabled") &&
           require_value(call, request->area.width >= 0 && request->area.height >= 0, "the size is negative");
}

static bool check_room(const webgl_call *call, read_request *request, uint64_t room) {
    const api_settings *settings = &call->context->settings;
    int64_t row_length = settings->pack_row_length ? settings->pack_row_length : request->area.width;
    pixels_store store = {
        .alignment = settings->pack_alignment,
        .row_length = (uint32_t)settings->pack_row_length,
        .skip_pixels = (uint32_t)settings->pack_skip_pixels,
        .skip_rows = (uint32_t)settings->pack_skip_rows,
    };
    request->placement = pixels_place(webgl_layout_size(request->layout), (uint32_t)request->area.width,
                                      (uint32_t)request->area.height, 1, store);
    return require_value(call, request->placement.size <= UINT32_MAX, "the size is too large") &&
           require_state(call, request->placement.size <= room, "the pixels do not fit") &&
           require_state(call, (int64_t)settings->pack_skip_pixels + request->area.width <= row_length,
                         "the skipped pixels and the width are more than a row");
}

static bool check_source(const webgl_call *call, const read_request *request) {
    return require_complete(call, call->context->read_framebuffer) &&
           require_enum(call, !is_luminance(request->layout.format), "not a format to read") &&
           require_readable_framebuffer(call) &&
           require_state(call, can_be_read_as(call->context, request->layout),
                         "the framebuffer cannot be read in this format and type");
}

/* `array` is NULL when there is none to check. The two versions check in different orders. */
static bool check_request(const webgl_call *call, read_request *request, const reel_value *array,
                          uint64_t room) {
    if (webgl_is_2(call->context)) {
        return check_layout(call, request, array) && check_room(call, request, room) &&
               check_source(call, request);
    }
    return require_complete(call, call->context->read_framebuffer) && check_layout(call, request, array) &&
           check_source(call, request) && check_room(call, request, room);
}

static read_request begin_request(const webgl_call *call) {
    const webgl_context *context = call->context;
    note_layout(context, BINDING_READ_FRAMEBUFFER);
    note_settings(context, API_FOR_PACK);
    note_read(context, context->id, SLOT_READ_FORMAT, SLOT_EVERY);
    if (webgl_is_2(context)) {
        note_binding(context, ACCESS_READ, BINDING_PACK_BUFFER);
    }
    return (read_request){
        .area = {arg_int(call, 0), arg_int(call, 1), arg_int(call, 2), arg_int(call, 3)},
        .layout = {arg_uint(call, 4), arg_uint(call, 5)},
    };
}

/* Reads the part inside the framebuffer into `session->read`. False after stopping the replay. */
static bool read_area(webgl_context *context, const read_request *request) {
    webgl_rectangle inside = clip_to_framebuffer(context, request->area);
    pixel_packing wanted = packing_of(request->layout.format, request->layout.type);
    webgl_layout transfer = transfer_layout(webgl_read_image(context).format, &wanted);
    pixel_packing taken = packing_of(transfer.format, transfer.type);
    size_t count = (size_t)inside.width * (size_t)inside.height;
    uint8_t *pixels = take_scratch(context, count * taken.size);
    context->session->read = (reel_pixels_read){
        .width = (uint32_t)inside.width,
        .height = (uint32_t)inside.height,
        .format = request->layout.format,
        .type = request->layout.type,
        .pixel_size = wanted.size,
        .actual = pixels,
        .recorded_stride = request->placement.row_stride,
    };
    if (pixels && count > 0) {
        context->session->read_offset =
            request->placement.skip +
            (uint64_t)((int64_t)inside.y - request->area.y) * request->placement.row_stride +
            (uint64_t)((int64_t)inside.x - request->area.x) * wanted.size;
        backend_of(context)->read_pixels(context, inside, transfer, pixels);
        packing_convert(&taken, &wanted, pixels, count);
    }
    return context->session->failure.status == REEL_OK;
}

static void read_into_array(webgl_call *call) {
    const reel_value *array = &call->args[6];
    bool is_missing = array->type == REEL_TYPE_MISSING;
    read_request request = begin_request(call);
    if (require_state(call, !call->context->pack_buffer, "a buffer is bound to PIXEL_PACK_BUFFER") &&
        require_value(call, array->type != REEL_TYPE_NULL, "there is no array") &&
        check_request(call, &request, is_missing ? NULL : array, is_missing ? UINT32_MAX : array->size) &&
        read_area(call->context, &request)) {
        call->effect->read = &call->context->session->read;
    }
}

/* What lies between the rows keeps its value. */
static void write_rows(webgl_context *context, webgl_buffer *buffer, uint32_t offset) {
    const reel_pixels_read *read = &context->session->read;
    uint32_t row_size = read->width * read->pixel_size;
    uint32_t rows_at_once = read->recorded_stride == row_size ? read->height : 1;
    for (uint32_t row = 0; row < read->height; row += rows_at_once) {
        buffer_write(context, buffer,
                     (uint32_t)(offset + context->session->read_offset + row * read->recorded_stride),
                     read->actual + (size_t)row * row_size, rows_at_once * row_size);
    }
}

static void read_into_buffer(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_buffer *buffer = context->pack_buffer;
    int64_t offset = call->args[6].integer;
    read_request request = begin_request(call);
    note_read(context, webgl_id(buffer), SLOT_STORAGE, 0);
    if (require_offset(call, offset) &&
        require_state(call, buffer != NULL, "no buffer is bound to PIXEL_PACK_BUFFER") &&
        require_state(call, offset <= buffer->size, "the offset is past the end of the buffer") &&
        check_request(call, &request, NULL, (uint64_t)(buffer->size - offset)) &&
        require_not_captured(call, buffer) &&
        require_state(call, offset % webgl_pixel_type_size(request.layout.type) == 0,
                      "the offset is not a multiple of the type's size") &&
        read_area(context, &request)) {
        write_rows(context, buffer, (uint32_t)offset);
    }
}

const webgl_handler_row webgl_read_handlers[] = {
    {REEL_OP_readPixels, read_into_array},
    {REEL_OP_readPixels_buffer, read_into_buffer},
    {0},
};
