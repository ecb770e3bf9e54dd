/* Carries a page's records to its process, the replies back, and both to its sink. */
#include "answering/conversation.h"

#include <sys/param.h>

enum {
    /* One record or answer of the largest size, and what the shim sends ahead. */
    MAX_HELD = CODEC_MAX_RECORD + (64 << 20),
    MAX_REPLIES = (1 << 30) + (256 << 20),
    KEPT_CAPACITY = 16 << 20,
};

/* Drops bytes from a buffer once they are most of it, so that each is moved at most once on average. */
static size_t compact(bytes *buffer, size_t kept, size_t used) {
    size_t dropped = used - kept;
    if (dropped == 0 || dropped < buffer->size - used) {
        return 0;
    }
    memmove(buffer->data + kept, buffer->data + used, buffer->size - used);
    buffer->size -= dropped;
    if (buffer->size == kept && buffer->capacity > KEPT_CAPACITY) {
        bytes_free(buffer);
        bytes_extend(buffer, kept);
    }
    return dropped;
}

size_t conversation_receive(conversation *self, const bytes *message) {
    request_header header = header_of(message);
    size_t length = message->size - sizeof header;
    if (self->is_stopping || self->has_ended || length == 0) {
        return 0;
    }
    if (header.offset > self->received) {
        conversation_end(self, "a part of the page's stream is missing");
        return 0;
    }
    size_t known = (size_t)MIN(self->received - header.offset, length);
    if (self->received - self->stored + length > MAX_HELD) {
        conversation_end(self, "the page sent more than it may without waiting for the back end");
        return 0;
    }
    if (!bytes_append(&self->held, message->data + sizeof header + known, length - known)) {
        conversation_end(self, "out of memory");
        return 0;
    }
    self->received += length - known;
    return length - known;
}

void conversation_release_waiter(conversation *self) {
    if (self->waiter) {
        desk_release(self->requests, self->waiter);
        self->waiter = NULL;
    }
}

static bool waits_for(const conversation *self, request_wait wait) {
    return self->waiter && header_of(&self->waiter->request).wait == wait;
}

static void settle_waiter(conversation *self) {
    if (self->waiter && self->has_ended) {
        bytes_append(&self->waiter->reply, self->last_reply.data, self->last_reply.size);
        conversation_release_waiter(self);
    } else if (waits_for(self, WAIT_FOR_ANSWER_SENT)) {
        /* The count goes round. */
        if ((int32_t)(self->answers - header_of(&self->waiter->request).answers) >= 0) {
            conversation_release_waiter(self);
        }
    } else if (!waits_for(self, WAIT_FOR_ANSWER) && !waits_for(self, WAIT_FOR_SOCKET)) {
        conversation_release_waiter(self);
    }
}

void conversation_await(conversation *self, visitor *guest) {
    conversation_release_waiter(self);
    self->waiter = guest;
    settle_waiter(self);
}

static void store_up_to(conversation *self, uint64_t place) {
    if (place > self->stored && place <= self->written) {
        page_load_add_records(&self->page, self->held.data + (self->stored - self->held_from),
                              (size_t)(place - self->stored));
        self->stored = place;
    }
}

static void amend(conversation *self, const reply_header *header, const char *body) {
    uint64_t start;
    if (header->size >= sizeof start && header->done >= self->stored && header->done <= self->written) {
        memcpy(&start, body, sizeof start);
        store_up_to(self, MIN(start, header->done));
        page_load_add_records(&self->page, body + sizeof start, header->size - sizeof start);
        self->stored = header->done;
    }
}

static void tell(conversation *self, const reply_header *header, const char *body) {
    bytes text = {0};
    bytes_append(&text, body, header->size);
    if (header->kind == REPLY_WARNING) {
        proxy_notify(self->page.desc, REEL_NOTICE_REQUEST, bytes_text(&text));
    } else {
        conversation_end(self, header->size > 0 ? bytes_text(&text) : NULL);
    }
    bytes_free(&text);
}

