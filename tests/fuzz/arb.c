/* Classifies the input and compiles it to ARB assembly, as each stage in which it is valid. */
#include "arb/compile.h"
#include "shaders/classify.h"
#include "target.h"

static void check(reel_arb_shader *result) {
    must_hold(result != NULL, "memory is bounded");
    must_hold(result->compiled == (result->text != NULL), "a compiled shader has text");
    must_hold(result->compiled || result->obstacle_count > 0, "a refusal has a reason");
    arb_shader_free(result);
}

static void classify(const glsl_shader *shader) {
    arena memory = {0};
    reel_classification result;
    must_hold(shader_classify(shader, GLSL_ALL_EXTENSIONS, &memory, &result), "a valid shader is classified");
    arena_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const arb_options options = {.approximate = true, .max_unroll = 16};
    bool is_300 = size >= strlen("#version 3") && memcmp(data, "#version 3", strlen("#version 3")) == 0;
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        glsl_shader *shader = glsl_compile((const char *)data, size,
                                           &(glsl_options){stage, GLSL_ALL_EXTENSIONS, .webgl2 = is_300});
        if (shader && shader->valid) {
            classify(shader);
            check(arb_compile_shader(shader, &options));
        }
        glsl_shader_free(shader);
    }
    return 0;
}
