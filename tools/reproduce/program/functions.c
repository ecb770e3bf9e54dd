/* The functions of frames.c, their statements, and the comments that tie these to the trace. */
#include "reproduce/program/transcript.h"

#include "api/describe.h"
#include "reproduce/program/c_text.h"

#include <inttypes.h>

/* A longer function is cut into parts. It would be slow to compile, and its arrays could fill the stack. */
enum {
    PART_STATEMENTS = 2000,
    MOST_PART_STATEMENTS = 2 * PART_STATEMENTS, /* For one that has no comment to be cut at. */
};

void function_begin(transcript *self, const char *prefix, uint64_t frame) {
    snprintf(self->function.name, sizeof self->function.name, "%s_%" PRIu64, prefix, frame);
    self->function.parts = 0;
}

/* Part 0 is the function itself. */
static void write_body(transcript *self, size_t part) {
    function_text *function = &self->function;
    char head[sizeof function->name + 64];
    if (part) {
        snprintf(head, sizeof head, "\nstatic void %s_part_%zu(void) {\n", function->name, part);
    } else {
        snprintf(head, sizeof head, "\nvoid %s(void) {\n", function->name);
    }
    bytes_puts(&function->body, "}\n");
    program_folder_write(self->folder, FILE_FRAMES, head, strlen(head));
    program_folder_write(self->folder, FILE_FRAMES, function->body.data, function->body.size);
    function->body.size = 0;
    function->statements = 0;
}

void function_end(transcript *self, bool keeps_empty) {
    function_text *function = &self->function;
    if (function->statements == 0 && !keeps_empty) {
        return;
    }
    if (function->parts) {
        write_body(self, ++function->parts);
    }
    for (size_t part = 1; part <= function->parts; part++) {
        bytes_printf(&function->body, "    %s_part_%zu();\n", function->name, part);
    }
    write_body(self, 0);
    bytes_printf(&self->prototypes, "void %s(void);\n", function->name);
    bytes_printf(&self->steps, "    %s();\n", function->name);
}

static void append_record(transcript *self, bytes *out) {
    const reel_function *function = self->record->function;
    if (function->flags & REEL_FLAG_EVENT) {
        bytes_printf(out, "Event: %s", function->name);
        return;
    }
    if (self->call == UINT64_MAX) {
        bytes_puts(out, "In place of earlier frames: ");
    } else {
        bytes_printf(out, "Call %" PRIu64 ": ", self->call);
    }
    bytes text = {0};
    describe_record(&text, self->record, DESCRIBE_WEBGL2);
    c_append_comment(out, text.data, text.size);
    bytes_free(&text);
}

bytes *statement_begin(transcript *self) {
    function_text *function = &self->function;
    if (function->statements >= (self->record ? PART_STATEMENTS : MOST_PART_STATEMENTS)) {
        write_body(self, ++function->parts);
    }
    if (self->record) {
        bytes_puts(&function->body, function->statements ? "\n    /* " : "    /* ");
        append_record(self, &function->body);
        bytes_puts(&function->body, " */\n");
        self->record = NULL;
    }
    bytes_puts(&function->body, "    ");
    return &function->body;
}

void statement_end(transcript *self) {
    bytes_puts(&self->function.body, ";\n");
    self->function.statements++;
}

void statement_write(transcript *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(statement_begin(self), format, arguments);
    va_end(arguments);
    statement_end(self);
}
