/* Finds what a name stands for, and picks the way to read it. */
#include "check/pair/contents.h"

#include "resolve/context.h"
#include "resolve/inspection.h"
#include "resolve/readback.h"

typedef struct found_content {
    webgl_context *context; /* NULL when there is no such content. */
    webgl_object *object;   /* NULL for the canvas. */
    webgl_image image;      /* Its format is NULL for a buffer. */
} found_content;

static bool is_of_kind(const found_content *found, reel_kind kind) {
    return found->object && found->object->kind == kind;
}

static found_content find_canvas(webgl_context *context, content_name name) {
    const webgl_drawing_buffer *canvas = &context->drawing_buffer;
    const bool has_part[ASPECT_COUNT] = {true, canvas->depth, canvas->stencil};
    return (found_content){!context->is_lost && has_part[name.part] ? context : NULL,
                           NULL,
                           {canvas->format, canvas->width, canvas->height, 1}};
}

static found_content find(const webgl_session *session, content_name name) {
    webgl_context *context = map_get(&session->contexts, name.owner);
    if (context) {
        return find_canvas(context, name);
    }
    found_content found = {.object = map_get(&session->objects, name.owner)};
    if (!found.object || !found.object->context) {
        return found;
    }
    if (is_of_kind(&found, REEL_KIND_TEXTURE)) {
        found.image = content_texture_image((const webgl_texture *)found.object, name);
    } else if (is_of_kind(&found, REEL_KIND_RENDERBUFFER)) {
        found.image = ((const webgl_renderbuffer *)found.object)->image;
    } else if (is_of_kind(&found, REEL_KIND_BUFFER) && name.part == ASPECT_COLOR) {
        found.image = (webgl_image){NULL, ((const webgl_buffer *)found.object)->size, 1, 1};
    }
    bool has_part = is_of_kind(&found, REEL_KIND_BUFFER) || format_has_aspect(found.image.format, name.part);
    found.context = has_part && found.image.width && found.image.height ? found.object->context : NULL;
    return found;
}

bool content_exists(const webgl_session *session, content_name name) {
    return find(session, name).context != NULL;
}

void content_describe(bytes *out, const webgl_session *session, content_name name) {
    static const char *const parts[ASPECT_COUNT] = {"", "the depth of ", "the stencil of "};
    found_content found = find(session, name);
    bytes_puts(out, parts[name.part]);
    if (!found.object) {
        bytes_puts(out, "the canvas");
        return;
    }
    if (!is_of_kind(&found, REEL_KIND_TEXTURE)) {
        bytes_printf(out, "%s#%u", is_of_kind(&found, REEL_KIND_BUFFER) ? "buffer" : "renderbuffer",
                     name.owner);
        return;
    }
    webgl_texture_kind kind = ((const webgl_texture *)found.object)->kind;
    if (name.level > 0) {
        bytes_printf(out, "level %u of ", name.level);
    }
    if (kind != WEBGL_TEXTURE_2D) {
        bytes_printf(out, "%s %u of ", kind == WEBGL_TEXTURE_CUBE ? "face" : "layer", name.slice);
    }
    bytes_printf(out, "texture#%u", name.owner);
}

bool content_is_writable(const webgl_session *session, content_name name) {
    found_content found = find(session, name);
    return found.context && is_of_kind(&found, REEL_KIND_TEXTURE) && found.image.format->sized == GL_RGBA8;
}

size_t content_size(const content_shape *shape) {
    size_t pixel_size = shape->layout.format ? packing_of(shape->layout.format, shape->layout.type).size : 1;
    return (size_t)shape->width * shape->height * pixel_size;
}

pixel_rows content_rows(const contents *read) {
    const content_shape *shape = &read->shape;
    pixel_packing packing = packing_of(shape->layout.format, shape->layout.type);
    return (pixel_rows){shape->width, shape->height, packing, (size_t)shape->width * packing.size,
                        (const uint8_t *)read->data.data};
}

static void read_buffer(const found_content *found, bytes *data) {
    webgl_context *context = found->context;
    bool is_readable = resolved(context)->owner->offer.version == 2;
    void *room = is_readable ? bytes_extend(data, found->image.width) : NULL;
    if (room) {
        backend_of(context)->read_buffer(context, (const webgl_buffer *)found->object, 0, found->image.width,
                                         room);
    }
}

static reel_status read_by_drawing(const found_content *found, content_name name, contents *read,
                                   reel_error *error) {
    readback shown = {0};
    reel_status status =
        name.part == ASPECT_STENCIL
            ? inspect_stencil(found->context, found->object, name.level, &shown.image, error)
            : readback_image(found->context, found->object, name.slice, name.level, &shown, error);
    read->shape.layout = (webgl_layout){GL_RGBA, GL_UNSIGNED_BYTE};
    read->shape.is_depth = shown.is_depth;
    read->shape.nearest = shown.nearest;
    read->shape.farthest = shown.farthest;
    bytes_append(&read->data, shown.image.pixels, shown.image.pixels ? picture_size(&shown.image) : 0);
    for (size_t alpha = 3; shown.is_depth && alpha < read->data.size; alpha += 4) {
        read->data.data[alpha] = (char)UINT8_MAX;
    }
    picture_free(&shown.image);
    return status;
}

