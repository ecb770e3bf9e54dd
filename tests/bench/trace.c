/* Writes the call mix as a trace. Usage: bench_trace FILE FRAMES [webgl2] */
#include "bench/support/call_mix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 3 && (argc != 4 || strcmp(argv[3], "webgl2") != 0)) {
        fputs("usage: bench_trace FILE FRAMES [webgl2]\n", stderr);
        return 2;
    }
    call_mix_version version = argc == 4 ? CALL_MIX_WEBGL2 : CALL_MIX_WEBGL1;
    reel_error error;
    if (call_mix_write(version, argv[1], strtoull(argv[2], NULL, 10), &error) != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
