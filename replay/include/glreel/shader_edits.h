/* The folder of edited shaders that a reel_replayer_desc may name. See docs/replay.md. */
#ifndef GLREEL_SHADER_EDITS_H
#define GLREEL_SHADER_EDITS_H

#include <glreel/base.h>

typedef struct reel_shader_edits_desc {
    const char *folder;
    const char *const *paths; /* Traces or captures. One that cannot be read has no shaders. */
    size_t path_count;
    /* Optional. Hears of a changed file that matches no shader, and of a folder without a change. */
    void (*warn)(void *user, const char *message);
    void *user;
    uint64_t reserved[4];
} reel_shader_edits_desc;

/*
 * Tests the folder before the work, since a replayer cannot know which shaders are still to come. Fails when
 * it holds no shader, or when none of its changed ones is in these traces.
 */
REEL_API reel_status reel_shader_edits_check(const reel_shader_edits_desc *desc, reel_error *error);

#endif
