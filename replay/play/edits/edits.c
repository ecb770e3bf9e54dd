/*
 * The edited text is what gets compiled, linked and validated, so no draw is less safe for it. The original
 * is compiled too: the recorded calls rest on the interface that it had.
 */
#include "play/edits/edits.h"

#include "play/edits/folder.h"
#include "webgl/programs/blocks.h"
#include "webgl/programs/programs.h"

#include <stdlib.h>

typedef struct edited_shader {
    const shader_file *file;
    webgl_compilation *original;
} edited_shader;

typedef struct shader_edits {
    shader_folder folder;
    map shaders;        /* edited_shader, by id, as they were last compiled. */
    map programs;       /* The ids of those whose last link had one. */
    map lost_locations; /* The ids of recorded locations whose uniforms an edit took away. */
    bool is_recorded;
    webgl_handler *own_handlers[API_OPCODE_LIMIT];
} shader_edits;

static shader_edits *edits_of(const webgl_call *call) {
    return call->context->session->edits;
}

static void run_own_handler(webgl_call *call) {
    edits_of(call)->own_handlers[call->function->opcode](call);
}

static void free_edited(edited_shader *edited) {
    if (edited) {
        compilation_release(edited->original);
        free(edited);
    }
}

/* The shader keeps its own source, for getShaderSource. */
static void compile_file(webgl_call *call, webgl_shader *shader, const shader_file *file) {
    bytes source = shader->source;
    shader->source = (bytes){0};
    if (require_memory(call->context, bytes_append(&shader->source, file->text, file->size))) {
        run_own_handler(call);
    }
    bytes_free(&shader->source);
    shader->source = source;
    const reel_diagnostic *fault = shader->compilation->glsl->error;
    if (fault) {
        webgl_fail(call->context, REEL_ERROR_ARGUMENT, "the edited shader does not compile: %s:%u:%u: %s",
                   file->path, fault->position.line, fault->position.column, fault->message);
    }
}

static void compile_shader(webgl_call *call) {
    shader_edits *self = edits_of(call);
    run_own_handler(call);
    webgl_shader *shader = webgl_find(call->context->session, arg_uint(call, 0), REEL_KIND_SHADER);
    if (!shader || !shader->compilation || has_failed(call)) {
        return;
    }
    free_edited(map_remove(&self->shaders, shader->object.id));
    const shader_file *file = shader_folder_find(&self->folder, webgl_shader_stage(shader),
                                                 bytes_text(&shader->source), shader->source.size);
    if (!file || !file->is_changed) {
        return;
    }
    edited_shader *edited = malloc(sizeof *edited);
    if (!require_memory(call->context, edited && map_put(&self->shaders, shader->object.id, edited))) {
        free(edited);
        return;
    }
    *edited = (edited_shader){file, shader->compilation};
    edited->original->uses++;
    compile_file(call, shader, file);
}

static void ignore_executable(webgl_context *context, webgl_executable *executable) {
    (void)context;
    (void)executable;
}

/* The back end never sees it: the edit may be there because the original crashes a driver. */
static webgl_executable *link_original(webgl_context *context, const webgl_program *program,
                                       const edited_shader *const edited[2]) {
    webgl_program original = *program;
    webgl_shader shaders[2];
    original.log = (bytes){0};
    for (size_t stage = 0; stage < COUNT_OF(shaders); stage++) {
        if (edited[stage]) {
            shaders[stage] = (webgl_shader){.compilation = edited[stage]->original};
            original.shaders[stage] = &shaders[stage];
        }
    }
    const webgl_backend *backend = context->session->backend;
    context->session->backend = &(webgl_backend){.link = ignore_executable, .unlink = ignore_executable};
    webgl_executable *executable = executable_link(context, &original);
    context->session->backend = backend;
    bytes_free(&original.log);
    return executable;
}

/* An attribute that is no longer used must not let the others move up, in case the page never asked. */
static void keep_locations(webgl_context *context, webgl_executable *edited,
                           const webgl_executable *original) {
    uint32_t bound_mask = edited->bound_mask;
    for (size_t i = 0; i < edited->glsl->attribute_count; i++) {
        for (size_t j = 0; edited->glsl->attributes[i].is_active && j < original->glsl->attribute_count;
             j++) {
            if (strcmp(edited->glsl->attributes[i].name, original->glsl->attributes[j].name) == 0) {
                executable_choose_location(context, edited, i, original->attribute_locations[j]);
            }
        }
    }
    edited->bound_mask = bound_mask;
}

