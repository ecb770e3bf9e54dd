/* Makes the text of a source file uniform, so that it can be searched. */
#include "shaders/input/text_file.h"

#include "base/encoding.h"

bool text_file_decode(const char *raw, size_t size, bytes *text) {
    if (size == 0) {
        return true;
    }
    text_encoding encoding = encoding_detect(raw, size);
    raw += encoding.mark_size;
    size -= encoding.mark_size;
    if (encoding.name ? encoding_append_utf8(text, encoding.name, raw, size) < size
                      : !bytes_append(text, raw, size)) {
        return false;
    }
    const char *end = text->data + text->size;
    for (char *at = text->data; at < end && (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at + 1 == end || at[1] != '\n') {
            *at = '\n';
        }
    }
    return true;
}

static void blank_all_but_line_ends(char *at, const char *end) {
    for (; at < end; at++) {
        *at = *at == '\n' ? '\n' : ' ';
    }
}

void text_blank_comments(char *text) {
    for (char *at = strchr(text, '/'); at;) {
        char *end = at + 1;
        if (at[1] == '/') {
            end = strchrnul(at, '\n');
            memset(at, ' ', (size_t)(end - at));
        } else if (at[1] == '*') {
            char *close = strstr(at + 2, "*/");
            end = close ? close + 2 : strchr(at, '\0');
            blank_all_but_line_ends(at, end);
        }
        at = strchr(end, '/');
    }
}

bool text_without_comments(const char *text, bytes *code) {
    code->size = 0;
    if (!bytes_append(code, text, strlen(text) + 1)) {
        return false;
    }
    code->size--;
    text_blank_comments(code->data);
    return true;
}
