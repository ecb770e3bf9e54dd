/* What a session sends. */
#include "live/session.h"

void live_reply(live_session *self, reply_kind kind, struct iovec head, struct iovec rest) {
    size_t size = head.iov_len + rest.iov_len;
    uint32_t zeros = 0;
    /* A warning may come before the amendment of its record, so it reports no progress. */
    self->reported = kind == REPLY_WARNING ? self->reported : self->stream.record_end;
    reply_header header = {kind, (uint32_t)size, self->reported};
    struct iovec parts[LIVE_MAX_REPLY_PARTS] = {
        {&header, sizeof header}, head, rest, {&zeros, reply_padded_size(size) - size}};
    self->is_unheard = self->is_unheard || !self->desc.send(self->desc.user, parts, LIVE_MAX_REPLY_PARTS);
}

void live_warn(live_session *self, const char *text) {
    live_reply(self, REPLY_WARNING, (struct iovec){(void *)text, strlen(text)}, (struct iovec){0});
}

reel_status live_amend(live_session *self, const reel_record *records, size_t count, reel_error *error) {
    if (!self->desc.options.records) {
        return REEL_OK;
    }
    self->amendment.size = 0;
    for (size_t i = 0; i < count; i++) {
        reel_status status = codec_encode(&records[i], &self->amendment, NULL, error);
        if (status != REEL_OK) {
            return status;
        }
    }
    live_reply(self, REPLY_AMENDMENT, (struct iovec){&self->stream.record_start, sizeof(uint64_t)},
               (struct iovec){self->amendment.data, self->amendment.size});
    return REEL_OK;
}
