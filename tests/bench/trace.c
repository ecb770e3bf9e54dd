/* Writes the call mix as a trace, then decodes it. Usage: bench_trace FILE FRAMES [webgl2]. Prints JSON. */
#include "bench/support/call_mix.h"

#include <glreel/trace.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RUNS = 5
};

static reel_status decode(const char *path, reel_summary *summary, double *seconds, reel_error *error) {
    double start = cpu_seconds();
    reel_reader *reader;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = path}, &reader, error);
    const reel_record *record;
    while (status == REEL_OK) {
        status = reel_reader_next(reader, &record, error);
    }
    *seconds = cpu_seconds() - start;
    if (status == REEL_END) {
        status = reel_reader_summary(reader, false, summary, error);
    }
    reel_reader_destroy(reader);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3 && (argc != 4 || strcmp(argv[3], "webgl2") != 0)) {
        fputs("usage: bench_trace FILE FRAMES [webgl2] (0 frames: decode FILE as it is)\n", stderr);
        return 2;
    }
    uint64_t frames = strtoull(argv[2], NULL, 10);
    call_mix_version version = argc == 4 ? CALL_MIX_WEBGL2 : CALL_MIX_WEBGL1;
    reel_error error;
    reel_status status = frames ? call_mix_write(version, argv[1], frames, &error) : REEL_OK;
    reel_summary summary = {0};
    double least = 0;
    for (int run = 0; run < RUNS && status == REEL_OK; run++) {
        double seconds;
        status = decode(argv[1], &summary, &seconds, &error);
        least = run == 0 || seconds < least ? seconds : least;
    }
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    double calls = (double)summary.calls;
    printf("{\"calls\": %.0f, \"bytes_per_call\": %.3f, \"decoded_calls_per_second\": %.0f}\n", calls,
           (double)summary.file_size / calls, calls / least);
    return 0;
}
