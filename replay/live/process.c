/* Joins a session to its socket, in a process that can be lost. */
#include "live/process.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_BYTES = 256 << 10,
    DEFAULT_PATIENCE = 30,
};

/* In memory that the supervisor shares. */
typedef struct progress {
    uint64_t reached;
    bool is_in_reply; /* Part of one may have been written, so that no other can follow. */
    bool has_ended;   /* The last reply has been written. */
} progress;

typedef struct answering {
    live_session_desc desc;
    int socket;
    child process;
} answering;

static bool send_all(int socket, struct iovec *parts, int count) {
    while (count > 0) {
        struct msghdr message = {.msg_iov = parts, .msg_iovlen = (size_t)count};
        ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
        if (sent < 0) {
            return false;
        }
        for (; count > 0 && (size_t)sent >= parts->iov_len; parts++, count--) {
            sent -= (ssize_t)parts->iov_len;
        }
        if (count > 0) {
            *parts = (struct iovec){(char *)parts->iov_base + sent, parts->iov_len - (size_t)sent};
        }
    }
    return true;
}

static void send_end(int socket, uint64_t done, const char *reason) {
    size_t size = strlen(reason);
    uint32_t zeros = 0;
    reply_header header = {REPLY_END, (uint32_t)size, done};
    struct iovec parts[] = {
        {&header, sizeof header}, {(void *)reason, size}, {&zeros, reply_padded_size(size) - size}};
    send_all(socket, parts, COUNT_OF(parts));
}

static bool send_reply(void *user, struct iovec *parts, int count) {
    const answering *self = user;
    volatile progress *shared = self->process.shared;
    shared->is_in_reply = true;
    watch_show_waiting(watch_of_this_process, true);
    bool is_sent = send_all(self->socket, parts, count);
    watch_show_waiting(watch_of_this_process, false);
    shared->is_in_reply = false;
    return is_sent;
}

static reel_status answer_stream(live_session *session, int socket, reel_error *error) {
    static char buffer[READ_BYTES];
    reel_status status = REEL_OK;
    while (status == REEL_OK) {
        watch_show_waiting(watch_of_this_process, true);
        ssize_t size = TEMP_FAILURE_RETRY(recv(socket, buffer, sizeof buffer, 0));
        watch_show_waiting(watch_of_this_process, false);
        status = size > 0 ? live_session_feed(session, buffer, (size_t)size, error) : REEL_END;
    }
    return status;
}

static int answer_page(void *user) {
    answering *self = user;
    volatile progress *shared = self->process.shared;
    static live_session session;
    live_session_desc desc = self->desc;
    desc.user = self;
    desc.send = send_reply;
    desc.reached = &shared->reached;
    reel_error error;
    reel_status status = live_session_open(&session, &desc, &error);
    status = status == REEL_OK ? answer_stream(&session, self->socket, &error) : status;
    shared->has_ended = true;
    send_end(self->socket, shared->reached, status == REEL_END ? "" : error.message);
    live_session_close(&session);
    return EXIT_SUCCESS;
}

void live_supervise(const live_session_desc *desc, int socket) {
    answering self = {*desc, socket};
    double patience = desc->options.patience > 0 ? desc->options.patience : DEFAULT_PATIENCE;
    child_desc job = {
        .job = {"a page", {.patience = patience}, answer_page, &self},
        .shared_size = sizeof(progress),
        .subject = "the back end",
        .limit_option = "--patience",
    };
    reel_error error;
    if (child_start(&self.process, &job, &error) != REEL_OK) {
        send_end(socket, 0, error.message);
        return;
    }
    while (!self.process.has_ended) {
        children_tend(&self.process, 1);
    }
    const progress *shared = self.process.shared;
    if (!shared->has_ended && !shared->is_in_reply) {
        child_describe_end(&self.process, error.message, sizeof error.message);
        send_end(socket, shared->reached, error.message);
    }
    child_free(&self.process);
}
