/* A replayer that draws only what a trim's selection keeps. */
#ifndef INSPECT_SHORTCUT_H
#define INSPECT_SHORTCUT_H

#include "inspect/trim/selection.h"

#include <glreel/shortcut.h>

/* Takes the selection's bits. */
reel_status shortcut_replayer_of(selection *needed, const reel_replayer_desc *driver,
                                 reel_replayer **replayer, reel_error *error);

#endif
