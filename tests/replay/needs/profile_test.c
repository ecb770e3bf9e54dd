/* Profiles as people write them. */
#include "base/error.h"

#include <glreel/profile.h>

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static reel_profile *parse(const char *json, size_t size) {
    reel_profile *profile;
    reel_error error;
    cr_assert_eq(reel_profile_parse(json, size, &profile, &error), REEL_OK, "%s", error.message);
    return profile;
}

static double cap_of(const reel_profile *profile, const char *name) {
    const reel_limit *limit = profile->limits;
    while (limit->name && strcmp(limit->name, name) != 0) {
        limit++;
    }
    return limit->name ? limit->value : INFINITY;
}

Test(profiles, minimum_has_the_least_limits_but_for_sizes) {
    reel_profile *profile;
    cr_assert_eq(reel_profile_read("minimum", &profile, NULL), REEL_OK);
    cr_assert(profile->webgl == 1 && !profile->extensions[0]);
    static const reel_limit expected[] = {
        {"MAX_TEXTURE_SIZE", 2048},          {"MAX_CUBE_MAP_TEXTURE_SIZE", 2048},
        {"MAX_RENDERBUFFER_SIZE", 2048},     {"MAX_VIEWPORT_DIMS", 2048},
        {"MAX_VERTEX_ATTRIBS", 8},           {"MAX_VARYING_VECTORS", 8},
        {"MAX_VERTEX_UNIFORM_VECTORS", 128}, {"MAX_FRAGMENT_UNIFORM_VECTORS", 16},
        {"MAX_TEXTURE_IMAGE_UNITS", 8},      {"MAX_VERTEX_TEXTURE_IMAGE_UNITS", 0},
        {"ALIASED_POINT_SIZE_RANGE", 1},     {"SAMPLES", 0},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cr_assert_eq(cap_of(profile, expected[i].name), expected[i].value, "%s", expected[i].name);
    }
    reel_profile_free(profile);
}

Test(profiles, are_written_as_they_are_read) {
    static const char json[] = "\xEF\xBB\xBF{\"webgl\": 2, \"extensions\": [\"oes_texture_float\"],\r\n"
                               "\"limits\": {\"MAX_VIEWPORT_DIMS\": [64, 32], \"MAX_DRAW_BUFFERS_WEBGL\": 2,"
                               "\"ALIASED_POINT_SIZE_RANGE\": [1, 63.5]}}";
    reel_profile *first = parse(json, strlen(json));
    char *written = reel_profile_json(first);
    reel_profile *second = parse(written, strlen(written));
    cr_assert_eq(second->webgl, 2);
    cr_assert_str_eq(second->extensions[0], "OES_texture_float");
    cr_assert_eq(cap_of(second, "MAX_VIEWPORT_DIMS"), 32);
    cr_assert_eq(cap_of(second, "MAX_DRAW_BUFFERS"), 2);
    cr_assert_eq(cap_of(second, "ALIASED_POINT_SIZE_RANGE"), 63.5);
    cr_assert_eq(cap_of(second, "MAX_TEXTURE_SIZE"), INFINITY);
    free(written);
    reel_profile_free(first);
    reel_profile_free(second);
}

Test(profiles, may_be_utf16_and_may_leave_everything_out) {
    reel_profile *profile = parse("\xFF\xFE{\0}\0", 6);
    cr_assert(profile->webgl == 1 && !profile->limits[0].name && !profile->extensions[0]);
    reel_profile_free(profile);
}

Test(profiles, name_what_is_wrong) {
    static const char *const cases[][2] = {
        {"", "not valid JSON"},
        {"{\"webgl\": 1,}", "trailing commas"},
        {"[]", "not a JSON object"},
        {"{\"webgl\": 3}", "the number 1 or 2"},
        {"{\"webgl\": \"1\"}", "the number 1 or 2"},
        {"{\"limit\": {}}", "\"limit\" is not part of a profile"},
        {"{\"webgl\": 1, \"webgl\": 2}", "\"webgl\" is given twice"},
        {"{\"limits\": []}", "must be an object"},
        {"{\"limits\": {\"GL_MAX_TEXTURE_SIZE\": 64}}", "write MAX_TEXTURE_SIZE"},
        {"{\"limits\": {\"BLEND\": 1}}", "\"BLEND\" is not a limit"},
        {"{\"limits\": {\"MAX_TEXTURE_SIZE\": \"64\"}}", "MAX_TEXTURE_SIZE must be a whole number"},
        {"{\"limits\": {\"MAX_TEXTURE_SIZE\": 2.048}}", "MAX_TEXTURE_SIZE must be a whole number"},
        {"{\"limits\": {\"MAX_TEXTURE_SIZE\": 0}}", "from 1 to"},
        {"{\"limits\": {\"MAX_TEXTURE_SIZE\": 1e99}}", "from 1 to"},
        {"{\"limits\": {\"MAX_TEXTURE_SIZE\": [1, 2]}}", "must be a whole number"},
        {"{\"limits\": {\"MAX_DRAW_BUFFERS\": 4, \"MAX_DRAW_BUFFERS_WEBGL\": 4}}", "is given twice"},
        {"{\"extensions\": \"EXT_sRGB\"}", "a list of names"},
        {"{\"extensions\": [\"EXT_sRGB\", 1]}", "a list of names"},
        {"{\"extensions\": [\"GL_OES_texture_float\"]}", "\"GL_OES_texture_float\" is not an extension"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        reel_profile *profile;
        reel_error error;
        cr_assert_eq(reel_profile_parse(cases[i][0], strlen(cases[i][0]), &profile, &error),
                     REEL_ERROR_FORMAT, "%s", cases[i][0]);
        cr_assert(!profile && strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

Test(profiles, a_constant_is_checked_when_it_is_copied) {
    reel_profile *copy;
    reel_error error;
    cr_assert_eq(reel_profile_copy(&(reel_profile){0}, &copy, &error), REEL_OK);
    cr_assert_eq(copy->webgl, 1);
    reel_profile_free(copy);
    const reel_profile wrong = {.limits = (const reel_limit[]){{"MAX_TEXTURES", 8}, {0}}};
    cr_assert_eq(reel_profile_copy(&wrong, &copy, &error), REEL_ERROR_FORMAT);
    cr_assert(strstr(error.message, "MAX_TEXTURES"));
}
