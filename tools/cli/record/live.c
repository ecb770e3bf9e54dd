/*
 * `record --live`: runs `glreel check --follow` on each trace. These processes only read the files, and have
 * the lowest priority, so nothing that a driver does can harm the recording or slow the page.
 */
#include "record/record.h"

#include "replay_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOWEST_PRIORITY = 19,
    WAIT_STEP_MICROSECONDS = 50000,
    STEPS_BEFORE_HINT = 20,
};

/* The options of `record` that go to `check`. */
static const char *const passed_options[] = {
    "--tolerance", "--out",     "--device",  "--egl",         "--gles",
    "--precision", "--backend", "--shaders", "--approximate", "--replace-shaders"};

enum {
    FIRST_DRIVER_OPTION = 2 /* Of those. */
};

bool live_checks_read_options(const cli_args *args) {
    for (size_t i = 0; !cli_flag(args, "--live") && i < COUNT_OF(passed_options); i++) {
        bool is_for_export = i >= FIRST_DRIVER_OPTION && cli_value(args, "--spector");
        if (cli_flag(args, passed_options[i]) && !is_for_export) {
            cli_usage_error(args, "%s needs --live", passed_options[i]);
            return false;
        }
    }
    return comparison_options_read(args, &(reel_suite_desc){0});
}

/* The recorder has threads, so only system calls are safe here. */
static _Noreturn void become_check(const char *const *arguments, pid_t parent, bool keep_off_output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0); /* Ctrl-C ends the recording, and the check goes on to its end. */
    signal(SIGTTOU, SIG_IGN);
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
    if (keep_off_output) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    closefrom(STDERR_FILENO + 1);
    if (getppid() == parent) {
        execv("/proc/self/exe", (char *const *)arguments);
    }
    _exit(EXIT_BAD_INPUT);
}

static void follow(live_checks *self, const cli_args *args, const char *path) {
    const char *arguments[8 + 2 * COUNT_OF(passed_options)] = {"glreel", "check", "--follow"};
    size_t count = 3;
    for (size_t i = 0; i < COUNT_OF(passed_options); i++) {
        if (cli_flag(args, passed_options[i])) {
            arguments[count++] = passed_options[i];
        }
        if (cli_flag(args, passed_options[i]) && strcmp(passed_options[i], "--approximate") != 0) {
            arguments[count++] = cli_value(args, passed_options[i]);
        }
    }
    arguments[count++] = "--";
    arguments[count] = path;
    bool has_json = cli_flag(args, "--json");
    pid_t parent = getpid();
    pid_t *processes = reallocarray(self->processes, self->count + 1, sizeof *processes);
    self->processes = processes ? processes : self->processes;
    pid_t process = processes ? fork() : -1;
    if (process == 0) {
        become_check(arguments, parent, has_json);
    }
    if (process < 0) {
        cli_message("cannot check %s live: %s; the recording goes on", path, strerror(errno));
    } else {
        processes[self->count++] = process;
    }
}

void live_checks_step(live_checks *self, const cli_args *args, const reel_recording *recording) {
    const reel_recorded_trace *trace = self->newest ? self->newest->next : recording->traces;
    for (; trace && cli_flag(args, "--live"); trace = trace->next) {
        follow(self, args, trace->path);
        self->newest = trace;
    }
}

/* The process's exit status, or -1 when it had to be ended. */
static int wait_for_check(pid_t process, bool can_finish) {
    int status = 0;
    for (unsigned step = 0; waitpid(process, &status, WNOHANG) == 0; step++) {
        if (record_is_interrupted || !can_finish) {
            kill(process, SIGKILL);
            waitpid(process, NULL, 0);
            return -1;
        }
        if (step == STEPS_BEFORE_HINT) {
            cli_message("the recording is saved, and the live check is catching up; Ctrl-C skips that");
        }
        usleep(WAIT_STEP_MICROSECONDS);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int live_checks_finish(live_checks *self, const reel_recording *recording, int recording_status) {
    record_is_interrupted = 0;
    int status = recording_status;
    for (size_t i = 0; i < self->count; i++) {
        /* After a failed write a trace has no end, so its check would wait for ever. */
        int outcome = wait_for_check(self->processes[i], !recording->failed);
        if (outcome < 0) {
            cli_message("a live check did not finish; glreel check does the same from the saved trace");
        } else if (outcome == EXIT_FAILED || (outcome == EXIT_BAD_INPUT && status == EXIT_OK)) {
            status = outcome;
        }
    }
    free(self->processes);
    return status;
}
