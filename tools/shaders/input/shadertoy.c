/*
 * Completes a shader that has Shadertoy's mainImage. That site compiles GLSL ES 3.00, but much of its code
 * needs only other names for what 1.00 has, so that is tried first. The text does not say which kind of
 * texture each channel holds; the kinds with which the compiler gets furthest are taken.
 */
#include "shaders/input/hosts.h"

#include "base/file.h"
#include "shaders/input/words.h"

enum {
    CHANNELS = 4
};

typedef enum channel_kind {
    CHANNEL_2D,
    CHANNEL_CUBE,
    CHANNEL_3D /* Not in GLSL ES 1.00. */
} channel_kind;

static const char *const channel_names[CHANNELS] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};

static const host_supply inputs[] = {
    {"iResolution", "uniform vec3 iResolution;\n"},
    {"iTime", "uniform float iTime;\n"},
    {"iGlobalTime", "uniform float iGlobalTime;\n"},
    {"iTimeDelta", "uniform float iTimeDelta;\n"},
    {"iFrameRate", "uniform float iFrameRate;\n"},
    {"iFrame", "uniform int iFrame;\n"},
    {"iChannelTime", "uniform float iChannelTime[4];\n"},
    {"iChannelResolution", "uniform vec3 iChannelResolution[4];\n"},
    {"iMouse", "uniform vec4 iMouse;\n"},
    {"iDate", "uniform vec4 iDate;\n"},
    {"iSampleRate", "uniform float iSampleRate;\n"},
    {0},
};

#define FOR_EACH_SIZE(name, result)                                                                          \
    "float " name "(float x) { return " result "; }\n"                                                       \
    "vec2 " name "(vec2 x) { return " result "; }\n"                                                         \
    "vec3 " name "(vec3 x) { return " result "; }\n"                                                         \
    "vec4 " name "(vec4 x) { return " result "; }\n"

/* A fetch is renamed by a macro, so that it keeps its place in the user's file. */
static const host_supply functions_for_100[] = {
    {"texture", "#define texture texture2D\n"
                "vec4 texture2D(samplerCube s, vec3 p) { return textureCube(s, p); }\n"
                "vec4 texture2D(samplerCube s, vec3 p, float bias) { return textureCube(s, p, bias); }\n"},
    {"textureProj", "#define textureProj texture2DProj\n"},
    {"textureLod",
     "#define textureLod texture2DLodEXT\n"
     "vec4 texture2DLodEXT(samplerCube s, vec3 p, float lod) { return textureCubeLodEXT(s, p, lod); }\n"},
    {"textureGrad", "#define textureGrad texture2DGradEXT\n"
                    "vec4 texture2DGradEXT(samplerCube s, vec3 p, vec3 x, vec3 y) { return "
                    "textureCubeGradEXT(s, p, x, y); }\n"},
    {"round", FOR_EACH_SIZE("round", "floor(x + 0.5)")},
    {"trunc", FOR_EACH_SIZE("trunc", "sign(x) * floor(abs(x))")},
    {"sinh", FOR_EACH_SIZE("sinh", "0.5 * (exp(x) - exp(-x))")},
    {"cosh", FOR_EACH_SIZE("cosh", "0.5 * (exp(x) + exp(-x))")},
    {"tanh", FOR_EACH_SIZE("tanh", "1.0 - 2.0 / (exp(2.0 * x) + 1.0)")},
    {0},
};

#define MAIN_WRITING(output)                                                                                 \
    "void main() {\n"                                                                                        \
    "    vec4 shadertoy_color = vec4(0.0, 0.0, 0.0, 1.0);\n"                                                 \
    "    vec2 shadertoy_place = gl_FragCoord.xy;\n"                                                          \
    "    mainImage(shadertoy_color, shadertoy_place);\n"                                                     \
    "    " output " = shadertoy_color;\n"                                                                    \
    "}\n"

typedef struct attempt {
    bool is_300;
    channel_kind channels[CHANNELS];
    glsl_assembly assembly;
    bool is_valid;
    reel_position error_position;
    bytes error;
} attempt;

static void attempt_free(attempt *self) {
    glsl_assembly_free(&self->assembly);
    bytes_free(&self->error);
}

static void write_host(bytes *out, shader_source *source, const attempt *self) {
    static const char *const samplers[] = {"sampler2D", "samplerCube", "highp sampler3D"};
    host_write_opening(out);
    host_write_supplies(out, source, inputs);
    for (int i = 0; i < CHANNELS; i++) {
        if (host_lacks(source, channel_names[i])) {
            bytes_printf(out, "#ifndef %s\nuniform %s %s;\n#endif\n", channel_names[i],
                         samplers[self->channels[i]], channel_names[i]);
        }
    }
    if (self->is_300) {
        bytes_puts(out, "out vec4 shadertoy_output;\n");
    } else {
        host_write_supplies(out, source, functions_for_100);
    }
}

