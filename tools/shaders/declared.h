/* What a Unity shader's `#pragma require` and `#pragma target` lines declare. */
#ifndef SHADERS_DECLARED_H
#define SHADERS_DECLARED_H

#include "shaders/unity.h"

enum {
    UNITY_MAX_DECLARED_SIZE = 16 * 1024 * 1024
};

/*
 * Adds up the lines that apply when the `keywords` are on (spaces or commas part them), with the default
 * target when no target line does, and with all that the values imply. A file with no ShaderLab or HLSL in it
 * is refused.
 */
reel_status unity_read_declared(const char *path, const char *keywords, unity_set *declared,
                                reel_error *error);

/* Names with spaces or commas between them, as a command line has them. Adds them to `values`. */
reel_status unity_parse_values(const char *list, unity_set *values, reel_error *error);

#endif
