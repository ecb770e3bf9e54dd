/* Reads a file of known failures. */
#include "check/known_failures.h"

#include "base/file.h"

#include <ctype.h>

enum {
    MAX_SIZE = 16 << 20
};

/* Cuts a line down to its pattern. A comment starts at a "#" that starts a word. A name has no ".reel". */
static char *pattern_of(char *line) {
    line += strspn(line, " \t");
    size_t length = 0;
    for (size_t i = 0; line[i] && !(line[i] == '#' && (i == 0 || i > length)); i++) {
        length = isspace((unsigned char)line[i]) ? length : i + 1;
    }
    line[length] = '\0';
    const char *extension = path_extension(line);
    line[strcmp(extension, ".reel") == 0 ? (size_t)(extension - line) : length] = '\0';
    return line;
}

reel_status known_failures_mark(const known_failures *list, reel_error *error) {
    bytes text = {0};
    reel_status status = file_read(list->path, MAX_SIZE, &text, error);
    char *rest = status == REEL_OK && bytes_append(&text, "", 1) ? text.data : NULL;
    if (rest && strncmp(rest, "\xEF\xBB\xBF", 3) == 0) {
        rest += 3; /* The byte order mark of a Windows editor. */
    }
    for (size_t number = 1; rest; number++) {
        const char *pattern = pattern_of(strsep(&rest, "\n"));
        bool is_used = *pattern == '\0';
        for (size_t i = 0; *pattern && i < list->count; i++) {
            is_used |= list->mark(list->items, i, pattern);
        }
        if (!is_used && list->warn) {
            reel_error warning;
            reel_error_set(&warning, REEL_OK, "%s:%zu: no %s in this run is named \"%s\"", list->path, number,
                           list->noun, pattern);
            list->warn(list->user, warning.message);
        }
    }
    bytes_free(&text);
    return status;
}
