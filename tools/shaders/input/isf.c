/*
 * Completes a shader in the Interactive Shader Format. A .fs file opens with a comment of JSON that lists its
 * uniforms, and a .vs file shares that of the .fs beside it.
 */
#include "shaders/input/hosts.h"

#include "base/file.h"
#include "base/json_reader.h"
#include "shaders/input/words.h"

enum {
    MAX_HEADER_SIZE = 1024 * 1024,
    MAX_UNIFORMS = 1024
};

static const host_supply inputs[] = {
    {"PASSINDEX", "uniform int PASSINDEX;\n"},
    {"TIME", "uniform float TIME;\n"},
    {"TIMEDELTA", "uniform float TIMEDELTA;\n"},
    {"DATE", "uniform vec4 DATE;\n"},
    {"FRAMEINDEX", "uniform int FRAMEINDEX;\n"},
    {"vv_FragNormCoord", "#define vv_FragNormCoord isf_FragNormCoord\n"},
    {"vv_vertShaderInit", "#define vv_vertShaderInit isf_vertShaderInit\n"},
    {"IMG_SIZE", "#define IMG_SIZE(image) image(size)\n"},
    {"IMG_NORM_PIXEL", "#define IMG_NORM_PIXEL(image, place) texture2D(image, place)\n"},
    {"IMG_PIXEL", "#define IMG_PIXEL(image, place) texture2D(image, (place) / image(size))\n"},
    {"IMG_THIS_NORM_PIXEL", "#define IMG_THIS_NORM_PIXEL(image) texture2D(image, isf_FragNormCoord)\n"},
    {"IMG_THIS_PIXEL", "#define IMG_THIS_PIXEL(image) texture2D(image, isf_FragNormCoord)\n"},
    {0},
};

static const char vertex_start[] = "attribute vec2 isf_position;\n"
                                   "void isf_vertShaderInit() {\n"
                                   "    gl_Position = vec4(isf_position, 0.0, 1.0);\n"
                                   "    isf_FragNormCoord = isf_position * 0.5 + 0.5;\n"
                                   "}\n";

typedef struct isf_writer {
    shader_source *source;
    bytes text;
    bytes declared; /* A list of words. */
    size_t uniforms;
} isf_writer;

static const char *find_type(const char *kind) {
    static const struct {
        const char *kinds;
        const char *type;
    } types[] = {
        {" event bool ", "bool"},  {" long ", "int"},   {" float ", "float"},
        {" point2D ", "vec2"},     {" color ", "vec4"}, {" image audio audioFFT ", "sampler2D"},
        {" cube ", "samplerCube"},
    };
    for (size_t i = 0; kind && i < COUNT_OF(types); i++) {
        if (starts_with_one_of(kind, types[i].kinds, false)) {
            return types[i].type;
        }
    }
    return NULL;
}

/* Its name is the three texts together. */
static void write_uniform(isf_writer *self, const char *type, const char *prefix, const char *stem,
                          const char *suffix) {
    bytes joined = {0};
    bytes_printf(&joined, "%s%s%s", prefix, stem, suffix);
    const char *name = bytes_text(&joined);
    if (!host_finds(self->source, name)) {
        bytes_printf(&self->text, "#ifndef %s\nuniform %s %s;\n#endif\n", name, type, name);
    }
    self->text.failed |= joined.failed;
    bytes_free(&joined);
}

/* Several passes may have one target. */
static void declare(isf_writer *self, const char *type, const char *name) {
    if (!type || !name || !*name || name[word_length(name)] || self->uniforms++ >= MAX_UNIFORMS ||
        starts_with_one_of(name, bytes_text(&self->declared), false)) {
        return;
    }
    bytes_printf(&self->declared, "%s ", name);
    write_uniform(self, type, "", name, "");
    if (strcmp(type, "sampler2D") == 0 && !host_finds_macro(self->source, name)) {
        write_uniform(self, "vec4", "_", name, "_imgRect");
        write_uniform(self, "vec2", "_", name, "_imgSize");
        write_uniform(self, "bool", "_", name, "_flip");
        /* GLSL ES cannot paste tokens, so the image's name leads to its size when it is called as a macro. */
        bytes_printf(&self->text, "#define %s(size) _%s_imgSize\n", name, name);
    }
}

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_member(object, key));
}

