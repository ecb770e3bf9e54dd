/*
 * The benchmarks' call mix. A frame is 3,333 times uniformMatrix4fv, uniform4f, bindTexture, bindBuffer,
 * vertexAttribPointer and drawElements of one tiny triangle, on 64x64 pixels. Every matrix changes every
 * frame. The mix of WebGL 2 draws the same pictures with as many calls: bufferSubData and bindBufferRange of
 * a uniform buffer for the matrix, uniform4f, bindTexture, bindVertexArray and drawElements.
 */
#ifndef BENCH_CALL_MIX_H
#define BENCH_CALL_MIX_H

#include <glreel/record.h>

enum {
    CALL_MIX_DRAWS = 3333,
    CALL_MIX_SIDE = 64,
    CALL_MIX_TEXTURES = 4,
    CALL_MIX_BUFFERS = 2,
    CALL_MIX_BLOCK_STRIDE = 256, /* The largest alignment that a driver may ask for. */
};

typedef enum call_mix_version {
    CALL_MIX_WEBGL1,
    CALL_MIX_WEBGL2,
} call_mix_version;

/* By version. */
extern const char *const call_mix_vertex_shaders[2];
extern const char *const call_mix_fragment_shaders[2];
extern const float call_mix_triangle[9];

void call_mix_matrix(uint64_t frame, int draw, float matrix[16]);
void call_mix_colour(int draw, float colour[4]);

/* These hand records to `sink->record`. */
reel_status call_mix_set_up(call_mix_version version, const reel_sink *sink, reel_error *error);
reel_status call_mix_frame(call_mix_version version, const reel_sink *sink, uint64_t frame,
                           reel_error *error);

/* Writes a whole trace, over any file of that name. */
reel_status call_mix_write(call_mix_version version, const char *path, uint64_t frames, reel_error *error);

/* The CPU time of this process, all threads together. */
double cpu_seconds(void);

#endif
