/* Reads a profile from a JSON file, the word "minimum", or a plug-in. */
#include "profile_option.h"

#include <glreel/backend.h>
#include <glreel/isolate.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* In memory that the child process shares. */
typedef struct plugin_answer {
    const char *path;
    reel_error error;
    char json[16384]; /* Several times what all limits and extensions take. */
} plugin_answer;

static int ask_plugin(void *user) {
    plugin_answer *answer = user;
    reel_replayer *replayer;
    if (reel_replayer_create(&(reel_replayer_desc){.backend_library = answer->path}, &replayer,
                             &answer->error) != REEL_OK) {
        return EXIT_BAD_INPUT;
    }
    char *json = reel_profile_json(&reel_replayer_device(replayer)->profile);
    if (json) {
        snprintf(answer->json, sizeof answer->json, "%s", json);
    } else {
        reel_error_set(&answer->error, REEL_ERROR_MEMORY, "out of memory");
    }
    free(json);
    reel_replayer_destroy(replayer);
    return EXIT_OK;
}

/* A plug-in may crash, hang or start threads, so it is opened in a process of its own. */
static reel_status read_plugin(const char *path, reel_profile **profile, reel_error *error) {
    plugin_answer *answer =
        mmap(NULL, sizeof *answer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED) {
        return reel_error_set(error, REEL_ERROR_MEMORY, "out of memory");
    }
    answer->path = path;
    reel_isolated outcome;
    reel_status status =
        reel_isolate(&(reel_isolate_desc){.name = path, .work = ask_plugin, .user = answer}, &outcome, error);
    if (status == REEL_OK && !outcome.is_finished) {
        status = reel_error_set(error, REEL_ERROR_IO, "%s: %s", path, outcome.message);
    } else if (status == REEL_OK && answer->error.status != REEL_OK) {
        status = reel_error_set(error, answer->error.status, "%s", answer->error.message);
    } else if (status == REEL_OK) {
        status = reel_profile_parse(answer->json, strlen(answer->json), profile, error);
    }
    munmap(answer, sizeof *answer);
    return status;
}

bool profile_option_read(const cli_args *args, reel_profile **profile) {
    const char *path = cli_value(args, "--profile");
    *profile = NULL;
    if (!path) {
        return true;
    }
    const char *suffix = strrchr(path, '.');
    bool is_plugin = suffix && strcmp(suffix, ".so") == 0;
    reel_error error;
    if ((is_plugin ? read_plugin : reel_profile_read)(path, profile, &error) != REEL_OK) {
        cli_message("--profile: %s", error.message);
        return false;
    }
    return true;
}
