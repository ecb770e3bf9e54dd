/* The recorded choices that later calls depend on, and which the implementation must therefore make too. */
#include "recorded/follower.h"

#include "base/json_reader.h"
#include "webgl/context/context.h"
#include "webgl/context/queries.h"
#include "webgl/images/framebuffers.h"

static void get_error(webgl_call *call) {
    context_answer_error(call, (uint32_t)recorded_result(call)->integer);
}

/* Without the recording's list of extensions, only its answers say what it had. */
static void get_extension(webgl_call *call) {
    const reel_value *name = &call->args[0];
    if (!json_member(recorded_context_info(call->context), "extensions") && !recorded_result(call)->integer &&
        !arg_is_missing(call, 0) && api_extension_by_name(name->data, name->size) != API_EXTENSION_COUNT) {
        answer_chosen(call, value_bool(false));
    } else {
        run_own_handler(call);
    }
}

static void check_framebuffer_status(webgl_call *call) {
    bool was_open = arg_uint(call, 0) == GL_FRAMEBUFFER &&
                    framebuffer_refuse(call->context, (uint32_t)recorded_result(call)->integer);
    run_own_handler(call);
    if (was_open) {
        answer_allowed(call, *recorded_result(call));
    }
}

/* The second format that the browser offered to read in is taken from then on. */
static void get_parameter(webgl_call *call) {
    webgl_context *context = call->context;
    bool is_format = arg_uint(call, 0) == GL_IMPLEMENTATION_COLOR_READ_FORMAT;
    bool is_type = arg_uint(call, 0) == GL_IMPLEMENTATION_COLOR_READ_TYPE;
    double recorded = number_of(recorded_result(call));
    run_own_handler(call);
    if ((is_format || is_type) && !has_failed(call) && recorded >= 0 && recorded <= UINT16_MAX) {
        note_write(context, context->id, SLOT_READ_FORMAT, is_type);
        *(is_type ? &context->read_type : &context->read_format) = (uint32_t)recorded;
        context->read_source = webgl_read_image(context).format->sized;
    }
}

/* The numbers of samples that the browser listed for a format are taken from then on. */
static void get_internal_format_parameter(webgl_call *call) {
    webgl_profile *profile = &call->context->profile;
    const reel_value *recorded = recorded_result(call);
    const webgl_format *format = renderbuffer_format(call->context, arg_uint(call, 1));
    if (format && recorded->type == REEL_TYPE_INT32 && recorded->data) {
        uint64_t counts = 1;
        for (size_t i = 0; i < recorded->size / sizeof(int32_t); i++) {
            counts |= sample_count_bit(api_element(recorded, i));
        }
        /* Only floats may have fewer than MAX_SAMPLES. */
        if (counts >> profile->max_samples || webgl_format_is_float(format)) {
            note_modify(call->context, call->context->id, SLOT_LIFE, 0);
            profile->format_sample_counts[format - webgl_formats] = counts;
        }
    }
    run_own_handler(call);
}

/* The record's array holds what the browser read. */
static void read_pixels(webgl_call *call) {
    reel_pixels_read *read = &call->context->session->read;
    const reel_value *array = &call->args[6];
    run_own_handler(call);
    if (call->effect->read && read->width > 0 && array->type != REEL_TYPE_MISSING && array->data) {
        read->recorded = (const uint8_t *)array->data + call->context->session->read_offset;
    }
}

/* A result that has not arrived reads as 0. */
static void get_query_parameter(webgl_call *call) {
    const reel_value *recorded = recorded_result(call);
    query_answer(call, recorded->type == REEL_TYPE_BOOL ? recorded->integer : number_of(recorded) > 0);
}

static void ask_sync(webgl_call *call) {
    double recorded = number_of(recorded_result(call));
    sync_answer(call, recorded == GL_SIGNALED || recorded == GL_ALREADY_SIGNALED ||
                          recorded == GL_CONDITION_SATISFIED);
}

const webgl_handler_row recorded_choice_handlers[] = {
    {REEL_OP_checkFramebufferStatus, check_framebuffer_status},
    {REEL_OP_getError, get_error},
    {REEL_OP_getExtension, get_extension},
    {REEL_OP_getInternalformatParameter, get_internal_format_parameter},
    {REEL_OP_getParameter, get_parameter},
    {REEL_OP_readPixels, read_pixels},
    {REEL_OP_clientWaitSync, ask_sync},
    {REEL_OP_getSyncParameter, ask_sync},
    {REEL_OP_getQueryObjectEXT, get_query_parameter},
    {REEL_OP_getQueryParameter, get_query_parameter},
    {0},
};
