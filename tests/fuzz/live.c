/*
 * The input is a running page's stream. It goes through a conversation to a session and back, in pieces that
 * overlap. The sink must then have got what the session ran. The input is also tried as the session's
 * replies.
 */
#include "target.h"

#include "answering/conversation.h"
#include "live/session.h"

#include <sys/param.h>

typedef struct outcome {
    conversation talk;
    uint64_t calls;
} outcome;

static reel_status take_record(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    ((outcome *)user)->calls += !(record->function->flags & REEL_FLAG_EVENT);
    return REEL_OK;
}

static reel_status open_sink(void *user, reel_sink *sink, reel_error *error) {
    (void)error;
    *sink = (reel_sink){.user = user, .record = take_record};
    return REEL_OK;
}

static void hear(conversation *talk, const void *data, size_t size) {
    void *room = size > 0 ? conversation_reply_room(talk, size) : NULL;
    if (room) {
        memcpy(room, data, size);
        conversation_hear(talk, size);
    }
    size_t length;
    for (char *reply; (reply = conversation_next_reply(talk, &length));) {
        must_hold(length >= sizeof(reply_header) && length % 4 == 0, "a reply is whole words");
        memset(reply - CONVERSATION_HEADROOM, 0, CONVERSATION_HEADROOM + length);
    }
}

static bool send_reply(void *user, struct iovec *parts, int count) {
    for (int i = 0; i < count; i++) {
        hear(user, parts[i].iov_base, parts[i].iov_len);
    }
    return true;
}

static void receive(conversation *talk, const uint8_t *data, size_t start, size_t end) {
    bytes message = {0};
    bytes_append(&message, &(request_header){.offset = start}, sizeof(request_header));
    bytes_append(&message, data + start, end - start);
    conversation_receive(talk, &message);
    bytes_free(&message);
}

static void converse(const uint8_t *data, size_t size) {
    static live_session session;
    outcome seen = {0};
    reel_proxy_desc proxy = {.user = &seen, .open_sink = open_sink};
    conversation *talk = &seen.talk;
    talk->page.desc = &proxy;
    live_session_desc desc = {{.replayer.no_gl = true, .records = true}, offer_minimum(), talk, send_reply};
    desc.offer.version = 2;
    desc.offer.extensions = ((uint64_t)1 << API_EXTENSION_COUNT) - 1;
    offer_set_cap(&desc.offer, GL_MAX_RENDERBUFFER_SIZE, 256);
    reel_status status = live_session_open(&session, &desc, NULL);
    must_hold(status == REEL_OK, "the session opens");
    size_t step = 1 + size / 8 + data[size - 1] % 13;
    for (size_t at = 0; at < size && status == REEL_OK; at += step) {
        receive(talk, data, at / 2, MIN(at + step, size));
        size_t length;
        const char *unwritten = conversation_unwritten(talk, &length);
        must_hold(length == MIN(step, size - at) && memcmp(unwritten, data + at, length) == 0,
                  "the process gets each byte once");
        talk->written += length;
        reel_error error;
        status = live_session_feed(&session, data + at, length, &error);
    }
    if (status == REEL_OK) {
        live_reply(&session, REPLY_END, (struct iovec){0}, (struct iovec){0});
        must_hold(talk->has_ended && seen.calls == session.stream.cursor.calls, "the sink has every call");
    }
    conversation_end(talk, NULL);
    conversation_free(talk);
    live_session_close(&session);
}

static void hear_noise(const uint8_t *data, size_t size) {
    outcome seen = {0};
    reel_proxy_desc proxy = {.user = &seen, .open_sink = open_sink};
    seen.talk.page.desc = &proxy;
    receive(&seen.talk, data, 0, size);
    seen.talk.written = size;
    hear(&seen.talk, data, size);
    conversation_end(&seen.talk, NULL);
    conversation_free(&seen.talk);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && size <= REQUEST_MAX_SIZE) {
        converse(data, size);
        hear_noise(data, size);
    }
    return 0;
}
