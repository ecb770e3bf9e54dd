/* The whole document of a replayer's state, and the PNG files that it names. */
#include "inspect/state/state_json.h"
#include "play/replayer.h"
#include "resolve/readback.h"

#include <glreel/play.h>
#include <glreel/state.h>

#include <inttypes.h>

typedef struct picture_folder {
    const char *path;
    reel_replayer *replayer;
    reel_error error; /* The first failure. */
} picture_folder;

static void save(picture_folder *folder, json_writer *json, const char *key, const reel_canvas *image,
                 const char *name) {
    bytes path = {0};
    bytes_printf(&path, "%s/%s.png", folder->path, name);
    if (image->width && image->height &&
        reel_canvas_write_png(image, bytes_text(&path), &folder->error) == REEL_OK) {
        json_string(json, key, bytes_text(&path));
    }
    bytes_free(&path);
}

static void name_image(bytes *name, const webgl_object *object, uint32_t slice, uint32_t level) {
    static const char *const faces[WEBGL_CUBE_FACES] = {"px", "nx", "py", "ny", "pz", "nz"};
    if (!object) {
        bytes_puts(name, "drawing-buffer-depth");
        return;
    }
    bytes_printf(name, "%s-%" PRIu32, api_object_kind_name(object->kind), object->id);
    const webgl_texture *texture = object->kind == REEL_KIND_TEXTURE ? (const webgl_texture *)object : NULL;
    if (texture && texture->kind == WEBGL_TEXTURE_CUBE) {
        bytes_printf(name, "-%s", faces[slice]);
    } else if (texture && webgl_kind_has_layers(texture->kind)) {
        bytes_printf(name, "-layer%" PRIu32, slice);
    }
    if (level > 0) {
        bytes_printf(name, "-level%" PRIu32, level);
    }
}

static void save_image(void *user, json_writer *json, const webgl_object *object, uint32_t slice,
                       uint32_t level) {
    picture_folder *folder = user;
    webgl_context *context = folder->replayer->session->context;
    reel_canvas canvas;
    if (!object &&
        reel_replayer_read_canvas(folder->replayer, context->id, &canvas, &folder->error) == REEL_OK) {
        save(folder, json, "picture", &canvas, "drawing-buffer");
    }
    readback read;
    if (folder->error.status != REEL_OK ||
        readback_image(context, object, slice, level, &read, &folder->error) != REEL_OK) {
        return;
    }
    bytes name = {0};
    name_image(&name, object, slice, level);
    canvas =
        (reel_canvas){(uint32_t)read.image.width, (uint32_t)read.image.height, .pixels = read.image.pixels};
    save(folder, json, object ? "picture" : "depth_picture", &canvas, bytes_text(&name));
    if (read.is_depth) {
        json_begin_array(json, "depth_range");
        json_float(json, NULL, read.nearest);
        json_float(json, NULL, read.farthest);
        json_end_array(json);
    }
    bytes_free(&name);
    picture_free(&read.image);
}

reel_status reel_state_write_json(const reel_state_desc *desc, FILE *stream, reel_error *error) {
    webgl_session *session = desc->replayer->session;
    uint32_t current = session->context ? session->context->id : 0;
    if (desc->context && !webgl_use_context(session, desc->context)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "there is no context %" PRIu32
                              " at that place; 'glreel dump --function createContext' lists them",
                              desc->context);
    }
    picture_folder folder = {desc->png_folder, desc->replayer};
    state_options options = {
        .only_bound = desc->only_bound, .write_picture = folder.path ? save_image : NULL, .user = &folder};
    json_writer json = {.stream = stream, .indented_depth = 3};
    json_begin_object(&json, NULL);
    json_integer(&json, "call", desc->call);
    json_integer(&json, "frame", (int64_t)desc->frame);
    state_write_json(&json, session, &options);
    json_end_object(&json);
    webgl_use_context(session, current);
    return json_finish(&json) || ferror(stream) ? error_copy(error, &folder.error)
                                                : error_out_of_memory(error);
}