/* Marks it as not for the websocket, if it is not. */
static void take_reply(conversation *self, reply_header header, char *reply, size_t size) {
    const char *body = reply + sizeof header;
    if (header.kind == REPLY_AMENDMENT) {
        amend(self, &header, body);
    }
    store_up_to(self, header.done);
    if (header.kind == REPLY_END || header.kind == REPLY_WARNING) {
        tell(self, &header, body);
    }
    if (self->has_ended) {
        return;
    }
    self->answers += header.kind == REPLY_ANSWER;
    if (header.kind == REPLY_ANSWER && waits_for(self, WAIT_FOR_ANSWER)) {
        bytes_append(&self->waiter->reply, reply, size);
        conversation_release_waiter(self);
        header.kind = REPLY_NONE;
    }
    header.kind = header.kind < REPLY_END ? header.kind : REPLY_NONE;
    memcpy(reply, &header, sizeof header);
    self->parsed += size;
}

static void add_headroom(conversation *self) {
    if (self->replies.size == 0 && bytes_extend(&self->replies, CONVERSATION_HEADROOM)) {
        self->sent = self->parsed = CONVERSATION_HEADROOM;
    }
}

void *conversation_reply_room(conversation *self, size_t size) {
    if (self->has_ended) {
        return NULL;
    }
    add_headroom(self);
    size_t dropped = self->replies.failed ? 0 : compact(&self->replies, CONVERSATION_HEADROOM, self->sent);
    self->sent -= dropped;
    self->parsed -= dropped;
    if (self->replies.size > MAX_REPLIES || !bytes_reserve(&self->replies, size)) {
        conversation_end(self, "the page does not take what the back end sends it");
        return NULL;
    }
    return self->replies.data + self->replies.size;
}

/* Of the reply at that offset; 0 while it is not all there. */
static size_t whole_reply(const conversation *self, size_t offset, reply_header *header) {
    size_t available = self->replies.size - offset;
    if (available < sizeof *header) {
        return 0;
    }
    memcpy(header, self->replies.data + offset, sizeof *header);
    size_t size = sizeof *header + reply_padded_size(header->size);
    return size <= available ? size : 0;
}

void conversation_hear(conversation *self, size_t size) {
    self->replies.size += size;
    reply_header header;
    while (!self->has_ended && (size = whole_reply(self, self->parsed, &header)) > 0) {
        take_reply(self, header, self->replies.data + self->parsed, size);
    }
    self->held_from += compact(&self->held, 0, (size_t)(self->stored - self->held_from));
    if (self->page.ended) {
        conversation_end(self, "the recording has failed");
    }
    settle_waiter(self);
}

void *conversation_next_reply(conversation *self, size_t *size) {
    while (conversation_has_replies(self)) {
        reply_header header = {0};
        char *reply = self->replies.data + self->sent;
        *size = whole_reply(self, self->sent, &header);
        self->sent += *size;
        if (header.kind != REPLY_NONE) {
            return reply;
        }
    }
    return NULL;
}

void conversation_end(conversation *self, const char *reason) {
    if (self->has_ended) {
        return;
    }
    self->has_ended = true;
    if (reason && !self->page.ended) {
        proxy_notify(self->page.desc, REEL_NOTICE_LOST, reason);
    }
    page_load_end(&self->page, reason);
    const char *text = reason ? reason : "";
    reply_header header = {REPLY_END, (uint32_t)strlen(text), self->stored};
    bytes_append(&self->last_reply, &header, sizeof header);
    bytes_puts(&self->last_reply, text);
    bytes_append(&self->last_reply, &(uint32_t){0}, reply_padded_size(header.size) - header.size);

    /* It takes the place of any reply that was still arriving. */
    self->replies.size = self->parsed;
    add_headroom(self);
    if (!self->last_reply.failed &&
        bytes_append(&self->replies, self->last_reply.data, self->last_reply.size)) {
        self->parsed = self->replies.size;
    }
    settle_waiter(self);
}

void conversation_free(conversation *self) {
    bytes_free(&self->held);
    bytes_free(&self->replies);
    bytes_free(&self->last_reply);
}
