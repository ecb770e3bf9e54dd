#include "shaders/unity.h"

#include <string.h>

#define BIT(name) UNITY_BIT(UNITY_##name)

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
    unity_set lesser; /* The smaller counts of the same thing. */
    unity_set brings;
} table[UNITY_VALUE_COUNT] = {
    [UNITY_DERIVATIVES] = {"derivatives"},
    [UNITY_SAMPLELOD] = {"samplelod"},
    [UNITY_FRAGCOORD] = {"fragcoord"},
    [UNITY_INTERPOLATORS10] = {"interpolators10"},
    [UNITY_INTERPOLATORS15] = {"interpolators15", .lesser = BIT(INTERPOLATORS10), .brings = BIT(INTEGERS)},
    [UNITY_INTERPOLATORS32] = {"interpolators32", .lesser = BIT(INTERPOLATORS10) | BIT(INTERPOLATORS15)},
    [UNITY_MRT4] = {"mrt4"},
    [UNITY_MRT8] = {"mrt8", .lesser = BIT(MRT4)},
    [UNITY_INTEGERS] = {"integers", .brings = BIT(INTERPOLATORS15)},
    [UNITY_2DARRAY] = {"2darray"},
    [UNITY_CUBEARRAY] = {"cubearray"},
    [UNITY_INSTANCING] = {"instancing"},
    [UNITY_GEOMETRY] = {"geometry"},
    [UNITY_COMPUTE] = {"compute"},
    [UNITY_RANDOMWRITE] = {"randomwrite", "uav"},
    [UNITY_TESSHW] = {"tesshw"},
    [UNITY_TESSELLATION] = {"tessellation"},
    [UNITY_MSAATEX] = {"msaatex"},
    [UNITY_SPARSETEX] = {"sparsetex"},
    [UNITY_FRAMEBUFFERFETCH] = {"framebufferfetch", "fbfetch"},
    [UNITY_SETRTARRAYINDEXFROMANYSHADER] = {"setrtarrayindexfromanyshader"},
};

/* Not one chain: 4.5 lacks geometry, and 5.0 lacks cubearray. */
static const unity_target targets[] = {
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

static reel_status refuse(const char *name, size_t length, const char *what, bytes *choices,
                          reel_error *error) {
    error_set(error, REEL_ERROR_FORMAT, "\"%.*s\" is not a `#pragma %s` value; Unity has %s",
              (int)(length < MAX_QUOTED_LENGTH ? length : MAX_QUOTED_LENGTH), name, what,
              bytes_text(choices));
    bytes_free(choices);
    return REEL_ERROR_FORMAT;
}

const char *unity_value_name(unity_value value) {
    return table[value].name;
}

reel_status unity_find_value(const char *name, size_t length, unity_value *value, reel_error *error) {
    for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
        if (is_spelled(table[each].name, name, length) || is_spelled(table[each].alias, name, length)) {
            *value = each;
            return REEL_OK;
        }
    }
    bytes choices = {0};
    unity_append_names(&choices, UNITY_BIT(UNITY_VALUE_COUNT) - 1);
    return refuse(name, length, "require", &choices, error);
}

reel_status unity_find_target(const char *name, size_t length, const unity_target **target,
                              reel_error *error) {
    for (const unity_target *each = targets; each < targets + COUNT_OF(targets); each++) {
        bool is_whole_number = length == 1 && *name == each->name[0] && each->name[2] == '0';
        if (is_whole_number || is_spelled(each->name, name, length) ||
            is_spelled(each->alias, name, length)) {
            *target = each;
            return REEL_OK;
        }
    }
    bytes choices = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        bytes_printf(&choices, "%s%s", i ? " " : "", targets[i].name);
    }
    return refuse(name, length, "target", &choices, error);
}

const unity_target *unity_default_target(void) {
    return unity_lowest_target(TARGET_2_5);
}

unity_set unity_with_implied(unity_set values) {
    for (unity_set before = 0; values != before;) {
        before = values;
        for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
            if (values & UNITY_BIT(each)) {
                values |= table[each].lesser | table[each].brings;
            }
        }
    }
    return values;
}

unity_set unity_without_lesser(unity_set values) {
    for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
        if (values & UNITY_BIT(each)) {
            values &= ~table[each].lesser;
        }
    }
    return values;
}

const unity_target *unity_lowest_target(unity_set values) {
    values = unity_with_implied(values);
    const unity_target *best = targets;
    for (const unity_target *each = targets; each < targets + COUNT_OF(targets); each++) {
        if (__builtin_popcount(each->values & values) > __builtin_popcount(best->values & values)) {
            best = each;
        }
    }
    return best;
}

void unity_append_names(bytes *out, unity_set values) {
    const char *separator = "";
    for (unity_value each = 0; each < UNITY_VALUE_COUNT; each++) {
        if (values & UNITY_BIT(each)) {
            bytes_printf(out, "%s%s", separator, table[each].name);
            separator = " ";
        }
    }
}

void unity_append_pragmas(bytes *out, unity_set values) {
    bytes_printf(out, "#pragma target %s\n", unity_lowest_target(values)->name);
    if (values) {
        bytes_puts(out, "#pragma require ");
        unity_append_names(out, values);
        bytes_puts(out, "\n");
    }
}
