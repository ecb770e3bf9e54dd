#include "glsl/title.h"

#include <string.h>

enum {
    MAX_TITLE_LENGTH = 200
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
