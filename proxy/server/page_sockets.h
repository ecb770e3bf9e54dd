/* The shim's websockets: each feeds a page load, and sends its acknowledgements and the request to stop. */
#ifndef SERVER_PAGE_SOCKETS_H
#define SERVER_PAGE_SOCKETS_H

#include "answering/switchboard.h"

#include <libwebsockets.h>

enum {
    PAGE_SOCKETS_MAX = 64
};

#define PAGE_SOCKETS_FULL "refused a page: 64 are connected already"

/* libwebsockets allocates a zeroed one with each connection. */
typedef struct page_socket {
    struct lws *connection; /* NULL unless it is among the page_sockets. */
    struct page_socket *next;
    uint64_t acknowledged;
    bool needs_stop;
    page_load page;

    /* With an answerer, `page` takes only the text messages. */
    line *own;
    bytes message;
} page_socket;

/* Set `desc` and `lines`, and leave the rest zero. */
typedef struct page_sockets {
    const reel_proxy_desc *desc;
    switchboard *lines; /* NULL without an answerer. */
    page_socket *first;
    uint64_t received; /* Bytes of records, from all pages so far. */
    bool stopping;
} page_sockets;

/* For libwebsockets' callbacks. The first two give -1 to close the connection. */
int page_sockets_admit(page_sockets *all, struct lws *connection, page_socket *socket);
int page_socket_send_next(page_socket *socket);
void page_sockets_receive(page_sockets *all, page_socket *socket, const void *data, size_t size);
void page_sockets_remove(page_sockets *all, page_socket *socket);

void page_sockets_tick(page_sockets *all);

/* Asks the pages, and any that connect later, to send the rest. */
void page_sockets_stop(page_sockets *all);

/* Ends every page load, and leaves the connections to libwebsockets. */
void page_sockets_end(page_sockets *all, const char *lost);

size_t page_sockets_count(const page_sockets *all);

#endif
