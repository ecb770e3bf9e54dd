/* Writes the page: its head, the recorded calls, the facts, the player, and the data. */
#include "reproduce/page/writer.h"

extern const char glreel_reproducer_head[];
extern const char glreel_reproducer_style[];
extern const char glreel_reproducer_player[];

static void write_start(const page_writer *writer, bytes *out) {
    bytes_puts(out, glreel_reproducer_head);
    bytes_puts(out, "<script>\nfunction recording(page, data) {\n");
    page_literals_declare(writer, out);
    bytes_puts(out, "let gl;\n\nreturn [");
}

static void write_end(const bytes *facts, bytes *out) {
    bytes_puts(out, "];\n}\n</script>\n<script type=\"application/json\" id=\"facts\">\n");
    bytes_append(out, facts->data, facts->size);
    bytes_printf(out, "</script>\n<script type=\"module\">\n%s</script>\n<style>\n%s</style>\n",
                 glreel_reproducer_player, glreel_reproducer_style);
}

static reel_status save(const page_writer *writer, const bytes *facts, const char *path, uint64_t *size,
                        reel_error *error) {
    bytes start = {0};
    bytes end = {0};
    write_start(writer, &start);
    write_end(facts, &end);
    const bytes *parts[] = {&start, &writer->script, &end, &writer->data.document.blocks};
    output_file file = {0};
    reel_status status = output_file_open(&file, path, error);
    for (size_t i = 0; status == REEL_OK && i < COUNT_OF(parts); i++) {
        if (parts[i]->failed) {
            status = error_out_of_memory(error);
        } else if (parts[i]->size) {
            *size += fwrite(parts[i]->data, 1, parts[i]->size, file.stream);
        }
    }
    if (status == REEL_OK) {
        status = output_file_commit(&file, error);
    }
    output_file_discard(&file);
    bytes_free(&start);
    bytes_free(&end);
    return status;
}

static reel_status write_page(const reel_reproduce_desc *desc, excerpt *source, reel_error *error) {
    page_writer writer = {.source = source};
    json_writer facts = {.indented_depth = 1};
    page_facts_begin(&writer.facts);
    reel_status status = page_survey_make(&writer.survey, source->file.path.text, desc->progress, error);
    if (status == REEL_OK && desc->driver.replace_shaders) {
        status = shader_folder_read(&writer.edits, desc->driver.replace_shaders, error);
    }
    if (status == REEL_OK) {
        status = page_script_write(&writer, desc->progress, error);
    }
    if (status == REEL_OK) {
        status = page_facts_write(&writer, &facts, desc->progress, error);
    }
    if (status == REEL_OK) {
        status = save(&writer, &facts.text, desc->output, &source->counts.size, error);
    }
    bytes_free(&facts.text);
    page_survey_free(&writer.survey);
    shader_folder_free(&writer.edits);
    bytes_free(&writer.script);
    map_free(&writer.constants);
    map_free(&writer.objects);
    map_free(&writer.setup_fences);
    page_data_free(&writer.data);
    page_facts_free(&writer.facts);
    return status;
}

reel_status reel_reproduce_page(const reel_reproduce_desc *desc, reel_reproduce_result *result,
                                reel_error *error) {
    excerpt source = {0};
    reel_status status = reproduce_prepare_file(desc, desc->output, error);
    if (status == REEL_OK) {
        status = excerpt_open(&source, desc, error);
    }
    if (status == REEL_OK) {
        status = write_page(desc, &source, error);
    }
    if (result) {
        *result = source.counts;
    }
    excerpt_close(&source);
    return status;
}
