/* Lines up the parts of a shader file's source: #version, the macros, the host, the preludes and the file. */
#include "shaders/input/source.h"

#include "shaders/input/input.h"
#include "shaders/input/text_file.h"
#include "shaders/input/words.h"

#include <stdlib.h>

static bool has_items(const char *const *list) {
    return list && *list;
}

reel_status reel_inventory_check_options(reel_inventory *inventory, const reel_inventory_options *options,
                                         reel_error *error) {
    reel_error problem;
    for (const char *const *define = options->defines; has_items(define); define++) {
        if (reel_glsl_check_define(*define, &problem) != REEL_OK) {
            return reel_error_set(error, problem.status, "-D takes NAME or NAME=TEXT, not \"%s\": %s",
                                  *define, problem.message);
        }
    }
    for (const char *const *path = options->preludes; has_items(path); path++) {
        if (!included_file_read(inventory, *path, &problem)) {
            return reel_error_set(error, problem.status, "the prelude %s", problem.message);
        }
    }
    return REEL_OK;
}

bool source_is_prelude(const reel_inventory_options *options, const char *path) {
    for (const char *const *prelude = options->preludes; has_items(prelude); prelude++) {
        uint64_t identity = file_identity(*prelude);
        if (identity && identity == file_identity(path)) {
            return true;
        }
    }
    return false;
}

glsl_options source_compile_options(const shader_source *source) {
    return (glsl_options){
        .stage = source->stage,
        .extensions = GLSL_ALL_EXTENSIONS & ~source->options->disabled_extensions,
        .from_file = true,
        .webgl2 = source->is_300,
    };
}

/* Of two for one macro, the later counts. */
static void write_defines(bytes *out, const char *const *defines) {
    for (; has_items(defines); defines++) {
        const char *define = *defines;
        int length = (int)strcspn(define, "\r\n");
        int head = (int)strcspn(define, "=\r\n");
        bytes_printf(out, "#undef %.*s\n#define %.*s ", (int)word_length(define), define, head, define);
        /* The space keeps a last backslash from continuing the line. */
        bytes_printf(out, "%.*s \n", head < length ? length - head - 1 : 1,
                     head < length ? define + head + 1 : "1");
    }
}

static glsl_file text_part(const char *name, const char *text) {
    return (glsl_file){.path = name, .text = text ? text : "", .length = text ? strlen(text) : 0};
}

long source_version(const char *code) {
    const char *word = code + strspn(code, SPACES);
    if (*word != '#' || !starts_with_one_of(word + 1 + strspn(word + 1, " \t"), " version ", false)) {
        return 0;
    }
    return strtol(strstr(word, "version") + strlen("version"), NULL, 10);
}

/* Moves a part's lines as far as its #version into `head`, and gives the version. 0 if it begins with none.
 */
static long take_version(glsl_file *part, glsl_file *head) {
    bytes blanked = {0};
    const char *code = text_without_comments(part->text, &blanked) ? bytes_text(&blanked) : "";
    long version = source_version(code);
    if (version) {
        const char *end = strchrnul(code + strspn(code, SPACES), '\n');
        *head = *part;
        head->length = (size_t)(end - code) + (*end == '\n');
        part->text += head->length;
        part->length -= head->length;
        for (size_t i = 0; i < head->length; i++) {
            part->lines_before += code[i] == '\n';
        }
    }
    bytes_free(&blanked);
    return version;
}

static void add_part(bytes *parts, glsl_file part) {
    bytes_append(parts, &part, sizeof part);
}

static bool is_for_stage(const char *prelude, reel_stage stage) {
    reel_stage named;
    return !stage_from_name(prelude, &named) || named == stage;
}

static bool add_preludes(bytes *parts, const shader_source *source) {
    for (const char *const *path = source->options->preludes; has_items(path); path++) {
        const glsl_file *prelude = included_file_read(source->inventory, *path, NULL);
        if (!prelude) {
            return false;
        }
        if (is_for_stage(*path, source->stage)) {
            add_part(parts, *prelude);
        }
    }
    return true;
}

static const glsl_file *find_include(void *user, const glsl_include *include, reel_error *error) {
    const shader_source *source = user;
    return included_file_find(source->inventory, source->options->include_folders, include, error);
}

bool source_assemble(const shader_source *source, const host_text *host, glsl_assembly *assembly) {
    *assembly = (glsl_assembly){0};
    bytes defines = {0};
    write_defines(&defines, source->options->defines);
    glsl_file own = text_part(source->path, source->text);
    own.identity = file_identity(source->path);
    own.lines_before = source->lines_before;
    own.is_own = true;

    bytes parts = {0};
    add_part(&parts, text_part(host->name, host->is_300 ? "#version 300 es\n" : NULL));
    add_part(&parts, text_part("<command line>", bytes_text(&defines)));
    add_part(&parts, text_part(host->name, host->before));
    bool is_done = add_preludes(&parts, source);
    if (host->shared) {
        add_part(&parts, *host->shared);
    }
    add_part(&parts, own);
    if (host->after) {
        add_part(&parts, *host->after);
    }

    is_done = is_done && !parts.failed && !defines.failed;
    if (is_done) {
        glsl_file *items = BYTES_ITEMS(&parts, glsl_file);
        glsl_assembly_desc desc = {source_compile_options(source), items, BYTES_COUNT(&parts, glsl_file),
                                   find_include, (void *)source};
        /* The last #version counts, so a file's own goes before a prelude's. */
        desc.options.webgl2 = host->is_300;
        for (size_t i = 1; i < desc.part_count; i++) {
            long version = take_version(&items[i], &items[0]);
            desc.options.webgl2 = version ? version == 300 : desc.options.webgl2;
        }
        /* Wherever a section lies in its file, this #version must count as a first line. */
        items[0].lines_before = desc.options.webgl2 ? 0 : items[0].lines_before;
        is_done = glsl_assemble(&desc, assembly);
    }
    bytes_free(&parts);
    bytes_free(&defines);
    return is_done;
}

static bool has_include(const char *code) {
    for (const char *mark = strchr(code, '#'); mark; mark = strchr(mark + 1, '#')) {
        if (strncmp(mark + 1 + strspn(mark + 1, " \t"), "include", strlen("include")) == 0) {
            return true;
        }
    }
    return false;
}

bool source_survey(shader_source *source, const host_text *host) {
    glsl_assembly_free(&source->assembly);
    return source_assemble(source, host, &source->assembly) &&
           text_without_comments(bytes_text(&source->assembly.text), &source->code);
}

bool source_begin(shader_source *source) {
    if (!text_without_comments(source->text, &source->code)) {
        return false;
    }
    source->is_assembled = has_items(source->options->defines) || has_items(source->options->preludes) ||
                           has_include(bytes_text(&source->code));
    bool is_done = !source->is_assembled || source_survey(source, &(host_text){0});
    source->is_300 = source_version(bytes_text(&source->code)) == 300;
    return is_done;
}

void source_free(shader_source *source) {
    glsl_assembly_free(&source->assembly);
    bytes_free(&source->code);
}
