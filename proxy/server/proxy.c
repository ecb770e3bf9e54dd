/*
 * The event loop, on libwebsockets. It accepts connections and gives each to a thread (clients.h), which
 * reads the request and guards it. The shim's websockets come back here, to be run by libwebsockets.
 *
 * Its HTTP server is not used, because it cannot pass a request on as it came: it decodes and rewrites the
 * path, turning "+" into a space, knows a fixed set of methods, and takes no chunked request body.
 */
#include "server/clients.h"
#include "server/listener.h"
#include "server/page_load.h"

#include <errno.h>
#include <inttypes.h>
#include <libwebsockets.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_PAGES = 64,
    RECEIVE_BUFFER_SIZE = 256 << 10,
    ACKNOWLEDGE_BYTES = 4 << 20, /* A quarter of what the shim sends ahead. */
    TICK_MICROSECONDS = 100000,
};

typedef struct page_socket {
    struct lws *connection;
    struct page_socket *next;
    uint64_t acknowledged;
    bool needs_stop;
    page_load page;
} page_socket;

struct reel_proxy {
    lws_sorted_usec_list_t timer; /* First, so that its callback can find the proxy. */
    site served;
    clients http;
    int listener; /* Ours until libwebsockets has it. */
    struct lws_context *context;
    struct lws_vhost *host;
    page_socket *pages;
    uint64_t received;
    bool stopping;
    bytes address;
    bytes script_address;
};

static reel_proxy *proxy_of(struct lws *connection) {
    return lws_context_user(lws_get_context(connection));
}

static void unlink_page(reel_proxy *proxy, const page_socket *socket) {
    page_socket **link = &proxy->pages;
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

static void receive(reel_proxy *proxy, page_socket *socket, const void *data, size_t size) {
    struct lws *connection = socket->connection;
    message_piece piece = {
        .data = data,
        .size = size,
        .announced = lws_remaining_packet_payload(connection),
        .binary = lws_frame_is_binary(connection),
    };
    piece.last = piece.announced == 0 && lws_is_final_fragment(connection);
    uint64_t before = socket->page.received;
    page_load_receive(&socket->page, &piece);
    proxy->received += socket->page.received - before;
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
static int send_next(page_socket *socket) {
    unsigned char buffer[LWS_PRE + 64];
    char *text = (char *)buffer + LWS_PRE;
    int length = 0;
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

static int on_page_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *data,
                         size_t size) {
    page_socket *socket = user;
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED: {
        reel_proxy *proxy = proxy_of(connection);
        if (reel_proxy_page_count(proxy) == MAX_PAGES) {
            proxy_notify(&proxy->served.options, REEL_NOTICE_REQUEST,
                         "refused a page: 64 are connected already");
            return -1;
        }
        socket->connection = connection;
        socket->needs_stop = proxy->stopping;
        lws_callback_on_writable(connection);
        socket->page.desc = &proxy->served.options;
        socket->next = proxy->pages;
        proxy->pages = socket;
        proxy_notify(&proxy->served.options, REEL_NOTICE_PAGE, "a page connected");
        return 0;
    }
    case LWS_CALLBACK_RECEIVE:
        if (socket->connection) {
            receive(proxy_of(connection), socket, data, size);
        }
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return socket->connection ? send_next(socket) : -1;
    case LWS_CALLBACK_CLOSED:
        if (socket && socket->connection) {
            page_load_end(&socket->page, "the page's connection closed before it had sent everything");
            unlink_page(proxy_of(connection), socket);
            socket->connection = NULL;
        }
        return 0;
    case LWS_CALLBACK_HTTP:
        return -1;
    default:
        return 0;
    }
}

static int on_listener_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *data,
                             size_t size) {
    (void)user;
    (void)data;
    (void)size;
    if (reason == LWS_CALLBACK_RAW_RX_FILE) {
        reel_proxy *proxy = proxy_of(connection);
        int socket = accept4(lws_get_socket_fd(connection), NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0 && !clients_add(&proxy->http, socket)) {
            proxy_notify(&proxy->served.options, REEL_NOTICE_REQUEST,
                         "refused a connection: too many are open");
        }
    }
    return 0;
}

/* The first is the one that a websocket gets when it names none. */
static const struct lws_protocols protocols[] = {
    {.name = "page",
     .callback = on_page_event,
     .per_session_data_size = sizeof(page_socket),
     .rx_buffer_size = RECEIVE_BUFFER_SIZE},
    {.name = "listener", .callback = on_listener_event},
    {0},
};

static void on_timer(lws_sorted_usec_list_t *timer) {
    reel_proxy *proxy = (reel_proxy *)timer;
    for (page_socket *socket = proxy->pages; socket; socket = socket->next) {
        page_load_tick(&socket->page);
        if (socket->page.ended || socket->acknowledged < socket->page.received) {
            lws_callback_on_writable(socket->connection);
        }
    }
    clients_collect(&proxy->http);
    lws_sul_schedule(proxy->context, 0, timer, on_timer, TICK_MICROSECONDS);
    /* Timers run before lws_service waits, and it would otherwise wait a whole tick more. */
    lws_cancel_service(proxy->context);
}

static void wake(void *proxy) {
    lws_cancel_service(((reel_proxy *)proxy)->context);
}

