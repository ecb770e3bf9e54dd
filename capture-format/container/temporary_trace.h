/* A trace that only this process needs, in a file with no name. */
#ifndef CONTAINER_TEMPORARY_TRACE_H
#define CONTAINER_TEMPORARY_TRACE_H

#include "base/file.h"

#include <glreel/trace.h>

/* The file outlives the writer. Close the one and destroy the other after a failure too. */
static inline reel_status temporary_trace_open(temporary_file *file, reel_writer **writer,
                                               reel_error *error) {
    *writer = NULL;
    reel_status status = temporary_file_open(file, error);
    reel_writer_desc desc = {.path = file->path.text, .overwrite = true};
    return status == REEL_OK ? reel_writer_open(&desc, writer, error) : status;
}

#endif
