/* One page load's side of docs/protocol.md, apart from the socket that carries it. */
#ifndef SERVER_PAGE_LOAD_H
#define SERVER_PAGE_LOAD_H

#include "codec/stream.h"

#include <glreel/proxy.h>

enum {
    PAGE_MAX_BINARY_MESSAGE = 4 << 20,
    PAGE_MAX_TEXT_MESSAGE = 4 << 10,
};

/* Set `desc`, of which only the callbacks are used, and leave the rest zero. */
typedef struct page_load {
    const reel_proxy_desc *desc;
    record_stream stream;
    reel_sink sink; /* Its `record` is NULL before the first record. */
    bool asked_for_sink;
    bool ended;
    uint64_t received;
    size_t message_size;
    char text[PAGE_MAX_TEXT_MESSAGE];
} page_load;

typedef struct message_piece {
    const void *data;
    size_t size;
    size_t announced; /* Bytes of the message that are known to follow. */
    bool binary;
    bool last;
} message_piece;

/* These may end the page load, and do nothing once it has ended. */
void page_load_receive(page_load *page, const message_piece *piece);
void page_load_add_records(page_load *page, const void *data, size_t size);
void page_load_tick(page_load *page);

/* Closes the sink and frees everything. `lost` is NULL after a whole stream. */
void page_load_end(page_load *page, const char *lost);

void proxy_notify(const reel_proxy_desc *desc, reel_notice kind, const char *text);

#endif
