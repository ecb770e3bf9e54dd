#include "glsl/title.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum {
    MAX_TITLE_LENGTH = 200,
    NAME_HASH_SHIFT = 16, /* Leaves twelve hexadecimal digits. */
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
    glsl_file_name name;
    snprintf(name.text, sizeof name.text, "%012" PRIx64 ".%s", XXH3_64bits(source, length) >> NAME_HASH_SHIFT,
             stage == REEL_VERTEX ? "vert" : "frag");
    return name;
}
