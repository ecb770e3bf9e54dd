/* Starts child processes, holds them to their time limits, and tells where they ended. */
#include "play/child.h"

#include "base/clock.h"
#include "base/leftovers.h"
#include "base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    KEPT_LOG_SIZE = 8192,
    LOOK_MILLISECONDS = 100,
    /* A longer gap between two looks means that the processes were suspended, as by Ctrl-Z. */
    LONGEST_LOOK_SECONDS = 1,
};

volatile replay_watch *watch_of_this_process;

int child_lift_descriptor(int descriptor) {
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return lifted;
}

static bool open_pipe(int ends[2]) {
    int low[2];
    if (pipe2(low, O_CLOEXEC) != 0) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        ends[i] = child_lift_descriptor(low[i]);
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

static _Noreturn void be_child(const child *self, int log) {
    if (self->desc.logs_errors) {
        dup2(log, STDERR_FILENO);
    }
    if (self->desc.logs_output) {
        dup2(log, STDOUT_FILENO);
    }
    watch_of_this_process = self->watch;
    int status = self->desc.job.work(self->desc.job.user);
    self->watch->is_finished = true;
    exit(status);
}

reel_status child_start(child *self, const child_desc *desc, reel_error *error) {
    replay_watch *watch = mmap(NULL, sizeof *watch + desc->shared_size, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2] = {-1, -1};
    fflush(NULL);
    pid_t process = watch != MAP_FAILED && open_pipe(ends) ? leftovers_fork_worker() : -1;
    if (process < 0) {
        error_from_errno(error, "cannot start a process for %s", desc->job.name);
        close(ends[0]);
        close(ends[1]);
        munmap(watch, sizeof *watch + desc->shared_size);
        return REEL_ERROR_IO;
    }
    *self =
        (child){*desc, process, watch, .shared = watch + 1, .pipe = ends[0], .looked_at = clock_seconds()};
    if (process == 0) {
        be_child(self, ends[1]);
    }
    close(ends[1]);
    fcntl(self->pipe, F_SETFL, O_NONBLOCK);
    return REEL_OK;
}

static void read_log(child *self) {
    bytes *log = &self->log;
    char chunk[65536]; /* All that a pipe holds. */
    ssize_t size = self->pipe >= 0 ? read(self->pipe, chunk, sizeof chunk) : -1;
    if (size == 0) {
        close(self->pipe);
        self->pipe = -1;
    }
    if (size > 0 && bytes_append(log, chunk, (size_t)size) && log->size > KEPT_LOG_SIZE) {
        memmove(log->data, log->data + log->size - KEPT_LOG_SIZE, KEPT_LOG_SIZE);
        log->size = KEPT_LOG_SIZE;
    }
}

static bool has_driver(const child *self) {
    return self->watch->open_drivers > 0 || self->watch->is_finished;
}

/* Waiting for a pager to read the results is not the driver's time. */
static bool is_stalled(const child *self) {
    struct pollfd output = {.fd = STDOUT_FILENO, .events = POLLOUT};
    return self->heartbeat == self->watch->heartbeat && !self->watch->is_waiting &&
           (has_driver(self) || self->desc.place_without_driver) &&
           (self->desc.logs_output || poll(&output, 1, 0) != 0);
}

/* The limit that has run out, or 0. */
static double count_time(child *self) {
    double now = clock_seconds();
    double passed = fmin(now - self->looked_at, LONGEST_LOOK_SECONDS);
    self->looked_at = now;
    self->seconds += passed;
    self->seconds_in_call = is_stalled(self) ? self->seconds_in_call + passed : 0;
    self->heartbeat = self->watch->heartbeat;

    const reel_time_limit *limit = &self->desc.job.limit;
    if (limit->total > 0 && self->seconds > limit->total) {
        return limit->total;
    }
    double patience = limit->patience > 0 ? limit->patience : CHILD_DEFAULT_PATIENCE;
    return self->seconds_in_call > patience ? patience : 0;
}

static void tend(child *self) {
    read_log(self);
    if (waitpid(self->process, &self->status, WNOHANG) == 0) {
        self->exceeded_limit = count_time(self);
        if (self->exceeded_limit == 0) {
            return;
        }
        leftovers_end_worker(self->process);
    }
    leftovers_forget_worker(self->process);
    read_log(self);
    self->has_ended = true;
}

void children_tend(child *children, size_t count) {
    struct pollfd pipes[LEFTOVERS_MAX_WORKERS];
    int milliseconds = LOOK_MILLISECONDS;
    for (size_t i = 0; i < count; i++) {
        pipes[i] = (struct pollfd){.fd = children[i].process ? children[i].pipe : -1, .events = POLLIN};
        if (children[i].process && children[i].pipe < 0) {
            milliseconds = 1; /* It is exiting. */
        }
    }
    poll(pipes, count, milliseconds);
    for (size_t i = 0; i < count; i++) {
        if (children[i].process && !children[i].has_ended) {
            tend(&children[i]);
        }
    }
}

void child_tend_until(child *self, int descriptor, short events) {
    struct pollfd awaited[] = {{self->pipe, POLLIN}, {descriptor, events}};
    poll(awaited, COUNT_OF(awaited), LOOK_MILLISECONDS);
    tend(self);
}

static void describe_place(bytes *out, const child *self) {
    replay_watch watch = *self->watch;
    const reel_function *function = reel_function_by_opcode(watch.opcode);
    const char *without_driver = self->desc.place_without_driver;
    if (!has_driver(self)) {
        bytes_puts(out, without_driver ? without_driver : "while no driver was open");
    } else if (watch.stage == WATCH_CLOSING_DRIVER) {
        bytes_puts(out, "while closing the driver");
    } else if (watch.stage == WATCH_OPENING_DRIVER || !function) {
        bytes_puts(out, "while opening the driver");
    } else if (function->flags & REEL_FLAG_EVENT) {
        bytes_printf(out, "in frame %" PRIu64 ", at the %s event before call %" PRIu64, watch.frame,
                     function->name, watch.call);
    } else {
        bytes_printf(out, "in frame %" PRIu64 ", call %" PRIu64 " (%s)", watch.frame, watch.call,
                     function->name);
    }
}

void child_describe_end(const child *self, char *message, size_t capacity) {
    const char *subject = self->desc.subject ? self->desc.subject : "the replay";
    bytes text = {0};
    if (self->exceeded_limit > 0) {
        bytes_printf(&text, "the time limit of %g s ran out ", self->exceeded_limit);
    } else if (WIFSIGNALED(self->status)) {
        int number = WTERMSIG(self->status);
        bytes_printf(&text, "%s was ended by signal %d (%s) ", subject, number, strsignal(number));
    } else {
        bytes_printf(&text, "%s exited with status %d ", subject, WEXITSTATUS(self->status));
    }
    describe_place(&text, self);
    if (self->exceeded_limit > 0) {
        bytes_printf(&text, "; %s sets it", self->desc.limit_option ? self->desc.limit_option : "--timeout");
    }
    text_copy(message, capacity, bytes_text(&text));
    bytes_free(&text);
}

void child_free(child *self) {
    if (!self->process) {
        return;
    }
    if (!self->has_ended) {
        leftovers_end_worker(self->process);
    }
    if (self->pipe >= 0) {
        close(self->pipe);
    }
    munmap((void *)self->watch, sizeof *self->watch + self->desc.shared_size);
    bytes_free(&self->log);
    *self = (child){0};
}

reel_status reel_isolate(const reel_isolate_desc *desc, reel_isolated *outcome, reel_error *error) {
    child self;
    reel_status status = child_start(&self, &(child_desc){.job = *desc}, error);
    if (status != REEL_OK) {
        return status;
    }
    while (!self.has_ended) {
        children_tend(&self, 1);
    }
    *outcome = (reel_isolated){
        .is_finished = self.exceeded_limit == 0 && WIFEXITED(self.status) && self.watch->is_finished,
        .exit_status = WEXITSTATUS(self.status),
        .signal = WIFSIGNALED(self.status) ? WTERMSIG(self.status) : 0,
    };
    if (!outcome->is_finished) {
        child_describe_end(&self, outcome->message, sizeof outcome->message);
    }
    child_free(&self);
    return REEL_OK;
}
