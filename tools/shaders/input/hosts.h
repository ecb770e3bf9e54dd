/* The programs whose shader files are not whole shaders, and what they supply. */
#ifndef SHADERS_INPUT_HOSTS_H
#define SHADERS_INPUT_HOSTS_H

#include "shaders/input/source.h"

/* Assembles a source anew with its host's text, if it is written for one. False when out of memory. */
bool source_add_host(shader_source *source);

/* The same for each host. They leave alone a source that turns out to be whole, or not theirs. */
bool shadertoy_complete(shader_source *source);
bool isf_complete(shader_source *source);

/* A declaration or a macro that a host has. A list of them ends with an empty one. */
typedef struct host_supply {
    const char *name;
    const char *text; /* Whole lines. */
} host_supply;

/* Whether the shader or a prelude declares it. */
bool host_finds(shader_source *source, const char *name);
bool host_finds_macro(shader_source *source, const char *name);

/* Whether the source names it, but does not declare it. */
bool host_lacks(shader_source *source, const char *name);

/* Writes those that the source lacks. */
void host_write_supplies(bytes *out, shader_source *source, const host_supply *supplies);

/* What every host begins with: the extensions that WebGL 2 has built in, and the precision. */
void host_write_opening(bytes *out);

/* Gives the source this assembly in place of its own. */
void host_adopt(shader_source *source, const char *host, glsl_assembly *assembly);

#endif
