/* Enabling extensions (WebGL 5.14.14). Their rules are with the calls that they change. */
#include "webgl/call.h"

static bool is_among(const webgl_context *context, api_extension extension, uint64_t extensions) {
    api_offer offer = api_extension_offers[extension];
    bool suits_version = offer == API_OFFER_BOTH || (offer == API_OFFER_WEBGL2) == webgl_is_2(context);
    return suits_version && extensions >> extension & 1;
}

static bool is_offered(const webgl_context *context, api_extension extension) {
    return is_among(context, extension, context->profile.extensions);
}

static void enable_extension(webgl_context *context, api_extension extension) {
    if (!is_among(context, extension, context->profile.extensions | context->profile.hidden_extensions)) {
        return;
    }
    context->extensions |= (uint64_t)1 << extension;
    context->storage_version++;
    /* Some extensions bring others with them. */
    if (extension == API_OES_texture_float) {
        enable_extension(context, API_WEBGL_color_buffer_float);
    } else if (extension == API_OES_texture_half_float) {
        enable_extension(context, API_EXT_color_buffer_half_float);
    } else if (extension == API_WEBGL_color_buffer_float || extension == API_EXT_color_buffer_float) {
        enable_extension(context, API_EXT_float_blend);
    } else if (extension == API_WEBGL_multi_draw) {
        enable_extension(context, API_ANGLE_instanced_arrays);
    }
}

static void get_extension(webgl_call *call) {
    webgl_context *context = call->context;
    if (arg_is_missing(call, 0)) {
        return;
    }
    api_extension extension = api_extension_by_name(call->args[0].data, call->args[0].size);
    if (extension == API_EXTENSION_COUNT) {
        return;
    }
    bool had_it = webgl_has(context, extension);
    if (is_offered(context, extension)) {
        enable_extension(context, extension);
    }
    if (webgl_has(context, extension) && !had_it) {
        note_modify(context, context->id, SLOT_LIFE, 0);
    }
    answer_allowed(call, value_bool(is_offered(context, extension)));
}

static void get_supported_extensions(webgl_call *call) {
    bytes names = {0};
    for (uint32_t i = 0; i < API_EXTENSION_COUNT; i++) {
        if (is_offered(call->context, i)) {
            bytes_printf(&names, "%s\"%s\"", names.size ? "," : "", api_extension_names[i]);
        }
    }
    answer_text(call, REEL_TYPE_JSON, "[%s]", bytes_text(&names));
    bytes_free(&names);
}

/* WEBGL_compressed_texture_astc: every implementation has this profile. */
static void get_supported_profiles(webgl_call *call) {
    answer_text(call, REEL_TYPE_JSON, "[\"ldr\"]");
}

const webgl_handler_row webgl_extension_handlers[] = {
    {REEL_OP_getExtension, get_extension},
    {REEL_OP_getSupportedExtensions, get_supported_extensions},
    {REEL_OP_getSupportedProfiles, get_supported_profiles},
    {0},
};
