/* Takes the messages of one page's shim: records for its sink, and notices. */
#include "server/page_load.h"

#include "base/json_reader.h"

#include <math.h>
#include <string.h>

enum {
    BLANK_SIZE = 1 << 20,
    BLANK_PIECE_SIZE = 16 << 10,
};

/* Opens the caller's sink only for a good record, so that noise never makes a file. */
static reel_status deliver_opening(void *user, const reel_record *record, reel_error *error) {
    page_load *page = user;
    if (!page->sink.record) {
        page->asked_for_sink = true;
        reel_sink sink = {0};
        reel_status status = page->desc->open_sink(page->desc->user, &sink, error);
        if (status != REEL_OK) {
            return status;
        }
        if (!sink.record) {
            return reel_error_set(error, REEL_ERROR_ARGUMENT,
                                  "open_sink gave a sink with no record function");
        }
        page->sink = sink;
    }
    return page->sink.record(page->sink.user, record, error);
}

void page_load_add_records(page_load *page, const void *data, size_t size) {
    if (page->ended) {
        return;
    }
    const reel_sink opening = {.user = page, .record = deliver_opening};
    const reel_sink *sink = page->sink.record ? &page->sink : &opening;
    reel_error error;
    error.message[0] = '\0';
    page->received += size;
    if (record_stream_feed(&page->stream, data, size, sink, &error) != REEL_OK) {
        if (!page->asked_for_sink) {
            proxy_notify(page->desc, REEL_NOTICE_REQUEST, error.message);
        }
        page_load_end(page, error.message);
    }
}

static void receive_blank(page_load *page, double word) {
    if (!(word >= 0 && word <= UINT32_MAX && word == floor(word))) {
        page_load_end(page, "the page sent a blank with no 32-bit word");
        return;
    }
    uint32_t words[BLANK_PIECE_SIZE / sizeof(uint32_t)];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = (uint32_t)word;
    }
    for (size_t done = 0; done < BLANK_SIZE; done += sizeof words) {
        page_load_add_records(page, words, sizeof words);
    }
}

static const char *member_text(const cJSON *message, const char *name, const char *absent) {
    const char *text = cJSON_GetStringValue(json_member(message, name));
    return text && *text ? text : absent;
}

static void receive_text(page_load *page) {
    cJSON *message = json_parse(page->text, page->message_size);
    const char *type = member_text(message, "type", NULL);
    if (!type) {
        page_load_end(page, "the page sent a text message that is not part of the protocol");
    } else if (strcmp(type, "end") == 0) {
        bool whole = record_stream_is_between_records(&page->stream);
        page_load_end(page, whole ? NULL : "the page ended in the middle of a record");
    } else if (strcmp(type, "blank") == 0) {
        receive_blank(page, cJSON_GetNumberValue(json_member(message, "word")));
    } else if (strcmp(type, "lost") == 0) {
        const char *reason = member_text(message, "reason", "the shim gave up");
        if (!page->sink.record) {
            proxy_notify(page->desc, REEL_NOTICE_WARNING, reason);
        }
        page_load_end(page, reason);
    } else if (strcmp(type, "webgl2") == 0) {
        proxy_notify(page->desc, REEL_NOTICE_WEBGL2, "the page asked for WebGL 2");
    } else if (strcmp(type, "warning") == 0) {
        proxy_notify(page->desc, REEL_NOTICE_WARNING,
                     member_text(message, "text", "the shim gave a warning"));
    }
    cJSON_Delete(message);
}

void page_load_receive(page_load *page, const message_piece *piece) {
    if (page->ended) {
        return;
    }
    size_t room = (piece->binary ? PAGE_MAX_BINARY_MESSAGE : PAGE_MAX_TEXT_MESSAGE) - page->message_size;
    if (piece->size > room || piece->announced > room - piece->size) {
        const char *reason = piece->binary ? "the page sent a message past the limit of 4 MiB"
                                           : "the page sent a text message past the limit of 4 KiB";
        proxy_notify(page->desc, REEL_NOTICE_REQUEST, reason);
        page_load_end(page, reason);
        return;
    }
    if (piece->size > 0 && piece->binary) {
        page_load_add_records(page, piece->data, piece->size);
    } else if (piece->size > 0) {
        memcpy(page->text + page->message_size, piece->data, piece->size);
    }
    page->message_size += piece->size;
    if (piece->last) {
        if (!piece->binary) {
            receive_text(page);
        }
        page->message_size = 0;
    }
}

void page_load_tick(page_load *page) {
    reel_error error = {0};
    if (!page->ended && page->sink.tick && page->sink.tick(page->sink.user, &error) != REEL_OK) {
        page_load_end(page, error.message);
    }
}

void page_load_end(page_load *page, const char *lost) {
    if (page->ended) {
        return;
    }
    page->ended = true;
    reel_error error = {0};
    if (page->sink.close && page->sink.close(page->sink.user, lost, &error) != REEL_OK) {
        proxy_notify(page->desc, REEL_NOTICE_REQUEST, error.message);
    }
    record_stream_free(&page->stream);
}

void proxy_notify(const reel_proxy_desc *desc, reel_notice kind, const char *text) {
    if (desc->notice) {
        desc->notice(desc->user, kind, text);
    }
}