/* The recording binds blocks by index, and gives each a buffer. NULL when both have the same. */
static const char *find_unmatched_block(const webgl_executable *one, const webgl_executable *other) {
    for (size_t i = 0; i < one->glsl->block_count; i++) {
        if (block_index(other, one->glsl->blocks[i].name) == GL_INVALID_INDEX) {
            return one->glsl->blocks[i].name;
        }
    }
    return NULL;
}

static void follow_original(webgl_context *context, webgl_executable *edited,
                            const webgl_executable *original, const char *files) {
    const char *removed = find_unmatched_block(original, edited);
    const char *added = find_unmatched_block(edited, original);
    if (removed || added) {
        webgl_fail(context, REEL_ERROR_ARGUMENT,
                   "the edit of %s %s the uniform block %s; declare the same blocks as before, used or not",
                   files, removed ? "removes" : "adds", removed ? removed : added);
    } else {
        keep_locations(context, edited, original);
    }
}

static void link_program(webgl_call *call) {
    shader_edits *self = edits_of(call);
    webgl_context *context = call->context;
    run_own_handler(call);
    webgl_program *program = webgl_find(context->session, arg_uint(call, 0), REEL_KIND_PROGRAM);
    if (!program || has_failed(call)) {
        return;
    }
    map_remove(&self->programs, program->object.id);
    const edited_shader *edited[2];
    bytes files = {0};
    for (size_t stage = 0; stage < COUNT_OF(edited); stage++) {
        const webgl_shader *shader = program->shaders[stage];
        edited[stage] = shader && shader->compilation ? map_get(&self->shaders, shader->object.id) : NULL;
        if (edited[stage]) {
            bytes_printf(&files, "%s%s", files.size ? " and " : "", edited[stage]->file->path);
        }
    }
    webgl_executable *original = files.size ? link_original(context, program, edited) : NULL;
    if (original && !program->executable) {
        webgl_fail(context, REEL_ERROR_ARGUMENT, "after the edit of %s, the program does not link: %s",
                   bytes_text(&files), bytes_text(&program->log));
    } else if (original && self->is_recorded) {
        follow_original(context, program->executable, original, bytes_text(&files));
    }
    require_memory(context, !files.size || map_put(&self->programs, program->object.id, self));
    executable_free(context, original);
    bytes_free(&files);
}

/* The browser's answers were about another program, so nothing holds the new ones to them. */
static void ask_about_program(webgl_call *call) {
    shader_edits *self = edits_of(call);
    run_own_handler(call);
    if (!map_get(&self->programs, arg_uint(call, 0))) {
        return;
    }
    call->effect->optional_error |= call->effect->error;
    call->effect->error = 0;
    call->effect->answer = REEL_ANSWER_CHOSEN;
    if (call->new_id && !webgl_find(call->context->session, call->new_id, REEL_KIND_LOCATION)) {
        require_memory(call->context, map_put(&self->lost_locations, call->new_id, self));
    }
}

static void set_uniform(webgl_call *call) {
    if (!map_get(&edits_of(call)->lost_locations, arg_uint(call, 0))) {
        run_own_handler(call);
    }
}

static webgl_handler *handler_for(const reel_function *function, bool is_recorded) {
    if (function->opcode == REEL_OP_compileShader || function->opcode == REEL_OP_linkProgram) {
        return function->opcode == REEL_OP_compileShader ? compile_shader : link_program;
    }
    if (!is_recorded || function->parameter_count == 0) {
        return NULL;
    }
    reel_kind subject = function->parameters[0].kind;
    if (subject == REEL_KIND_PROGRAM && function->flags & (REEL_FLAG_QUERY | REEL_FLAG_CREATE)) {
        return ask_about_program;
    }
    return subject == REEL_KIND_LOCATION ? set_uniform : NULL;
}

reel_status shader_edits_begin(webgl_session *session, const char *folder, bool is_recorded,
                               reel_error *error) {
    if (!folder) {
        return REEL_OK;
    }
    shader_edits *self = session->edits = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->is_recorded = is_recorded;
    memcpy(self->own_handlers, session->handlers, sizeof self->own_handlers);
    for (const reel_function *function = api_functions; (int)function->opcode < API_OPCODE_LIMIT;
         function++) {
        webgl_handler *handler = handler_for(function, is_recorded);
        session->handlers[function->opcode] = handler ? handler : session->handlers[function->opcode];
    }
    return shader_folder_read(&self->folder, folder, error);
}

void shader_edits_end(webgl_session *session) {
    shader_edits *self = session ? session->edits : NULL;
    if (!self) {
        return;
    }
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->shaders, &cursor));) {
        free_edited(entry->value);
    }
    map_free(&self->shaders);
    map_free(&self->programs);
    map_free(&self->lost_locations);
    shader_folder_free(&self->folder);
    free(self);
    session->edits = NULL;
}
