/* Copies a trace that has no pictures, with llvmpipe's pixels for `check` to compare with. */
#ifndef BISECT_REFERENCE_COPY_H
#define BISECT_REFERENCE_COPY_H

#include <glreel/trace.h>

/* llvmpipe runs in a process of its own. */
reel_status reference_copy_write(const char *source, const reel_writer_desc *output, reel_error *error);

#endif
