/* Profiles as JSON. */
#include "needs/offer.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/json_reader.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_PROFILE_SIZE = 1 << 20
};

#define EXAMPLE "{\"webgl\": 1, \"limits\": {\"MAX_TEXTURE_SIZE\": 2048}, \"extensions\": []}"

/* A range may be written as getParameter gives it. Both sides of a viewport get the smaller cap. */
static double limit_value(const cJSON *limit) {
    if (!cJSON_IsArray(limit) || cJSON_GetArraySize(limit) != 2 || !cJSON_IsNumber(limit->child)) {
        return cJSON_GetNumberValue(limit);
    }
    double first = limit->child->valuedouble;
    double second = cJSON_GetNumberValue(limit->child->next);
    if (strcmp(limit->string, "MAX_VIEWPORT_DIMS") == 0) {
        return first < second ? first : second;
    }
    return strstr(limit->string, "_RANGE") ? second : NAN;
}

static reel_status read_limits(const cJSON *limits, needs_offer *offer, reel_error *error) {
    if (!cJSON_IsObject(limits)) {
        return reel_error_set(error, REEL_ERROR_FORMAT,
                              "\"limits\" must be an object, like {\"MAX_TEXTURE_SIZE\": 2048}");
    }
    reel_status status = REEL_OK;
    for (const cJSON *limit = limits->child; limit && status == REEL_OK; limit = limit->next) {
        status = offer_add_limit(offer, limit->string, limit_value(limit), error);
    }
    return status;
}

static reel_status read_extensions(const cJSON *names, needs_offer *offer, reel_error *error) {
    const cJSON *name = cJSON_IsArray(names) ? names->child : NULL;
    for (; cJSON_IsString(name); name = name->next) {
        if (offer_add_extension(offer, name->valuestring, error) != REEL_OK) {
            return REEL_ERROR_FORMAT;
        }
    }
    if (name || !cJSON_IsArray(names)) {
        return reel_error_set(error, REEL_ERROR_FORMAT,
                              "\"extensions\" must be a list of names, like [\"OES_texture_float\"]");
    }
    return REEL_OK;
}

static reel_status read_member(const cJSON *tree, const cJSON *member, needs_offer *offer,
                               reel_error *error) {
    if (json_member(tree, member->string) != member) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "\"%s\" is given twice", member->string);
    }
    if (strcmp(member->string, "webgl") == 0) {
        return offer_set_version(offer, cJSON_GetNumberValue(member), error);
    }
    if (strcmp(member->string, "limits") == 0) {
        return read_limits(member, offer, error);
    }
    if (strcmp(member->string, "extensions") == 0) {
        return read_extensions(member, offer, error);
    }
    return reel_error_set(
        error, REEL_ERROR_FORMAT,
        "\"%s\" is not part of a profile, which has \"webgl\", \"limits\" and \"extensions\"",
        member->string);
}

/* NULL unless it is JSON, in one of the encodings that editors save. */
static cJSON *parse_text(const char *raw, size_t size) {
    if (size == 0) {
        return NULL;
    }
    text_encoding encoding = encoding_detect(raw, size);
    raw += encoding.mark_size;
    size -= encoding.mark_size;
    if (!encoding.name) {
        return json_parse(raw, size);
    }
    bytes text = {0};
    bool is_text = encoding_append_utf8(&text, encoding.name, raw, size) == size;
    cJSON *tree = is_text ? json_parse(text.data, text.size) : NULL;
    bytes_free(&text);
    return tree;
}

reel_status reel_profile_parse(const char *json, size_t size, reel_profile **profile, reel_error *error) {
    *profile = NULL;
    cJSON *tree = parse_text(json, size);
    if (!cJSON_IsObject(tree)) {
        const char *fault =
            tree ? "not a JSON object" : "not valid JSON, which has no comments or trailing commas";
        cJSON_Delete(tree);
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s; a profile is like " EXAMPLE, fault);
    }
    needs_offer offer = {.version = 1};
    reel_status status = REEL_OK;
    for (const cJSON *member = tree->child; member && status == REEL_OK; member = member->next) {
        status = read_member(tree, member, &offer, error);
    }
    cJSON_Delete(tree);
    return status == REEL_OK ? offer_to_profile(&offer, profile, error) : status;
}

reel_status reel_profile_read(const char *path, reel_profile **profile, reel_error *error) {
    *profile = NULL;
    if (strcmp(path, "minimum") == 0) {
        needs_offer offer = offer_minimum();
        return offer_to_profile(&offer, profile, error);
    }
    bytes text = {0};
    reel_status status = file_read(path, MAX_PROFILE_SIZE, &text, error);
    if (status == REEL_OK) {
        status = reel_profile_parse(text.data, text.size, profile, error);
        if (status != REEL_OK) {
            reel_error_prefix(error, "%s", path);
        }
    }
    bytes_free(&text);
    return status;
}

reel_status reel_profile_copy(const reel_profile *profile, reel_profile **copy, reel_error *error) {
    *copy = NULL;
    needs_offer offer;
    reel_status status = offer_from_profile(profile, &offer, error);
    return status == REEL_OK ? offer_to_profile(&offer, copy, error) : status;
}

void reel_profile_free(reel_profile *profile) {
    free(profile);
}

void profile_write_json(json_writer *json, const char *key, const reel_profile *profile) {
    json_begin_object(json, key);
    json_integer(json, "webgl", profile->webgl ? profile->webgl : 1);
    json_begin_object(json, "limits");
    for (const reel_limit *limit = profile->limits; limit && limit->name; limit++) {
        json_number(json, limit->name, limit->value);
    }
    json_end_object(json);
    json_begin_array(json, "extensions");
    for (const char *const *name = profile->extensions; name && *name; name++) {
        json_string(json, NULL, *name);
    }
    json_end_array(json);
    json_end_object(json);
}

char *reel_profile_json(const reel_profile *profile) {
    json_writer json = {.indented_depth = 2};
    profile_write_json(&json, NULL, profile);
    char *text = json_finish(&json) ? strdup(bytes_text(&json.text)) : NULL;
    bytes_free(&json.text);
    return text;
}
