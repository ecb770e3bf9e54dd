/* A shortened name is longer than any that is kept whole, so the two kinds never meet. */
#include "glsl/front/native_names.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    LONGEST_WHOLE_NAME = 512
};

void glsl_put_native_name(bytes *out, const char *prefix, const char *name) {
    size_t length = strlen(name);
    bytes_puts(out, prefix);
    bytes_append(out, name, length < LONGEST_WHOLE_NAME ? length : LONGEST_WHOLE_NAME);
    if (length > LONGEST_WHOLE_NAME) {
        XXH128_hash_t hash = XXH3_128bits(name, length);
        bytes_printf(out, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64, (uint64_t)hash.low64);
    }
}
