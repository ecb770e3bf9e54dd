/*
 * The names of one compilation. The lexer looks up every word, so that is inline, and reads eight characters
 * at a time: most names then take no loop whose end the processor would have to guess.
 */
#ifndef GLSL_FRONT_NAMES_H
#define GLSL_FRONT_NAMES_H

#include "glsl/front/context.h"

#include <string.h>

typedef unsigned char glsl_eight __attribute__((vector_size(8)));

void glsl_start_names(glsl_context *context);

/* For when the shader's version has become known: the names so far get their meanings in it. */
void glsl_redefine_names(glsl_context *context);

glsl_name *glsl_intern(glsl_context *context, const char *text);

/* What glsl_name.hash is for this text. */
uint64_t glsl_hash_text(const char *text);

/* For a text whose hash is the name's. No two short texts have the same hash, as glsl_hash_add explains. */
static inline bool glsl_is_name_of(const glsl_name *name, const char *text) {
    return name->length < sizeof(glsl_eight) ? !text[name->length] : strcmp(text, name->text) == 0;
}

/* An empty map that takes `count` entries and never allocates, for a static index of words by their hash. */
#define GLSL_FIXED_MAP(count)                                                                                \
    { .entries = (map_entry[2 * (count)]){{0}}, .capacity = 2 * (count) }

/* Must come before the first glsl_find_word. */
void glsl_index_words(void);

/* What a new name means: words.c gives a word, never NULL, and definitions.c sets a predefined macro. */
const glsl_word *glsl_find_word(const glsl_name *name, bool is_300);
void glsl_predefine(glsl_context *context, glsl_name *name);

/* The rest serves glsl_read_name. */

glsl_name *glsl_add_name(glsl_context *context, const char *text, size_t length, uint64_t hash);
glsl_eight glsl_load_rest(const char *text, const char *end);

/* An address differs from run to run, so a hostile source does not know which names collide. */
static inline uint64_t glsl_hash_start(void) {
    return (uintptr_t)glsl_add_name;
}

/* One to one, so two names of fewer than eight characters are equal if their hashes are. */
static inline uint64_t glsl_hash_add(uint64_t hash, uint64_t characters) {
    return (hash ^ (hash >> 32) ^ characters) * 0x9E3779B97F4A7C15u;
}

static inline glsl_name **glsl_bucket_of(const glsl_context *context, uint64_t hash) {
    return &context->buckets[hash >> (64 - context->bucket_bits)];
}

/* Zeros stand for what lies from `end` on. */
static inline glsl_eight glsl_load_eight(const char *text, const char *end) {
    glsl_eight loaded;
    if (end - text >= (ptrdiff_t)sizeof loaded) {
        memcpy(&loaded, text, sizeof loaded);
        return loaded;
    }
    return glsl_load_rest(text, end);
}

/*
 * The name that starts at `*cursor`, which moves past it. The machine is little-endian, so the first
 * character is the lowest.
 */
static inline glsl_name *glsl_read_name(glsl_context *context, const char **cursor, const char *end) {
    const char *text = *cursor;
    uint64_t hash = glsl_hash_start();
    size_t length = 0;
    for (uint64_t outside = 0; !outside;) {
        glsl_eight c = glsl_load_eight(text + length, end);
        outside = ~(uint64_t)(((c | 0x20) - 'a' < 26) | (c - '0' < 10) | (c == '_'));
        uint64_t ahead_of_outside = ~outside & (outside - 1);
        hash = glsl_hash_add(hash, (uint64_t)c & ahead_of_outside);
        length += outside ? (size_t)__builtin_ctzll(outside) / 8 : sizeof c;
    }
    *cursor = text + length;
    for (glsl_name *name = *glsl_bucket_of(context, hash); name; name = name->next_in_bucket) {
        if (name->hash == hash && name->length == length &&
            (length < sizeof(glsl_eight) || memcmp(name->text, text, length) == 0)) {
            return name;
        }
    }
    return glsl_add_name(context, text, length, hash);
}

#endif
