/* Source text as editors save it. */
#ifndef SHADERS_INPUT_TEXT_FILE_H
#define SHADERS_INPUT_TEXT_FILE_H

#include "base/bytes.h"

/*
 * Fills `text` with `raw` as UTF-8, without a byte order mark and with a line feed in each line ending. It
 * may be UTF-16 or UTF-32; any other bytes stay as they are. False for malformed UTF-16 or UTF-32.
 */
bool text_file_decode(const char *raw, size_t size, bytes *text);

/* Replaces each comment with spaces, so that lines and columns stay. `text` is zero-terminated. */
void text_blank_comments(char *text);

/* Makes `code` a copy of `text` with its comments blanked. False when out of memory. */
bool text_without_comments(const char *text, bytes *code);

#endif
