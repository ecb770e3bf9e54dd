/* Untrusted text, made safe for the place where it is shown. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/bytes.h"

#include <glreel/output.h>

/* The length of the well-formed UTF-8 sequence at `text`, or 0. `available` is at least 1. */
size_t text_utf8_length(const char *text, size_t available);

/* A JSON string with its quotes. Malformed UTF-8 becomes U+FFFD. Also safe inside an HTML script element. */
void text_append_json(bytes *out, const char *text, size_t length);

/* For XML and HTML, in content or in a quoted attribute. What XML cannot hold becomes U+FFFD. */
void text_append_markup(bytes *out, const char *text, size_t length);

/* For one line on a terminal: control characters and malformed bytes become \xNN. */
void text_append_printable(bytes *out, const char *text, size_t length);

/* Text that does not fit ends with "...". */
void text_copy(char *to, size_t capacity, const char *text);

#define COPY_TEXT(array, text) text_copy(array, sizeof(array), text)

/* "s" unless `count` is 1. */
const char *text_plural(uint64_t count);

/* In a list that spaces separate, such as a driver's extensions. The list may be NULL. */
bool text_has_word(const char *list, const char *word);

#endif
