/* The calls that give a texture pixels, from arrays, pixel buffers and page images. */
#include "webgl/images/pixels.h"
#include "webgl/images/upload_formats.h"

#include <stdlib.h>
#include <string.h>

/* Every such call ends with a format, a type and its source. */
static size_t source_index(const webgl_call *call) {
    return call->function->parameter_count - 1;
}

static webgl_layout arg_layout(const webgl_call *call) {
    return (webgl_layout){arg_uint(call, source_index(call) - 2), arg_uint(call, source_index(call) - 1)};
}

/* WebGL 6.25. */
static bool check_destination(const upload *request) {
    if (request->defines) {
        return upload_check_mutable(request);
    }
    return upload_check_part(request) &&
           require_state(request->call, upload_image(request)->format == request->format,
                         "the level has another format or type");
}

static bool converts(const api_settings *settings) {
    return settings->unpack_flip_y || settings->unpack_premultiply_alpha;
}

static pixels_placement unpack_placement(const upload *request, webgl_layout layout) {
    const api_settings *settings = &request->call->context->settings;
    const webgl_texture_region *region = &request->region;
    pixels_store store = {
        .alignment = settings->unpack_alignment,
        .row_length = (uint32_t)settings->unpack_row_length,
        .skip_pixels = (uint32_t)settings->unpack_skip_pixels,
        .skip_rows = (uint32_t)settings->unpack_skip_rows,
    };
    if (upload_has_layers(request->call)) {
        store.image_height = (uint32_t)settings->unpack_image_height;
        store.skip_images = (uint32_t)settings->unpack_skip_images;
    }
    return pixels_place(webgl_layout_size(layout), (uint32_t)region->area.width,
                        (uint32_t)region->area.height, (uint32_t)region->depth, store);
}

/* WebGL 2, 5.35: rows and images do not overlap. */
static bool check_unpacking(const upload *request) {
    const api_settings *settings = &request->call->context->settings;
    webgl_rectangle area = request->region.area;
    int64_t row_length = settings->unpack_row_length ? settings->unpack_row_length : area.width;
    int64_t image_height = settings->unpack_image_height ? settings->unpack_image_height : area.height;
    bool rows_fit = (int64_t)settings->unpack_skip_rows + area.height <= image_height;
    return require_state(request->call, (int64_t)settings->unpack_skip_pixels + area.width <= row_length,
                         "the skipped pixels and the width are longer than a row") &&
           require_state(request->call, rows_fit || !upload_has_layers(request->call),
                         "the skipped rows and the height are higher than an image");
}

/* Chromium counts these bytes in 32 bits. */
static bool check_extent(const upload *request, pixels_placement placement) {
    return require_value(request->call, placement.size <= UINT32_MAX || !webgl_is_2(request->call->context),
                         "the pixels span more than 4 GiB");
}

/* Applies the unpack flags of WebGL 6.10, and drops the gaps, into tightly packed scratch memory. */
static void commit_repacked(const upload *request, webgl_layout layout, const uint8_t *first,
                            pixels_placement placement) {
    webgl_context *context = request->call->context;
    size_t width = (size_t)request->region.area.width;
    size_t height = (size_t)request->region.area.height;
    size_t row_count = height * (size_t)request->region.depth;
    size_t row_size = width * webgl_layout_size(layout);
    uint8_t *packed = take_scratch(context, row_size * row_count);
    if (!packed) {
        return;
    }
    for (size_t i = 0; i < row_count; i++) {
        size_t row = context->settings.unpack_flip_y ? height - 1 - i % height : i % height;
        memcpy(packed + i * row_size,
               first + i / height * placement.image_stride + row * placement.row_stride, row_size);
    }
    if (context->settings.unpack_premultiply_alpha) {
        pixels_premultiply(layout, packed, width * row_count);
    }
    upload_commit(request, &(webgl_pixels){packed, layout, 1});
}

/* `first` is the first pixel that is not skipped. */
static void commit_placed(const upload *request, webgl_layout layout, const uint8_t *first,
                          pixels_placement placement) {
    const api_settings *settings = &request->call->context->settings;
    const webgl_texture_region *region = &request->region;
    bool has_gaps =
        (settings->unpack_row_length && settings->unpack_row_length != region->area.width) ||
        (region->depth > 1 && placement.image_stride != placement.row_stride * region->area.height);
    if ((has_gaps || converts(settings)) && !webgl_region_is_empty(region)) {
        commit_repacked(request, layout, first, placement);
    } else {
        upload_commit(request, &(webgl_pixels){first, layout, settings->unpack_alignment});
    }
}

static bool check_array(const upload *request, webgl_layout layout, const reel_value *array) {
    pixels_placement placement = unpack_placement(request, layout);
    return require_state(request->call, pixels_array_suits(array->type, layout.type),
                         "the array does not suit the type") &&
           check_extent(request, placement) &&
           require_state(request->call, placement.size <= array->size, "the array is too small") &&
           check_unpacking(request);
}

static void upload_array(webgl_call *call) {
    const reel_value *array = &call->args[source_index(call)];
    webgl_layout layout = arg_layout(call);
    bool is_null = array->type == REEL_TYPE_NULL;
    bool has_data = !is_null && !arg_is_missing(call, source_index(call));
    upload request;
    if (!upload_check_binding(call, false) ||
        !require_state(call, is_null || !upload_has_layers(call) || !converts(&call->context->settings),
                       "layers cannot be flipped or premultiplied") ||
        !upload_begin(&request, call) ||
        !upload_check_enums(&request, layout, has_data ? SOURCE_MEMORY : SOURCE_NONE) ||
        !upload_check_size(&request) ||
        !require_value(call, request.defines || !is_null, "there are no pixels") ||
        (has_data && !check_array(&request, layout, array)) || !upload_check_combination(&request, layout) ||
        !check_destination(&request)) {
        return;
    }
    if (has_data) {
        pixels_placement placement = unpack_placement(&request, layout);
        commit_placed(&request, layout, (const uint8_t *)array->data + placement.skip, placement);
    } else {
        upload_commit(&request, &(webgl_pixels){0});
    }
}

