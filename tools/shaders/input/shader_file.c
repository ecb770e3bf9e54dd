/* Shader files: whether a file is one, and of which stage. */
#include "shaders/input/input.h"

#include "base/file.h"
#include "shaders/input/hosts.h"
#include "shaders/input/text_file.h"
#include "shaders/input/unity_text.h"
#include "shaders/input/words.h"

static const char *const stage_suffixes[] = {
    [REEL_VERTEX] = " vert vs vsh vertex vshader glslv ",
    [REEL_FRAGMENT] = " frag fs fsh fragment fshader glslf ",
};
static const char other_stage_suffixes[] = " geom comp tesc tese mesh task ";
static const char other_language_suffixes[] =
    " hlsl hlsli fx fxh cg cginc compute wgsl wesl msl metal slang osl gdshader cu cuh cl c cc cpp hpp m mm ";
static const char *const stage_clues[] = {
    [REEL_VERTEX] = " gl_Position gl_PointSize attribute gl_VertexID gl_InstanceID ",
    [REEL_FRAGMENT] = " gl_FragColor gl_FragData gl_FragCoord gl_FragDepthEXT gl_FrontFacing gl_PointCoord"
                      " gl_FragDepth discard mainImage ",
};
static const char opening_directives[] =
    " version extension define undef if ifdef ifndef pragma line include ";
static const char opening_words[] =
    " precision attribute uniform varying invariant struct void float int bool"
    " vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 lowp"
    " mediump highp layout ";

typedef struct shader_file {
    reel_inventory *inventory;
    const reel_inventory_options *options;
    const char *path;
    bool in_folder;
    bytes *raw;
    bytes text;
    bytes code; /* `text` with its comments blanked. */
} shader_file;

bool stage_from_name(const char *path, reel_stage *stage) {
    bool is_vertex = has_suffix(path, stage_suffixes[REEL_VERTEX]);
    *stage = is_vertex ? REEL_VERTEX : REEL_FRAGMENT;
    return is_vertex || has_suffix(path, stage_suffixes[REEL_FRAGMENT]);
}

/* A bit for each stage that the code names a built-in of. */
static unsigned find_clues(const char *code) {
    return (unsigned)contains_one_of(code, stage_clues[REEL_VERTEX]) << REEL_VERTEX |
           (unsigned)contains_one_of(code, stage_clues[REEL_FRAGMENT]) << REEL_FRAGMENT;
}

static bool has_entry_point(const char *code) {
    return contains_word(code, "main") || contains_word(code, "mainImage");
}

/* Keeps out scripts and pages that merely hold a shader in a string. */
static bool opens_like_glsl(const char *code) {
    code += strspn(code, SPACES);
    if (*code == '#') {
        return starts_with_one_of(code + 1 + strspn(code + 1, " \t"), opening_directives, false);
    }
    if (starts_with_one_of(code, " const ", false)) {
        code += strlen("const");
        code += strspn(code, SPACES);
    }
    return starts_with_one_of(code, opening_words, false);
}

static reel_status pass_over(const shader_file *file, reel_skip_reason reason, reel_error *error) {
    return inventory_pass_over(file->inventory, file->path, reason, error);
}

/* `text` is all of the file's, or one section. */
static shader_source source_of(const shader_file *file, bytes *text, reel_stage stage) {
    return (shader_source){
        .inventory = file->inventory,
        .options = file->options,
        .path = file->path,
        .text = bytes_text(text),
        .stage = stage,
    };
}

/* NULL when out of memory. */
static reel_shader *add_source(shader_source *source, const bytes *text, const bytes *original,
                               const char *title) {
    if (!source_add_host(source)) {
        return NULL;
    }
    glsl_line_map shifted = {&(glsl_visit){0}, 1, &(glsl_line_run){1, source->lines_before + 1}, 1};
    shader_desc desc = {
        .stage = source->stage,
        .source = text->data,
        .source_length = text->size,
        .original = original->data,
        .original_length = original->size,
        .extensions = source_compile_options(source).extensions,
        .webgl2 = source->is_300,
        .from_file = true,
        .title = title,
        .path = source->path,
        .line_map = source->lines_before ? &shifted : NULL,
    };
    if (source->is_assembled) {
        desc.source = source->assembly.text.data;
        desc.source_length = source->assembly.text.size;
        desc.original = NULL;
        desc.line_map = &source->assembly.map;
        desc.host = source->host;
    }
    return inventory_add_shader(source->inventory, &desc);
}

