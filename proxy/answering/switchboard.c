/* Finds each message's conversation, and moves its bytes as the sockets allow. */
#include "answering/switchboard.h"

#include "base/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

enum {
    READ_BYTES = 256 << 10,
    SOCKET_SECONDS = 2, /* How long a page's parser is held for its websocket. */
    IDLE_SECONDS = 120, /* After which a page without one is taken to have gone. */
};

_Static_assert(LWS_PRE <= CONVERSATION_HEADROOM, "libwebsockets writes its header before the reply");

/* NULL when there are too many. */
static line *find_line(switchboard *all, uint64_t page) {
    size_t count = 0;
    for (line *each = all->first; each; each = each->next, count++) {
        if (each->page == page) {
            return each;
        }
    }
    line *added = count < SWITCHBOARD_MAX_LINES ? calloc(1, sizeof *added) : NULL;
    if (!added) {
        proxy_notify(all->desc, REEL_NOTICE_REQUEST, "refused a page: too many are running");
        return NULL;
    }
    *added = (line){all->first, all, page, {.page.desc = all->desc, .requests = &all->requests}};
    all->first = added;
    if (all->is_stopping) {
        conversation_end(&added->talk, NULL);
    }
    return added;
}

static void start_process(line *self) {
    const reel_answerer *answerer = self->all->desc->answerer;
    lws_sock_file_fd_type end;
    reel_error error;
    if (answerer->open(answerer->user, &end.filefd, &error) != REEL_OK) {
        conversation_end(&self->talk, error.message);
        return;
    }
    self->process =
        lws_adopt_descriptor_vhost(self->all->host, LWS_ADOPT_RAW_FILE_DESC, end, SWITCHBOARD_PROTOCOL, NULL);
    if (self->process) {
        lws_set_opaque_user_data(self->process, self);
    } else {
        conversation_end(&self->talk, "cannot start the back end: out of file descriptors");
    }
}

/* If the process has died, its socket still has its last reply to be read. */
static void write_to_process(line *self) {
    conversation *talk = &self->talk;
    int socket = lws_get_socket_fd(self->process);
    size_t size;
    const char *data = conversation_unwritten(talk, &size);
    ssize_t written = data && !talk->has_ended ? send(socket, data, size, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
    bool is_blocked = written < 0 && (errno == EAGAIN || errno == EINTR);
    talk->written += written > 0 ? (size_t)written : 0;
    if (!talk->has_ended && (is_blocked || (written > 0 && talk->written < talk->received))) {
        lws_callback_on_writable(self->process);
    } else if (talk->is_stopping || talk->has_ended) {
        shutdown(socket, talk->has_ended ? SHUT_RDWR : SHUT_WR);
    }
}

static bool awaits_socket(const line *self) {
    return self->talk.waiter && header_of(&self->talk.waiter->request).wait == WAIT_FOR_SOCKET;
}

/* An answer cannot be sent without a websocket, and the page may be asking after its line was forgotten. */
static bool waits_in_vain(const line *self) {
    const visitor *waiter = self->talk.waiter;
    return waiter && !self->websocket && header_of(&waiter->request).wait == WAIT_FOR_ANSWER_SENT;
}

/* After any change to a conversation. */
static void follow(line *self) {
    conversation *talk = &self->talk;
    if (!self->process && !talk->has_ended && talk->received > 0) {
        start_process(self);
    }
    if (self->process) {
        write_to_process(self);
    } else if (talk->is_stopping) {
        conversation_end(talk, NULL);
    }
    if (self->websocket && awaits_socket(self)) {
        conversation_release_waiter(talk);
    }
    if (self->websocket && (conversation_has_replies(talk) || talk->has_ended)) {
        lws_callback_on_writable(self->websocket);
    }
}

static void take_message(line *self, const bytes *message) {
    self->active_at = clock_seconds();
    self->all->received += conversation_receive(&self->talk, message);
    follow(self);
}

bool switchboard_receive(switchboard *all, struct lws *websocket, line **own, const bytes *message) {
    if (message->size < sizeof(request_header)) {
        proxy_notify(all->desc, REEL_NOTICE_REQUEST,
                     "the page sent a message that is not part of the protocol");
        return false;
    }
    if (!*own) {
        line *found = find_line(all, header_of(message).page);
        if (!found || found->websocket) {
            return false;
        }
        found->websocket = websocket;
        *own = found;
    }
    take_message(*own, message);
    return true;
}

void switchboard_serve(switchboard *all) {
    for (visitor *guest; (guest = desk_take(&all->requests));) {
        request_header header = header_of(&guest->request);
        line *found = find_line(all, header.page);
        if (!found) {
            guest->reply.failed = true;
            desk_release(&all->requests, guest);
            continue;
        }
        take_message(found, &guest->request);
        conversation_await(&found->talk, guest);
        follow(found);
    }
}

int line_send_next(line *own) {
    size_t size;
    unsigned char *reply = conversation_next_reply(&own->talk, &size);
    if (!reply && own->talk.has_ended) {
        lws_close_reason(own->websocket, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return -1;
    }
    if (conversation_has_replies(&own->talk) || own->talk.has_ended) {
        lws_callback_on_writable(own->websocket);
    }
    return reply && lws_write(own->websocket, reply, size, LWS_WRITE_BINARY) < 0 ? -1 : 0;
}

void line_hang_up(line *own) {
    own->websocket = NULL;
    own->talk.is_stopping = true;
    follow(own);
}

static int read_from_process(line *self) {
    void *room = conversation_reply_room(&self->talk, READ_BYTES);
    ssize_t size = room ? recv(lws_get_socket_fd(self->process), room, READ_BYTES, MSG_DONTWAIT) : 0;
    if (size > 0) {
        conversation_hear(&self->talk, (size_t)size);
        follow(self);
    }
    return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR)) ? 0 : -1;
}