static void upload_buffer(webgl_call *call) {
    int64_t offset = call->args[source_index(call)].integer;
    webgl_layout layout = arg_layout(call);
    upload request;
    if (!upload_begin(&request, call) || !upload_check_binding(call, true) ||
        !require_state(call, !converts(&call->context->settings),
                       "a pixel buffer cannot be flipped or premultiplied") ||
        !upload_check_enums(&request, layout, SOURCE_MEMORY) || !upload_check_size(&request) ||
        !require_offset(call, offset) || !check_unpacking(&request)) {
        return;
    }
    pixels_placement placement = unpack_placement(&request, layout);
    if (!check_extent(&request, placement) || !upload_check_combination(&request, layout) ||
        !check_destination(&request) || !upload_check_buffer(call, offset, placement.size) ||
        !require_state(call, offset % webgl_pixel_type_size(layout.type) == 0,
                       "the offset is not a multiple of the type's size")) {
        return;
    }
    uint8_t *data = upload_read_buffer(call, (uint32_t)(offset + placement.skip),
                                       (uint32_t)(placement.size - placement.skip));
    if (data) {
        commit_placed(&request, layout, data, placement);
    }
    free(data);
}

/* WebGL 2, 5.35: the unpack parameters select a part of the source, with the layers one below another. */
static bool check_selection(const upload *request, const reel_refusal *source) {
    const api_settings *settings = &request->call->context->settings;
    const webgl_texture_region *region = &request->region;
    int64_t layer_height =
        settings->unpack_image_height ? settings->unpack_image_height : region->area.height;
    int64_t right = (int64_t)settings->unpack_skip_pixels + region->area.width;
    int64_t bottom = settings->unpack_skip_rows + layer_height * (region->depth - 1) + region->area.height;
    bool has_size = source->width > 0 && source->height > 0;
    return require_state(request->call, !has_size || (right <= source->width && bottom <= source->height),
                         "the selected part is outside the source");
}

/* The call is valid, so the fault lay in its source, which only the browser has seen. */
static void follow_refusal(upload *request, const reel_refusal *refusal) {
    bool is_known = refusal->error == GL_INVALID_OPERATION || refusal->error == GL_OUT_OF_MEMORY;
    allow_error(request->call, is_known ? refusal->error : GL_INVALID_VALUE,
                "the browser refused the source");
    if (refusal->emptied && !request->region.texture->immutable_levels) {
        request->defines = true;
        request->region.area = (webgl_rectangle){0};
        request->region.layer = 0;
        upload_commit(request, &(webgl_pixels){0});
    }
}

/* The recorded texels have been through the unpack parameters already. */
static void upload_page_image(webgl_call *call) {
    const reel_value *source = &call->args[source_index(call)];
    webgl_layout layout = arg_layout(call);
    bool is_missing = arg_is_missing(call, source_index(call));
    upload request;
    if (!upload_check_binding(call, false) || !upload_begin(&request, call)) {
        return;
    }
    webgl_texture_region *region = &request.region;
    if (is_missing) {
        /* Its size may be unknown too, so the level stays as it is. */
        note_modify(call->context, region->texture->object.id, SLOT_CONTENT, 0);
        region->texture->is_missing = true;
        return;
    }
    const reel_image *image = source->data;
    const reel_refusal *refusal = api_refusal(source);
    if (!(call->function->flags & REEL_FLAG_WEBGL2)) {
        region->area.width = (int32_t)(refusal ? refusal->width : image->width);
        region->area.height = (int32_t)(refusal ? refusal->height : image->height);
    }
    /* Chromium ignores the border here. */
    request.border = 0;
    if (!upload_check_enums(&request, layout, SOURCE_PAGE_IMAGE) || !upload_check_size(&request) ||
        (refusal && !check_selection(&request, refusal)) || !upload_check_combination(&request, layout) ||
        !check_destination(&request)) {
        return;
    }
    if (refusal) {
        follow_refusal(&request, refusal);
        return;
    }
    uint64_t count = (uint64_t)region->area.width * (uint64_t)region->area.height * (uint64_t)region->depth;
    call->effect->missing = source->size - sizeof *image < count * webgl_layout_size(layout);
    upload_commit(&request,
                  &(webgl_pixels){call->effect->missing ? NULL : reel_image_pixels(image), layout, 1});
}

const webgl_handler_row webgl_upload_handlers[] = {
    {REEL_OP_texImage2D, upload_array},
    {REEL_OP_texImage2D_buffer, upload_buffer},
    {REEL_OP_texImage2D_image, upload_page_image},
    {REEL_OP_texImage2D_part, upload_page_image},
    {REEL_OP_texImage3D, upload_array},
    {REEL_OP_texImage3D_buffer, upload_buffer},
    {REEL_OP_texImage3D_part, upload_page_image},
    {REEL_OP_texSubImage2D, upload_array},
    {REEL_OP_texSubImage2D_buffer, upload_buffer},
    {REEL_OP_texSubImage2D_image, upload_page_image},
    {REEL_OP_texSubImage2D_part, upload_page_image},
    {REEL_OP_texSubImage3D, upload_array},
    {REEL_OP_texSubImage3D_buffer, upload_buffer},
    {REEL_OP_texSubImage3D_part, upload_page_image},
    {0},
};
