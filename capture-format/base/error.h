#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <glreel/base.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Fills in `error`, which may be NULL, and returns `status`. */
reel_status error_set(reel_error *error, reel_status status, const char *format, ...) PRINTF_LIKE(3);

/* REEL_ERROR_IO, with the text of errno after the message. */
reel_status error_from_errno(reel_error *error, const char *format, ...) PRINTF_LIKE(2);

reel_status error_out_of_memory(reel_error *error);

/* Passes on a failure that was kept, and returns its status. Leaves `error` alone when that is REEL_OK. */
reel_status error_copy(reel_error *error, const reel_error *kept);

/* Puts a place and a colon before the message that `error` already holds. */
void error_prefix(reel_error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
