#include "base/file.h"
#include "shaders/inventory.h"
#include "support/records.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glreel/trace.h>

enum {
    CONTEXT = 1,
    OTHER_CONTEXT,
    VERTEX,
    FRAGMENT,
    OTHER_VERTEX,
    OTHER_FRAGMENT,
    PROGRAM,
    OTHER_PROGRAM
};

static const char vertex_source[] = "attribute vec4 p;\r\nvoid main() { gl_Position = p; }";
static const char plain_source[] = "#define SHADER_NAME plain\nvoid main() { gl_FragColor = vec4(1); }";
static const char optional_source[] = "#ifdef GL_OES_standard_derivatives\n"
                                      "#extension GL_OES_standard_derivatives : enable\n"
                                      "#define EDGE(x) fwidth(x)\n#else\n#define EDGE(x) x\n#endif\n"
                                      "void main() { gl_FragColor = EDGE(gl_FragCoord); }";

static reel_writer *writer;
static reel_inventory *inventory;

static void add(const reel_record *record) {
    cr_assert_eq(reel_writer_add(writer, record, NULL), REEL_OK);
}

static void begin(void) {
    cr_assert_eq(reel_writer_open(&(reel_writer_desc){.path = scratch_path("game.reel")}, &writer, NULL),
                 REEL_OK);
    add(RECORD(page, JSON("{}")));
    add(RECORD(createContext, OBJECT(CONTEXT), INT(4), INT(4),
               JSON("{\"parameters\":{\"MAX_VARYING_VECTORS\":9}}")));
}

static void end(void) {
    reel_inventory_destroy(inventory);
}

TestSuite(trace, .init = begin, .fini = end);

static reel_status gather(const char *lost) {
    cr_assert_eq(reel_writer_finish(writer, lost, NULL), REEL_OK);
    reel_writer_destroy(writer);
    cr_assert_eq(reel_inventory_create(&inventory, NULL), REEL_OK);
    reel_status status = reel_inventory_add(inventory, scratch_path("game.reel"), NULL, NULL);
    cr_assert_eq(reel_inventory_classify(inventory, NULL), REEL_OK);
    return status;
}

static void compile(uint32_t id, const char *source) {
    add(RECORD_GIVING(OBJECT(id), createShader,
                      INT(source == vertex_source ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER)));
    add(RECORD(shaderSource, OBJECT(id), STRING(source)));
    add(RECORD(compileShader, OBJECT(id)));
}

static void link_and_use(uint32_t id, uint32_t vertex, uint32_t fragment) {
    add(RECORD_GIVING(OBJECT(id), createProgram));
    add(RECORD(attachShader, OBJECT(id), OBJECT(vertex)));
    add(RECORD(attachShader, OBJECT(id), OBJECT(fragment)));
    add(RECORD(linkProgram, OBJECT(id)));
    add(RECORD(useProgram, OBJECT(id)));
}

static void use_plain_program(void) {
    compile(VERTEX, vertex_source);
    compile(FRAGMENT, plain_source);
    link_and_use(PROGRAM, VERTEX, FRAGMENT);
}

static void draw(void) {
    add(RECORD(drawArrays, INT(GL_TRIANGLES), INT(0), INT(3)));
}

Test(trace, identical_shaders_and_programs_are_one_and_their_draws_add_up) {
    draw();
    use_plain_program();
    draw();
    add(RECORD_GIVING(BOOL(true), getExtension, STRING("EXT_frag_depth")));
    compile(OTHER_VERTEX, vertex_source);
    compile(OTHER_FRAGMENT, plain_source);
    link_and_use(OTHER_PROGRAM, OTHER_VERTEX, OTHER_FRAGMENT);
    add(RECORD(drawArraysInstancedANGLE, INT(GL_TRIANGLES), INT(0), INT(3), INT(10)));
    add(RECORD(useProgram, OBJECT(0)));
    draw();
    cr_assert_eq(gather(NULL), REEL_OK);
    cr_assert_eq(inventory->shader_count, 2);
    cr_assert_eq(inventory->program_count, 1);
    cr_expect_eq(inventory->draws, 4);
    cr_expect_eq(inventory->programs[0]->draws, 2);
    cr_expect_eq(inventory->programs[0]->instanced_draws, 1);
    cr_expect_eq(inventory->shaders[1]->draws, 2);
    cr_expect_eq(inventory->shaders[0]->origin.call, 3);
    cr_expect_eq(inventory_shader_options(inventory->shaders[0]).limits.max_varying_vectors, 9);
    cr_expect_str_eq(inventory->shaders[1]->title, "plain");
}

Test(trace, a_program_keeps_what_it_was_linked_with) {
    use_plain_program();
    add(RECORD(shaderSource, OBJECT(FRAGMENT), STRING(optional_source)));
    add(RECORD(compileShader, OBJECT(FRAGMENT)));
    draw();
    add(RECORD(linkProgram, OBJECT(PROGRAM)));
    add(RECORD(detachShader, OBJECT(PROGRAM), OBJECT(FRAGMENT)));
    add(RECORD(deleteShader, OBJECT(FRAGMENT)));
    add(RECORD(deleteProgram, OBJECT(PROGRAM)));
    draw();
    draw();
    cr_assert_eq(gather(NULL), REEL_OK);
    cr_assert_eq(inventory->program_count, 2);
    cr_expect_eq(inventory->programs[0]->draws, 1);
    cr_expect_eq(inventory->programs[1]->draws, 2);
    cr_expect_eq(inventory->programs[0]->needs.require, 0);
    cr_expect_eq(inventory->programs[1]->needs.require, REEL_UNITY_BIT(REEL_UNITY_FRAGCOORD));
    cr_expect_eq(inventory->value_usage[REEL_UNITY_FRAGCOORD].draws, 2);
}

