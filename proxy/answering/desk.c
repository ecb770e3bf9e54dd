/* Hands HTTP requests to the proxy's thread, and responds with what it gives back. */
#include "answering/desk.h"

void desk_init(desk *self, void (*wake)(void *user), void *user) {
    *self = (desk){.wake = wake, .user = user};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->released, NULL);
}

void desk_destroy(desk *self) {
    pthread_mutex_destroy(&self->lock);
    pthread_cond_destroy(&self->released);
}

/* False when the desk is closed. */
static bool visit(desk *self, visitor *guest) {
    pthread_mutex_lock(&self->lock);
    bool is_open = !self->is_closed;
    if (is_open) {
        guest->next = self->arrived;
        self->arrived = guest;
        self->wake(self->user);
    }
    while (is_open && !guest->is_released) {
        pthread_cond_wait(&self->released, &self->lock);
    }
    is_open = !self->is_closed;
    pthread_mutex_unlock(&self->lock);
    return is_open;
}

void desk_answer_request(desk *self, http_exchange *exchange, size_t least_size) {
    visitor guest = {0};
    bytes fields = {0};
    const char *origin = http_field_value(&exchange->request, "Origin");
    if (origin) {
        bytes_printf(&fields, "Access-Control-Allow-Origin: %s\r\n", origin);
    }
    if (!http_take_body(exchange, &guest.request, REQUEST_MAX_SIZE) || guest.request.size < least_size) {
        http_refuse(exchange, 400, "refused a request that is not part of the shim's protocol");
    } else if (visit(self, &guest)) {
        /* The body was read to its end, so another request can follow. */
        exchange->keep_alive = !http_list_has(http_field_value(&exchange->request, "Connection"), "close");
        http_respond(exchange, 200, "application/octet-stream", &guest.reply, bytes_text(&fields));
    } else {
        http_send_head(exchange, 503, "text/plain", 0, bytes_text(&fields));
    }
    bytes_free(&fields);
    bytes_free(&guest.request);
    bytes_free(&guest.reply);
}

void desk_await_socket(desk *self, http_exchange *exchange, uint64_t page) {
    static const char script[] = "document.currentScript.remove();\n";
    visitor guest = {0};
    if (bytes_append(&guest.request, &(request_header){page, .wait = WAIT_FOR_SOCKET},
                     sizeof(request_header))) {
        visit(self, &guest);
    }
    http_respond(exchange, 200, "text/javascript", &(bytes){(char *)script, strlen(script)}, "");
    bytes_free(&guest.request);
    bytes_free(&guest.reply);
}

visitor *desk_take(desk *self) {
    pthread_mutex_lock(&self->lock);
    visitor *guest = self->arrived;
    self->arrived = guest ? guest->next : NULL;
    pthread_mutex_unlock(&self->lock);
    return guest;
}

void desk_release(desk *self, visitor *guest) {
    pthread_mutex_lock(&self->lock);
    guest->is_released = true;
    pthread_cond_broadcast(&self->released);
    pthread_mutex_unlock(&self->lock);
}

void desk_close(desk *self) {
    pthread_mutex_lock(&self->lock);
    self->is_closed = true;
    pthread_mutex_unlock(&self->lock);
    for (visitor *guest; (guest = desk_take(self));) {
        desk_release(self, guest);
    }
}
