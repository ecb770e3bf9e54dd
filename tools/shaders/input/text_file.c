#include "shaders/input/text_file.h"

#include <iconv.h>
#include <string.h>

static const char utf8_mark[] = "\xEF\xBB\xBF";

/* NULL for text of one byte a unit. Without a mark, source text shows its width by beginning in ASCII. */
static const char *wide_encoding(const char *raw, size_t size) {
    if (size >= 4 && memcmp(raw, "\xFF\xFE\0\0", 4) == 0) {
        return "UTF-32LE";
    }
    if (size >= 4 && memcmp(raw, "\0\0\xFE\xFF", 4) == 0) {
        return "UTF-32BE";
    }
    if ((size >= 2 && memcmp(raw, "\xFF\xFE", 2) == 0) ||
        (size >= 4 && raw[0] && !raw[1] && raw[2] && !raw[3])) {
        return "UTF-16LE";
    }
    if ((size >= 2 && memcmp(raw, "\xFE\xFF", 2) == 0) ||
        (size >= 4 && !raw[0] && raw[1] && !raw[2] && raw[3])) {
        return "UTF-16BE";
    }
    return NULL;
}

static bool append_recoded(bytes *text, const char *encoding, const char *raw, size_t size) {
    size_t room = 2 * size;
    if (!bytes_reserve(text, room)) {
        return false;
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *in = (char *)raw;
    char *out = text->data + text->size;
    bool converted = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    text->size = (size_t)(out - text->data);
    return converted;
}

bool text_file_decode(const char *raw, size_t size, bytes *text) {
    if (size == 0) {
        return true;
    }
    const char *encoding = wide_encoding(raw, size);
    size_t start = text->size;
    if (!(encoding ? append_recoded(text, encoding, raw, size) : bytes_append(text, raw, size))) {
        return false;
    }
    size_t mark_size = sizeof utf8_mark - 1;
    char *first = text->data + start;
    if (text->size - start >= mark_size && memcmp(first, utf8_mark, mark_size) == 0) {
        text->size -= mark_size;
        memmove(first, first + mark_size, text->size - start);
    }
    const char *end = text->data + text->size;
    for (char *at = first; (at = memchr(at, '\r', (size_t)(end - at))); at++) {
        if (at + 1 == end || at[1] != '\n') {
            *at = '\n';
        }
    }
    return true;
}

void text_blank_comments(char *text) {
    for (char *at = strchr(text, '/'); at; at = strchr(at, '/')) {
        size_t length = 0;
        if (at[1] == '/') {
            length = strcspn(at, "\n");
        } else if (at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            length = close ? (size_t)(close + 2 - at) : strlen(at);
        } else {
            at++;
        }
        for (; length > 0; length--, at++) {
            *at = *at == '\n' ? '\n' : ' ';
        }
    }
}
