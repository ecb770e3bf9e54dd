/* A back end that takes everything, and draws nothing. Pixels and buffers read as zeros. */
#ifndef NULL_BACKEND_H
#define NULL_BACKEND_H

#include <glreel/backend.h>

extern const reel_backend null_backend;

#endif
