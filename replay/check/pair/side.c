/* Talks to a side's process, and keeps it to its time limit meanwhile. */
#include "check/pair/side.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static const size_t most_bytes =
    (size_t)WEBGL_MAX_ALLOCATION * 16; /* Read back, a byte may become a pixel. */

reel_status side_start(side *self, const side_desc *desc, reel_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_from_errno(error, "cannot start a process for %s", desc->trace);
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        ends[i] = child_lift_descriptor(ends[i]);
    }
    *self = (side){*desc, .socket = ends[1]};
    child_desc process = {
        .job = {.name = desc->trace, .limit.patience = desc->patience, .work = side_serve, .user = self},
        .shared_size = sizeof(uint64_t),
        .logs_errors = true,
        .logs_output = true,
        .place_without_driver = "while opening the trace",
    };
    reel_status status = child_start(&self->process, &process, error);
    close(ends[1]);
    self->socket = ends[0];
    if (status != REEL_OK) {
        close(ends[0]);
    }
    return status;
}

void side_stop(side *self) {
    if (self->process.process) {
        close(self->socket);
    }
    child_free(&self->process);
    bytes_free(&self->read.data);
    *self = (side){0};
}

uint64_t side_place(const side *self) {
    return *(const volatile uint64_t *)self->process.shared;
}

static void note_loss(side *self) {
    while (!self->process.has_ended) {
        children_tend(&self->process, 1);
    }
    self->end = self->process.exceeded_limit > 0 ? SIDE_TIMED_OUT : SIDE_CRASHED;
    self->failure.status = REEL_ERROR_IO;
    child_describe_end(&self->process, self->failure.message, sizeof self->failure.message);
}

/* `direction` is POLLIN or POLLOUT. */
static bool transfer(side *self, short direction, void *data, size_t size) {
    for (size_t done = 0; done < size && !self->end;) {
        char *rest = (char *)data + done;
        ssize_t moved = direction == POLLIN
                            ? recv(self->socket, rest, size - done, MSG_DONTWAIT)
                            : send(self->socket, rest, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved < 0 && (errno == EAGAIN || errno == EINTR) && !self->process.has_ended) {
            child_tend_until(&self->process, self->socket, direction);
        } else {
            note_loss(self);
        }
    }
    return !self->end;
}

void side_ask(side *self, side_request request, const contents *given) {
    side_message message = {request, self->partner ? self->partner->canvas_samples : INFINITY,
                            self->partner ? self->partner->buffer_samples : INFINITY,
                            given ? given->data.size : 0};
    if (transfer(self, POLLOUT, &message, sizeof message) && given) {
        transfer(self, POLLOUT, given->data.data, given->data.size);
    }
}

/* A driver that goes wrong may have written anywhere first. */
static void take_reply(side *self, side_reply *reply) {
    reply->failure.message[sizeof reply->failure.message - 1] = '\0';
    reply->driver.renderer[sizeof reply->driver.renderer - 1] = '\0';
    reply->driver.version[sizeof reply->driver.version - 1] = '\0';
    size_t size = content_size(&reply->shape);
    self->driver = reply->driver;
    self->is_sound = reply->is_sound;
    self->failure = reply->failure;
    self->read.shape = size ? reply->shape : (content_shape){0};
    self->read.data.size = 0;
    if (size > most_bytes || (size && !bytes_extend(&self->read.data, size))) {
        error_out_of_memory(&self->failure);
    }
    self->end = self->failure.status == REEL_OK ? SIDE_GOES_ON : SIDE_FAILED;
}

bool side_await(side *self) {
    side_reply reply;
    if (transfer(self, POLLIN, &reply, sizeof reply)) {
        take_reply(self, &reply);
    }
    return transfer(self, POLLIN, self->read.data.data, self->read.data.size);
}
