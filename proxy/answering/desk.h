/*
 * A page without shared memory waits for its answers in HTTP requests. Each has a thread, which leaves the
 * request at this desk and sleeps until the proxy's own thread has dealt with it.
 */
#ifndef ANSWERING_DESK_H
#define ANSWERING_DESK_H

#include "codec/dialogue.h"
#include "http/exchange.h"

#include <pthread.h>

enum {
    REQUEST_MAX_SIZE = 4 << 20
};

static inline request_header header_of(const bytes *request) {
    request_header header;
    memcpy(&header, request->data, sizeof header);
    return header;
}

/* It lives on its thread's stack until it is released. */
typedef struct visitor {
    struct visitor *next;
    bytes request; /* Its body. From a shim, a request_header and records. */
    bytes reply;
    bool is_released;
} visitor;

typedef struct desk {
    pthread_mutex_t lock;
    pthread_cond_t released;
    visitor *arrived;
    bool is_closed;
    void (*wake)(void *user); /* Called from any thread when a visitor has arrived. */
    void *user;
} desk;

void desk_init(desk *self, void (*wake)(void *user), void *user);
void desk_destroy(desk *self);

/* For the threads. These return once they have responded. */
void desk_answer_request(desk *self, http_exchange *exchange, size_t least_size);
void desk_await_socket(desk *self, http_exchange *exchange, uint64_t page);

/* NULL when nobody has arrived. The caller must release the visitor. */
visitor *desk_take(desk *self);
void desk_release(desk *self, visitor *guest);

/* Sends away those who wait here, and all who come later. */
void desk_close(desk *self);

#endif
