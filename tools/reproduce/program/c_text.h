/* Numbers and untrusted text as C source, in ASCII, about which no compiler warns. */
#ifndef PROGRAM_C_TEXT_H
#define PROGRAM_C_TEXT_H

#include "base/bytes.h"

/* A string literal with its quotes. */
void c_append_string(bytes *out, const char *text, size_t length);

/* For the inside of a comment, on one line. Put a space between it and the comment's marks. */
void c_append_comment(bytes *out, const char *text, size_t length);

/* For the end of an identifier: an underscore and a word for each run of letters and digits. */
void c_append_words(bytes *out, const char *text, size_t length);

/* It has the same bits when it is compiled, unless it is a NaN. */
void c_append_float(bytes *out, float value);

#endif
