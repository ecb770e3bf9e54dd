/* The names and values that a profile may hold. */
#include "needs/offer.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MINIMUM_SIDE = 2048
};

/* The limits of WebGL 1 that have no row in webgl_limits, with their least values. */
static const needs_cap other_limits[] = {
    {GL_MAX_VIEWPORT_DIMS, 1},
    {GL_ALIASED_POINT_SIZE_RANGE, 1},
    {GL_ALIASED_LINE_WIDTH_RANGE, 1},
    {GL_SAMPLES, 0},
};

/* Where WebGL 2 asks for more than WebGL 1: table 6.28 of ES 3.0, and those after it. */
static const needs_cap webgl2_least[] = {
    {GL_MAX_TEXTURE_SIZE, 2048},
    {GL_MAX_CUBE_MAP_TEXTURE_SIZE, 2048},
    {GL_MAX_RENDERBUFFER_SIZE, 2048},
    {GL_MAX_VIEWPORT_DIMS, 2048},
    {GL_MAX_VERTEX_ATTRIBS, 16},
    {GL_MAX_VERTEX_UNIFORM_VECTORS, 256},
    {GL_MAX_FRAGMENT_UNIFORM_VECTORS, 224},
    {GL_MAX_VARYING_VECTORS, 15},
    {GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS, 16},
    {GL_MAX_TEXTURE_IMAGE_UNITS, 16},
    {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 32},
};

static const needs_cap *find_cap(const needs_cap *caps, size_t count, uint32_t name) {
    for (size_t i = 0; i < count; i++) {
        if (caps[i].name == name) {
            return &caps[i];
        }
    }
    return NULL;
}

static bool is_limit(uint32_t name) {
    return webgl_find_limit(name) || find_cap(other_limits, COUNT_OF(other_limits), name);
}

static bool is_size(uint32_t name) {
    return name == GL_MAX_TEXTURE_SIZE || name == GL_MAX_CUBE_MAP_TEXTURE_SIZE ||
           name == GL_MAX_RENDERBUFFER_SIZE || name == GL_MAX_VIEWPORT_DIMS;
}

static bool may_be_fraction(uint32_t name) {
    return name == GL_ALIASED_POINT_SIZE_RANGE || name == GL_ALIASED_LINE_WIDTH_RANGE ||
           name == GL_MAX_TEXTURE_LOD_BIAS;
}

double offer_least_value(uint32_t name, uint32_t version) {
    const needs_cap *row = version == 2 ? find_cap(webgl2_least, COUNT_OF(webgl2_least), name) : NULL;
    row = row ? row : find_cap(other_limits, COUNT_OF(other_limits), name);
    const webgl_limit *limit = webgl_find_limit(name);
    return row ? row->value : (limit ? limit->least : 0);
}

const char *offer_limit_name(uint32_t name, uint32_t version) {
    for (size_t i = 0; i < api_constant_count; i++) {
        if (api_constants[i].value == name && api_constants[i].version == version) {
            return api_constants[i].name;
        }
    }
    return reel_enum_name(name, REEL_GROUP_ENUM);
}

double offer_cap(const needs_offer *offer, uint32_t name) {
    const needs_cap *cap = find_cap(offer->caps, offer->cap_count, name);
    return cap ? cap->value : INFINITY;
}

void offer_set_cap(needs_offer *offer, uint32_t name, double value) {
    const needs_cap *cap = find_cap(offer->caps, offer->cap_count, name);
    size_t index = cap ? (size_t)(cap - offer->caps) : offer->cap_count++;
    offer->caps[index] = (needs_cap){name, value};
}

reel_status offer_set_version(needs_offer *offer, double version, reel_error *error) {
    if (version != 1 && version != 2) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "\"webgl\" must be the number 1 or 2");
    }
    offer->version = (uint32_t)version;
    return REEL_OK;
}

