/* What a shader is called: by its engine, with "#define SHADER_NAME name", and as a file. */
#ifndef GLSL_TITLE_H
#define GLSL_TITLE_H

#include <glreel/glsl.h>

/* The name within the source, which is not terminated and may be cut short. NULL when there is none. */
const char *glsl_source_title(const char *source, size_t source_length, size_t *length);

typedef struct glsl_file_name {
    char text[sizeof "0123456789ab.vert"];
} glsl_file_name;

/* From a hash of the source, so that the file still tells which shader it was after an edit. */
glsl_file_name glsl_source_file_name(reel_stage stage, const char *source, size_t length);

/* The same in two steps, for a caller that has a use for the hash. */
uint64_t glsl_source_hash(const char *source, size_t length);
glsl_file_name glsl_hash_file_name(reel_stage stage, uint64_t hash);

#endif
