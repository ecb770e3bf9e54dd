/* Writes a large trace, whose frames each upload 256 KiB of noise. Usage: bench_large FILE MEGABYTES. */
#include "bench/support/call_mix.h"
#include "support/records.h"

#include <glreel/trace.h>

#include <stdio.h>
#include <stdlib.h>

static reel_status write_frames(reel_writer *writer, uint64_t size, reel_error *error) {
    static uint32_t noise[1 << 16];
    reel_sink sink = reel_writer_sink(writer);
    reel_status status = call_mix_set_up(CALL_MIX_WEBGL1, &sink, error);
    for (int64_t frame = 0; status == REEL_OK && reel_writer_summary(writer).file_size < size; frame++) {
        for (size_t i = 0; i < sizeof noise / sizeof *noise; i++) {
            noise[i] = (uint32_t)mrand48();
        }
        reel_value data = value_bytes(REEL_TYPE_UINT32, noise, sizeof noise);
        status = reel_writer_add(writer, RECORD(bufferData, INT(GL_ARRAY_BUFFER), data, INT(GL_STREAM_DRAW)),
                                 error);
        status =
            status == REEL_OK ? reel_writer_add(writer, RECORD(endFrame, INT(frame * 16667)), error) : status;
    }
    return status == REEL_OK ? reel_writer_finish(writer, NULL, error) : status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: bench_large FILE MEGABYTES\n", stderr);
        return 2;
    }
    reel_error error;
    reel_writer *writer;
    reel_status status =
        reel_writer_open(&(reel_writer_desc){.path = argv[1], .overwrite = true}, &writer, &error);
    if (status == REEL_OK) {
        status = write_frames(writer, strtoull(argv[2], NULL, 10) * 1000000, &error);
    }
    reel_writer_destroy(writer);
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    return status != REEL_OK;
}