/* An object with the names as keys, a list of names, or a list of objects. */
static void declare_images(isf_writer *self, const cJSON *images) {
    const cJSON *image;
    cJSON_ArrayForEach(image, images) {
        const char *name = cJSON_IsString(image) ? image->valuestring : text_of(image, "NAME");
        const char *type = find_type(text_of(image, "TYPE"));
        declare(self, type ? type : "sampler2D", image->string ? image->string : name);
    }
}

static void write_host(isf_writer *self, const cJSON *header) {
    host_write_opening(&self->text);
    declare(self, "vec2", "RENDERSIZE");
    if (!host_finds(self->source, "isf_FragNormCoord")) {
        bytes_puts(&self->text, "varying vec2 isf_FragNormCoord;\n");
    }
    host_write_supplies(&self->text, self->source, inputs);
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(header, "INPUTS")) {
        declare(self, find_type(text_of(item, "TYPE")), text_of(item, "NAME"));
    }
    cJSON_ArrayForEach(item, json_member(header, "PASSES")) {
        declare(self, "sampler2D", text_of(item, "TARGET"));
    }
    declare_images(self, json_member(header, "IMPORTED"));
    declare_images(self, json_member(header, "PERSISTENT_BUFFERS"));
    if (self->source->stage == REEL_VERTEX && !host_finds(self->source, "isf_vertShaderInit")) {
        bytes_puts(&self->text, vertex_start);
    }
}

/* The inside of the opening comment, if that has one of ISF's keys. Otherwise NULL. */
static const char *find_header(const char *text, size_t *size) {
    static const char *const keys[] = {"\"ISFVSN\"", "\"INPUTS\"", "\"PASSES\"", "\"CATEGORIES\"",
                                       "\"CREDIT\""};
    text += strspn(text, SPACES);
    const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
    *size = end ? (size_t)(end - text) - 2 : 0;
    for (size_t i = 0; end && i < COUNT_OF(keys); i++) {
        if (memmem(text + 2, *size, keys[i], strlen(keys[i]))) {
            return text + 2;
        }
    }
    return NULL;
}

static const char *fragment_text(const shader_source *source) {
    if (source->stage == REEL_FRAGMENT) {
        return source->text;
    }
    bytes path = {0};
    bytes_printf(&path, "%.*s.fs", (int)(path_extension(source->path) - source->path), source->path);
    const glsl_file *fragment = included_file_beside(source->inventory, bytes_text(&path));
    bytes_free(&path);
    return fragment ? fragment->text : "";
}

bool isf_complete(shader_source *source) {
    size_t size;
    const char *json = find_header(fragment_text(source), &size);
    if (!json && (source->stage == REEL_FRAGMENT || host_finds(source, "isf_vertShaderInit"))) {
        return true;
    }
    cJSON *header = json && size <= MAX_HEADER_SIZE ? json_parse(json, size) : NULL;
    isf_writer self = {.source = source};
    bytes_puts(&self.declared, " ");
    write_host(&self, header);

    glsl_assembly assembly;
    bool is_done =
        source_assemble(source, &(host_text){.name = "<isf>", .before = bytes_text(&self.text)}, &assembly) &&
        !self.text.failed && !self.declared.failed;
    if (is_done && ((json && !header) || self.uniforms > MAX_UNIFORMS)) {
        is_done =
            glsl_assembly_fail(&assembly, glsl_find_place(&assembly.map, (reel_place){NULL, 1, 1}),
                               "the ISF header is not valid JSON, or has more than 1 MiB or 1,024 uniforms");
    }
    host_adopt(source, "isf", &assembly);
    cJSON_Delete(header);
    bytes_free(&self.text);
    bytes_free(&self.declared);
    return is_done;
}
