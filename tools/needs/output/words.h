/* What the text and the page both say. Names of titles are appended as they are, for the caller to escape. */
#ifndef NEEDS_OUTPUT_WORDS_H
#define NEEDS_OUTPUT_WORDS_H

#include "base/bytes.h"

#include <glreel/needs.h>

/* Like "Texture formats". */
const char *words_heading(reel_need_kind kind);

/* The rows from `first` on that are of its kind. */
reel_need_list words_section(reel_need_list all, size_t first);

/* Like "2 of 5 titles fit the minimum profile". */
void words_verdict(bytes *out, const reel_needs *needs);

/* Like "12.5%". Only all of the draws are 100%. */
void words_share(bytes *out, const reel_needs *needs, uint64_t draws);

/* Like "pixi (32), three (4)", with the rest counted after `most` of them. */
void words_titles(bytes *out, const reel_needs *needs, const reel_need *need, size_t most);
void words_step_titles(bytes *out, const reel_needs_step *step, size_t most);

/* What the profile has, for a limit that goes past it. */
uint32_t words_cap(const reel_needs *needs, const reel_need *need);

#endif
