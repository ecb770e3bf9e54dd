/* Holds each piece of work against a profile. */
#include "needs/gate.h"

void needs_gate_free(needs_gate *gate) {
    needs_finder_free(&gate->finder);
}

static void describe_excess(bytes *out, const needs_demand *excess, const needs_demand *allowed,
                            uint32_t version) {
    if (excess->version) {
        bytes_puts(out, "WebGL 2");
        return;
    }
    for (uint64_t rest = excess->extensions; rest; rest &= rest - 1) {
        bytes_printf(out, "%s%s", out->size ? ", " : "", api_extension_names[__builtin_ctzll(rest)]);
    }
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        if (excess->limits[limit]) {
            bytes_printf(out, "%s%s %u (it has %u)", out->size ? ", " : "",
                         offer_limit_name(needs_limit_names[limit], version), excess->limits[limit],
                         allowed->limits[limit]);
        }
    }
}

static bool admit(webgl_context *context, const needs_demand *demand, const needs_gate *gate) {
    needs_demand excess;
    if (!demand_exceeds(demand, &gate->allowed, &excess)) {
        return true;
    }
    bytes lacking = {0};
    describe_excess(&lacking, &excess, &gate->allowed, demand->version);
    webgl_fail(context, REEL_ERROR_UNSUPPORTED,
               "the back end's profile lacks %s; record the page with --profile, so that it falls back",
               bytes_text(&lacking));
    bytes_free(&lacking);
    return false;
}

bool needs_admit_draw(webgl_context *context, const webgl_draw *draw, needs_gate *gate) {
    needs_use use;
    if (!needs_of_draw(&gate->finder, context, draw, &use)) {
        webgl_out_of_memory(context);
        return false;
    }
    return admit(context, &use.demand, gate);
}

bool needs_admit_framebuffer(webgl_context *context, const webgl_framebuffer *framebuffer,
                             const needs_gate *gate) {
    needs_use use;
    needs_of_framebuffer(context, framebuffer, &use);
    return admit(context, &use.demand, gate);
}

bool needs_holds_image(const webgl_texture *texture, uint32_t image_target, uint32_t level,
                       const needs_gate *gate) {
    needs_demand demand = {.version = texture->object.context->profile.version};
    demand_texture_image(&demand, texture, webgl_texture_image(texture, image_target, level), level);
    return !demand_exceeds(&demand, &gate->allowed, NULL);
}

bool needs_holds_renderbuffer(const webgl_renderbuffer *renderbuffer, const needs_gate *gate) {
    needs_demand demand = {.version = renderbuffer->object.context->profile.version};
    demand_renderbuffer(&demand, renderbuffer);
    return !demand_exceeds(&demand, &gate->allowed, NULL);
}
