/* Opens a back end, after testing that its table and its device are whole. */
#include "resolve/context.h"

#include "base/error.h"

// clang-format off
#define NEEDED(table, name) {#name, (table)->name != NULL}
// clang-format on

typedef struct needed_function {
    const char *name;
    bool is_there;
} needed_function;

static reel_status require_functions(const needed_function *functions, size_t count, const char *part,
                                     reel_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!functions[i].is_there) {
            return reel_error_set(error, REEL_ERROR_ARGUMENT, "the back end has no function `%s%s`", part,
                                  functions[i].name);
        }
    }
    return REEL_OK;
}

static reel_status check_table(const reel_backend *table, reel_error *error) {
    if (table->version != REEL_BACKEND_VERSION) {
        return reel_error_set(
            error, REEL_ERROR_ARGUMENT,
            "the back end is for version %u of the interface, and this glreel has version %d; "
            "build it again with this glreel's headers",
            table->version, REEL_BACKEND_VERSION);
    }
    const needed_function needed[] = {
        NEEDED(table, open),          NEEDED(table, close),        NEEDED(table, destroy),
        NEEDED(table, define_buffer), NEEDED(table, write_buffer), NEEDED(table, define_surface),
        NEEDED(table, write_surface), NEEDED(table, copy_surface), NEEDED(table, generate_mipmaps),
        NEEDED(table, link),          NEEDED(table, clear),        NEEDED(table, draw),
        NEEDED(table, read_pixels),
    };
    return require_functions(needed, COUNT_OF(needed), "", error);
}

/* An optional part is whole or absent, and what the device offers decides whether it may be absent. */
static reel_status check_parts(const reel_backend *table, const reel_device *device, reel_error *error) {
    reel_status status = REEL_OK;
    if (table->webgl2 || device->profile.webgl == 2) {
        const reel_backend_webgl2 *part = table->webgl2 ? table->webgl2 : &(reel_backend_webgl2){0};
        const needed_function needed[] = {NEEDED(part, read_buffer), NEEDED(part, copy_buffer),
                                          NEEDED(part, blit)};
        status = require_functions(needed, COUNT_OF(needed), "webgl2->", error);
    }
    if (status == REEL_OK && (table->queries || device->profile.webgl == 2)) {
        const reel_backend_queries *part = table->queries ? table->queries : &(reel_backend_queries){0};
        const needed_function needed[] = {NEEDED(part, begin), NEEDED(part, end), NEEDED(part, read)};
        status = require_functions(needed, COUNT_OF(needed), "queries->", error);
    }
    if (status == REEL_OK && (table->meter || device->counts_fragments)) {
        const reel_backend_meter *part = table->meter ? table->meter : &(reel_backend_meter){0};
        const needed_function needed[] = {NEEDED(part, begin),       NEEDED(part, end),
                                          NEEDED(part, add_layers),  NEEDED(part, collect_layers),
                                          NEEDED(part, read_depths), NEEDED(part, forget_depth)};
        status = require_functions(needed, device->counts_fragments ? COUNT_OF(needed) : 2, "meter->", error);
    }
    return status;
}

static reel_status check_device(resolver *self, const reel_replayer_desc *options, reel_error *error) {
    reel_device *device = &self->device;
    if (!device->name || (device->counter_names && !device->counters)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "the back end's device has no %s",
                              device->name ? "counters" : "name");
    }
    if (options->prefers_arb && !(device->languages & REEL_LANGUAGE_ARB)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "%s takes no ARB programs", device->name);
    }
    device->version = device->version ? device->version : "";
    device->clock = self->backend->meter && device->clock ? device->clock : "wall";
    reel_status status = offer_from_profile(&device->profile, &self->offer, error);
    if (status != REEL_OK) {
        reel_error_prefix(error, "the profile of %s", device->name);
        return status;
    }
    self->gate.allowed = demand_allowed(&self->offer);
    return check_parts(self->backend, device, error);
}

reel_status resolver_open(resolver *self, const reel_backend *backend, const reel_backend *idle,
                          const reel_replayer_desc *options, reel_error *error) {
    *self = (resolver){.idle = idle, .precision = options->precision, .approximates = options->approximates};
    reel_status status = check_table(backend, error);
    if (status != REEL_OK) {
        return status;
    }
    reel_error refusal = {.message = "the back end cannot be opened"};
    status = backend->open(&self->device, options, &refusal);
    if (status != REEL_OK) {
        return reel_error_set(error, status, "%.*s", (int)sizeof refusal.message, refusal.message);
    }
    self->backend = backend;
    self->uses_arb = options->prefers_arb || self->device.languages == REEL_LANGUAGE_ARB;
    self->table = (webgl_backend){
        .user = self, .is_robust = self->device.is_robust, .draw = resolve_draw, .paint = resolve_paint};
    resolve_fill_context_requests(&self->table);
    resolve_fill_image_requests(&self->table);
    resolve_fill_program_requests(&self->table);
    resolve_fill_target_requests(&self->table);
    resolve_formats(self->formats);
    return check_device(self, options, error);
}

void resolver_close(resolver *self) {
    if (self->backend) {
        self->backend->close(&self->device);
    }
    needs_gate_free(&self->gate);
    bytes_free(&self->arb.programs);
    map_free(&self->arb.by_sources);
    arena_free(&self->arb.reasons);
    self->backend = NULL;
}
