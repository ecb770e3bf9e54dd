/* Uniform blocks and the layout of uniforms. The indices of both are the implementation's choice. */
#ifndef WEBGL_BLOCKS_H
#define WEBGL_BLOCKS_H

#include "webgl/programs/programs.h"

/* The index of the block with that name, or GL_INVALID_INDEX. */
uint32_t block_index(const webgl_executable *executable, const char *name);

/* Moves a block to another index, unless the page has used either. Returns whether it is there now. */
bool block_choose_index(webgl_executable *executable, uint32_t index, uint32_t chosen);

/* The page has used this index, so its block stays there. */
void block_place(const webgl_context *context, webgl_executable *executable, uint32_t index);

/* The declared uniform with that name, as executable_variable counts them, or GL_INVALID_INDEX. */
uint32_t uniform_variable(const webgl_executable *executable, const char *name);

/* One value of getActiveUniforms, for a declared uniform. */
int64_t uniform_property(const webgl_executable *executable, uint32_t variable, uint32_t name);

/* The executable of a getActiveUniforms call whose other arguments are right. NULL after an error. */
webgl_executable *arg_property_query(const webgl_call *call);

/* Adds to the JSON list that is being made in scratch memory. `answer_list` ends it and answers with it. */
void list_add(const webgl_call *call, int64_t value);
void answer_list(const webgl_call *call);

#endif
