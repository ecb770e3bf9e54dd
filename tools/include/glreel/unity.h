/* Unity's `#pragma require` values and `#pragma target` levels. See docs/shaders.md. */
#ifndef GLREEL_UNITY_H
#define GLREEL_UNITY_H

#include <glreel/base.h>

typedef enum reel_unity_value {
    REEL_UNITY_DERIVATIVES,
    REEL_UNITY_SAMPLELOD,
    REEL_UNITY_FRAGCOORD,
    REEL_UNITY_INTERPOLATORS10,
    REEL_UNITY_INTERPOLATORS15,
    REEL_UNITY_INTERPOLATORS32,
    REEL_UNITY_MRT4,
    REEL_UNITY_MRT8,
    /* Of the rest, a valid WebGL shader can need only integers, 2darray and instancing, in GLSL ES 3.00. */
    REEL_UNITY_INTEGERS,
    REEL_UNITY_2DARRAY,
    REEL_UNITY_CUBEARRAY,
    REEL_UNITY_INSTANCING,
    REEL_UNITY_GEOMETRY,
    REEL_UNITY_COMPUTE,
    REEL_UNITY_RANDOMWRITE,
    REEL_UNITY_TESSHW,
    REEL_UNITY_TESSELLATION,
    REEL_UNITY_MSAATEX,
    REEL_UNITY_SPARSETEX,
    REEL_UNITY_FRAMEBUFFERFETCH,
    REEL_UNITY_SETRTARRAYINDEXFROMANYSHADER,
    REEL_UNITY_VALUE_COUNT
} reel_unity_value;

/* A bit for each reel_unity_value. */
typedef uint32_t reel_unity_set;

#define REEL_UNITY_BIT(value) ((reel_unity_set)1 << (value))

REEL_API const char *reel_unity_value_name(reel_unity_value value);

/* Adds the values that are named, with spaces or commas between them. An error lists the names. */
REEL_API reel_status reel_unity_parse_values(const char *list, reel_unity_set *values, reel_error *error);

/* Adds the values of a level like "3.0" or "es3.0". An error lists the levels. */
REEL_API reel_status reel_unity_parse_target(const char *level, reel_unity_set *values, reel_error *error);

/* With all that its values bring in. */
REEL_API reel_unity_set reel_unity_with_implied(reel_unity_set values);

/* The lowest level that has those of the values, and of what they imply, that any one level can give. */
REEL_API const char *reel_unity_lowest_target(reel_unity_set values);

/*
 * What a Unity shader's file declares when the `keywords` are on (spaces or commas part them): the lines that
 * apply, the default target when no target line does, and all that these imply. A file with no ShaderLab or
 * HLSL in it is refused.
 */
REEL_API reel_status reel_unity_read_declared(const char *path, const char *keywords,
                                              reel_unity_set *declared, reel_error *error);

#endif
