/*
 * Starts a process for each page. The proxy has threads, so it cannot fork one that loads a driver. A
 * starter, forked while there were none, does that for each socket that it is sent.
 */
#include "base/leftovers.h"
#include "base/text.h"
#include "live/process.h"
#include "play/replayer.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    REQUESTS = 3 /* Its descriptor in the starter. */
};

/* In memory that a child process shares. */
typedef struct device_report {
    const reel_replayer_desc *desc;
    reel_error error;
    needs_offer offer;
    char name[256];
} device_report;

struct reel_live {
    reel_answerer answerer;
    device_report device;
    pid_t starter;
    int requests;
};

/* A message of one byte that carries a descriptor. */
typedef struct parcel {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} parcel;

static struct msghdr *prepare_parcel(parcel *self) {
    *self = (parcel){.part = {&self->byte, 1}};
    self->message = (struct msghdr){.msg_iov = &self->part,
                                    .msg_iovlen = 1,
                                    .msg_control = self->control,
                                    .msg_controllen = sizeof self->control};
    return &self->message;
}

static int report_device(void *user) {
    device_report *report = user;
    reel_replayer *replayer;
    if (reel_replayer_create(report->desc, &replayer, &report->error) == REEL_OK) {
        report->offer = replayer->resolver.offer;
        COPY_TEXT(report->name, reel_replayer_renderer(replayer));
    }
    reel_replayer_destroy(replayer);
    return EXIT_SUCCESS;
}

static reel_status ask_device(const reel_live_desc *desc, device_report *device, reel_error *error) {
    device_report *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (report == MAP_FAILED) {
        return error_out_of_memory(error);
    }
    report->desc = &desc->replayer;
    reel_isolated outcome;
    reel_isolate_desc job = {"the back end", {.patience = desc->patience}, report_device, report};
    reel_status status = reel_isolate(&job, &outcome, error);
    if (status == REEL_OK) {
        status = outcome.is_finished ? error_copy(error, &report->error)
                                     : reel_error_set(error, REEL_ERROR_IO, "%s", outcome.message);
    }
    *device = *report;
    munmap(report, sizeof *report);
    return status;
}

static _Noreturn void be_starter(const live_session_desc *desc, int requests) {
    /* Ctrl-C is for the proxy, which then has each page's last calls run. */
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCHLD};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        signal(endings[i], SIG_IGN);
    }
    dup2(requests, REQUESTS);
    closefrom(REQUESTS + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* What a driver prints is no result. */
    parcel request;
    while (TEMP_FAILURE_RETRY(recvmsg(REQUESTS, prepare_parcel(&request), MSG_CMSG_CLOEXEC)) > 0) {
        const struct cmsghdr *header = CMSG_FIRSTHDR(&request.message);
        int socket = -1;
        if (header) {
            memcpy(&socket, CMSG_DATA(header), sizeof socket);
        }
        pid_t supervisor = header ? leftovers_fork_worker() : -1;
        if (supervisor == 0) {
            signal(SIGCHLD, SIG_DFL);
            close(REQUESTS);
            live_supervise(desc, socket);
            _exit(EXIT_SUCCESS);
        }
        leftovers_forget_worker(supervisor);
        close(socket);
    }
    _exit(EXIT_SUCCESS);
}

static reel_status open_page(void *user, int *socket, reel_error *error) {
    const reel_live *self = user;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_from_errno(error, "cannot start the back end");
    }
    parcel request;
    struct cmsghdr *header = CMSG_FIRSTHDR(prepare_parcel(&request));
    *header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &ends[1], sizeof ends[1]);
    reel_status status = REEL_OK;
    *socket = ends[0];
    if (TEMP_FAILURE_RETRY(sendmsg(self->requests, &request.message, MSG_NOSIGNAL)) < 0) {
        status = error_from_errno(error, "cannot start the back end");
        close(ends[0]);
    }
    close(ends[1]);
    return status;
}

static reel_status start_starter(reel_live *self, const live_session_desc *desc, reel_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_from_errno(error, "cannot start the back end");
    }
    fflush(NULL);
    self->starter = leftovers_fork_worker();
    if (self->starter == 0) {
        close(ends[0]);
        be_starter(desc, ends[1]);
    }
    self->requests = ends[0];
    close(ends[1]);
    return self->starter > 0 ? REEL_OK : error_from_errno(error, "cannot start the back end");
}

static reel_status start(reel_live *self, const reel_live_desc *desc, reel_error *error) {
    needs_offer caps;
    reel_status status = desc->profile ? offer_from_profile(desc->profile, &caps, error) : REEL_OK;
    status = status == REEL_OK ? ask_device(desc, &self->device, error) : status;
    if (status != REEL_OK) {
        return status;
    }
    live_session_desc session = {*desc, live_offer(&self->device.offer, desc->profile ? &caps : NULL)};
    needs_offer *offer = &session.offer;
    offer->version = desc->no_webgl2 ? 1 : offer->version;
    self->answerer = (reel_answerer){self, offer->version, live_largest_side(offer), open_page};
    return start_starter(self, &session, error);
}

reel_status reel_live_create(const reel_live_desc *desc, reel_live **live, reel_error *error) {
    *live = NULL;
    reel_live *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->requests = -1;
    reel_status status = start(self, desc, error);
    if (status != REEL_OK) {
        reel_live_destroy(self);
        return status;
    }
    *live = self;
    return REEL_OK;
}

/* The other processes die with their parents. */
void reel_live_destroy(reel_live *live) {
    if (!live) {
        return;
    }
    if (live->starter > 0) {
        leftovers_end_worker(live->starter);
    }
    if (live->requests >= 0) {
        close(live->requests);
    }
    free(live);
}

const reel_answerer *reel_live_answerer(const reel_live *live) {
    return &live->answerer;
}

const char *reel_live_renderer(const reel_live *live) {
    return live->device.name;
}