static void read_letters(reel_proxy *proxy) {
    letter mail;
    while (clients_take_letter(&proxy->http, &mail)) {
        if (mail.socket >= 0) {
            /* On failure it closes the socket itself. */
            lws_adopt_socket_vhost_readbuf(proxy->host, mail.socket, mail.text.data, mail.text.size);
        } else {
            proxy_notify(&proxy->served.options, mail.kind, bytes_text(&mail.text));
        }
        bytes_free(&mail.text);
    }
}

static reel_status start_loop(reel_proxy *proxy, reel_error *error) {
    /* By default libwebsockets pings every five minutes, and drops a page that takes ten seconds to answer.
     */
    static const lws_retry_bo_t never_hang_up = {0};
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .pt_serv_buf_size = RECEIVE_BUFFER_SIZE,
        .fd_limit_per_thread = 2 * MAX_PAGES + CLIENTS_MAX_LETTERS,
        .retry_and_idle_policy = &never_hang_up,
        .gid = -1,
        .uid = -1,
        .user = proxy,
    };
    proxy->context = lws_create_context(&info);
    proxy->host = proxy->context ? lws_create_vhost(proxy->context, &info) : NULL;
    lws_sock_file_fd_type listener = {.filefd = proxy->listener};
    if (!proxy->host ||
        !lws_adopt_descriptor_vhost(proxy->host, LWS_ADOPT_RAW_FILE_DESC, listener, "listener", NULL)) {
        return error_set(error, REEL_ERROR_IO, "libwebsockets could not start");
    }
    proxy->listener = -1;
    lws_sul_schedule(proxy->context, 0, &proxy->timer, on_timer, TICK_MICROSECONDS);
    return REEL_OK;
}

static void make_address(bytes *out, const url *origin, const char *page, const char *token) {
    size_t length = strcspn(page, "#");
    url_append_origin(out, origin);
    bytes_append(out, page, length);
    if (*token) {
        bytes_printf(out, "%c" GUARD_TOKEN_NAME "=%s", memchr(page, '?', length) ? '&' : '?', token);
    }
    bytes_append(out, page + length, strlen(page + length) + 1);
}

static reel_status start(reel_proxy *proxy, const reel_proxy_desc *desc, reel_error *error) {
    site *served = &proxy->served;
    url origin;
    reel_status status = site_open(served, desc, error);
    if (status == REEL_OK) {
        status = listener_open(desc, &served->rules, &proxy->listener, &origin, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    make_address(&proxy->address, &origin, bytes_text(&served->first_page), served->rules.token);
    make_address(&proxy->script_address, &origin, SHIM_SCRIPT_PATH, served->rules.token);
    if (proxy->address.failed || proxy->script_address.failed || served->first_page.failed) {
        return error_out_of_memory(error);
    }
    return start_loop(proxy, error);
}

reel_status reel_proxy_create(const reel_proxy_desc *desc, reel_proxy **proxy, reel_error *error) {
    *proxy = NULL;
    if (!desc->open_sink) {
        return error_set(error, REEL_ERROR_ARGUMENT, "a proxy needs an open_sink function");
    }
    reel_proxy *made = calloc(1, sizeof *made);
    if (!made) {
        return error_out_of_memory(error);
    }
    made->listener = -1;
    made->http.served = &made->served;
    made->http.wake = wake;
    made->http.user = made;
    pthread_mutex_init(&made->http.lock, NULL);
    errno = 0;
    reel_status status = start(made, desc, error);
    if (status != REEL_OK) {
        int cause = errno;
        reel_proxy_destroy(made);
        errno = cause;
        return status;
    }
    *proxy = made;
    return REEL_OK;
}

void reel_proxy_destroy(reel_proxy *proxy) {
    if (!proxy) {
        return;
    }
    for (page_socket *socket = proxy->pages; socket; socket = socket->next) {
        page_load_end(&socket->page, "the recording was ended before the page had sent everything");
    }
    clients_close(&proxy->http);
    if (proxy->context) {
        lws_sul_schedule(proxy->context, 0, &proxy->timer, NULL, LWS_SET_TIMER_USEC_CANCEL);
        lws_context_destroy(proxy->context);
    }
    if (proxy->listener >= 0) {
        close(proxy->listener);
    }
    pthread_mutex_destroy(&proxy->http.lock);
    site_free(&proxy->served);
    bytes_free(&proxy->address);
    bytes_free(&proxy->script_address);
    free(proxy);
}

const char *reel_proxy_address(const reel_proxy *proxy) {
    return proxy->address.data;
}

const char *reel_proxy_script_address(const reel_proxy *proxy) {
    return proxy->script_address.data;
}

reel_status reel_proxy_service(reel_proxy *proxy, reel_error *error) {
    if (lws_service(proxy->context, 0) < 0) {
        return error_set(error, REEL_ERROR_IO, "the proxy's event loop failed");
    }
    read_letters(proxy);
    return REEL_OK;
}

void reel_proxy_stop(reel_proxy *proxy) {
    for (page_socket *socket = proxy->pages; socket && !proxy->stopping; socket = socket->next) {
        socket->needs_stop = true;
        lws_callback_on_writable(socket->connection);
    }
    proxy->stopping = true;
    wake(proxy);
}

size_t reel_proxy_page_count(const reel_proxy *proxy) {
    size_t count = 0;
    for (const page_socket *socket = proxy->pages; socket; socket = socket->next) {
        count++;
    }
    return count;
}

uint64_t reel_proxy_bytes_received(const reel_proxy *proxy) {
    return proxy->received;
}
