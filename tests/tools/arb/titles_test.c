/* A batch over several recordings: whose programs they are, which of them count, and what leaves them alone.
 */
#include "api/api.h"
#include "support/records.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glreel/arb.h>
#include <glreel/output.h>
#include <glreel/trace.h>
#include <stdlib.h>
#include <string.h>

enum {
    CONTEXT = 1
};

static const char vertex_source[] = "attribute vec4 p; void main() { gl_Position = p; }";
static const char plain[] = "#ifdef BROKEN\noops\n#endif\nvoid main() { gl_FragColor = vec4(1); }";
static const char facing[] = "void main() { gl_FragColor = vec4(gl_FrontFacing); }";

static reel_writer *writer;
static uint32_t last_id;
static reel_inventory *inventory;
static reel_arb_batch *batch;

static void add(const reel_record *record) {
    cr_assert_eq(reel_writer_add(writer, record, NULL), REEL_OK);
}

static void begin_title(const char *name) {
    cr_assert_eq(reel_writer_open(&(reel_writer_desc){.path = scratch_path(name)}, &writer, NULL), REEL_OK);
    add(RECORD(page, JSON("{}")));
    add(RECORD(createContext, OBJECT(CONTEXT), INT(4), INT(4), JSON("{}")));
    last_id = CONTEXT;
}

static void attach(uint32_t program, uint32_t type, const char *source) {
    uint32_t shader = ++last_id;
    add(RECORD_GIVING(OBJECT(shader), createShader, INT(type)));
    add(RECORD(shaderSource, OBJECT(shader), STRING(source)));
    add(RECORD(compileShader, OBJECT(shader)));
    add(RECORD(attachShader, OBJECT(program), OBJECT(shader)));
}

static void add_program(const char *fragment_source, int draws) {
    uint32_t program = ++last_id;
    add(RECORD_GIVING(OBJECT(program), createProgram));
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    add(RECORD(linkProgram, OBJECT(program)));
    add(RECORD(useProgram, OBJECT(program)));
    for (int i = 0; i < draws; i++) {
        add(RECORD(drawArrays, INT(GL_TRIANGLES), INT(0), INT(3)));
    }
}

static void end_title(const char *name, const reel_inventory_options *options) {
    cr_assert_eq(reel_writer_finish(writer, NULL, NULL), REEL_OK);
    reel_writer_destroy(writer);
    cr_assert_eq(reel_inventory_add(inventory, scratch_path(name), options, NULL), REEL_OK);
}

static void begin(void) {
    cr_assert_eq(reel_inventory_create(&inventory, NULL), REEL_OK);
}

static void end(void) {
    reel_arb_batch_destroy(batch);
    reel_inventory_destroy(inventory);
}

TestSuite(titles, .init = begin, .fini = end);

static void compile_two_titles(reel_arb_desc desc) {
    begin_title("pong.reel");
    add_program(plain, 2);
    add_program(facing, 0);
    end_title("pong.reel", NULL);
    begin_title("golf.reel");
    add_program(plain, 3);
    end_title("golf.reel", NULL);
    desc.inventory = inventory;
    cr_assert_eq(reel_arb_compile(&desc, &batch, NULL), REEL_OK);
    cr_assert_eq(batch->entry_count, 2);
}

static void expect_both_titles(const reel_arb_entry *entry) {
    cr_assert(entry->titles && entry->titles->next);
    cr_expect_str_eq(entry->titles->path, scratch_path("pong.reel"));
    cr_expect_eq(entry->titles->draws, 2);
    cr_expect_str_eq(entry->titles->next->path, scratch_path("golf.reel"));
    cr_expect_eq(entry->titles->next->draws, 3);
    cr_expect_null(entry->titles->next->next);
}

Test(titles, only_programs_that_drew_are_in_the_totals) {
    compile_two_titles((reel_arb_desc){0});
    expect_both_titles(&batch->entries[0]);
    cr_expect_not(batch->entries[0].never_drew);
    cr_expect(batch->entries[1].never_drew);
    cr_expect_eq(batch->entries[1].status, REEL_ARB_BLOCKED);
    cr_expect_eq(batch->by_status[REEL_ARB_FITS].entries, 1);
    cr_expect_eq(batch->by_status[REEL_ARB_BLOCKED].entries, 0);
    cr_expect_eq(batch->by_feature[REEL_ARB_FRONT_FACING].entries, 0);
    uint64_t vertex_instructions = 0;
    for (int opcode = 0; opcode < REEL_ARB_MAX_OPCODES; opcode++) {
        vertex_instructions += batch->opcodes[REEL_VERTEX][opcode];
    }
    cr_expect_eq(vertex_instructions, 1);
}

Test(titles, a_shader_on_its_own_has_the_draws_of_its_programs) {
    compile_two_titles((reel_arb_desc){.has_stage = true, .stage = REEL_FRAGMENT});
    expect_both_titles(&batch->entries[0]);
    cr_expect_eq(batch->draws, 5);
    cr_expect(batch->entries[1].never_drew);
}

Test(titles, text_and_json_name_them) {
    compile_two_titles((reel_arb_desc){0});
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    reel_arb_print_table(batch, stream);
    cr_assert_eq(reel_arb_write_json(batch, stream, NULL), REEL_OK);
    fclose(stream);
    cr_expect(strstr(text, "pong.reel, /"));
    cr_expect(strstr(text, "golf.reel\n"));
    cr_expect(strstr(text, "\n1 program, 5 draws\n1 more never drew"));
    cr_expect(strstr(text, "\"programs\": 1,\n    \"never_drew\": 1,"));
    cr_expect(strstr(text, "golf.reel\",\n          \"draws\": 3"));
    free(text);
}

Test(titles, options_for_files_do_not_touch_a_recording) {
    cr_assert_eq(reel_write_file(scratch_path("empty.glsl"), "", 0, NULL), REEL_OK);
    cr_assert_eq(reel_write_file(scratch_path("prelude.glsl"), "oops", 4, NULL), REEL_OK);
    char *prelude = strdup(scratch_path("prelude.glsl"));
    const char *defines[] = {"BROKEN", NULL};
    begin_title("pong.reel");
    add_program(plain, 1);
    add_program("#include \"empty.glsl\"\nvoid main() {}", 1);
    add_program("void mainImage(out lowp vec4 color, lowp vec2 place) {}", 1);
    end_title("pong.reel",
              &(reel_inventory_options){.defines = defines, .preludes = (const char *[]){prelude, NULL}});
    free(prelude);

    reel_arb_desc desc = {.inventory = inventory, .defines = defines, .define_count = 1};
    cr_assert_eq(reel_arb_compile(&desc, &batch, NULL), REEL_OK);
    cr_assert_eq(batch->entry_count, 3);
    cr_expect_eq(batch->entries[0].status, REEL_ARB_FITS);
    cr_expect_str_eq(batch->entries[1].stages[REEL_FRAGMENT].error->message, "unknown directive #include");
    cr_expect_eq(batch->entries[2].status, REEL_ARB_INVALID);
}
