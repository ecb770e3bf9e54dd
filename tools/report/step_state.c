/* What `glreel state --bound` prints, with small pictures of the textures that a draw samples. */
#include "report/step_state.h"

#include "inspect/state/state_json.h"
#include "resolve/block_values.h"

enum {
    MAX_PREVIEWED_LAYERS = 9,
    MAX_ELEMENTS = 16, /* Of an array of uniforms. A longer one is a block, which equal ones share. */
};

static bool is_sampled(const webgl_context *context, const webgl_object *object) {
    const webgl_executable *executable = context->program ? context->program->executable : NULL;
    for (uint32_t i = 0; executable && i < executable->sampler_count; i++) {
        for (uint32_t element = 0; element < executable->samplers[i]->glsl->size; element++) {
            if (webgl_id(webgl_sampler_texture(context, executable->samplers[i], element)) == object->id) {
                return true;
            }
        }
    }
    return false;
}

/* Of many layers, some evenly spread from the first to the last. */
static bool is_previewed(const webgl_texture *texture, uint32_t slice) {
    uint32_t last = texture->images[0][texture->first_level].depth - 1;
    bool is_chosen = last < MAX_PREVIEWED_LAYERS;
    for (uint32_t i = 0; i < MAX_PREVIEWED_LAYERS; i++) {
        is_chosen |= slice == i * last / (MAX_PREVIEWED_LAYERS - 1);
    }
    return is_chosen;
}

static void write_preview(void *user, json_writer *json, const webgl_object *object, uint32_t slice,
                          uint32_t level) {
    const webgl_texture *texture = (const webgl_texture *)object;
    if (object && object->kind == REEL_KIND_TEXTURE && level == texture->first_level &&
        is_previewed(texture, slice) && is_sampled(object->context, object)) {
        json_integer(json, "picture", camera_preview(user, texture, slice));
    }
}

/* A texture's own `complete` does not say this, since a unit's sampler object takes the place of its filters.
 */
static void write_sampled_units(json_writer *json, const webgl_context *context) {
    const webgl_executable *executable = context && context->program ? context->program->executable : NULL;
    json_begin_array(json, "sampled_units");
    for (uint32_t i = 0; executable && i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            int32_t unit = sampler->values[element].integer;
            if (webgl_texture_is_sampled(context, webgl_sampler_texture(context, sampler, element),
                                         context->units[unit].sampler)) {
                json_integer(json, NULL, unit);
            }
        }
    }
    json_end_array(json);
}

typedef struct array_writer {
    json_writer *json;
    report_document *document;
    size_t *room;
} array_writer;

/* `block` has the bytes of a member's block, and is NULL for any other uniform. */
static void write_long_array(const array_writer *out, const webgl_uniform *uniform, const bytes *block) {
    if (uniform->glsl->size <= MAX_ELEMENTS) {
        return;
    }
    bytes words = {0};
    for (size_t i = 0; i < (size_t)uniform->glsl->size * uniform->components; i++) {
        webgl_scalar value = block ? block_value(uniform, block, i) : uniform->values[i];
        bytes_append(&words, &value, sizeof value);
    }
    json_integer(out->json, uniform->glsl->name,
                 document_share_rows(out->document, &words, sizeof(webgl_scalar), out->room));
    bytes_free(&words);
}

/* An object for the plain uniforms, and then one for each block, with contents by the arrays' names. */
static void write_long_arrays(const array_writer *out, webgl_context *context) {
    const webgl_executable *executable = context->program->executable;
    json_begin_array(out->json, "long_arrays");
    json_begin_object(out->json, NULL);
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        if (webgl_uniform_is_set(&executable->glsl->uniforms[i])) {
            write_long_array(out, &executable->uniforms[i], NULL);
        }
    }
    json_end_object(out->json);
    bytes data = {0};
    for (size_t i = 0; i < executable->glsl->block_count; i++) {
        const webgl_block *block = &executable->blocks[i];
        bool is_known = block_read(context, block, &data) == NULL;
        json_begin_object(out->json, NULL);
        for (uint32_t member = 0; is_known && member < block->glsl->uniform_count; member++) {
            write_long_array(out, &block_members(executable, block)[member], &data);
        }
        json_end_object(out->json);
    }
    bytes_free(&data);
    json_end_array(out->json);
}

void step_state_add(bytes *lines, camera *previews, bool is_draw, size_t *array_room) {
    webgl_session *session = previews->replayer->session;
    state_options options = {.only_bound = true,
                             .without_sources = true,
                             .most_elements = MAX_ELEMENTS,
                             .write_picture = is_draw ? write_preview : NULL,
                             .user = previews};
    json_writer json = {.text = *lines};
    json_begin_object(&json, NULL);
    state_write_json(&json, session, &options);
    write_sampled_units(&json, session->context);
    if (is_draw && session->context->program && session->context->program->executable) {
        write_long_arrays(&(array_writer){&json, previews->document, array_room}, session->context);
    }
    json_end_object(&json);
    json_finish(&json);
    *lines = json.text;
}
