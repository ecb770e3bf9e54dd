/* A folder that `glreel shaders -o` wrote. Each file is named after the text that it had then. */
#ifndef PLAY_EDITS_FOLDER_H
#define PLAY_EDITS_FOLDER_H

#include "base/arena.h"
#include "base/map.h"

#include <glreel/glsl.h>

typedef struct shader_file {
    const char *path;
    const char *text;
    size_t size;
    bool is_changed;
    bool is_matched; /* For the caller. */
} shader_file;

/* A zeroed one is empty. */
typedef struct shader_folder {
    map files; /* By the hash of their names. */
    size_t changed_count;
    arena memory;
} shader_folder;

/* Free it after a failure too. */
reel_status shader_folder_read(shader_folder *self, const char *path, reel_error *error);
void shader_folder_free(shader_folder *self);

/* The file that stands for a recorded source, or NULL. */
shader_file *shader_folder_find(const shader_folder *self, reel_stage stage, const char *source, size_t size);

#endif
