/* The options that choose a GL driver or another back end, which every command that replays takes. */
#ifndef CLI_REPLAY_OPTIONS_H
#define CLI_REPLAY_OPTIONS_H

#include "cli.h"

#include <glreel/suite.h>

// clang-format off
#define REPLAY_OPTIONS \
    {"--backend", NULL, "FILE.so", "Draw on this plug-in, such as a GPU of your own, in place of a GL driver."}, \
    {"--shaders", NULL, "LANGUAGE", "glsl (the default), or arb to draw with ARB assembly; on a driver, with desktop GL."}, \
    {"--approximate", NULL, NULL, "In ARB assembly, substitute for what that lacks."}, \
    {"--device", NULL, "DEVICE", "The EGL device to draw on: its number, or its DRM node like /dev/dri/renderD128."}, \
    {"--egl", NULL, "LIBRARY", "Load this EGL library, such as ANGLE's or that of a driver under development."}, \
    {"--gles", NULL, "LIBRARY", "Take GL functions from this library."}, \
    {"--precision", NULL, "MODE", "How to compute lowp and mediump: recorded (the default; as the browser's " \
                                  "renderer did), declared or highp."}, \
    {"--replace-shaders", NULL, "DIR", "Draw with the shaders that you edited in DIR, which 'glreel shaders -o DIR' wrote."}
// clang-format on

/* Says what is wrong itself, and returns false. */
bool replay_options_read(const cli_args *args, reel_replayer_desc *desc);

/* Holds the folder of --replace-shaders, if there is one, against these traces. As above on failure. */
bool replay_options_match_shaders(const cli_args *args, const char *const *traces, size_t count);

/* replay_options_read with --tolerance, for `check` and `record --live`. */
bool comparison_options_read(const cli_args *args, reel_suite_desc *desc);

/* Keeps freed memory in the process. Drivers free megabytes a frame, and would fault them in again. */
void replay_tune_allocator(void);

#endif
