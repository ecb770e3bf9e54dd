/* Unity's `#pragma require` values and `#pragma target` levels. */
#ifndef SHADERS_UNITY_H
#define SHADERS_UNITY_H

#include "base/bytes.h"

typedef enum unity_value {
    UNITY_DERIVATIVES,
    UNITY_SAMPLELOD,
    UNITY_FRAGCOORD,
    UNITY_INTERPOLATORS10,
    UNITY_INTERPOLATORS15,
    UNITY_INTERPOLATORS32,
    UNITY_MRT4,
    UNITY_MRT8,
    /* No valid WebGL 1 shader needs one of the rest. */
    UNITY_INTEGERS,
    UNITY_2DARRAY,
    UNITY_CUBEARRAY,
    UNITY_INSTANCING,
    UNITY_GEOMETRY,
    UNITY_COMPUTE,
    UNITY_RANDOMWRITE,
    UNITY_TESSHW,
    UNITY_TESSELLATION,
    UNITY_MSAATEX,
    UNITY_SPARSETEX,
    UNITY_FRAMEBUFFERFETCH,
    UNITY_SETRTARRAYINDEXFROMANYSHADER,
    UNITY_VALUE_COUNT
} unity_value;

/* A bit for each unity_value. */
typedef uint32_t unity_set;

#define UNITY_BIT(value) ((unity_set)1 << (value))

typedef struct unity_target {
    const char *name; /* Like "3.0". */
    const char *alias;
    unity_set values;
} unity_target;

const char *unity_value_name(unity_value value);

/* Knows the aliases. The error lists the names. */
reel_status unity_find_value(const char *name, size_t length, unity_value *value, reel_error *error);
reel_status unity_find_target(const char *name, size_t length, const unity_target **target,
                              reel_error *error);

/* What a shader with no `#pragma target` gets. */
const unity_target *unity_default_target(void);

/* With all that its values bring in. */
unity_set unity_with_implied(unity_set values);

/* Without the values that are a smaller count of another, like mrt4 beside mrt8. */
unity_set unity_without_lesser(unity_set values);

/* The lowest target that has those of the values, and of what they imply, that any one target can give. */
const unity_target *unity_lowest_target(unity_set values);

/* Appends the names, with spaces between them. */
void unity_append_names(bytes *out, unity_set values);

/* Appends a `#pragma target` line and, unless the set is empty, a `#pragma require` line. */
void unity_append_pragmas(bytes *out, unity_set values);

#endif
