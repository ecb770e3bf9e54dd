/* A report's shaders: their sources, their classification, and how they fit ARB assembly. */
#ifndef REPORT_SHADER_PART_H
#define REPORT_SHADER_PART_H

#include "report/document.h"
#include "shaders/collection.h"
#include "webgl/state.h"

/* A zeroed one is empty. */
typedef struct shader_part {
    shader_collection collection;
    map programs; /* The collection's, by a hash of both sources. */
} shader_part;

/* Gathers a trace's shaders and adds the block "shaders-0". Free the part after a failure too. */
reel_status shader_part_build(shader_part *part, const char *path, report_document *document,
                              reel_error *error);
void shader_part_free(shader_part *part);

/* The program that a draw would run now, or NULL. */
const collected_program *shader_part_current_program(const shader_part *part, const webgl_context *context);

#endif
