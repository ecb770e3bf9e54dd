/* `glreel replay --shaders arb`. */
#ifndef CLI_ARB_REPLAY_H
#define CLI_ARB_REPLAY_H

#include "arb/gl/override.h"
#include "base/json_writer.h"
#include "cli.h"

typedef struct arb_replay {
    bool is_on;
    arb_override override; /* To be freed after the replayer. */
} arb_replay;

/* Reads --shaders and --approximate, and asks for desktop GL if need be. Says what is wrong itself. */
bool arb_replay_read(arb_replay *arb, const cli_args *args, reel_replayer_desc *desc);

/* These do nothing for a replay on GLSL. */
void arb_replay_attach(arb_replay *arb, reel_replayer *replayer);
void arb_replay_print(const arb_replay *arb);
void arb_replay_write_json(const arb_replay *arb, json_writer *json);

#endif