static bool run_attempt(attempt *self, shader_source *source, const host_text *base) {
    bytes before = {0};
    bytes_puts(&before, base->before);
    write_host(&before, source, self);
    const char *ending = self->is_300 ? MAIN_WRITING("shadertoy_output") : MAIN_WRITING("gl_FragColor");
    glsl_file after = {.path = "<shadertoy main>", .text = ending, .length = strlen(ending)};
    host_text host = {base->name, self->is_300, bytes_text(&before), base->shared, &after};
    bool is_assembled = source_assemble(source, &host, &self->assembly) && !before.failed;
    bytes_free(&before);

    glsl_options options = source_compile_options(source);
    options.webgl2 = self->is_300;
    options.line_map = &self->assembly.map;
    const bytes *text = &self->assembly.text;
    glsl_shader *tree = is_assembled ? glsl_compile(text->data, text->size, &options) : NULL;
    if (!tree) {
        return false;
    }
    self->is_valid = tree->valid;
    if (!tree->valid) {
        self->error_position = tree->error->position;
        bytes_puts(&self->error, tree->error->message);
    }
    glsl_shader_free(tree);
    return !self->error.failed;
}

/* Keeps the better of `best` and itself with one channel changed. The lines of the two are the same. */
static bool try_channel(attempt *best, shader_source *source, const host_text *base, int channel,
                        channel_kind kind) {
    attempt other = {.is_300 = best->is_300};
    memcpy(other.channels, best->channels, sizeof other.channels);
    other.channels[channel] = kind;
    bool is_done = run_attempt(&other, source, base);
    if (is_done &&
        (other.is_valid || glsl_position_compare(other.error_position, best->error_position) > 0)) {
        attempt_free(best);
        *best = other;
    } else {
        attempt_free(&other);
    }
    return is_done;
}

static bool find_channels(attempt *best, shader_source *source, const host_text *base) {
    channel_kind last_kind = best->is_300 ? CHANNEL_3D : CHANNEL_CUBE;
    bool is_done = run_attempt(best, source, base);
    /* A channel changes at most once, and each change starts the search again. */
    for (int channel = 0; is_done && !best->is_valid && channel < CHANNELS;) {
        bool is_open = best->channels[channel] == CHANNEL_2D && host_lacks(source, channel_names[channel]);
        for (channel_kind kind = CHANNEL_CUBE; is_open && is_done && !best->is_valid && kind <= last_kind;
             kind++) {
            is_done = try_channel(best, source, base, channel, kind);
        }
        channel = is_open && best->channels[channel] != CHANNEL_2D ? 0 : channel + 1;
    }
    return is_done;
}

/* Where each tab is a file, Common.glsl goes ahead of Image.glsl and the buffers beside it. */
static const glsl_file *find_common_tab(const shader_source *source) {
    static const char tabs[] =
        " image buffer buffera bufferb bufferc bufferd buffer_a buffer_b buffer_c buffer_d ";
    const char *name = basename(source->path);
    const char *const *preludes = source->options->preludes;
    if (!starts_with_one_of(name, tabs, true) || (preludes && *preludes)) {
        return NULL;
    }
    bytes path = {0};
    bytes_printf(&path, "%.*s%s%s", (int)(name - source->path), source->path,
                 *name >= 'a' ? "common" : "Common", path_extension(name));
    const glsl_file *common = included_file_beside(source->inventory, bytes_text(&path));
    bytes_free(&path);
    for (size_t i = 0; common && i < source->assembly.map.visit_count; i++) {
        const char *included = source->assembly.map.visits[i].path;
        common = included && file_identity(included) == common->identity ? NULL : common;
    }
    return common;
}

/* For a shader that is valid in neither version: the error that lies further on says most. */
static bool keep_later_error(attempt *older, attempt *newer) {
    reel_place place = glsl_locate(&older->assembly.map, older->error_position);
    reel_position position = glsl_find_place(&newer->assembly.map, place);
    return glsl_position_compare(position, newer->error_position) <= 0 ||
           glsl_assembly_fail(&newer->assembly, position, bytes_text(&older->error));
}

/* Finds what conditions may ask about, without which the survey stops short. */
static bool survey_with_base(shader_source *source, host_text *base) {
    *base = (host_text){.name = "<shadertoy>", .before = "", .shared = find_common_tab(source)};
    if (base->shared && !source_survey(source, base)) {
        return false;
    }
    if (host_lacks(source, "HW_PERFORMANCE") && !host_finds_macro(source, "HW_PERFORMANCE")) {
        base->before = "#define HW_PERFORMANCE 1\n";
        return source_survey(source, base);
    }
    return true;
}

static bool choose_version(shader_source *source, const host_text *base) {
    attempt older = {.is_300 = false};
    attempt newer = {.is_300 = true};
    bool is_done = find_channels(&older, source, base);
    if (is_done && older.is_valid) {
        host_adopt(source, "shadertoy", &older.assembly);
    } else {
        is_done = is_done && find_channels(&newer, source, base) &&
                  (newer.is_valid || keep_later_error(&older, &newer));
        host_adopt(source, "shadertoy", &newer.assembly);
        source->is_300 = true;
    }
    attempt_free(&older);
    attempt_free(&newer);
    return is_done;
}

bool shadertoy_complete(shader_source *source) {
    if (host_finds(source, "main")) {
        return true;
    }
    host_text base;
    return survey_with_base(source, &base) && choose_version(source, &base);
}