int switchboard_on_process_event(struct lws *process, enum lws_callback_reasons reason, void *user,
                                 void *data, size_t size) {
    (void)user;
    (void)data;
    (void)size;
    bool is_ours = reason == LWS_CALLBACK_RAW_RX_FILE || reason == LWS_CALLBACK_RAW_WRITEABLE_FILE ||
                   reason == LWS_CALLBACK_RAW_CLOSE_FILE;
    line *self = is_ours ? lws_get_opaque_user_data(process) : NULL;
    if (self && reason == LWS_CALLBACK_RAW_RX_FILE) {
        return read_from_process(self);
    }
    if (self && reason == LWS_CALLBACK_RAW_CLOSE_FILE) {
        self->process = NULL;
        conversation_end(&self->talk, "the back end's process has gone without a word");
    }
    if (self) {
        follow(self);
    }
    return 0;
}

static void free_line(line **link) {
    line *gone = *link;
    *link = gone->next;
    conversation_free(&gone->talk);
    free(gone);
}

void switchboard_tick(switchboard *all) {
    for (line **link = &all->first; *link;) {
        line *each = *link;
        double idle = clock_seconds() - each->active_at;
        page_load_tick(&each->talk.page);
        if (each->talk.page.ended) {
            conversation_end(&each->talk, "the recording has failed");
        }
        if ((awaits_socket(each) || waits_in_vain(each)) && idle > SOCKET_SECONDS) {
            conversation_release_waiter(&each->talk);
        }
        each->talk.is_stopping |= !each->websocket && !each->talk.waiter && idle > IDLE_SECONDS;
        follow(each);
        /* One that has ended stays a little, to tell a page that has yet to connect why. */
        if (each->talk.has_ended && !each->websocket && !each->process && idle > SOCKET_SECONDS) {
            free_line(link);
        } else {
            link = &each->next;
        }
    }
}

void switchboard_stop(switchboard *all) {
    all->is_stopping = true;
    for (line *each = all->first; each; each = each->next) {
        each->talk.is_stopping = true;
        follow(each);
    }
}

size_t switchboard_count_orphans(const switchboard *all) {
    size_t count = 0;
    for (const line *each = all->first; each; each = each->next) {
        count += each->process && !each->websocket && !each->talk.has_ended;
    }
    return count;
}

void switchboard_end(switchboard *all, const char *reason) {
    desk_close(&all->requests);
    for (line *each = all->first; each; each = each->next) {
        conversation_end(&each->talk, each->process ? reason : NULL);
    }
}

void switchboard_free(switchboard *all) {
    while (all->first) {
        free_line(&all->first);
    }
    desk_destroy(&all->requests);
}
