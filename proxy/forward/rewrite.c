/* Moves the heads of requests and responses between the proxy's origin and the target's. */
#include "forward/rewrite.h"

#include <string.h>

#define CONNECTION_FIELDS "Connection,Keep-Alive,Proxy-Connection,Proxy-Authorization"

static bool is_named(const http_field *field, const char *names) {
    return http_list_has(names, field->name);
}

static url proxy_origin(const rewrite *route) {
    url origin = {0};
    url_parse_authority(route->shim->authority, &origin);
    return origin;
}

/* Appends a URL, moved to `to` if it is on `from`. Gives whether it was. */
static bool append_moved(bytes *out, const char *text, const url *from, const url *to) {
    url address = {.secure = from->secure};
    bool parsed =
        strncmp(text, "//", 2) == 0 ? url_parse_authority(text + 2, &address) : url_parse(text, &address);
    bool moves = parsed && url_same_origin(&address, from);
    if (moves) {
        url_append_origin(out, to);
    }
    bytes_puts(out, moves ? address.rest : text);
    return moves;
}

/* Whether browsers treat plain HTTP there as secure. */
static bool is_trustworthy(const url *proxy) {
    const char *last_label = strrchr(proxy->host, '.');
    return url_is_loopback(proxy) || (last_label && strcmp(last_label, ".localhost") == 0);
}

static void append_location(bytes *out, const rewrite *route, const char *location, const url *proxy) {
    url elsewhere;
    if (!append_moved(out, location, route->target, proxy) && url_parse(location, &elsewhere) &&
        http_wants_document(route->exchange)) {
        bytes_printf(
            &route->exchange->problem,
            "the server redirects to %.300s, which glreel does not front; if the page is there, record "
            "that address",
            location);
    }
}

void rewrite_request(bytes *out, const rewrite *route) {
    const http_head *request = &route->exchange->request;
    bool websocket = http_is_websocket_request(request);
    bool rewritten = http_wants_document(route->exchange) || http_wants_service_worker(route->exchange);
    url proxy = proxy_origin(route);

    bytes_printf(out, "%s %s HTTP/1.1\r\nHost: ", request->method, request->target);
    url_append_authority(out, route->target);
    bytes_puts(out,
               websocket ? "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" : "\r\nConnection: close\r\n");
    for (size_t i = 0; i < request->field_count; i++) {
        const http_field *field = &request->fields[i];
        /* A page that the browser cached earlier may lack the shim, or have another recording's nonce. */
        bool revalidates = rewritten && is_named(field, "If-None-Match,If-Modified-Since");
        if (revalidates || is_named(field, "Host,Upgrade," CONNECTION_FIELDS)) {
            continue;
        }
        if (is_named(field, "Cookie")) {
            cookies_to_server(out, field->value, &route->jar);
            continue;
        }
        bytes_printf(out, "%s: ", field->name);
        if (is_named(field, "Origin,Referer")) {
            append_moved(out, field->value, &proxy, route->target);
        } else {
            bytes_puts(out, field->value);
        }
        bytes_puts(out, "\r\n");
    }
    bytes_puts(out, "\r\n");
}

static bool is_dropped(const http_field *field, const rewrite *route, bool new_body) {
    return is_named(field, "Strict-Transport-Security,Alt-Svc," CONNECTION_FIELDS) ||
           (new_body &&
            is_named(field, "Content-Length,Content-Encoding,Transfer-Encoding,Trailer,Cache-Control,"
                            "ETag,Last-Modified,Accept-Ranges,Content-Digest,Repr-Digest")) ||
           (strstr(route->exchange->common_fields, "Document-Isolation-Policy") &&
            is_named(field, "Document-Isolation-Policy")) ||
           (strstr(route->exchange->common_fields, "Cross-Origin-Opener-Policy") &&
            is_named(field, "Cross-Origin-Opener-Policy,Cross-Origin-Embedder-Policy"));
}

void rewrite_response(bytes *out, const rewrite *route, const http_head *response, bool new_body) {
    url proxy = proxy_origin(route);
    bytes_printf(out, "HTTP/1.1 %d %s\r\n", response->status, response->reason);
    for (size_t i = 0; i < response->field_count; i++) {
        const http_field *field = &response->fields[i];
        if (is_dropped(field, route, new_body)) {
            continue;
        }
        bytes_printf(out, "%s: ", field->name);
        if (is_named(field, "Location")) {
            append_location(out, route, field->value, &proxy);
        } else if (is_named(field, "Access-Control-Allow-Origin")) {
            append_moved(out, field->value, route->target, &proxy);
        } else if (is_named(field, "Set-Cookie")) {
            cookies_to_browser(out, field->value, &route->jar, is_trustworthy(&proxy));
        } else if (is_named(field, "Content-Security-Policy,Content-Security-Policy-Report-Only")) {
            inject_policy(out, field->value, route->shim);
        } else {
            bytes_puts(out, field->value);
        }
        bytes_puts(out, "\r\n");
    }
    if (new_body) {
        bytes_puts(out, "Transfer-Encoding: chunked\r\nCache-Control: no-store\r\n");
    }
    if (response->status == 101) {
        bytes_puts(out, "Connection: Upgrade\r\n");
    } else if (response->status >= 200) {
        bytes_printf(out, "Connection: close\r\n%s%s", route->exchange->common_fields,
                     route->exchange->added_fields);
        /* On a shared host a cookie names the target, so this keeps its files from the next one. */
        bytes_puts(out, route->jar.tag ? "Vary: Cookie\r\n" : "");
    }
    bytes_puts(out, "\r\n");
}
