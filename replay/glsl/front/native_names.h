/* The names that the translation and the linker give to what a program shares between its stages. */
#ifndef GLSL_FRONT_NATIVE_NAMES_H
#define GLSL_FRONT_NATIVE_NAMES_H

#include "glsl/translate.h"

#define GLSL_NATIVE_BLOCK_PREFIX "_b"

/* Appends both. A name that would come near a driver's limit of 1024 characters has its end hashed. */
void glsl_put_native_name(bytes *out, const char *prefix, const char *name);

#endif