static reel_status read_found(const found_content *found, content_name name, bool may_draw, contents *read,
                              reel_error *error) {
    if (is_of_kind(found, REEL_KIND_BUFFER)) {
        read_buffer(found, &read->data);
        return error_copy(error, &found->context->session->failure);
    }
    reel_status status = REEL_OK;
    if (name.part == ASPECT_COLOR) {
        read->shape.layout = webgl_plain_read_layout(found->image.format);
        status = readback_values(found->context, found->object, name.slice, name.level, &read->data, error);
    }
    bool is_canvas_color = !found->object && name.part == ASPECT_COLOR;
    return status == REEL_OK && read->data.size == 0 && may_draw && !is_canvas_color
               ? read_by_drawing(found, name, read, error)
               : status;
}

/* Gives the context to go back to. */
static uint32_t enter(webgl_context *context) {
    uint32_t current = context->session->context ? context->session->context->id : 0;
    webgl_use_context(context->session, context->id);
    return current;
}

/* A driver need not be able to show what the page never asked to see. */
static bool forgive_refusal(webgl_context *context) {
    bool is_refused = context->session->failure.status == REEL_ERROR_UNSUPPORTED;
    if (is_refused) {
        context->session->failure = (reel_error){0};
        resolved(context)->gpu.has_failed = false;
    }
    return is_refused;
}

reel_status content_read(webgl_session *session, content_name name, bool may_draw, contents *read,
                         reel_error *error) {
    found_content found = find(session, name);
    read->shape = (content_shape){0};
    read->data.size = 0;
    if (!readback_has_driver(found.context)) {
        return REEL_OK;
    }
    uint32_t current = enter(found.context);
    reel_status status = read_found(&found, name, may_draw, read, error);
    if ((found.object || name.part != ASPECT_COLOR) && forgive_refusal(found.context)) {
        status = REEL_OK;
        read->data.size = 0;
    }
    webgl_use_context(session, current);
    read->shape.width = read->data.size ? found.image.width : 0;
    read->shape.height = found.image.height;
    return read->data.failed ? error_out_of_memory(error) : status;
}

static bool reads_soundly(const found_content *found, content_name name) {
    webgl_context *context = found->context;
    bool is_texture = is_of_kind(found, REEL_KIND_TEXTURE);
    if (name.part == ASPECT_STENCIL) {
        return inspect_reads_stencil(context) && inspect_resolves_samples(context);
    }
    if (name.part == ASPECT_DEPTH) {
        return inspect_copies_by_drawing(context) && (is_texture || inspect_resolves_samples(context));
    }
    if (is_of_kind(found, REEL_KIND_RENDERBUFFER)) {
        return !((const webgl_renderbuffer *)found->object)->samples || inspect_resolves_samples(context);
    }
    if (!is_texture) {
        return true;
    }
    contents plain = {0};
    bool is_read_plainly =
        content_read(context->session, name, false, &plain, NULL) == REEL_OK && plain.data.size;
    bytes_free(&plain.data);
    return is_read_plainly || inspect_copies_by_drawing(context);
}

bool content_read_is_sound(webgl_session *session, content_name name) {
    found_content found = find(session, name);
    if (!readback_has_driver(found.context)) {
        return false;
    }
    uint32_t current = enter(found.context);
    bool is_sound = reads_soundly(&found, name);
    is_sound &= !forgive_refusal(found.context);
    webgl_use_context(session, current);
    return is_sound;
}

reel_status content_replace(webgl_session *session, content_name name, const contents *given,
                            reel_error *error) {
    found_content found = find(session, name);
    if (!content_is_writable(session, name) ||
        given->data.size != (size_t)found.image.width * found.image.height * 4) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "these are not the texels of texture#%u",
                              name.owner);
    }
    webgl_texture *texture = (webgl_texture *)found.object;
    bool has_layers = webgl_kind_has_layers(texture->kind);
    webgl_texture_region region = {
        .texture = texture,
        .target = webgl_face_target(texture, has_layers ? 0 : name.slice),
        .level = name.level,
        .area = {0, 0, (int32_t)found.image.width, (int32_t)found.image.height},
        .layer = has_layers ? (int32_t)name.slice : 0,
        .depth = 1,
    };
    uint32_t current = enter(found.context);
    backend_of(found.context)
        ->update_image(found.context, &region,
                       &(webgl_pixels){given->data.data, {GL_RGBA, GL_UNSIGNED_BYTE}, 1});
    webgl_use_context(session, current);
    return error_copy(error, &session->failure);
}