/* WebGL wants `#version 300 es` on the first line. Drops what is ahead of one, and counts those lines. */
static uint32_t move_version_to_top(bytes *text) {
    bytes blanked = {0};
    text->failed |= !text_without_comments(bytes_text(text), &blanked);
    const char *code = bytes_text(&blanked);
    size_t dropped = source_version(code) == 300 ? strspn(code, SPACES) : 0;
    uint32_t lines = 0;
    for (size_t i = 0; i < dropped; i++) {
        lines += code[i] == '\n';
    }
    bytes_free(&blanked);
    if (dropped) {
        text->size -= dropped;
        memmove(text->data, text->data + dropped, text->size);
    }
    return lines;
}

static reel_shader *add_section(shader_file *file, const unity_program *program, reel_stage stage,
                                const char *title) {
    bytes text = {0};
    bytes original = {0};
    unity_copy_stage(bytes_text(&file->text), program, stage, &text, &original);
    move_version_to_top(&original);
    uint32_t lines_before = program->lines_before + move_version_to_top(&text);
    shader_source source = source_of(file, &text, stage);
    source.lines_before = lines_before;
    bool is_whole = source_begin(&source) && !text.failed && !original.failed;
    reel_shader *shader = is_whole ? add_source(&source, &text, &original, title) : NULL;
    source_free(&source);
    bytes_free(&text);
    bytes_free(&original);
    return shader;
}

static reel_status add_program(shader_file *file, const unity_program *program, const char *title,
                               reel_error *error) {
    reel_shader *vertex = add_section(file, program, REEL_VERTEX, title);
    reel_shader *fragment = add_section(file, program, REEL_FRAGMENT, title);
    bool added = vertex && fragment && inventory_add_program(file->inventory, vertex, fragment, NULL);
    return added ? REEL_OK : error_out_of_memory(error);
}

static reel_status add_listing(shader_file *file, reel_error *error) {
    unity_listing listing = {0};
    reel_status status;
    while ((status = unity_next_program(bytes_text(&file->text), &listing)) == REEL_OK) {
        char title[sizeof "from line 4294967295"];
        snprintf(title, sizeof title, "from line %u", listing.program.lines_before + 1);
        if ((status = add_program(file, &listing.program, title, error)) != REEL_OK) {
            return status;
        }
    }
    if (status != REEL_END) {
        return reel_error_set(error, status, "%s:%u: the file ends inside this program", file->path,
                              listing.program.lines_before + 1);
    }
    const char *zero = strchr(bytes_text(&file->text), '\0');
    if (memmem(zero, file->text.size - (size_t)(zero - file->text.data), "#ifdef", strlen("#ifdef"))) {
        return reel_error_set(error, REEL_ERROR_INCOMPLETE,
                              "%s:%u: a zero byte; the programs after it are not read", file->path,
                              listing.lines + (zero[-1] == '\n'));
    }
    if (listing.offset > 0) {
        return REEL_OK;
    }
    return file->in_folder
               ? pass_over(file, REEL_SKIP_NOT_GLSL, error)
               : reel_error_set(error, REEL_ERROR_FORMAT,
                                "%s: a Unity shader with no program compiled for OpenGL ES; save what "
                                "\"Compile and show code\" gives for GLES3x, or record the game",
                                file->path);
}

static reel_status add_stage(shader_file *file, reel_stage stage, reel_error *error) {
    shader_source source = source_of(file, &file->text, stage);
    reel_status status = REEL_OK;
    bool is_begun = source_begin(&source);
    /* An include that failed may be the one with main. */
    if (is_begun && file->in_folder && !source.assembly.map.error.message &&
        !has_entry_point(bytes_text(&source.code))) {
        status = pass_over(file, REEL_SKIP_NO_MAIN, error);
    } else if (!is_begun || !add_source(&source, &file->text, file->raw, NULL)) {
        status = error_out_of_memory(error);
    }
    source_free(&source);
    return status;
}

/* Looks in the includes and preludes for what the file's own code does not show. */
static bool look_further(shader_file *file, bool *has_main, unsigned *clues) {
    reel_stage likely = file->options->has_stage ? file->options->stage : REEL_FRAGMENT;
    shader_source source = source_of(file, &file->text, *clues == 1u << REEL_VERTEX ? REEL_VERTEX : likely);
    bool is_begun = source_begin(&source);
    *has_main = has_entry_point(bytes_text(&source.code));
    *clues = *clues ? *clues : find_clues(bytes_text(&source.code));
    source_free(&source);
    return is_begun;
}

