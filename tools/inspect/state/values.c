/* Writes constants, ids and numbers. */
#include "api/describe.h"
#include "inspect/state/writer.h"

#include <math.h>

static describe_style style_of(const state_writer *out) {
    return webgl_is_2(out->context) ? DESCRIBE_FULL | DESCRIBE_WEBGL2 : DESCRIBE_FULL;
}

void state_write_constant(const state_writer *out, const char *key, uint32_t value, reel_group group) {
    reel_value number = value_integer(value);
    describe_value_json(out->json, key, &(reel_parameter){.kind = REEL_KIND_ENUM, .group = group}, &number,
                        style_of(out));
}

void state_write_enum(const state_writer *out, const char *key, uint32_t value) {
    if (value) {
        state_write_constant(out, key, value, REEL_GROUP_ENUM);
    } else {
        json_null(out->json, key);
    }
}

void state_write_answer(const state_writer *out, uint32_t name) {
    const reel_effect *effect = &out->context->session->effect;
    reel_value number = value_integer(name);
    bytes key = {0};
    describe_value(&key, &(reel_parameter){.kind = REEL_KIND_ENUM, .group = REEL_GROUP_ENUM}, &number,
                   style_of(out));
    reel_parameter answer = {.kind = REEL_KIND_ANY, .group = effect->result_group};
    describe_value_json(out->json, bytes_text(&key), &answer, &effect->result, style_of(out));
    out->json->text.failed |= key.failed;
    bytes_free(&key);
}

void state_write_id(const state_writer *out, const char *key, const void *object) {
    if (object) {
        json_integer(out->json, key, webgl_id(object));
    } else {
        json_null(out->json, key);
    }
}

/* JSON has no number for these, and they are often what a user is looking for. */
static void write_real(json_writer *json, float real) {
    if (isfinite(real)) {
        json_float(json, NULL, real);
    } else {
        json_string(json, NULL, isnan(real) ? "NaN" : real > 0 ? "Infinity" : "-Infinity");
    }
}

void state_write_scalar(const state_writer *out, uint32_t base, webgl_scalar value) {
    if (base == GL_FLOAT) {
        write_real(out->json, value.real);
    } else if (base == GL_BOOL) {
        json_bool(out->json, NULL, value.integer != 0);
    } else if (base == GL_UNSIGNED_INT) {
        json_integer(out->json, NULL, (uint32_t)value.integer);
    } else {
        json_integer(out->json, NULL, value.integer);
    }
}

void state_write_ranges(const state_writer *out, const char *key, const webgl_buffer_range *ranges,
                        uint32_t count) {
    json_begin_array(out->json, key);
    for (uint32_t i = 0; i < count; i++) {
        if (ranges[i].buffer) {
            json_begin_object(out->json, NULL);
            json_integer(out->json, "index", i);
            state_write_id(out, "buffer", ranges[i].buffer);
            json_integer(out->json, "offset", ranges[i].offset);
            json_integer(out->json, "bytes", webgl_range_size(&ranges[i]));
            json_end_object(out->json);
        }
    }
    json_end_array(out->json);
}
