/* Routes a request to the shim's script, its websocket or the target. */
#include "server/site.h"

#include "answering/routes.h"
#include "base/json_writer.h"
#include "inject/deterministic.h"
#include "server/worker_pages.h"

#include <stdlib.h>
#include <string.h>

extern const char glreel_shim_script[];
extern const char glreel_live_script[];

static void make_script(bytes *out, const site *served, const http_head *request) {
    const reel_proxy_desc *options = &served->options;
    bool has_target = served->folder.root || served->target;
    /* Without a target the text may be pasted into a page, as by Playwright, and then has no address. */
    bytes socket = {0};
    if (!has_target) {
        bytes_printf(&socket, "ws://%s", http_field_value(request, "Host"));
    }
    guard_append_page(&served->rules, &socket, SHIM_SOCKET_PATH);

    json_writer settings = {0};
    json_begin_object(&settings, NULL);
    json_string(&settings, "socket", bytes_text(&socket));
    json_integer(&settings, "frames", (int64_t)options->frames);
    if (options->reference_every != 0) {
        json_integer(&settings, "referenceEvery",
                     options->reference_every > 0 ? options->reference_every : 0);
    }
    if (options->digests) {
        json_bool(&settings, "digests", true);
    }
    json_bool(&settings, "checkErrors", options->check_errors);
    json_bool(&settings, "webgl2", options->webgl2 || !options->no_webgl2);
    if (served->profile) {
        json_tree(&settings, "profile", served->profile);
    }
    if (options->answerer) {
        json_begin_object(&settings, "backEnd");
        json_integer(&settings, "webgl", options->answerer->webgl);
        json_integer(&settings, "largestSide", options->answerer->largest_side);
        json_bool(&settings, "isolates", answered_page_may_be_isolated(served));
        json_end_object(&settings);
    }
    json_bool(&settings, "answerDialogs", options->answer_dialogs);
    json_bool(&settings, "workerLoader", has_target);
    inject_clock_settings(&settings, (reel_clock)options->clock,
                          inject_may_have_input(request) ? served->input : NULL);
    json_end_object(&settings);

    bytes_puts(out, "(function (GLREEL_SETTINGS) {");
    if (!served->has_no_shim) {
        bytes_puts(out, options->answerer ? glreel_live_script : glreel_shim_script);
    }
    bytes_printf(out, "\n})(%s);\n", bytes_text(&settings.text));
    out->failed |= socket.failed || settings.text.failed;
    bytes_free(&socket);
    bytes_free(&settings.text);
}

static void send_instructions(const site *served, http_exchange *exchange, const char *authority) {
    bytes text = {0};
    bytes_printf(&text,
                 "glreel is waiting for a page. Put this before the page's own scripts:\n\n"
                 "<script src=\"http://%s",
                 authority);
    guard_append_page(&served->rules, &text, SHIM_SCRIPT_PATH);
    bytes_puts(&text, "\"></script>\n");
    http_respond(exchange, url_path_is(exchange->request.target, "/") ? 200 : 404, "text/plain", &text, "");
    bytes_free(&text);
}

static reel_status open_target(site *served, const reel_proxy_desc *desc, reel_error *error) {
    bytes *first_page = &served->first_page;
    reel_status status =
        strstr(desc->target, "://")
            ? upstream_target_create(desc->target, desc->insecure, &served->target, first_page, error)
            : folder_resolve(desc->target, &served->folder, first_page, error);
    if (status != REEL_OK) {
        return status;
    }
    bytes identity = {0};
    if (served->target) {
        url_append_origin(&identity, &served->target->address);
    } else {
        folder_append_identity(&identity, &served->folder);
    }
    target_name_make(&served->name, bytes_text(&identity));
    served->name.is_fronted = served->target != NULL;
    served->name.keep_host = desc->keep_host != 0;
    guard_allow_host(&served->rules, served->name.host);
    status = identity.failed ? error_out_of_memory(error) : REEL_OK;
    bytes_free(&identity);
    return status;
}

