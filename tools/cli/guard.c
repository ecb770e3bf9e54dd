/* Turns the end of a command's child process into a message and an exit status. */
#include "guard.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

typedef struct guarded_work {
    int (*run)(const void *user);
    const void *user;
} guarded_work;

bool guard_read_limit(const cli_args *args, reel_time_limit *limit) {
    const double year = 365 * 24 * 3600.0;
    *limit = (reel_time_limit){.patience = cli_value(args, "--timeout") ? INFINITY : 0};
    return cli_number(args, "--timeout", 0, year, &limit->total);
}

static int work_and_flush(void *user) {
    const guarded_work *work = user;
    return cli_finish_output(work->run(work->user));
}

int guard_try(const char *trace, reel_time_limit limit, int (*work)(const void *user), const void *user,
              reel_isolated *outcome) {
    reel_isolate_desc desc = {trace, limit, work_and_flush, &(guarded_work){work, user}};
    *outcome = (reel_isolated){0};
    reel_error error;
    cli_progress_clear();
    if (reel_isolate(&desc, outcome, &error) != REEL_OK) {
        return cli_fail(&error);
    }
    if (outcome->is_finished) {
        return outcome->exit_status;
    }
    if (outcome->signal == SIGPIPE) {
        raise(SIGPIPE); /* The reader of the output has left, which needs no message. */
    }
    fputs(isatty(STDERR_FILENO) ? CLI_ERASE_LINE : "", stderr); /* The child may have shown its progress. */
    return EXIT_FAILED;
}

int guard_run(const char *trace, reel_time_limit limit, int (*work)(const void *user), const void *user) {
    reel_isolated outcome;
    int status = guard_try(trace, limit, work, user, &outcome);
    if (*outcome.message) {
        cli_message("%s: %s", trace, outcome.message);
    }
    return status;
}

static int run_command(const void *user) {
    const cli_args *args = user;
    return args->command->run(args);
}

int guard_run_command(const cli_args *args) {
    reel_time_limit limit;
    return guard_read_limit(args, &limit) ? guard_run(args->inputs[0], limit, run_command, args)
                                          : EXIT_BAD_INPUT;
}
