/* Isolates answered pages, and routes the requests in which they wait. */
#include "answering/routes.h"

#include <stdlib.h>

#define PROBE_PATH "/glreel-probe"
#define PLAIN_COOKIE OWN_COOKIE_PREFIX "plain"

/* Unlike COOP and COEP, this gives a page shared memory and leaves its popups and frames alone. */
#define ISOLATION_FIELD "Document-Isolation-Policy: isolate-and-credentialless\r\n"

extern const char glreel_probe_script[];

bool answered_page_may_be_isolated(const site *served) {
    return !served->options.isolate && !served->options.no_isolation;
}

static void send_probe(http_exchange *exchange) {
    bytes page = {0};
    bytes_printf(&page, "<!doctype html><script type=module>%s</script>\n", glreel_probe_script);
    http_respond(exchange, 200, "text/html", &page, "X-Frame-Options: SAMEORIGIN\r\n");
    bytes_free(&page);
}

bool answered_page_route(const site *served, http_exchange *exchange) {
    const http_head *request = &exchange->request;
    const char *awaited = strstr(request->target, SHIM_AWAIT_PARAMETER "=");
    bool is_probe = url_path_is(request->target, PROBE_PATH);
    if (answered_page_may_be_isolated(served)) {
        bool is_plain = is_probe || cookies_find(http_field_value(request, "Cookie"), PLAIN_COOKIE);
        exchange->common_fields = is_plain ? "" : ISOLATION_FIELD;
    }
    if (is_probe) {
        send_probe(exchange);
    } else if (url_path_is(request->target, SHIM_SOCKET_PATH) && strcmp(request->method, "POST") == 0) {
        desk_answer_request(served->requests, exchange, sizeof(request_header));
    } else if (url_path_is(request->target, SHIM_SCRIPT_PATH) && awaited) {
        desk_await_socket(served->requests, exchange, strtoull(strchr(awaited, '=') + 1, NULL, 10));
    } else {
        return false;
    }
    return true;
}