static void answer_for_target(const site *served, http_exchange *exchange, const injection *shim) {
    cookie_jar jar;
    if (!visit_enter(&served->name, exchange, &jar)) {
        return;
    }
    if (url_path_is(exchange->request.target, SHIM_PAGE_PATH)) {
        worker_page_answer(exchange, shim);
    } else if (served->target) {
        forward_request(exchange, served->target, shim, jar);
    } else {
        folder_serve(exchange, &served->folder, shim);
    }
}

reel_status site_open(site *served, const reel_proxy_desc *desc, reel_error *error) {
    served->options = *desc;
    snprintf(served->common_fields, sizeof served->common_fields, "%s%s",
             desc->isolate ? "Cross-Origin-Opener-Policy: same-origin\r\n"
                             "Cross-Origin-Embedder-Policy: require-corp\r\n"
                           : "",
             desc->clock != REEL_CLOCK_REAL ? DETERMINISTIC_POLICY_FIELD : "");
    if (desc->input && !(served->input = strdup(desc->input))) {
        return error_out_of_memory(error);
    }
    reel_status status = guard_init(&served->rules, desc, error);
    if (status == REEL_OK) {
        status = guard_make_secret(served->nonce, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    served->profile = desc->profile ? json_parse(desc->profile, strlen(desc->profile)) : NULL;
    if (desc->profile && !cJSON_IsObject(served->profile)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "the profile is not a JSON object");
    }
    if (!desc->target) {
        bytes_puts(&served->first_page, "/");
        return REEL_OK;
    }
    return open_target(served, desc, error);
}

void site_free(site *served) {
    guard_free(&served->rules);
    folder_free(&served->folder);
    upstream_target_destroy(served->target);
    bytes_free(&served->first_page);
    cJSON_Delete(served->profile);
    free(served->input);
}

site_outcome site_answer(const site *served, http_exchange *exchange) {
    /* The move comes first, so that a token is traded on the host where it is needed. */
    if (visit_move(&served->name, exchange) || !guard_admit(&served->rules, exchange, served->nonce)) {
        return SITE_ANSWERED;
    }
    if ((served->requests && answered_page_route(served, exchange)) ||
        (served->own_pages && served->own_pages(served->user, exchange))) {
        return SITE_ANSWERED;
    }
    const http_head *request = &exchange->request;
    injection shim = {
        .authority = http_field_value(request, "Host"),
        .nonce = served->nonce,
        .fronted = served->target ? &served->target->address : NULL,
        .is_service_worker = http_wants_service_worker(exchange),
        .is_answered = served->requests != NULL,
    };
    if (url_path_is(request->target, SHIM_SOCKET_PATH)) {
        if (http_is_websocket_request(request) && http_field_value(request, "Sec-WebSocket-Key")) {
            return SITE_HANDSHAKE;
        }
        http_refuse(exchange, 400, SHIM_SOCKET_PATH " is for the shim's websocket");
    } else if (url_path_is(request->target, SHIM_SCRIPT_PATH) ||
               url_path_is(request->target, SHIM_WORKER_PATH) ||
               url_has_parameter(request->target, SHIM_WORKER_PARAMETER)) {
        return SITE_SCRIPT;
    } else if (served->folder.root || served->target) {
        answer_for_target(served, exchange, &shim);
    } else {
        send_instructions(served, exchange, shim.authority);
    }
    if (url_path_is(request->target, "/favicon.ico")) {
        exchange->problem.size = 0; /* Browsers ask for it unbidden. */
    }
    return SITE_ANSWERED;
}

void site_send_script(const site *served, http_exchange *exchange) {
    /* Pages on other origins load it too, perhaps with COEP, or as a module. */
    bytes fields = {0};
    bytes_puts(&fields, "Cross-Origin-Resource-Policy: cross-origin\r\n");
    if (!served->options.isolate) {
        /* An isolated page starts only workers that have a policy too; this is the mildest. */
        bytes_puts(&fields, "Cross-Origin-Embedder-Policy: credentialless\r\n");
    }
    const char *origin = http_field_value(&exchange->request, "Origin");
    if (origin) {
        bytes_printf(&fields, "Access-Control-Allow-Origin: %s\r\n", origin);
    }
    bytes script = {0};
    make_script(&script, served, &exchange->request);
    http_respond(exchange, 200, "text/javascript; charset=utf-8", &script, bytes_text(&fields));
    bytes_free(&script);
    bytes_free(&fields);
}
