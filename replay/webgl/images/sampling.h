/* What a draw needs of the textures that it samples. */
#ifndef WEBGL_SAMPLING_H
#define WEBGL_SAMPLING_H

#include "webgl/call.h"

bool require_sampling(const webgl_call *call, const webgl_executable *executable);

#endif
