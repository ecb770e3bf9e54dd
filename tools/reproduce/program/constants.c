/* The names that OpenGL ES gives to constants. Most are those of WebGL 2. */
#include "reproduce/program/transcript.h"

#include "api/describe.h"
#include "base/text.h"

typedef struct constant {
    GLenum value;
    const char *name;
    bool is_core; /* Every <GLES3/gl3.h> has it. */
} constant;

// clang-format off
#define CORE(name) {GL_##name, #name, true}
#define RENAMED(webgl_name, name) {GL_##webgl_name##_WEBGL, #name, false}
#define CLIP_DISTANCE(n) RENAMED(CLIP_DISTANCE##n, CLIP_DISTANCE##n##_EXT)
// clang-format on

/* Those that WebGL lacks, or calls by another name. */
static const constant native_constants[] = {
    CORE(BLUE),
    CORE(GREEN),
    CORE(PRIMITIVE_RESTART_FIXED_INDEX),
    CORE(TEXTURE_SWIZZLE_A),
    CORE(TEXTURE_SWIZZLE_B),
    CORE(TEXTURE_SWIZZLE_G),
    CORE(TEXTURE_SWIZZLE_R),
    CLIP_DISTANCE(0),
    CLIP_DISTANCE(1),
    CLIP_DISTANCE(2),
    CLIP_DISTANCE(3),
    CLIP_DISTANCE(4),
    CLIP_DISTANCE(5),
    CLIP_DISTANCE(6),
    CLIP_DISTANCE(7),
    RENAMED(COMPRESSED_RGB_ETC1, ETC1_RGB8_OES),
    RENAMED(DEPTH_STENCIL_TEXTURE_MODE, DEPTH_STENCIL_TEXTURE_MODE),
    RENAMED(FILL, FILL_NV),
    RENAMED(LINE, LINE_NV),
    RENAMED(ONE_MINUS_SRC1_ALPHA, ONE_MINUS_SRC1_ALPHA_EXT),
    RENAMED(ONE_MINUS_SRC1_COLOR, ONE_MINUS_SRC1_COLOR_EXT),
    RENAMED(POLYGON_OFFSET_LINE, POLYGON_OFFSET_LINE_NV),
    RENAMED(SRC1_ALPHA, SRC1_ALPHA_EXT),
    RENAMED(SRC1_COLOR, SRC1_COLOR_EXT),
    RENAMED(STENCIL_INDEX, STENCIL_INDEX),
};

static constant find_constant(GLenum value, reel_group group) {
    for (size_t i = 0; i < COUNT_OF(native_constants); i++) {
        if (native_constants[i].value == value) {
            return native_constants[i];
        }
    }
    const char *name = describe_constant_name(value, group, DESCRIBE_WEBGL2);
    const char *suffix = name ? strrchr(name, '_') : NULL;
    return (constant){value, name,
                      !suffix || !text_has_word("_ANGLE _EXT _IMG _KHR _OES _OVR _WEBGL", suffix)};
}

void constant_append(transcript *self, bytes *out, GLenum value, reel_group group) {
    constant found = find_constant(value, group);
    if (!found.name) {
        bytes_printf(out, "%#x", value);
        return;
    }
    bytes_printf(out, "GL_%s", found.name);
    if (!found.is_core && variable_is_new(self, found.name)) {
        bytes_printf(&self->constants, "#ifndef GL_%s\n#define GL_%s 0x%04X\n#endif\n", found.name,
                     found.name, value);
    }
}
