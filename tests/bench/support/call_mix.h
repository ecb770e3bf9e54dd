/*
 * The benchmarks' call mix. A frame is 3,333 times uniformMatrix4fv, uniform4f, bindTexture, bindBuffer,
 * vertexAttribPointer and drawElements of one tiny triangle, on 64x64 pixels. Every matrix changes every
 * frame.
 */
#ifndef BENCH_CALL_MIX_H
#define BENCH_CALL_MIX_H

#include <glreel/record.h>

enum {
    CALL_MIX_DRAWS = 3333,
    CALL_MIX_SIDE = 64,
    CALL_MIX_TEXTURES = 4,
    CALL_MIX_BUFFERS = 2,
};

extern const char call_mix_vertex_shader[];
extern const char call_mix_fragment_shader[];
extern const float call_mix_triangle[9];

void call_mix_matrix(uint64_t frame, int draw, float matrix[16]);
void call_mix_colour(int draw, float colour[4]);

/* These hand records to `sink->record`. */
reel_status call_mix_set_up(const reel_sink *sink, reel_error *error);
reel_status call_mix_frame(const reel_sink *sink, uint64_t frame, reel_error *error);

/* Writes a whole trace, over any file of that name. */
reel_status call_mix_write(const char *path, uint64_t frames, reel_error *error);

/* The CPU time of this process, all threads together. */
double cpu_seconds(void);

#endif
