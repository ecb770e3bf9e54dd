/* Imports a capture, and runs what comes out through the codec, which checks each value against its row. */
#include "records.h"

#include "codec/codec.h"

#include <glreel/spector.h>

#include <sys/mman.h>
#include <unistd.h>

static reel_status check_record(void *user, const reel_record *record, reel_error *error) {
    volatile uint64_t *digest = user;
    *digest = digest_record(*digest, record);
    bytes encoded = {0};
    reel_status status = codec_encode(record, &encoded, NULL, error);
    must_hold(status == REEL_OK || status == REEL_ERROR_LIMIT, "every record can be stored");
    bytes_free(&encoded);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("capture", 0);
    must_hold(write(file, data, size) == (ssize_t)size, "the file is written");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    uint64_t digest = 0;
    reel_sink sink = {.user = &digest, .record = check_record};
    reel_error error = {0};
    reel_may_be_spector_capture(path);
    succeeds(reel_import_spector(&(reel_import_desc){.path = path}, &sink, &error), &error);
    close(file);
    return 0;
}
