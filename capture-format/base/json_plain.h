/* The short way into a JSON string, for text that needs no escape: keys and most values. */
#ifndef BASE_JSON_PLAIN_H
#define BASE_JSON_PLAIN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef unsigned char json_eight __attribute__((vector_size(8)));

/* Not zero if any of the bytes is outside printable ASCII, or is one that text_append_json escapes. */
static inline uint64_t json_find_special(uint64_t eight) {
    json_eight units = (json_eight)eight;
    return (uint64_t)((units - ' ' > '~' - ' ') | (units == '"') | (units == '\\') | (units == '<'));
}

/* Copies up to eight bytes, and gives them. */
static inline uint64_t json_copy_piece(char *to, const char *from, size_t size) {
    uint64_t piece = 0;
    memcpy(&piece, from, size);
    memcpy(to, &piece, size);
    return piece;
}

/* True if the text can stand as it is, and has been copied. The last piece overlaps the one before it. */
static inline bool json_copy_plain(char *to, const char *text, size_t length) {
    uint64_t special = 0;
    if (length >= 8) {
        for (size_t at = 0; at < length - 8 && !special; at += 8) {
            special |= json_find_special(json_copy_piece(to + at, text + at, 8));
        }
        special |= json_find_special(json_copy_piece(to + length - 8, text + length - 8, 8));
    } else if (length >= 4) {
        uint64_t last = json_copy_piece(to + length - 4, text + length - 4, 4);
        special = json_find_special(last << 32 | json_copy_piece(to, text, 4));
    } else {
        for (size_t at = 0; at < length; at++) {
            special |= (uint8_t)json_find_special(json_copy_piece(to + at, text + at, 1));
        }
    }
    return special == 0;
}

#endif
