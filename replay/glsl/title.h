/* Engines name a shader with "#define SHADER_NAME name". */
#ifndef GLSL_TITLE_H
#define GLSL_TITLE_H

#include <stddef.h>

/* The name within the source, which is not terminated and may be cut short. NULL when there is none. */
const char *glsl_source_title(const char *source, size_t source_length, size_t *length);

#endif
