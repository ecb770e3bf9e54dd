/* The shaders of a Spector.js capture, of WebGL 1 or 2. Nothing else in it is decoded. */
#include "shaders/input/input.h"

#include "api/api.h"
#include "spector/sources.h"
#include "webgl/profile.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LIMIT_NAME = 64
};

typedef struct capture_walk {
    reel_inventory *inventory;
    shader_desc common; /* What all its shaders share. */
    spector_sources sources;
    const spector_source *last_gathered;
    uint64_t draws_without_sources;
    bool out_of_memory;
} capture_walk;

static glsl_limits read_limits(const node *capabilities) {
    webgl_profile profile = webgl_usual_profile();
    NODE_FOR_EACH(member, capabilities) {
        char key[MAX_LIMIT_NAME];
        snprintf(key, sizeof key, "%.*s", (int)member->key_length, member->key ? member->key : "");
        uint32_t name;
        if (node_number(member) >= 1 && api_constant_by_name(key, &name) && webgl_find_limit(name)) {
            webgl_set_limit(&profile, webgl_find_limit(name), node_number(member));
        }
    }
    return webgl_shader_limits(&profile);
}

static reel_status read_context(capture_walk *walk, const spector_capture *capture, reel_error *error) {
    json_cursor cursor;
    node *context = spector_capture_read(capture, SPECTOR_PART_CONTEXT, &cursor);
    walk->common.limits = read_limits(node_get(context, "capabilities"));
    walk->common.webgl2 = capture->is_webgl2;
    for (api_extension extension = 0; extension < API_EXTENSION_COUNT; extension++) {
        const char *name = api_extension_names[extension];
        node *is_on = node_get(node_get(context, "extensions"), name);
        /* Spector is silent about an extension that is not on its list, which the page may have enabled. */
        if (!node_is(is_on, NODE_FALSE)) {
            walk->common.extensions |= glsl_extension_from_webgl_name(name);
        }
    }
    return spector_capture_leave(&cursor, REEL_OK, error);
}

static void gather_new(capture_walk *walk, int64_t command) {
    spector_source *source = walk->last_gathered ? walk->last_gathered->next : walk->sources.first;
    for (; source && !walk->out_of_memory; source = source->next) {
        shader_desc desc = walk->common;
        desc.stage = source->is_fragment ? REEL_FRAGMENT : REEL_VERTEX;
        desc.source = source->text;
        desc.source_length = source->length;
        desc.call = command;
        const reel_shader *shader = inventory_add_shader(walk->inventory, &desc);
        walk->out_of_memory |= !shader;
        source->id = shader ? (uint32_t)shader->index : 0;
        walk->last_gathered = source;
    }
}

static reel_shader *gathered(const capture_walk *walk, const spector_source *source) {
    return source ? walk->inventory->shaders[source->id] : NULL;
}

static void follow_command(capture_walk *walk, node *command, int64_t index) {
    spector_pair pair = spector_sources_follow(&walk->sources, command);
    gather_new(walk, index);
    walk->out_of_memory |= walk->sources.out_of_memory;
    if (walk->out_of_memory) {
        return;
    }
    reel_shader_program *program = NULL;
    if (pair.stages[0] || pair.stages[1]) {
        program = inventory_add_program(walk->inventory, gathered(walk, pair.stages[0]),
                                        gathered(walk, pair.stages[1]), walk->common.path);
        walk->out_of_memory |= !program;
    }
    const char *name = node_text_or_empty(node_get(command, "name"));
    node *snapshot = node_get(command, "DrawCall");
    const char *captured = node_text(node_get(node_first(node_get(snapshot, "transformFeedbacks")), "name"));
    walk->out_of_memory |=
        program && captured && !inventory_note_captured(walk->inventory, program, captured);
    const reel_function *function = strstr(name, "raw") ? api_function_by_name(name) : NULL;
    if (snapshot || (function && function->flags & REEL_FLAG_DRAW)) {
        inventory_add_draw(walk->inventory, program, strstr(name, "Instanced") != NULL);
        walk->draws_without_sources +=
            (!snapshot || node_first(snapshot)) && !(pair.stages[0] && pair.stages[1]);
    }
}

static reel_status follow_commands(capture_walk *walk, const spector_capture *capture, reel_error *error) {
    json_cursor cursor;
    spector_capture_enter(capture, SPECTOR_PART_COMMANDS, &cursor);
    node *command;
    for (int64_t index = 0; !walk->out_of_memory && (command = spector_capture_next(&cursor)); index++) {
        follow_command(walk, command, index);
    }
    for (const spector_source *each = walk->sources.first; each && !walk->out_of_memory; each = each->next) {
        if (each->has_status) {
            gathered(walk, each)->verdict =
                each->compiled ? REEL_SHADER_VERDICT_ACCEPTED : REEL_SHADER_VERDICT_REJECTED;
        }
    }
    reel_status status =
        spector_capture_leave(&cursor, walk->out_of_memory ? error_out_of_memory(error) : REEL_OK, error);
    if (status == REEL_OK && walk->draws_without_sources) {
        return reel_error_set(error, REEL_ERROR_INCOMPLETE,
                              "the shaders of %" PRIu64
                              " of its draws are missing; capture with a newer Spector.js and "
                              "call spyCanvases() before the page makes its context, or use 'glreel record'",
                              walk->draws_without_sources);
    }
    return status;
}

reel_status inventory_add_capture(reel_inventory *inventory, const char *path, reel_error *error) {
    spector_capture capture;
    capture_walk walk = {.inventory = inventory, .common.path = path};
    reel_status status = spector_capture_open(&capture, path, error);
    walk.sources.text_is_html = capture.offsets[SPECTOR_PART_TRACE] != 0;
    if (status == REEL_OK) {
        status = read_context(&walk, &capture, error);
    }
    if (status == REEL_OK) {
        status = follow_commands(&walk, &capture, error);
    }
    if (status != REEL_OK) {
        reel_error_prefix(error, "%s", path);
    }
    spector_sources_free(&walk.sources);
    spector_capture_close(&capture);
    return status;
}
