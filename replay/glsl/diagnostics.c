/* Shows a message with its source line and a caret. */
#include "glsl/compile.h"

#include "base/text.h"

#include <string.h>

/* Minified shaders have very long lines, so only this many bytes are shown on each side of the caret. */
enum {
    SHOWN_AROUND = 80
};

/* Appends the text with tabs as spaces, and returns how many characters that shows. */
static size_t append_excerpt(bytes *out, const char *text, size_t length) {
    size_t start = out->size;
    for (size_t done = 0; done < length;) {
        const char *tab = memchr(text + done, '\t', length - done);
        size_t run = tab ? (size_t)(tab - text) - done : length - done;
        text_append_printable(out, text + done, run);
        bytes_puts(out, tab ? " " : "");
        done += run + 1;
    }
    size_t width = 0;
    for (size_t i = start; i < out->size; i++) {
        width += (out->data[i] & 0xC0) != 0x80;
    }
    return width;
}

static void render_source_line(bytes *out, const glsl_shader *shader, reel_position position) {
    size_t length;
    const char *line = glsl_source_line(shader, position.line, &length);
    if (length == 0) {
        return;
    }
    size_t caret = position.column - 1 < length ? position.column - 1 : length;
    size_t first = caret > SHOWN_AROUND ? caret - SHOWN_AROUND : 0;
    size_t last = length - caret > SHOWN_AROUND ? caret + SHOWN_AROUND : length;
    const char *lead = first ? "    ..." : "    ";
    bytes_puts(out, lead);
    size_t width = strlen(lead) + append_excerpt(out, line + first, caret - first);
    append_excerpt(out, line + caret, last - caret);
    bytes_printf(out, "%s\n%*s^\n", last < length ? "..." : "", (int)width, "");
}

void glsl_render_message(bytes *out, const glsl_shader *shader, const char *file_name, reel_position position,
                         const char *severity, const char *message) {
    reel_place place = glsl_locate(shader->line_map, position);
    const char *path = place.path ? place.path : file_name;
    text_append_printable(out, path, strlen(path));
    bytes_printf(out, ":%u:%u: %s: ", place.line, place.column, severity);
    text_append_printable(out, message, strlen(message));
    bytes_puts(out, "\n");
    render_source_line(out, shader, position);
    glsl_render_includers(out, shader->line_map, file_name, position);
}

void glsl_render_diagnostic(bytes *out, const glsl_shader *shader, const char *file_name,
                            const reel_diagnostic *diagnostic) {
    glsl_render_message(out, shader, file_name, diagnostic->position,
                        diagnostic->is_error ? "error" : "warning", diagnostic->message);
}
