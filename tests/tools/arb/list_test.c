/* The list of instructions against the text. The rig does the same for every shader that it draws with. */
#include "arb/compile.h"
#include "reader.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct seen {
    uint64_t opcodes;
    uint32_t files;
    uint32_t features;
    uint32_t relative_sources;
} seen;

static void expect_agreement(reel_stage stage, const char *source, seen *all) {
    glsl_shader *shader = glsl_compile(source, strlen(source), &(glsl_options){stage, GLSL_ALL_EXTENSIONS});
    cr_assert(shader->valid, "%s", shader->error->message);
    reel_arb_shader *result =
        arb_compile_shader(shader, &(arb_options){.features = REEL_ARB_OPTIONAL_FEATURES});
    cr_assert(result && result->compiled);
    expect_list_matches_text(result);
    cr_expect_eq(strstr(result->text, "OPTION NV_") != NULL, result->features != 0);
    all->features |= result->features;
    for (size_t i = 0; i < result->instruction_count; i++) {
        const reel_arb_instruction *instruction = &result->instructions[i];
        all->opcodes |= (uint64_t)1 << instruction->opcode;
        all->files |= 1u << instruction->destination.file;
        for (uint32_t j = 0; j < instruction->source_count; j++) {
            all->files |= 1u << instruction->sources[j].file;
            all->relative_sources += instruction->sources[j].is_relative;
        }
    }
    arb_shader_free(result);
    glsl_shader_free(shader);
}

Test(instruction_list, agrees_with_the_text_for_every_opcode_and_register) {
    seen all = {0};
    expect_agreement(REEL_VERTEX,
                     "attribute vec4 a, b; uniform vec4 u, first[3]; uniform mat4 bones[20];"
                     "varying vec4 v, w, x, y; varying vec3 z;"
                     "void main() {"
                     "  gl_Position = bones[int(a.x)] * b + first[int(a.y)] + bones[19][1];"
                     "  gl_PointSize = dot(vec4(a.xyz, 1.0), u);"
                     "  v = vec4(a.x, -a.y, 0.0, 1.0);"
                     "  w = dot(a, b) + floor(a) + fract(b) * abs(u);"
                     "  z = cross(a.xyz, b.xyz);"
                     "  x = vec4(pow(a.x, b.x), exp2(a.y), log2(a.z), inversesqrt(dot(a.xyz, u.xyz)));"
                     "  y = step(a, b) + vec4(lessThan(a, u)) + vec4(0.5, -0.25, 3.0, 7.0) / b.w;"
                     "}",
                     &all);
    expect_agreement(REEL_FRAGMENT,
                     "#extension GL_EXT_draw_buffers : require\n#extension GL_EXT_frag_depth : require\n"
                     "precision highp float; varying vec4 a, b; uniform sampler2D t; uniform samplerCube c;"
                     "void main() {"
                     "  if (a.w < 0.0) discard;"
                     "  gl_FragData[0] = mix(texture2D(t, gl_PointCoord), textureCube(c, a.xyz, b.x), b.y);"
                     "  gl_FragData[1] = a.x < 0.0 ? texture2DProj(t, b) : clamp(a * gl_FragCoord, 0.0, 1.0);"
                     "  gl_FragDepthEXT = sin(a.x) * cos(b.x);"
                     "}",
                     &all);
    expect_agreement(
        REEL_VERTEX,
        "attribute vec4 a; struct layer { vec4 tint; sampler2D image; }; uniform layer layers[2];"
        "void main() { gl_Position = texture2DProj(layers[1].image, a) * layers[int(a.x)].tint; }",
        &all);
    expect_agreement(REEL_FRAGMENT,
                     "#extension GL_OES_standard_derivatives : require\n"
                     "precision highp float; varying vec4 a;"
                     "void main() { gl_FragColor = gl_FrontFacing ? fwidth(a) : a; }",
                     &all);
    for (unsigned opcode = 0; opcode < REEL_ARB_OPCODE_COUNT; opcode++) {
        cr_expect(all.opcodes >> opcode & 1, "no %s", reel_arb_opcode_name(opcode));
    }
    cr_expect_eq(all.files, (1u << REEL_ARB_FILE_COUNT) - 1);
    cr_expect_eq(all.features, REEL_ARB_OPTIONAL_FEATURES);
    cr_expect_gt(all.relative_sources, 0);
}
