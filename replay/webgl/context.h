/* The life of a context: creation, its drawing buffer, loss and restoration. */
#ifndef WEBGL_CONTEXT_H
#define WEBGL_CONTEXT_H

#include "webgl/call.h"

#include <cJSON.h>

/* Takes the recording's limits, extensions and attributes from the `info` of its createContext event. */
void context_read_info(webgl_context *context, const reel_value *info);

/* A value of getParameter that the recording's implementation reported, or NULL. */
const cJSON *context_recorded_parameter(const webgl_context *context, uint32_t name);

/* Gives a new or lost context its initial state, and makes it the current one. */
void context_start(webgl_context *context, int64_t width, int64_t height);

/* These two take the current context. */
void context_resize(webgl_context *context, int64_t width, int64_t height);
void context_lose(webgl_context *context);

/* A call on a lost context. */
void context_answer_while_lost(webgl_call *call);

/* Adds a call's errors to those that getError will give. */
void context_note_errors(webgl_context *context, const reel_effect *effect);

#endif