static reel_status refuse_limit(const char *name, reel_error *error) {
    const char *bare = strncasecmp(name, "GL_", 3) == 0 || strncmp(name, "gl.", 3) == 0 ? name + 3 : name;
    for (size_t i = 0; i < api_constant_count; i++) {
        if (strcasecmp(api_constants[i].name, bare) == 0 && is_limit(api_constants[i].value)) {
            return reel_error_set(error, REEL_ERROR_FORMAT, "\"%s\" is not a limit; write %s", name,
                                  api_constants[i].name);
        }
    }
    return reel_error_set(error, REEL_ERROR_FORMAT,
                          "\"%s\" is not a limit; use a name that getParameter takes, like MAX_TEXTURE_SIZE",
                          name);
}

reel_status offer_add_limit(needs_offer *offer, const char *name, double value, reel_error *error) {
    uint32_t constant;
    if (!api_constant_by_name(name, &constant) || !is_limit(constant)) {
        return refuse_limit(name, error);
    }
    if (offer_cap(offer, constant) != INFINITY) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s is given twice", name);
    }
    /* A minimal GPU may have less than WebGL asks for, but not nothing. */
    double least = fmin(offer_least_value(constant, 1), 1);
    if (!(value >= least && value <= UINT32_MAX) || (value != floor(value) && !may_be_fraction(constant))) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s must be a %snumber from %g to %u", name,
                              may_be_fraction(constant) ? "" : "whole ", least, UINT32_MAX);
    }
    offer_set_cap(offer, constant, value);
    return REEL_OK;
}

reel_status offer_add_extension(needs_offer *offer, const char *name, reel_error *error) {
    api_extension extension = api_extension_by_name(name, strlen(name));
    if (extension == API_EXTENSION_COUNT) {
        return reel_error_set(error, REEL_ERROR_FORMAT,
                              "\"%s\" is not an extension that glreel knows; use a name that getExtension "
                              "takes, like OES_texture_float",
                              name);
    }
    offer->extensions |= (uint64_t)1 << extension;
    return REEL_OK;
}

reel_status offer_from_profile(const reel_profile *profile, needs_offer *offer, reel_error *error) {
    *offer = (needs_offer){0};
    reel_status status = offer_set_version(offer, profile->webgl ? profile->webgl : 1, error);
    for (const reel_limit *limit = profile->limits; status == REEL_OK && limit && limit->name; limit++) {
        status = offer_add_limit(offer, limit->name, limit->value, error);
    }
    for (const char *const *name = profile->extensions; status == REEL_OK && name && *name; name++) {
        status = offer_add_extension(offer, *name, error);
    }
    return status;
}

reel_status offer_to_profile(const needs_offer *offer, reel_profile **profile, reel_error *error) {
    struct {
        reel_profile profile;
        reel_limit limits[OFFER_MAX_CAPS + 1];
        const char *extensions[API_EXTENSION_COUNT + 1];
    } *made = calloc(1, sizeof *made);
    *profile = made ? &made->profile : NULL;
    if (!made) {
        return error_out_of_memory(error);
    }
    made->profile =
        (reel_profile){.webgl = offer->version, .limits = made->limits, .extensions = made->extensions};
    for (size_t i = 0; i < offer->cap_count; i++) {
        made->limits[i] =
            (reel_limit){offer_limit_name(offer->caps[i].name, offer->version), offer->caps[i].value};
    }
    size_t count = 0;
    for (uint64_t rest = offer->extensions; rest; rest &= rest - 1) {
        made->extensions[count++] = api_extension_names[__builtin_ctzll(rest)];
    }
    return REEL_OK;
}

static void set_minimum(needs_offer *offer, uint32_t name) {
    offer_set_cap(offer, name, is_size(name) ? MINIMUM_SIDE : offer_least_value(name, 1));
}

needs_offer offer_minimum(void) {
    needs_offer offer = {.version = 1};
    for (const webgl_limit *limit = webgl_limits; limit->name; limit++) {
        if (limit->extension == WEBGL_CORE) {
            set_minimum(&offer, limit->name);
        }
    }
    for (size_t i = 0; i < COUNT_OF(other_limits); i++) {
        set_minimum(&offer, other_limits[i].name);
    }
    return offer;
}
