/* The files of an exported program. Their names never change, so none of an earlier export is left over. */
#ifndef PROGRAM_FOLDER_H
#define PROGRAM_FOLDER_H

#include "base/file.h"

#include <glreel/reproduce.h>

typedef enum program_file {
    FILE_DATA,
    FILE_FRAMES,
    FILE_SHADERS,
    FILE_OBJECTS,
    FILE_MAIN,
    FILE_SUPPORT_HEADER, /* From here on, they are the same for every trace. */
    FILE_SUPPORT,
    FILE_DRIVER,
    FILE_PNG,
    FILE_COUNT,
} program_file;

/* A zeroed one is closed. */
typedef struct program_folder {
    output_file files[FILE_COUNT];
    uint64_t sizes[FILE_COUNT];
} program_folder;

/* Fails if a name is taken, unless by an earlier export that may go. Close it after a failure too. */
reel_status program_folder_open(program_folder *self, const reel_reproduce_desc *desc, reel_error *error);

/* A failure shows at the commit. After that, this does nothing. */
void program_folder_write(program_folder *self, program_file file, const void *data, size_t size);

/* No file gets its name until all are written. */
reel_status program_folder_commit(program_folder *self, uint64_t *size, reel_error *error);
void program_folder_close(program_folder *self);

#endif
