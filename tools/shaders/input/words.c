/* Finds words in source text and in file names. */
#include "shaders/input/words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char neutral_suffixes[] = " glsl essl ";

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

size_t word_length(const char *text) {
    size_t length = 0;
    while (is_word_character(text[length])) {
        length++;
    }
    return length;
}

bool starts_with_one_of(const char *text, const char *words, bool any_case) {
    size_t length = word_length(text);
    for (const char *word = words + 1; length && *word; word = strchr(word, ' ') + 1) {
        int order = any_case ? strncasecmp(word, text, length) : strncmp(word, text, length);
        if (order == 0 && word[length] == ' ') {
            return true;
        }
    }
    return false;
}

bool contains_one_of(const char *code, const char *words) {
    while (*code) {
        size_t length = word_length(code);
        if (starts_with_one_of(code, words, false)) {
            return true;
        }
        code += length ? length : 1;
    }
    return false;
}

bool contains_word(const char *code, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(code, word); at; at = strstr(at + length, word)) {
        if ((at == code || !is_word_character(at[-1])) && !is_word_character(at[length])) {
            return true;
        }
    }
    return false;
}

bool has_suffix(const char *path, const char *suffixes) {
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    if (!dot || starts_with_one_of(dot + 1, suffixes, true)) {
        return dot != NULL;
    }
    const char *earlier = memrchr(name, '.', (size_t)(dot - name));
    return earlier && starts_with_one_of(dot + 1, neutral_suffixes, true) &&
           starts_with_one_of(earlier + 1, suffixes, true);
}

bool has_neutral_suffix(const char *path) {
    return has_suffix(path, neutral_suffixes);
}
