/* From shader files to assembly and a verdict, through the public headers alone. */
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glreel/arb.h>
#include <glreel/output.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static reel_inventory *inventory;
static reel_arb_batch *batch;

static void add_file(const char *name, const char *source) {
    cr_assert_eq(reel_write_file(scratch_path(name), source, strlen(source), NULL), REEL_OK);
    cr_assert_eq(reel_inventory_add(inventory, scratch_path(name), NULL, NULL), REEL_OK);
}

static void begin(void) {
    cr_assert_eq(reel_inventory_create(&inventory, NULL), REEL_OK);
    add_file("sky.vert", "attribute vec4 p; uniform mat4 m; void main() { gl_Position = m * p; }");
    add_file("sky.frag", "void main() {\n#ifdef BROKEN\noops;\n#endif\ngl_FragColor = gl_FragCoord; }");
    cr_assert_eq(reel_inventory_pair_files(inventory, false, NULL), REEL_OK);
}

static void end(void) {
    reel_arb_batch_destroy(batch);
    reel_inventory_destroy(inventory);
}

TestSuite(batch, .init = begin, .fini = end);

Test(batch, gives_the_assembly_and_bindings_of_a_program) {
    cr_assert_eq(reel_arb_compile(&(reel_arb_desc){.inventory = inventory}, &batch, NULL), REEL_OK);
    cr_assert_eq(batch->entry_count, 1);
    cr_expect_eq(batch->entries[0].status, REEL_ARB_FITS);
    const reel_arb_shader *vertex = batch->entries[0].stages[REEL_VERTEX].result;
    cr_expect(strstr(vertex->text, "!!ARBvp1.0"));
    cr_assert_eq(vertex->binding_count, 2);
    cr_expect_eq(vertex->bindings[1].kind, REEL_ARB_UNIFORM);
    cr_expect_str_eq(vertex->bindings[1].type.name, "mat4");

    cr_assert_eq(reel_arb_write_files(batch, scratch_path("out"), NULL), REEL_OK);
    cr_expect_str_eq(batch->entries[0].stages[REEL_FRAGMENT].file, "sky.arbfp");
    cr_expect_eq(access(scratch_path("out/sky.arbvp"), R_OK), 0);
}

Test(batch, holds_counts_against_limits_of_ones_own) {
    reel_arb_desc desc = {.inventory = inventory};
    cr_expect_eq(reel_arb_parse_limits("speed=1", &desc.limits, NULL), REEL_ERROR_ARGUMENT);
    cr_assert_eq(reel_arb_parse_limits("MaxInstructions=2,alu=9", &desc.limits, NULL), REEL_OK);
    cr_assert_eq(reel_arb_compile(&desc, &batch, NULL), REEL_OK);
    cr_expect_eq(batch->entries[0].stages[REEL_VERTEX].past_limits, 1u << REEL_ARB_INSTRUCTIONS);
    cr_expect_eq(batch->entries[0].stages[REEL_FRAGMENT].past_limits, 0);
}

Test(batch, an_invalid_shader_is_a_result) {
    const char *define = "BROKEN";
    cr_expect_eq(reel_glsl_check_define(define, NULL), REEL_OK);
    cr_expect_eq(reel_glsl_check_define("1=2", NULL), REEL_ERROR_ARGUMENT);
    reel_arb_desc desc = {.inventory = inventory, .defines = &define, .define_count = 1};
    cr_assert_eq(reel_arb_compile(&desc, &batch, NULL), REEL_OK);
    cr_expect_eq(batch->entries[0].status, REEL_ARB_INVALID);
    cr_expect_eq(batch->entries[0].stages[REEL_FRAGMENT].error->position.line, 3);
}

Test(batch, a_position_leads_to_its_file) {
    static const char header[] = "\nbool front() { return gl_FrontFacing; }";
    static const char source[] = "#include <side.glsl>\nvoid main() { gl_FragColor = vec4(SIDE()); }";
    cr_assert_eq(reel_prepare_folder(scratch_path("lib"), NULL), REEL_OK);
    cr_assert_eq(reel_write_file(scratch_path("lib/side.glsl"), header, strlen(header), NULL), REEL_OK);
    cr_assert_eq(reel_write_file(scratch_path("side.frag"), source, strlen(source), NULL), REEL_OK);
    char *folder = strdup(scratch_path("lib"));
    reel_inventory_options options = {.include_folders = (const char *[]){folder, NULL},
                                      .defines = (const char *[]){"SIDE=front", NULL}};
    cr_assert_eq(reel_inventory_add(inventory, scratch_path("side.frag"), &options, NULL), REEL_OK);
    cr_expect_eq(reel_inventory_add(inventory, folder, &options, NULL), REEL_ERROR_FORMAT);
    free(folder);
    cr_expect_eq(reel_inventory_skipped_file(inventory, 0)->reason, REEL_SKIP_NO_MAIN);
    cr_expect_null(reel_inventory_skipped_file(inventory, 1));

    cr_assert_eq(reel_arb_compile(&(reel_arb_desc){.inventory = inventory}, &batch, NULL), REEL_OK);
    const reel_arb_entry_stage *stage = &batch->entries[1].stages[REEL_FRAGMENT];
    cr_assert_eq(stage->result->obstacle_count, 1);
    reel_place place = reel_shader_locate(stage->shader, stage->result->obstacles[0].position);
    cr_expect_str_eq(place.path, scratch_path("lib/side.glsl"));
    cr_expect_eq(place.line, 2);
    cr_expect_eq(place.column, 23);
}

Test(batch, the_gate_passes_only_a_classified_inventory) {
    reel_gate gate = {.forbidden = REEL_UNITY_BIT(REEL_UNITY_DERIVATIVES)};
    cr_expect_eq(reel_gate_judge(&gate, inventory), REEL_GATE_INCOMPLETE);
    cr_assert_eq(reel_inventory_classify(inventory, NULL), REEL_OK);
    cr_expect_eq(reel_gate_judge(&gate, inventory), REEL_GATE_PASSED);
    gate.undeclared = REEL_UNITY_BIT(REEL_UNITY_FRAGCOORD);
    cr_expect_eq(reel_gate_judge(&gate, inventory), REEL_GATE_FAILED);
    cr_expect_eq(reel_inventory_add(inventory, scratch_path("sky.vert"), NULL, NULL), REEL_ERROR_ARGUMENT);
}
