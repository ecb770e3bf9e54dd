/* Small, untrusted JSON as a cJSON tree. */
#ifndef BASE_JSON_READER_H
#define BASE_JSON_READER_H

#include <glreel/base.h>

#include <cJSON.h>

/*
 * NULL unless all of the text is one value. Half a surrogate pair, which JSON.stringify writes for a string
 * that was cut, and \u0000 become U+FFFD: cJSON would refuse the whole text for one, and end the string at
 * the other. The tree may take 40 times the size of the text.
 */
cJSON *json_parse(const void *text, size_t size);

/* The first member of exactly that name. NULL when there is none, or `object` is no object. */
static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/*
 * Whether two values are the same apart from the order of members, by a 64-bit hash. False for NULL.
 * cJSON_Compare takes time that is quadratic in an object's size and exponential in its depth.
 */
bool json_equal(const cJSON *a, const cJSON *b);

/* Reads the \u escape at `*at`, or a pair of them, and moves past it. Its four digits must be there. */
uint32_t json_read_code_point(const char **at, const char *end);

#endif
