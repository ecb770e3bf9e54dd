#include "glsl/title.h"

#include <string.h>
#include <xxhash.h>

enum {
    MAX_TITLE_LENGTH = 200,
    NAME_DIGITS = 12
};

const char *glsl_source_title(const char *source, size_t source_length, size_t *length) {
    static const char marker[] = "#define SHADER_NAME ";
    const char *end = source + source_length;
    const char *title = memmem(source, source_length, marker, strlen(marker));
    if (!title) {
        return NULL;
    }
    title += strlen(marker);
    while (title < end && (*title == ' ' || *title == '\t')) {
        title++;
    }
    *length = 0;
    for (size_t i = 0; i < MAX_TITLE_LENGTH && title + i < end && !strchr("\r\n", title[i]); i++) {
        *length = title[i] == ' ' || title[i] == '\t' ? *length : i + 1;
    }
    return *length ? title : NULL;
}

glsl_file_name glsl_source_file_name(reel_stage stage, const char *source, size_t length) {
    return glsl_hash_file_name(stage, glsl_source_hash(source, length));
}

uint64_t glsl_source_hash(const char *source, size_t length) {
    return XXH3_64bits(source, length);
}

glsl_file_name glsl_hash_file_name(reel_stage stage, uint64_t hash) {
    glsl_file_name name;
    for (int i = 0; i < NAME_DIGITS; i++, hash <<= 4) {
        name.text[i] = "0123456789abcdef"[hash >> 60];
    }
    memcpy(name.text + NAME_DIGITS, stage == REEL_VERTEX ? ".vert" : ".frag", sizeof ".vert");
    return name;
}
