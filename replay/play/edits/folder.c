/* Reads a folder of shaders, and holds it against traces. */
#include "play/edits/folder.h"

#include "base/encoding.h"
#include "base/file.h"
#include "glsl/compile.h"
#include "glsl/title.h"

#include <glreel/input.h>
#include <glreel/play.h>
#include <glreel/shader_edits.h>

#include <fnmatch.h>
#include <xxhash.h>

static uint64_t key_of(const char *name) {
    return XXH3_64bits(name, strlen(name));
}

shader_file *shader_folder_find(const shader_folder *self, reel_stage stage, const char *source,
                                size_t size) {
    return map_get(&self->files, key_of(glsl_source_file_name(stage, source, size).text));
}

/* An editor may have added a byte order mark, which WebGL refuses, or saved it as UTF-16. */
static reel_status decode(const char *path, bytes *raw, bytes *text, reel_error *error) {
    text_encoding encoding = encoding_detect(bytes_text(raw), raw->size);
    const char *body = bytes_text(raw) + encoding.mark_size;
    size_t size = raw->size - encoding.mark_size;
    if (!encoding.name) {
        bytes_append(text, body, size);
    } else if (encoding_append_utf8(text, encoding.name, body, size) != size) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s is not valid %s; save it as UTF-8", path,
                              encoding.name);
    }
    return text->failed ? error_out_of_memory(error) : REEL_OK;
}

static reel_status add_file(shader_folder *self, const char *path, const char *name, reel_error *error) {
    reel_stage stage = strcmp(path_extension(name), ".vert") == 0 ? REEL_VERTEX : REEL_FRAGMENT;
    bytes raw = {0};
    bytes text = {0};
    reel_status status = file_read(path, GLSL_MAX_SOURCE_SIZE, &raw, error);
    bool is_changed = strcmp(glsl_source_file_name(stage, bytes_text(&raw), raw.size).text, name) != 0;
    if (status == REEL_OK && is_changed) {
        status = decode(path, &raw, &text, error);
    }
    shader_file *file = arena_alloc(&self->memory, sizeof *file);
    if (file) {
        *file =
            (shader_file){arena_string(&self->memory, path, strlen(path)),
                          arena_string(&self->memory, bytes_text(&text), text.size), text.size, is_changed};
    }
    if (status == REEL_OK &&
        !(file && file->path && file->text && map_put(&self->files, key_of(name), file))) {
        status = error_out_of_memory(error);
    }
    self->changed_count += is_changed;
    bytes_free(&raw);
    bytes_free(&text);
    return status;
}

reel_status shader_folder_read(shader_folder *self, const char *path, reel_error *error) {
    path_list list = {0};
    reel_status status = folder_list(path, &list, error);
    for (size_t i = 0; status == REEL_OK && i < list.count; i++) {
        /* Copies in a folder below do not match. */
        const char *name = list.paths[i] + strspn(list.paths[i] + strlen(path), "/") + strlen(path);
        if (fnmatch("+([0-9a-f]).@(vert|frag)", name, FNM_EXTMATCH) == 0) {
            status = add_file(self, list.paths[i], name, error);
        }
    }
    path_list_free(&list);
    if (status == REEL_OK && self->files.count == 0) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "%s holds no shader with a name like 0123456789ab.frag; fill it with "
                              "'glreel shaders TRACE -o DIR', and keep the names",
                              path);
    }
    return status;
}

void shader_folder_free(shader_folder *self) {
    map_free(&self->files);
    arena_free(&self->memory);
}

typedef struct matching {
    shader_folder folder;
    size_t matched;
    size_t matched_changes;
    bool has_read_a_trace;
} matching;

static bool is_settled(const matching *self) {
    return self->matched > 0 && self->matched_changes == self->folder.changed_count;
}

static reel_status match_source(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    matching *self = user;
    const reel_value *source = &record->args[1];
    if (record->function->opcode != REEL_OP_shaderSource || source->type != REEL_TYPE_STRING) {
        return REEL_OK;
    }
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        shader_file *file = shader_folder_find(&self->folder, stage, source->data, source->size);
        if (file && !file->is_matched) {
            file->is_matched = true;
            self->matched++;
            self->matched_changes += file->is_changed;
        }
    }
    return is_settled(self) ? REEL_END : REEL_OK;
}

static void match_trace(matching *self, const char *path) {
    reel_input input;
    if (reel_input_open(&(reel_input_desc){.path = path, .skip_payloads = true}, &input, NULL) == REEL_OK) {
        self->has_read_a_trace = true;
        reel_play(&(reel_play_desc){.reader = input.reader, .user = self, .before = match_source}, NULL);
        reel_input_close(&input);
    }
}

static void give_warnings(const shader_folder *folder, const reel_shader_edits_desc *desc) {
    reel_error warning;
    if (folder->changed_count == 0) {
        reel_error_set(&warning, REEL_OK, "no shader in %s has been changed, so none is replaced",
                       desc->folder);
        desc->warn(desc->user, warning.message);
    }
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&folder->files, &cursor));) {
        const shader_file *file = entry->value;
        if (file->is_changed && !file->is_matched) {
            reel_error_set(&warning, REEL_OK, "%s has been changed, but matches no recorded shader",
                           file->path);
            desc->warn(desc->user, warning.message);
        }
    }
}

static reel_status judge(const matching *self, const reel_shader_edits_desc *desc, reel_error *error) {
    if (self->matched == 0 || (self->folder.changed_count > 0 && self->matched_changes == 0)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "no %sshader in %s matches one of %s; write the folder with 'glreel shaders' "
                              "from the same recording, and keep the names",
                              self->matched ? "changed " : "", desc->folder,
                              desc->path_count == 1 ? desc->paths[0] : "these traces");
    }
    if (desc->warn) {
        give_warnings(&self->folder, desc);
    }
    return REEL_OK;
}

reel_status reel_shader_edits_check(const reel_shader_edits_desc *desc, reel_error *error) {
    matching self = {0};
    reel_status status = shader_folder_read(&self.folder, desc->folder, error);
    for (size_t i = 0; status == REEL_OK && i < desc->path_count && !is_settled(&self); i++) {
        match_trace(&self, desc->paths[i]);
    }
    if (self.has_read_a_trace) {
        status = judge(&self, desc, error);
    }
    shader_folder_free(&self.folder);
    return status;
}
