/* Makes a profile from a recording's `info`. That is untrusted: every number is cut to what the state can
 * hold. */
#include "recorded/follower.h"

#include "base/json_reader.h"

#include <math.h>
#include <string.h>

static const cJSON *parameter(const cJSON *info, uint32_t name) {
    return json_member(json_member(info, "parameters"), reel_enum_name(name, REEL_GROUP_ENUM));
}

static void read_bounded(const cJSON *number, uint32_t least, uint32_t most, uint32_t *value) {
    if (cJSON_IsNumber(number)) {
        *value = (uint32_t)fmin(fmax(number->valuedouble, least), most);
    }
}

/* Every range includes 1. */
static void read_range(const cJSON *recorded, float range[2]) {
    double least = cJSON_GetNumberValue(cJSON_GetArrayItem(recorded, 0));
    double most = cJSON_GetNumberValue(cJSON_GetArrayItem(recorded, 1));
    range[0] = least >= 0 ? (float)fmin(least, 1) : range[0];
    range[1] = most >= 1 ? (float)fmin(most, 1 << (WEBGL_MAX_LEVELS - 1)) : range[1];
}

static void read_limits(const cJSON *info, webgl_profile *profile) {
    /* By value, since the two versions of WebGL have different names for some. */
    const cJSON *recorded;
    cJSON_ArrayForEach(recorded, json_member(info, "parameters")) {
        uint32_t name;
        if (recorded->string && cJSON_IsNumber(recorded) && api_constant_by_name(recorded->string, &name) &&
            webgl_find_limit(name)) {
            webgl_set_limit(profile, webgl_find_limit(name), recorded->valuedouble);
        }
    }
    for (size_t i = 0; i < WEBGL_NUMBER_COUNT; i++) {
        recorded = parameter(info, webgl_numbers[i].name);
        profile->numbers[i] = cJSON_IsNumber(recorded) ? recorded->valuedouble : profile->numbers[i];
    }
    for (int i = 0; i < 2; i++) {
        read_bounded(cJSON_GetArrayItem(parameter(info, GL_MAX_VIEWPORT_DIMS), i), 1, INT32_MAX,
                     &profile->max_viewport[i]);
    }
    read_bounded(parameter(info, GL_SAMPLES), 0, 64, &profile->samples);
    read_range(parameter(info, GL_ALIASED_LINE_WIDTH_RANGE), profile->line_width);
    read_range(parameter(info, GL_ALIASED_POINT_SIZE_RANGE), profile->point_size);
}

static uint64_t extensions_named(const cJSON *names) {
    uint64_t extensions = 0;
    const cJSON *name;
    cJSON_ArrayForEach(name, names) {
        if (cJSON_IsString(name)) {
            api_extension extension = api_extension_by_name(name->valuestring, strlen(name->valuestring));
            extensions |= (uint64_t)(extension != API_EXTENSION_COUNT) << extension;
        }
    }
    return extensions;
}

static void read_float_targets(const cJSON *info, webgl_profile *profile) {
    const cJSON *targets = json_member(info, "rgbTargets");
    const char *renderer = cJSON_GetStringValue(json_member(info, "renderer"));
    /* Where the trace does not say: OpenGL ES has no such target, so a browser on top of it has none. */
    bool is_on_es = renderer && strstr(renderer, "OpenGL ES");
    profile->undrawable[webgl_find_format(WEBGL_FOR_TEXTURES, GL_RGB, GL_FLOAT) - webgl_formats] =
        targets ? cJSON_IsFalse(json_member(targets, "float")) : is_on_es;
    profile->undrawable[webgl_find_format(WEBGL_FOR_TEXTURES, GL_RGB, GL_HALF_FLOAT_OES) - webgl_formats] =
        cJSON_IsFalse(json_member(targets, "halfFloat"));
}

static void read_sample_counts(const cJSON *info, webgl_profile *profile) {
    profile->sample_counts = 1 | sample_count_bit(profile->max_samples);
    const cJSON *count;
    cJSON_ArrayForEach(count, json_member(info, "sampleCounts")) {
        profile->sample_counts |= sample_count_bit(cJSON_GetNumberValue(count));
    }
}

static bool is_angle_on_mesa_gl(const cJSON *info) {
    const char *renderer = cJSON_GetStringValue(json_member(info, "renderer"));
    return renderer && strstr(renderer, "ANGLE (") && strstr(renderer, "Mesa") && strstr(renderer, "OpenGL");
}

webgl_profile profile_from_info(const cJSON *info) {
    webgl_profile profile = webgl_usual_profile();
    profile.version = cJSON_GetNumberValue(json_member(info, "version")) == 2 ? 2 : 1;
    if (cJSON_IsArray(json_member(info, "extensions"))) {
        profile.extensions = extensions_named(json_member(info, "extensions"));
    }
    profile.mediump_is_highp = cJSON_GetNumberValue(json_member(info, "mediumpBits")) == 32;
    profile.clips_points = cJSON_IsTrue(json_member(info, "clipsPoints"));
    profile.clears_invalidated = cJSON_IsTrue(json_member(info, "invalidationClears"));
    profile.shortens_blits = is_angle_on_mesa_gl(info);
    read_limits(info, &profile);
    /* A page may ignore the caps of `record --profile`, and the browser then held it to its own limits. */
    const cJSON *uncapped = json_member(info, "uncapped");
    read_limits(uncapped, &profile);
    profile.hidden_extensions = extensions_named(json_member(uncapped, "extensions")) & ~profile.extensions;
    read_sample_counts(info, &profile);
    read_float_targets(info, &profile);
    return profile;
}

webgl_context_desc context_desc_from_info(const cJSON *info) {
    const cJSON *attributes = json_member(info, "attributes");
    return (webgl_context_desc){
        .antialias = !cJSON_IsFalse(json_member(attributes, "antialias")),
        .attributes.alpha = !cJSON_IsFalse(json_member(attributes, "alpha")),
        .attributes.depth = !cJSON_IsFalse(json_member(attributes, "depth")),
        .attributes.stencil = cJSON_IsTrue(json_member(attributes, "stencil")),
        .attributes.premultiplied_alpha = !cJSON_IsFalse(json_member(attributes, "premultipliedAlpha")),
        .attributes.is_preserved = cJSON_IsTrue(json_member(attributes, "preserveDrawingBuffer")),
    };
}
