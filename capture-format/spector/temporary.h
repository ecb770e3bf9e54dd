/* A trace on its way into or out of a capture. */
#ifndef SPECTOR_TEMPORARY_H
#define SPECTOR_TEMPORARY_H

#include "base/error.h"

#include <stdio.h>

/* The file has no name, so it goes away however the program ends. `path` opens it again until it is closed.
 */
typedef struct temporary_file {
    FILE *stream;
    char path[32];
} temporary_file;

reel_status temporary_file_open(temporary_file *file, reel_error *error);
void temporary_file_close(temporary_file *file);

#endif
