/* The back end for OpenGL ES 2.0 and 3, and for desktop GL, on which it can also draw with ARB programs. */
#ifndef GLES_BACKEND_H
#define GLES_BACKEND_H

#include <glreel/backend.h>

extern const reel_backend gles_backend;

#endif
