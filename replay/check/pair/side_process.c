/* The process of a side: it replays up to the place of each request, and answers it. */
#include "check/pair/side.h"

#include "base/text.h"
#include "check/pair/drivers.h"
#include "play/replayer.h"

#include <glreel/play.h>

#include <sys/socket.h>
#include <unistd.h>

typedef struct server {
    const side_desc *desc;
    int socket;
    volatile uint64_t *shown_place;
    reel_reader *reader;
    reel_replayer *replayer;
    uint64_t next_place;
    uint64_t until;
    side_reply reply;
    contents data;
} server;

static bool receive(const server *self, void *data, size_t size) {
    return size == 0 || recv(self->socket, data, size, MSG_WAITALL) == (ssize_t)size;
}

static bool send_all(const server *self, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(self->socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent <= 0) {
            return false;
        }
        done += (size_t)sent;
    }
    return true;
}

static reel_status show_place(void *user, const reel_record *record, reel_error *error) {
    (void)record;
    (void)error;
    server *self = user;
    *self->shown_place = self->next_place++;
    return REEL_OK;
}

static reel_status stop_in_time(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    (void)effect;
    (void)error;
    server *self = user;
    if (self->desc->is_careful && record->frame >= self->desc->careful_frame) {
        replayer_wait_for_driver(self->replayer);
    }
    return self->next_place < self->until ? REEL_OK : REEL_END;
}

static void cap_samples(needs_offer *offer, uint32_t name, double most) {
    if (most < offer_cap(offer, name)) {
        offer_set_cap(offer, name, most);
    }
}

static reel_status act(server *self, const side_request *request, reel_error *error) {
    webgl_session *session = self->replayer->session;
    if (request->action == SIDE_READ || request->action == SIDE_READ_ANY) {
        reel_status status =
            content_read(session, request->name, request->action == SIDE_READ_ANY, &self->data, error);
        self->reply.shape = status == REEL_OK ? self->data.shape : (content_shape){0};
        return status;
    }
    if (request->action == SIDE_WRITE) {
        return content_replace(session, request->name, &self->data, error);
    }
    if (request->action == SIDE_TEST_READ) {
        self->reply.is_sound = content_read_is_sound(session, request->name);
    } else {
        replayer_wait_for_driver(self->replayer);
    }
    return error_copy(error, &session->failure);
}

static reel_status answer(server *self, const side_message *message, reel_error *error) {
    cap_samples(&self->replayer->resolver.offer, GL_SAMPLES, message->canvas_samples);
    cap_samples(&self->replayer->resolver.offer, GL_MAX_SAMPLES, message->buffer_samples);
    self->until = message->request.until;
    self->reply.shape = (content_shape){0};
    reel_play_desc play = {.reader = self->reader,
                           .replayer = self->replayer,
                           .user = self,
                           .before = show_place,
                           .after = stop_in_time};
    reel_status status = self->next_place < self->until ? reel_play(&play, error) : REEL_OK;
    if (status == REEL_END) {
        return reel_error_set(error, REEL_ERROR_IO, "the trace changed while it was being replayed");
    }
    return status == REEL_OK ? act(self, &message->request, error) : status;
}

static reel_status open_driver(server *self, reel_error *error) {
    const side_desc *desc = self->desc;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = desc->trace}, &self->reader, error);
    if (status == REEL_OK) {
        status = desc->driver ? reel_replayer_create(desc->driver, &self->replayer, error)
                              : drivers_open_reference(&(reference_driver){0}, &self->replayer, error);
    }
    if (status == REEL_OK) {
        side_driver *driver = &self->reply.driver;
        COPY_TEXT(driver->renderer, reel_replayer_renderer(self->replayer));
        COPY_TEXT(driver->version, reel_replayer_version(self->replayer));
        driver->canvas_samples = offer_cap(&self->replayer->resolver.offer, GL_SAMPLES);
        driver->buffer_samples = offer_cap(&self->replayer->resolver.offer, GL_MAX_SAMPLES);
    }
    return status;
}

/* Sends the last reply, and takes the next request. The time between is not the driver's. */
static bool exchange(server *self, reel_status status, side_message *message) {
    self->reply.failure.status = status;
    watch_show_waiting(watch_of_this_process, true);
    bool goes_on = send_all(self, &self->reply, sizeof self->reply) &&
                   send_all(self, self->data.data.data, content_size(&self->reply.shape)) &&
                   status == REEL_OK && receive(self, message, sizeof *message);
    self->data.data.size = 0;
    goes_on = goes_on && (message->size == 0 || bytes_extend(&self->data.data, message->size)) &&
              receive(self, self->data.data.data, message->size);
    watch_show_waiting(watch_of_this_process, false);
    return goes_on;
}

int side_serve(void *user) {
    const side *own = user;
    server self = {&own->desc, own->socket, own->process.shared};
    reel_status status = open_driver(&self, &self.reply.failure);
    for (side_message message; exchange(&self, status, &message);) {
        status = answer(&self, &message, &self.reply.failure);
    }
    _exit(0); /* The caller's exit handlers are not the child's to run. */
}
