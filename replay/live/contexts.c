/*
 * Makes a page's contexts. Each gets its profile from the `info` that its trace will hold, so a replay of
 * that trace is held to the same limits.
 */
#include "live/session.h"

#include "base/json_reader.h"
#include "base/picture.h"
#include "recorded/follower.h"

#include <math.h>

enum {
    CANVAS_SAMPLES = 4,
    UNSTATED_WIDTH = 1024, /* Of points and lines, on a back end that states no limit. */
};

/* What a page sees of a limit that the back end leaves out. */
static double usual_value(uint32_t name) {
    webgl_profile usual = webgl_usual_profile();
    const webgl_limit *limit = webgl_find_limit(name);
    if (limit) {
        return webgl_get_limit(&usual, limit);
    }
    if (name == GL_MAX_VIEWPORT_DIMS) {
        return usual.max_viewport[0];
    }
    return name == GL_SAMPLES ? CANVAS_SAMPLES : UNSTATED_WIDTH;
}

static double offered_value(const needs_offer *offer, uint32_t name) {
    return isinf(offer_cap(offer, name)) ? usual_value(name) : offer_cap(offer, name);
}

needs_offer live_offer(const needs_offer *device, const needs_offer *caps) {
    needs_offer offer = *device;
    if (!caps) {
        return offer;
    }
    offer.version = caps->version < device->version ? caps->version : device->version;
    offer.extensions &= caps->extensions;
    for (const needs_cap *cap = caps->caps; cap < caps->caps + caps->cap_count; cap++) {
        /* A larger alignment is the stricter one. */
        double (*stricter)(double, double) = cap->name == GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT ? fmax : fmin;
        offer_set_cap(&offer, cap->name, stricter(offered_value(device, cap->name), cap->value));
    }
    return offer;
}

uint32_t live_largest_side(const needs_offer *offer) {
    double side = fmin(offer_cap(offer, GL_MAX_RENDERBUFFER_SIZE), offer_cap(offer, GL_MAX_VIEWPORT_DIMS));
    return (uint32_t)fmin(side, PICTURE_MAX_SIDE);
}

reel_status live_check_size(const live_session *self, const reel_value size[2], reel_error *error) {
    uint32_t largest = live_largest_side(&self->desc.offer);
    return size[0].integer <= largest && size[1].integer <= largest
               ? REEL_OK
               : reel_error_set(error, REEL_ERROR_LIMIT, "the drawing buffer is past the limit of %u a side",
                                largest);
}

static void write_pair(json_writer *json, uint32_t name, double first, double second) {
    json_begin_array(json, reel_enum_name(name, REEL_GROUP_ENUM));
    json_number(json, NULL, first);
    json_number(json, NULL, second);
    json_end_array(json);
}

static void write_parameters(json_writer *json, const needs_offer *offer, uint32_t version) {
    json_begin_object(json, "parameters");
    for (const webgl_limit *limit = webgl_limits; limit->name; limit++) {
        if (limit->extension != WEBGL_2 || version == 2) {
            json_number(json, offer_limit_name(limit->name, version),
                        fmin(offered_value(offer, limit->name), limit->most));
        }
    }
    double viewport = offered_value(offer, GL_MAX_VIEWPORT_DIMS);
    write_pair(json, GL_MAX_VIEWPORT_DIMS, viewport, viewport);
    write_pair(json, GL_ALIASED_LINE_WIDTH_RANGE, 1, offered_value(offer, GL_ALIASED_LINE_WIDTH_RANGE));
    write_pair(json, GL_ALIASED_POINT_SIZE_RANGE, 1, offered_value(offer, GL_ALIASED_POINT_SIZE_RANGE));
    double samples = fmin(offered_value(offer, GL_SAMPLES), CANVAS_SAMPLES);
    json_number(json, "SAMPLES", samples > 1 ? samples : 0);
    json_end_object(json);
}

static void write_attributes(json_writer *json, const webgl_context_desc *desc) {
    json_begin_object(json, "attributes");
    json_bool(json, "alpha", desc->attributes.alpha);
    json_bool(json, "antialias", desc->antialias);
    json_bool(json, "depth", desc->attributes.depth);
    json_bool(json, "premultipliedAlpha", desc->attributes.premultiplied_alpha);
    json_bool(json, "preserveDrawingBuffer", desc->attributes.is_preserved);
    json_bool(json, "stencil", desc->attributes.stencil);
    json_end_object(json);
}

static void write_info(json_writer *json, const live_session *self, const webgl_context_desc *desc,
                       uint32_t version) {
    const needs_offer *offer = &self->desc.offer;
    const reel_device *device = &self->resolver.device;
    json_begin_object(json, NULL);
    json_integer(json, "version", version);
    json_string(json, "renderer", device->name);
    json_begin_object(json, "backEnd");
    json_string(json, "renderer", device->name);
    json_string(json, "version", device->version);
    json_end_object(json);
    write_attributes(json, desc);
    json_begin_array(json, "extensions");
    for (uint64_t rest = offer->extensions; rest; rest &= rest - 1) {
        json_string(json, NULL, api_extension_names[__builtin_ctzll(rest)]);
    }
    json_end_array(json);
    write_parameters(json, offer, version);
    json_begin_array(json, "sampleCounts");
    for (uint32_t count = CANVAS_SAMPLES; count <= offered_value(offer, GL_MAX_SAMPLES); count *= 2) {
        json_integer(json, NULL, count);
    }
    json_end_array(json);
    json_integer(json, "mediumpBits", self->resolver.precision == REEL_PRECISION_HIGH ? 32 : 16);
    json_end_object(json);
}

static reel_status create(live_session *self, const reel_record *event, const webgl_context_desc *desc,
                          bytes *info_text, reel_error *error) {
    cJSON *info = json_parse(info_text->data, info_text->size);
    if (!info) {
        return error_out_of_memory(error);
    }
    webgl_profile profile = profile_from_info(info);
    cJSON_Delete(info);
    reel_record described = *event;
    described.args[3] = value_bytes(REEL_TYPE_JSON, info_text->data, info_text->size);
    reel_status status = live_amend(self, &described, 1, error);
    if (status == REEL_OK && webgl_create_context(self->webgl, &profile, desc) != REEL_OK) {
        status = error_copy(error, &self->webgl->failure);
    }
    return status;
}

reel_status live_create_context(live_session *self, const reel_record *event, reel_error *error) {
    const reel_value *request = &event->args[3];
    cJSON *asked = request->type == REEL_TYPE_JSON ? json_parse(request->data, request->size) : NULL;
    uint32_t version = cJSON_GetNumberValue(json_member(asked, "version")) == 2 ? 2 : 1;
    webgl_context_desc desc = context_desc_from_info(asked);
    cJSON_Delete(asked);
    if (version > self->desc.offer.version) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "WebGL 2 is not offered");
    }
    if (live_check_size(self, &event->args[1], error) != REEL_OK) {
        return REEL_ERROR_LIMIT;
    }
    desc.id = (uint32_t)event->args[0].integer;
    desc.width = event->args[1].integer;
    desc.height = event->args[2].integer;
    json_writer info = {0};
    write_info(&info, self, &desc, version);
    reel_status status = create(self, event, &desc, &info.text, error);
    bytes_free(&info.text);
    return status;
}
