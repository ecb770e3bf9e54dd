/*
 * Finds a source line by its number. A shader may have a message on every line, so the lines are indexed.
 * Most have none, so the index waits until a line is asked for.
 */
#include "glsl/compile.h"

#include "glsl/preprocess/lexer.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct glsl_line_index {
    uint32_t count;
    uint32_t starts[]; /* Offsets in the source, and after the last line's the source's length. */
} glsl_line_index;

/* Returns how many lines there are. `starts` may be NULL. */
static uint32_t find_starts(const char *source, uint32_t *starts) {
    uint32_t count = 0;
    for (const char *line = source; *line; count++) {
        if (starts) {
            starts[count] = (uint32_t)(line - source);
        }
        line += strcspn(line, "\r\n");
        line += glsl_newline_length(line);
    }
    return count;
}

static glsl_line_index *build_index(const glsl_shader *shader) {
    size_t count = find_starts(shader->source, NULL);
    glsl_line_index *index = calloc(1, sizeof *index + (count + 1) * sizeof *index->starts);
    if (index) {
        index->count = find_starts(shader->source, index->starts);
        index->starts[count] = (uint32_t)shader->source_length;
    }
    return index;
}

/* Threads may share a shader, so the first index to be finished is the one that stays. */
static const glsl_line_index *index_of(const glsl_shader *shader) {
    glsl_line_index *known = shader->lines;
    if (known) {
        return known;
    }
    glsl_line_index *built = build_index(shader);
    if (atomic_compare_exchange_strong(&((glsl_shader *)shader)->lines, &known, built)) {
        return built;
    }
    free(built);
    return known;
}

const char *glsl_source_line(const glsl_shader *shader, uint32_t line, size_t *length) {
    const glsl_line_index *index = index_of(shader);
    if (!index || line == 0 || line > index->count) {
        *length = 0;
        return "";
    }
    const char *start = shader->source + index->starts[line - 1];
    const char *end = shader->source + index->starts[line];
    while (end > start && (end[-1] == '\n' || end[-1] == '\r')) {
        end--;
    }
    *length = (size_t)(end - start);
    return start;
}
