#include "captures.h"

#include "api/describe.h"
#include "base/file.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <glreel/spector.h>

const char *write_scratch(const void *data, size_t size) {
    static const char *path;
    path = path ? path : scratch_path("capture.json");
    cr_assert_eq(reel_write_file(path, data, size, NULL), REEL_OK);
    return path;
}

bytes json_of(const char *text) {
    bytes json = {0};
    for (; *text; text++) {
        bytes_append(&json, *text == '\'' ? "\"" : text, 1);
    }
    return json;
}

static reel_status keep(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    imported *result = user;
    describe_record(&result->dump, record, DESCRIBE_FULL);
    bytes_puts(&result->dump, "\n");
    if (record->function->flags & REEL_FLAG_DRAW) {
        cr_assert_lt(result->draw_count++, COUNT_OF(result->lacks));
    } else if (record->function->opcode == REEL_OP_standIn && result->draw_count > 0) {
        result->lacks[result->draw_count - 1] = (uint32_t)record->args[1].integer;
    }
    return REEL_OK;
}

imported import_file(const char *path) {
    imported result = {0};
    reel_sink sink = {.user = &result, .record = keep};
    result.error.status = reel_import_spector(&(reel_import_desc){.path = path}, &sink, &result.error);
    return result;
}

imported import_commands(const char *more, const char *commands) {
    bytes text = {0};
    bytes_printf(&text, "{%s'commands':[%s{'name':'flush'}]}", more, commands);
    bytes json = json_of(bytes_text(&text));
    imported result = import_file(write_scratch(json.data, json.size));
    bytes_free(&text);
    bytes_free(&json);
    return result;
}

void expect_lines(imported *result, const char *lines) {
    cr_assert_eq(result->error.status, REEL_OK, "%s", result->error.message);
    const char *rest = bytes_text(&result->dump);
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        rest = memmem(rest, strlen(rest), lines, length);
        cr_assert(rest, "no \"%.*s\" at its place in:\n%s", (int)length, lines, result->dump.data);
        rest += length;
    }
    bytes_free(&result->dump);
}

void expect_lacks(const imported *result, size_t count, const uint32_t *lacks) {
    cr_assert_eq(result->draw_count, count, "%s", result->error.message);
    for (size_t i = 0; i < count; i++) {
        cr_expect_eq(result->lacks[i], lacks[i], "draw %zu lacks %u, not %u", i, result->lacks[i], lacks[i]);
    }
}
