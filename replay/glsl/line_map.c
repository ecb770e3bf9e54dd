/* Turns a position in an assembled source into a place in a file, and back. */
#include "glsl/line_map.h"

#include "base/text.h"

#include <stdio.h>

/* NULL when the position is the file's own. */
static const glsl_line_run *find_run(const glsl_line_map *map, reel_position position) {
    size_t low = 0;
    size_t high = map ? map->run_count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->runs[middle].source_line <= position.line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low ? &map->runs[low - 1] : NULL;
}

reel_place glsl_locate(const glsl_line_map *map, reel_position position) {
    const glsl_line_run *run = find_run(map, position);
    if (!run) {
        return (reel_place){NULL, position.line, position.column};
    }
    uint32_t line = run->file_line + (position.line - run->source_line);
    return (reel_place){map->visits[run->visit].path, line, position.column};
}

static bool is_same_path(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

reel_position glsl_find_place(const glsl_line_map *map, reel_place place) {
    if (!map) {
        return (reel_position){place.path ? 0 : place.line, place.column};
    }
    for (size_t i = 0; i < map->run_count; i++) {
        const glsl_line_run *run = &map->runs[i];
        if (place.line < run->file_line || !is_same_path(map->visits[run->visit].path, place.path)) {
            continue;
        }
        reel_position position = {run->source_line + (place.line - run->file_line), place.column};
        if (find_run(map, position) == run) {
            return position;
        }
    }
    return (reel_position){0, 0};
}

glsl_line_name glsl_name_line(const glsl_line_map *map, reel_position position) {
    reel_place place = glsl_locate(map, position);
    bytes text = {0};
    bytes_printf(&text, "line %u", place.line);
    if (place.path) {
        bytes_puts(&text, " of ");
        text_append_printable(&text, place.path, strlen(place.path));
    }
    glsl_line_name name;
    COPY_TEXT(name.text, bytes_text(&text));
    bytes_free(&text);
    return name;
}

void glsl_render_includers(bytes *out, const glsl_line_map *map, const char *own_path,
                           reel_position position) {
    const glsl_line_run *run = find_run(map, position);
    if (!run) {
        return;
    }
    for (const glsl_visit *visit = &map->visits[run->visit]; visit->include_line;) {
        const glsl_visit *includer = &map->visits[visit->includer];
        const char *path = includer->path ? includer->path : own_path;
        bytes_puts(out, "    included from ");
        text_append_printable(out, path, strlen(path));
        bytes_printf(out, ":%u\n", visit->include_line);
        visit = includer;
    }
}
