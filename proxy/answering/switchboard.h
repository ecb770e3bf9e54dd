/* The conversations of a proxy that has an answerer, each joined to its websocket and its process. */
#ifndef ANSWERING_SWITCHBOARD_H
#define ANSWERING_SWITCHBOARD_H

#include "answering/conversation.h"

#include <libwebsockets.h>

#define SWITCHBOARD_PROTOCOL "answerer"

enum {
    SWITCHBOARD_MAX_LINES = 128
};

typedef struct line {
    struct line *next;
    struct switchboard *all;
    uint64_t page;
    conversation talk;
    struct lws *websocket; /* NULL until it has connected, and once it has closed. */
    struct lws *process;   /* The same, from the first record on. */
    double active_at;
} line;

/* Set `desc` and `host`, and initialise `requests`. */
typedef struct switchboard {
    const reel_proxy_desc *desc;
    struct lws_vhost *host;
    desk requests;
    line *first;
    uint64_t received; /* Bytes of records, from all pages so far. */
    bool is_stopping;
} switchboard;

/* For a websocket's binary messages. The first finds its line. False: close the connection. */
bool switchboard_receive(switchboard *all, struct lws *websocket, line **own, const bytes *message);

/* For libwebsockets' callbacks. Those with a result give -1 to close the connection. */
int line_send_next(line *own);
void line_hang_up(line *own);
int switchboard_on_process_event(struct lws *process, enum lws_callback_reasons reason, void *user,
                                 void *data, size_t size);

/* Deals with the requests that wait at the desk. */
void switchboard_serve(switchboard *all);
void switchboard_tick(switchboard *all);

/* Each process runs what it has got, and finishes. */
void switchboard_stop(switchboard *all);

/* The conversations whose process is still at work, although their websocket has gone. */
size_t switchboard_count_orphans(const switchboard *all);

/* Ends every conversation. Free the switchboard once libwebsockets has closed the connections. */
void switchboard_end(switchboard *all, const char *reason);
void switchboard_free(switchboard *all);

#endif
