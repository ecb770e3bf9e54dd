/* Words in source text and in file names. A list of words is one string, with a space on both sides of each.
 */
#ifndef SHADERS_INPUT_WORDS_H
#define SHADERS_INPUT_WORDS_H

#include <glreel/base.h>

#define SPACES " \t\r\n\v\f"

/* Of the run of letters, digits and underscores at `text`. */
size_t word_length(const char *text);

bool starts_with_one_of(const char *text, const char *words, bool any_case);
bool contains_one_of(const char *code, const char *words);

/* Faster, for a single word without spaces around it. */
bool contains_word(const char *code, const char *word);

/* "sky.frag" and "sky.frag.glsl" have the suffix "frag"; "sky.frag.arb" does not. */
bool has_suffix(const char *path, const char *suffixes);

/* Whether it ends in ".glsl" or the like. */
bool has_neutral_suffix(const char *path);

#endif