Test(trace, failed_and_uncompiled_shaders_are_included) {
    use_plain_program();
    compile(OTHER_FRAGMENT, "void main() { oops; }");
    add(RECORD_GIVING(BOOL(false), getShaderParameter, OBJECT(OTHER_FRAGMENT), INT(GL_COMPILE_STATUS)));
    add(RECORD(shaderSource, OBJECT(FRAGMENT), STRING("#version 300 es\nvoid main() {}")));
    add(RECORD_GIVING(OBJECT(OTHER_PROGRAM), createProgram));
    add(RECORD(attachShader, OBJECT(OTHER_PROGRAM), OBJECT(VERTEX)));
    add(RECORD(attachShader, OBJECT(OTHER_PROGRAM), OBJECT(OTHER_FRAGMENT)));
    add(RECORD(linkProgram, OBJECT(OTHER_PROGRAM)));
    add(RECORD_GIVING(BOOL(false), getProgramParameter, OBJECT(OTHER_PROGRAM), INT(GL_LINK_STATUS)));
    add(RECORD(useProgram, OBJECT(OTHER_PROGRAM)));
    draw();
    cr_assert_eq(gather(NULL), REEL_OK);
    cr_assert_eq(inventory->shader_count, 4);
    cr_expect_eq(inventory->shaders[2]->status, REEL_SHADER_INVALID);
    cr_expect_eq(inventory->shaders[2]->verdict, REEL_SHADER_VERDICT_REJECTED);
    cr_expect_eq(inventory->shaders[3]->status, REEL_SHADER_INVALID, "WebGL 1 has no GLSL ES 3.00");
    cr_expect_eq(inventory->programs[1]->status, REEL_SHADER_INVALID);
    cr_expect_eq(inventory->programs[0]->draws, 1);
}

Test(trace, extensions_are_those_of_the_context_at_compile_time) {
    add(RECORD_GIVING(BOOL(false), getExtension, STRING("OES_standard_derivatives")));
    compile(FRAGMENT, optional_source);
    add(RECORD_GIVING(BOOL(true), getExtension, STRING("oes_STANDARD_derivatives")));
    add(RECORD(compileShader, OBJECT(FRAGMENT)));
    add(RECORD(createContext, OBJECT(OTHER_CONTEXT), INT(4), INT(4), JSON("{}")));
    compile(OTHER_FRAGMENT, plain_source);
    add(RECORD(useContext, OBJECT(CONTEXT)));
    add(RECORD(contextLost));
    add(RECORD(contextRestored, INT(4), INT(4)));
    compile(VERTEX, vertex_source);
    cr_assert_eq(gather(NULL), REEL_OK);
    cr_assert_eq(inventory->shader_count, 4);
    cr_expect_not(inventory->shaders[0]->classification.needs.require &
                  REEL_UNITY_BIT(REEL_UNITY_DERIVATIVES));
    cr_expect(inventory->shaders[1]->classification.needs.require & REEL_UNITY_BIT(REEL_UNITY_DERIVATIVES));
    cr_expect_str_eq(inventory->shaders[0]->file_name, inventory->shaders[1]->file_name);
    cr_expect_eq(inventory->shaders[2]->extensions, 0);
    cr_expect_eq(inventory->shaders[3]->extensions, 0);
}

Test(trace, one_that_is_cut_short_gives_what_it_has) {
    use_plain_program();
    cr_assert_eq(gather("the page was closed"), REEL_ERROR_INCOMPLETE);
    cr_expect_eq(inventory->shader_count, 2);
}

Test(trace, a_missing_source_makes_it_incomplete) {
    use_plain_program();
    add(RECORD(shaderSource, OBJECT(FRAGMENT), (reel_value){.type = REEL_TYPE_MISSING}));
    cr_assert_eq(gather(NULL), REEL_ERROR_INCOMPLETE);
}

Test(trace, a_source_large_enough_to_be_stored_apart_is_extracted_byte_for_byte) {
    bytes source = {0};
    bytes_printf(&source, "%s\r\n%*s// \xC3\xA9", plain_source, 100 * 1000, "");
    compile(FRAGMENT, bytes_text(&source));
    cr_assert_eq(gather(NULL), REEL_OK);
    cr_assert_eq(reel_inventory_extract(inventory, scratch_path("."), false, NULL), REEL_OK);
    bytes written = {0};
    cr_assert_eq(file_read(scratch_path(inventory->shaders[0]->file_name), SIZE_MAX, &written, NULL),
                 REEL_OK);
    cr_expect_str_eq(bytes_text(&written), bytes_text(&source));
    bytes_free(&source);
    bytes_free(&written);
}
