/* The tables of Unity's values and targets, and what implies what. */
#include "shaders/unity.h"

#include <stdio.h>

#define BIT(name) REEL_UNITY_BIT(REEL_UNITY_##name)

enum {
    MAX_QUOTED_LENGTH = 64,
    TARGET_2_5 = BIT(DERIVATIVES),
    TARGET_3_0 = TARGET_2_5 | BIT(INTERPOLATORS10) | BIT(SAMPLELOD) | BIT(FRAGCOORD),
    TARGET_3_5 =
        TARGET_3_0 | BIT(INTERPOLATORS15) | BIT(MRT4) | BIT(INTEGERS) | BIT(2DARRAY) | BIT(INSTANCING),
    TARGET_4_0 = TARGET_3_5 | BIT(GEOMETRY),
    COMPUTE_VALUES = BIT(COMPUTE) | BIT(RANDOMWRITE) | BIT(MSAATEX),
    TESSELLATION_VALUES = BIT(TESSHW) | BIT(TESSELLATION)
};

static const struct {
    const char *name;
    const char *alias;
    reel_unity_set lesser; /* The smaller counts of the same thing. */
    reel_unity_set brings;
} table[REEL_UNITY_VALUE_COUNT] = {
    [REEL_UNITY_DERIVATIVES] = {"derivatives"},
    [REEL_UNITY_SAMPLELOD] = {"samplelod"},
    [REEL_UNITY_FRAGCOORD] = {"fragcoord"},
    [REEL_UNITY_INTERPOLATORS10] = {"interpolators10"},
    [REEL_UNITY_INTERPOLATORS15] = {"interpolators15", .lesser = BIT(INTERPOLATORS10),
                                    .brings = BIT(INTEGERS)},
    [REEL_UNITY_INTERPOLATORS32] = {"interpolators32", .lesser = BIT(INTERPOLATORS10) | BIT(INTERPOLATORS15)},
    [REEL_UNITY_MRT4] = {"mrt4"},
    [REEL_UNITY_MRT8] = {"mrt8", .lesser = BIT(MRT4)},
    [REEL_UNITY_INTEGERS] = {"integers", .brings = BIT(INTERPOLATORS15)},
    [REEL_UNITY_2DARRAY] = {"2darray"},
    [REEL_UNITY_CUBEARRAY] = {"cubearray"},
    [REEL_UNITY_INSTANCING] = {"instancing"},
    [REEL_UNITY_GEOMETRY] = {"geometry"},
    [REEL_UNITY_COMPUTE] = {"compute"},
    [REEL_UNITY_RANDOMWRITE] = {"randomwrite", "uav"},
    [REEL_UNITY_TESSHW] = {"tesshw"},
    [REEL_UNITY_TESSELLATION] = {"tessellation"},
    [REEL_UNITY_MSAATEX] = {"msaatex"},
    [REEL_UNITY_SPARSETEX] = {"sparsetex"},
    [REEL_UNITY_FRAMEBUFFERFETCH] = {"framebufferfetch", "fbfetch"},
    [REEL_UNITY_SETRTARRAYINDEXFROMANYSHADER] = {"setrtarrayindexfromanyshader"},
};

/* Not one chain: 4.5 lacks geometry, and 5.0 lacks cubearray. */
static const struct target {
    const char *name;
    const char *alias;
    reel_unity_set values;
} targets[] = {
    {"2.0", NULL, 0},
    {"2.5", NULL, TARGET_2_5},
    {"3.0", NULL, TARGET_3_0},
    {"3.5", "es3.0", TARGET_3_5},
    {"4.0", NULL, TARGET_4_0},
    {"4.5", "es3.1", TARGET_3_5 | COMPUTE_VALUES},
    {"4.6", "gl4.1", TARGET_4_0 | TESSELLATION_VALUES | BIT(CUBEARRAY) | BIT(MSAATEX)},
    {"5.0", NULL, TARGET_4_0 | TESSELLATION_VALUES | COMPUTE_VALUES},
};

static bool is_spelled(const char *known, const char *name, size_t length) {
    return known && strlen(known) == length && memcmp(known, name, length) == 0;
}

static void append_word(unity_text *words, const char *word) {
    size_t length = strlen(words->text);
    snprintf(words->text + length, sizeof words->text - length, "%s%s", length ? " " : "", word);
}

static reel_status refuse(const char *name, size_t length, const char *what, unity_text choices,
                          reel_error *error) {
    return reel_error_set(error, REEL_ERROR_FORMAT, "\"%.*s\" is not a `#pragma %s` value; Unity has %s",
                          (int)(length < MAX_QUOTED_LENGTH ? length : MAX_QUOTED_LENGTH), name, what,
                          choices.text);
}

const char *reel_unity_value_name(reel_unity_value value) {
    return table[value].name;
}

reel_status unity_add_value(const char *name, size_t length, reel_unity_set *values, reel_error *error) {
    for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
        if (is_spelled(table[each].name, name, length) || is_spelled(table[each].alias, name, length)) {
            *values |= REEL_UNITY_BIT(each);
            return REEL_OK;
        }
    }
    return refuse(name, length, "require", unity_names(UINT32_MAX), error);
}

reel_status unity_add_target(const char *name, size_t length, reel_unity_set *values, reel_error *error) {
    unity_text choices = {0};
    for (const struct target *each = targets; each < targets + COUNT_OF(targets); each++) {
        append_word(&choices, each->name);
        bool is_whole_number = length == 1 && *name == each->name[0] && each->name[2] == '0';
        if (is_whole_number || is_spelled(each->name, name, length) ||
            is_spelled(each->alias, name, length)) {
            *values |= each->values;
            return REEL_OK;
        }
    }
    return refuse(name, length, "target", choices, error);
}

reel_status reel_unity_parse_target(const char *level, reel_unity_set *values, reel_error *error) {
    return unity_add_target(level, strlen(level), values, error);
}

reel_unity_set reel_unity_with_implied(reel_unity_set values) {
    for (reel_unity_set before = 0; values != before;) {
        before = values;
        for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
            if (values & REEL_UNITY_BIT(each)) {
                values |= table[each].lesser | table[each].brings;
            }
        }
    }
    return values;
}

reel_unity_set unity_without_lesser(reel_unity_set values) {
    for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
        if (values & REEL_UNITY_BIT(each)) {
            values &= ~table[each].lesser;
        }
    }
    return values;
}

const char *reel_unity_lowest_target(reel_unity_set values) {
    values = reel_unity_with_implied(values);
    const struct target *best = targets;
    const struct target *end = targets + COUNT_OF(targets);
    for (const struct target *each = targets; each < end && (values & ~best->values); each++) {
        if (__builtin_popcount(each->values & values) > __builtin_popcount(best->values & values)) {
            best = each;
        }
    }
    return best->name;
}

unity_text unity_names(reel_unity_set values) {
    unity_text names = {0};
    for (reel_unity_value each = 0; each < REEL_UNITY_VALUE_COUNT; each++) {
        if (values & REEL_UNITY_BIT(each)) {
            append_word(&names, table[each].name);
        }
    }
    return names;
}
