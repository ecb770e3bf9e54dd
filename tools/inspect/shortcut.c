/* Finds what the chosen frames depend on as a trim does, and has a replayer skip the rest. */
#include "inspect/shortcut.h"

#include "inspect/trim/passes.h"
#include "play/replayer.h"

reel_status shortcut_replayer_of(selection *needed, const reel_replayer_desc *driver,
                                 reel_replayer **replayer, reel_error *error) {
    reel_status status = reel_replayer_create(driver, replayer, error);
    /* An edited shader may read a texture that the trace's own does not. */
    if (status == REEL_OK && !driver->replace_shaders) {
        skipping_begin(&(*replayer)->skipping, (*replayer)->session, needed->kept, needed->count);
        needed->kept = NULL;
    }
    return status;
}

static bool leaves_frames_out(const reel_set *frames) {
    return frames && frames->count && (frames->count > 1 || frames->ranges[0].first > 0);
}

reel_status reel_shortcut_replayer(const reel_shortcut_desc *desc, reel_replayer **replayer,
                                   reel_error *error) {
    static const trim_goal goals[] = {TRIM_FOR_FRAMES, TRIM_FOR_DRAWS, TRIM_FOR_STATE};
    *replayer = NULL;
    if ((size_t)desc->goal >= COUNT_OF(goals)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "%d is no goal of a shortcut", (int)desc->goal);
    }
    selection needed = {0};
    if (leaves_frames_out(desc->frames) && !desc->driver->no_gl) {
        reel_trim_desc trim = {desc->path, desc->frames, .driver = desc->driver, .progress = desc->progress};
        reel_error damage;
        /* The replay itself will meet a fault of the trace, after doing what it can before that. */
        if (trim_find_needed(&trim, goals[desc->goal], &needed, &damage, NULL) != REEL_OK) {
            selection_free(&needed);
        }
    }
    reel_status status = shortcut_replayer_of(&needed, desc->driver, replayer, error);
    selection_free(&needed);
    return status;
}
