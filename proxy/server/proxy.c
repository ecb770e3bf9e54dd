/*
 * The event loop, on libwebsockets. It accepts connections and gives each to a thread (clients.h), which
 * reads the request and guards it. The shim's websockets come back here, to be run by libwebsockets
 * (page_sockets.h).
 *
 * Its HTTP server is not used, because it cannot pass a request on as it came: it decodes and rewrites the
 * path, turning "+" into a space, knows a fixed set of methods, and takes no chunked request body.
 */
#include "server/proxy.h"

#include "server/clients.h"
#include "server/listener.h"
#include "server/page_sockets.h"
#include "server/refusals.h"

#include <errno.h>
#include <fcntl.h>
#include <libwebsockets.h>
#include <stdlib.h>
#include <unistd.h>

#define NO_DESCRIPTORS "refused a connection: out of file descriptors; raise ulimit -n"

enum {
    RECEIVE_BUFFER_SIZE = 256 << 10,
    TICK_MICROSECONDS = 100000,
    RETRY_MICROSECONDS = 20000,
};

struct reel_proxy {
    lws_sorted_usec_list_t timer; /* First, so that its callback can find the proxy. */
    site served;
    clients http;
    refusals refused;
    int listener; /* Ours until libwebsockets has it. */
    int arriving; /* The socket that adopt_page is handing over, or -1. */
    struct lws_context *context;
    struct lws_vhost *host;
    page_sockets pages;
    switchboard lines;
    bytes address;
    bytes script_address;
};

static reel_proxy *proxy_of(struct lws *connection) {
    return lws_context_user(lws_get_context(connection));
}

static int on_page_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *data,
                         size_t size) {
    page_socket *socket = user;
    switch (reason) {
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return dup3(proxy_of(connection)->arriving, lws_get_socket_fd(connection), O_CLOEXEC) < 0 ? -1 : 0;
    case LWS_CALLBACK_ESTABLISHED:
        return page_sockets_admit(&proxy_of(connection)->pages, connection, socket);
    case LWS_CALLBACK_RECEIVE:
        if (socket->connection) {
            page_sockets_receive(&proxy_of(connection)->pages, socket, data, size);
        }
        return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return socket->connection ? page_socket_send_next(socket) : -1;
    case LWS_CALLBACK_CLOSED:
        if (socket && socket->connection) {
            page_sockets_remove(&proxy_of(connection)->pages, socket);
        }
        return 0;
    case LWS_CALLBACK_HTTP:
        return -1;
    default:
        return 0;
    }
}

static void refuse(reel_proxy *proxy, int socket, const char *reason) {
    proxy_notify(&proxy->served.options, REEL_NOTICE_REQUEST, reason);
    refusals_add(&proxy->refused, socket, reason);
}

static void accept_client(reel_proxy *proxy, int listener) {
    refusals_reserve(&proxy->refused);
    int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (socket >= 0) {
        if (!clients_add(&proxy->http, socket)) {
            refuse(proxy, socket, "refused a connection: too many are open");
        }
        return;
    }
    if (errno == EMFILE || errno == ENFILE) {
        refusals_make_room(&proxy->refused);
        socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    }
    if (socket >= 0) {
        refuse(proxy, socket, NO_DESCRIPTORS);
    } else if (errno != EAGAIN && errno != ECONNABORTED) {
        usleep(RETRY_MICROSECONDS); /* The connection still waits, so the loop would be back at once. */
    }
}

static int on_listener_event(struct lws *connection, enum lws_callback_reasons reason, void *user, void *data,
                             size_t size) {
    (void)user;
    (void)data;
    (void)size;
    if (reason == LWS_CALLBACK_RAW_RX_FILE) {
        accept_client(proxy_of(connection), lws_get_socket_fd(connection));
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
    {.name = SWITCHBOARD_PROTOCOL, .callback = switchboard_on_process_event},
    {0},
};

static void on_timer(lws_sorted_usec_list_t *timer) {
    reel_proxy *proxy = (reel_proxy *)timer;
    page_sockets_tick(&proxy->pages);
    switchboard_tick(&proxy->lines);
    clients_collect(&proxy->http);
    lws_sul_schedule(proxy->context, 0, timer, on_timer, TICK_MICROSECONDS);
    /* Timers run before lws_service waits, and it would otherwise wait a whole tick more. */
    lws_cancel_service(proxy->context);
}

void proxy_wake(void *proxy) {
    lws_cancel_service(((reel_proxy *)proxy)->context);
}

/*
 * The handshake has been read already, and libwebsockets 4.0 cannot be handed it: its function for that waits
 * for TLS. So it reads a copy from a socket pair, whose place the page's socket takes before the answer.
 */
static void adopt_page(reel_proxy *proxy, int socket, const bytes *handshake) {
    int pair[2];
    if (page_sockets_count(&proxy->pages) == PAGE_SOCKETS_MAX) {
        refuse(proxy, socket, PAGE_SOCKETS_FULL);
        return;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) != 0) {
        refuse(proxy, socket, NO_DESCRIPTORS);
        return;
    }
    send(pair[1], handshake->data, handshake->size, MSG_NOSIGNAL);
    fcntl(socket, F_SETFL, O_NONBLOCK);
    proxy->arriving = socket;
    /* It owns its end from here on, even if it fails. */
    lws_sock_file_fd_type end = {.sockfd = pair[0]};
    if (lws_adopt_descriptor_vhost(proxy->host, LWS_ADOPT_SOCKET | LWS_ADOPT_HTTP, end, NULL, NULL)) {
        lws_service_fd(proxy->context, &(struct lws_pollfd){pair[0], POLLIN, POLLIN});
    }
    proxy->arriving = -1;
    close(pair[1]);
    close(socket);
}