static reel_status add_by_text(shader_file *file, reel_error *error) {
    if (!text_without_comments(bytes_text(&file->text), &file->code)) {
        return error_out_of_memory(error);
    }
    const char *code = bytes_text(&file->code);
    if (unity_is_listing(code)) {
        return add_listing(file, error);
    }
    bool is_named = has_neutral_suffix(file->path) || (!file->in_folder && file->options->has_stage);
    if (!is_named && !opens_like_glsl(code)) {
        if (file->in_folder) {
            return pass_over(file, REEL_SKIP_NOT_GLSL, error);
        }
        return reel_error_set(
            error, REEL_ERROR_FORMAT, "%s: %s; give a trace, a Spector.js capture, a shader file or a folder",
            file->path, file->text.size ? "not a recording, and it does not begin like GLSL" : "empty");
    }

    bool has_main = has_entry_point(code);
    unsigned clues = find_clues(code);
    if ((!has_main || !clues) && !look_further(file, &has_main, &clues)) {
        return error_out_of_memory(error);
    }
    if (file->in_folder && !has_main) {
        return pass_over(file, REEL_SKIP_NO_MAIN, error);
    }
    unity_program program;
    if (unity_find_program(code, &program)) {
        return add_program(file, &program, NULL, error);
    }
    if (clues == 1u << REEL_VERTEX || clues == 1u << REEL_FRAGMENT) {
        return add_stage(file, clues == 1u << REEL_VERTEX ? REEL_VERTEX : REEL_FRAGMENT, error);
    }
    if (file->in_folder && !is_named && !clues) {
        return pass_over(file, REEL_SKIP_NOT_GLSL, error);
    }
    if (file->options->has_stage) {
        return add_stage(file, file->options->stage, error);
    }
    return reel_error_set(
        error, REEL_ERROR_FORMAT,
        "%s: neither its name nor its text tells the stage; call it .vert or .frag, or give "
        "--stage vertex or --stage fragment",
        file->path);
}

static reel_status read_text(shader_file *file, reel_error *error) {
    reel_status status =
        file->raw->data ? REEL_OK : file_read(file->path, GLSL_MAX_SOURCE_SIZE, file->raw, error);
    if (status == REEL_OK && !text_file_decode(file->raw->data, file->raw->size, &file->text)) {
        return file->text.failed
                   ? error_out_of_memory(error)
                   : reel_error_set(error, REEL_ERROR_FORMAT,
                                    "%s: neither a recording nor text; save shaders as UTF-8", file->path);
    }
    return status;
}

static reel_status add_shader_file(shader_file *file, reel_error *error) {
    if (file->in_folder && has_suffix(file->path, other_stage_suffixes)) {
        return pass_over(file, REEL_SKIP_OTHER_STAGE, error);
    }
    if (file->in_folder && has_suffix(file->path, other_language_suffixes) &&
        !has_neutral_suffix(file->path)) {
        return pass_over(file, REEL_SKIP_OTHER_LANGUAGE, error);
    }
    if (file->in_folder && source_is_prelude(file->options, file->path)) {
        return pass_over(file, REEL_SKIP_PRELUDE, error);
    }
    reel_stage stage;
    bool names_stage = stage_from_name(file->path, &stage);
    reel_status status = read_text(file, error);
    if (file->in_folder && !names_stage && (status == REEL_ERROR_LIMIT || status == REEL_ERROR_FORMAT)) {
        return pass_over(file, status == REEL_ERROR_LIMIT ? REEL_SKIP_TOO_LARGE : REEL_SKIP_NOT_GLSL, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    unity_adapt_to_webgl(&file->text);
    return names_stage ? add_stage(file, stage, error) : add_by_text(file, error);
}

reel_status inventory_add_file(reel_inventory *inventory, const char *path, bytes *contents, bool in_folder,
                               const reel_inventory_options *options, reel_error *error) {
    shader_file file = {
        .inventory = inventory, .options = options, .path = path, .in_folder = in_folder, .raw = contents};
    reel_status status = add_shader_file(&file, error);
    bytes_free(&file.text);
    bytes_free(&file.code);
    return status;
}
