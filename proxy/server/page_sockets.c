/* Reads from the websockets of the pages, acknowledges what came, and asks them to stop. */
#include "server/page_sockets.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

enum {
    ACKNOWLEDGE_BYTES = 4 << 20 /* A quarter of what the shim sends ahead. */
};

int page_sockets_admit(page_sockets *all, struct lws *connection, page_socket *socket) {
    if (page_sockets_count(all) == PAGE_SOCKETS_MAX) {
        proxy_notify(all->desc, REEL_NOTICE_REQUEST, PAGE_SOCKETS_FULL);
        return -1;
    }
    socket->connection = connection;
    socket->needs_stop = all->stopping;
    lws_callback_on_writable(connection);
    socket->page.desc = all->desc;
    socket->next = all->first;
    all->first = socket;
    proxy_notify(all->desc, REEL_NOTICE_PAGE, "a page connected");
    return 0;
}

void page_sockets_remove(page_sockets *all, page_socket *socket) {
    page_load_end(&socket->page, "the page's connection closed before it had sent everything");
    if (socket->own) {
        line_hang_up(socket->own);
    }
    bytes_free(&socket->message);
    socket->connection = NULL;
    page_socket **link = &all->first;
    while (*link && *link != socket) {
        link = &(*link)->next;
    }
    if (*link) {
        *link = socket->next;
    }
}

static bool has_much_to_acknowledge(const page_socket *socket) {
    return socket->page.received - socket->acknowledged >= ACKNOWLEDGE_BYTES;
}

static void receive_request(switchboard *lines, page_socket *socket, const message_piece *piece) {
    bytes *message = &socket->message;
    bool is_good = !socket->page.ended && piece->size <= REQUEST_MAX_SIZE - message->size &&
                   bytes_append(message, piece->data, piece->size);
    if (is_good && piece->last) {
        is_good = switchboard_receive(lines, socket->connection, &socket->own, message);
        message->size = 0;
    }
    if (!is_good) {
        page_load_end(&socket->page, NULL);
        lws_callback_on_writable(socket->connection);
    }
}

void page_sockets_receive(page_sockets *all, page_socket *socket, const void *data, size_t size) {
    struct lws *connection = socket->connection;
    message_piece piece = {
        .data = data,
        .size = size,
        .announced = lws_remaining_packet_payload(connection),
        .binary = lws_frame_is_binary(connection),
    };
    piece.last = piece.announced == 0 && lws_is_final_fragment(connection);
    if (all->lines && piece.binary) {
        receive_request(all->lines, socket, &piece);
        return;
    }
    uint64_t before = socket->page.received;
    page_load_receive(&socket->page, &piece);
    all->received += socket->page.received - before;
    if (has_much_to_acknowledge(socket) || socket->page.ended) {
        lws_callback_on_writable(connection);
    }
}

/*
 * Writing to a page that has gone resets its connection, and libwebsockets closes one whose write fails
 * without reading the rest. So reading comes first, unless the page may be waiting for an answer.
 */
static bool must_read_first(const page_socket *socket) {
    struct pollfd input = {.fd = lws_get_socket_fd(socket->connection), .events = POLLIN | POLLRDHUP};
    if (socket->page.ended || poll(&input, 1, 0) <= 0) {
        return false;
    }
    bool has_gone = input.revents != POLLIN;
    return has_gone || !(socket->needs_stop || has_much_to_acknowledge(socket));
}

/* libwebsockets allows one write for each callback, and itself keeps what the socket does not take. */
int page_socket_send_next(page_socket *socket) {
    unsigned char buffer[LWS_PRE + 64];
    char *text = (char *)buffer + LWS_PRE;
    int length = 0;
    if (socket->own && !socket->page.ended) {
        return line_send_next(socket->own);
    }
    if (must_read_first(socket)) {
        lws_callback_on_writable(socket->connection);
        return 0;
    }
    if (socket->acknowledged < socket->page.received) {
        socket->acknowledged = socket->page.received;
        length = snprintf(text, 64, "{\"type\":\"ack\",\"bytes\":%" PRIu64 "}", socket->acknowledged);
    } else if (socket->page.ended) {
        lws_close_reason(socket->connection, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return -1;
    } else if (socket->needs_stop) {
        socket->needs_stop = false;
        length = snprintf(text, 64, "{\"type\":\"stop\"}");
    } else {
        return 0;
    }
    if (socket->needs_stop || socket->page.ended) {
        lws_callback_on_writable(socket->connection);
    }
    return lws_write(socket->connection, buffer + LWS_PRE, length, LWS_WRITE_TEXT) < length ? -1 : 0;
}

void page_sockets_tick(page_sockets *all) {
    for (page_socket *socket = all->first; socket; socket = socket->next) {
        page_load_tick(&socket->page);
        if (socket->page.ended || socket->acknowledged < socket->page.received) {
            lws_callback_on_writable(socket->connection);
        }
    }
}

void page_sockets_stop(page_sockets *all) {
    if (all->lines) {
        switchboard_stop(all->lines);
        return;
    }
    for (page_socket *socket = all->first; socket && !all->stopping; socket = socket->next) {
        socket->needs_stop = true;
        lws_callback_on_writable(socket->connection);
    }
    all->stopping = true;
}

void page_sockets_end(page_sockets *all, const char *lost) {
    for (page_socket *socket = all->first; socket; socket = socket->next) {
        page_load_end(&socket->page, lost);
    }
}

size_t page_sockets_count(const page_sockets *all) {
    size_t count = 0;
    for (const page_socket *socket = all->first; socket; socket = socket->next) {
        count++;
    }
    return count;
}