static void take_handovers(reel_proxy *proxy) {
    handover item;
    while (clients_take_handover(&proxy->http, &item)) {
        if (item.socket >= 0) {
            adopt_page(proxy, item.socket, &item.text);
        } else {
            proxy_notify(&proxy->served.options, item.kind, bytes_text(&item.text));
        }
        bytes_free(&item.text);
    }
}

static bool adopt_listener(reel_proxy *proxy) {
    lws_sock_file_fd_type listener = {.filefd = proxy->listener};
    proxy->listener = -1; /* libwebsockets closes it even if this fails. */
    return lws_adopt_descriptor_vhost(proxy->host, LWS_ADOPT_RAW_FILE_DESC, listener, "listener", NULL) !=
           NULL;
}

static reel_status start_loop(reel_proxy *proxy, reel_error *error) {
    /* libwebsockets would ping every five minutes, and drop a page that takes ten seconds to answer. */
    static const lws_retry_bo_t never_hang_up = {0};
    lws_set_log_level(0, NULL);
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .pt_serv_buf_size = RECEIVE_BUFFER_SIZE,
        .fd_limit_per_thread = 2 * PAGE_SOCKETS_MAX + SWITCHBOARD_MAX_LINES + CLIENTS_MAX_HANDOVERS,
        .retry_and_idle_policy = &never_hang_up,
        .gid = -1,
        .uid = -1,
        .user = proxy,
    };
    proxy->context = lws_create_context(&info);
    proxy->host = proxy->context ? lws_create_vhost(proxy->context, &info) : NULL;
    if (!proxy->host || !adopt_listener(proxy)) {
        return reel_error_set(error, REEL_ERROR_IO, "libwebsockets could not start");
    }
    proxy->lines.host = proxy->host;
    lws_sul_schedule(proxy->context, 0, &proxy->timer, on_timer, TICK_MICROSECONDS);
    return REEL_OK;
}

static void make_address(bytes *out, const url *origin, const char *page, const guard *rules) {
    url_append_origin(out, origin);
    guard_append_page(rules, out, page);
    bytes_append(out, "", 1);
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
    make_address(&proxy->address, &origin, bytes_text(&served->first_page), &served->rules);
    make_address(&proxy->script_address, &origin, SHIM_SCRIPT_PATH, &served->rules);
    if (proxy->address.failed || proxy->script_address.failed || served->first_page.failed) {
        return error_out_of_memory(error);
    }
    return start_loop(proxy, error);
}

reel_status reel_proxy_create(const reel_proxy_desc *desc, reel_proxy **proxy, reel_error *error) {
    *proxy = NULL;
    if (desc->answerer && desc->clock != REEL_CLOCK_REAL) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "a page that an answerer answers has the real clock");
    }
    if (!desc->open_sink) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "a proxy needs an open_sink function");
    }
    reel_proxy *made = calloc(1, sizeof *made);
    if (!made) {
        return error_out_of_memory(error);
    }
    made->listener = -1;
    made->arriving = -1;
    refusals_init(&made->refused);
    made->pages.desc = &made->served.options;
    made->pages.lines = desc->answerer ? &made->lines : NULL;
    made->lines.desc = &made->served.options;
    desk_init(&made->lines.requests, proxy_wake, made);
    made->served.requests = desc->answerer ? &made->lines.requests : NULL;
    made->http.served = &made->served;
    made->http.wake = proxy_wake;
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
    page_sockets_end(&proxy->pages, "the recording was ended before the page had sent everything");
    switchboard_end(&proxy->lines, "glreel was ended before the back end had run everything");
    clients_close(&proxy->http);
    refusals_close(&proxy->refused);
    if (proxy->context) {
        /* libwebsockets 4.0 has no lws_sul_cancel, and 4.3 asserts that there is a callback. */
        lws_sul_schedule(proxy->context, 0, &proxy->timer, on_timer, LWS_SET_TIMER_USEC_CANCEL);
        lws_context_destroy(proxy->context);
    }
    if (proxy->listener >= 0) {
        close(proxy->listener);
    }
    switchboard_free(&proxy->lines);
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
        return reel_error_set(error, REEL_ERROR_IO, "the proxy's event loop failed");
    }
    take_handovers(proxy);
    switchboard_serve(&proxy->lines);
    return REEL_OK;
}

void reel_proxy_stop(reel_proxy *proxy) {
    page_sockets_stop(&proxy->pages);
    proxy_wake(proxy);
}

size_t reel_proxy_page_count(const reel_proxy *proxy) {
    return page_sockets_count(&proxy->pages) + switchboard_count_orphans(&proxy->lines);
}

uint64_t reel_proxy_bytes_received(const reel_proxy *proxy) {
    return proxy->pages.received + proxy->lines.received;
}

site *proxy_site(reel_proxy *proxy) {
    return &proxy->served;
}

void proxy_resume(reel_proxy *proxy) {
    proxy->pages.stopping = false;
    proxy->lines.is_stopping = false;
}
