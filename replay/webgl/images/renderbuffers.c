/* Renderbuffer objects: ES 3.0, 4.4.2.1 and 6.1.15, and WebGL 5.14.7. */
#include "webgl/context/objects.h"
#include "webgl/images/framebuffers.h"

static bool require_target(const webgl_call *call) {
    return require_enum(call, arg_uint(call, 0) == GL_RENDERBUFFER, "the target is not RENDERBUFFER");
}

static webgl_renderbuffer *bound_renderbuffer(const webgl_call *call) {
    webgl_renderbuffer *renderbuffer = call->context->renderbuffer;
    note_binding(call->context, ACCESS_READ, BINDING_RENDERBUFFER);
    return require_target(call) && require_state(call, renderbuffer != NULL, "no renderbuffer is bound")
               ? renderbuffer
               : NULL;
}

static void create_renderbuffer(webgl_call *call) {
    object_create(call, REEL_KIND_RENDERBUFFER);
}

static void bind_renderbuffer(webgl_call *call) {
    webgl_renderbuffer *renderbuffer = arg_object(call, 1);
    if (!has_failed(call) && require_target(call)) {
        object_bind(call, BINDING_RENDERBUFFER, renderbuffer);
    }
}

const webgl_format *renderbuffer_format(const webgl_context *context, uint32_t name) {
    if (!webgl_is_2(context)) {
        const webgl_format *format = webgl_find_format(WEBGL_FOR_RENDERBUFFERS, name, 0);
        return format && webgl_has(context, format->extension) ? format : NULL;
    }
    const webgl_format *format = webgl_find_format(WEBGL_FOR_SIZED_IMAGES, name, 0);
    bool is_allowed = format && (!webgl_format_is_color(format) || webgl_can_draw_to(context, format));
    return is_allowed ? format : NULL;
}

/* A bit for each number of samples, 0 among them. */
static uint64_t sample_counts_of(const webgl_context *context, const webgl_format *format) {
    uint64_t own = context->profile.format_sample_counts[format - webgl_formats];
    return webgl_format_is_integer(format) ? 1 : own ? own : context->profile.sample_counts;
}

/* Rounds up to a number that the format has. */
static bool require_samples(const webgl_call *call, const webgl_format *format, uint32_t *samples) {
    uint64_t enough = *samples <= WEBGL_MAX_SAMPLES ? sample_counts_of(call->context, format) >> *samples : 0;
    if (!require_state(call, enough != 0, "the format cannot have so many samples")) {
        return false;
    }
    *samples += (uint32_t)__builtin_ctzll(enough);
    return true;
}

static void renderbuffer_storage(webgl_call *call) {
    webgl_context *context = call->context;
    webgl_renderbuffer *renderbuffer = bound_renderbuffer(call);
    bool takes_samples = call_is(call, REEL_OP_renderbufferStorageMultisample);
    size_t first = takes_samples ? 2 : 1;
    uint32_t samples = takes_samples ? arg_uint(call, 1) : 0;
    uint32_t name = arg_uint(call, first);
    bool is_old_name = name == GL_DEPTH_STENCIL && webgl_is_2(context);
    webgl_image image = {renderbuffer_format(context, is_old_name ? GL_DEPTH24_STENCIL8 : name),
                         arg_uint(call, first + 1), arg_uint(call, first + 2), 1};
    uint32_t largest = context->profile.max_renderbuffer_size;
    if (renderbuffer &&
        require_value(call, image.width <= largest && image.height <= largest,
                      "the size is negative or too large") &&
        require_value(call, samples <= INT32_MAX, "the number of samples is negative") &&
        require_enum(call, image.format != NULL, "not a renderbuffer format") &&
        require_state(call, !is_old_name || samples == 0, "DEPTH_STENCIL cannot have samples") &&
        require_samples(call, image.format, &samples) &&
        resize_storage(context, renderbuffer_bytes(renderbuffer),
                       renderbuffer_bytes(&(webgl_renderbuffer){.image = image, .samples = samples}))) {
        renderbuffer->image = image;
        renderbuffer->format_name = name;
        renderbuffer->samples = samples;
        note_definition(context, (surface){.owner = renderbuffer->object.id}, true);
        context->storage_version++;
        backend_of(context)->allocate_renderbuffer(context, renderbuffer);
    }
}

static void get_renderbuffer_parameter(webgl_call *call) {
    const webgl_renderbuffer *renderbuffer = bound_renderbuffer(call);
    if (!renderbuffer) {
        return;
    }
    note_read(call->context, renderbuffer->object.id, SLOT_STORAGE, 0);
    const webgl_image *image = &renderbuffer->image;
    uint32_t name = arg_uint(call, 1);
    if (name == GL_RENDERBUFFER_WIDTH || name == GL_RENDERBUFFER_HEIGHT) {
        answer(call, value_integer(name == GL_RENDERBUFFER_WIDTH ? image->width : image->height));
    } else if (name == GL_RENDERBUFFER_INTERNAL_FORMAT) {
        answer_enum(call, image->format ? renderbuffer->format_name : GL_RGBA4, REEL_GROUP_ENUM);
    } else if (name == GL_RENDERBUFFER_SAMPLES && webgl_is_2(call->context)) {
        answer(call, value_integer(renderbuffer->samples));
        call->effect->answer = renderbuffer->samples ? REEL_ANSWER_ALLOWED : REEL_ANSWER_COMPUTED;
    } else if (require_enum(call, name >= GL_RENDERBUFFER_RED_SIZE && name <= GL_RENDERBUFFER_STENCIL_SIZE,
                            "not a renderbuffer parameter")) {
        /* The names are in the order of the webgl_channel bits. */
        answer_bits(call, webgl_channel_bits(image->format, 1U << (name - GL_RENDERBUFFER_RED_SIZE)));
    }
}

/* RGB and RGBA can be drawn to, but only as textures, so they have no samples. */
static void get_internal_format_parameter(webgl_call *call) {
    uint32_t name = arg_uint(call, 1);
    const webgl_format *format = renderbuffer_format(call->context, name);
    if (!require_target(call) ||
        !require_enum(call, format || name == GL_RGB || name == GL_RGBA, "not a format to draw to") ||
        !require_enum(call, arg_uint(call, 2) == GL_SAMPLES, "the parameter is not SAMPLES")) {
        return;
    }
    int32_t descending[WEBGL_MAX_SAMPLES];
    size_t count = 0;
    for (int32_t samples = WEBGL_MAX_SAMPLES; format && samples > 0; samples--) {
        if (sample_counts_of(call->context, format) >> samples & 1) {
            descending[count++] = samples;
        }
    }
    answer_copy(call, REEL_TYPE_INT32, descending, count * sizeof *descending);
    if (format && !webgl_format_is_integer(format)) {
        call->effect->answer = REEL_ANSWER_ALLOWED;
    }
}

const webgl_handler_row webgl_renderbuffer_handlers[] = {
    {REEL_OP_bindRenderbuffer, bind_renderbuffer},
    {REEL_OP_createRenderbuffer, create_renderbuffer},
    {REEL_OP_getInternalformatParameter, get_internal_format_parameter},
    {REEL_OP_getRenderbufferParameter, get_renderbuffer_parameter},
    {REEL_OP_renderbufferStorage, renderbuffer_storage},
    {REEL_OP_renderbufferStorageMultisample, renderbuffer_storage},
    {0},
};
