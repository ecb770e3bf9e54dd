/* The results for a terminal. What a reader acts on comes last, where it stays in view. */
#include "base/text.h"
#include "needs/output/words.h"

#include <inttypes.h>

enum {
    NAME_WIDTH = 52,
    MOST_TITLES = 5,
};

typedef struct printer {
    const reel_needs *needs;
    FILE *stream;
    bytes line;
    bytes part;
} printer;

static void end_line(printer *self) {
    reel_print_line(self->stream, "%s", bytes_text(&self->line));
    self->line.size = 0;
}

static void print_heading(printer *self, const char *heading) {
    fprintf(self->stream, "\n%-*s  %7s  %10s  %s\n", NAME_WIDTH + 2, heading, "draws", "first call",
            "titles");
}

static void print_row(printer *self, const reel_need *need, bool shows_cap) {
    bytes_printf(&self->line, "  %s", need->name);
    if (need->value) {
        bytes_printf(&self->line, " %u", need->value);
    }
    if (need->value && shows_cap) {
        bytes_printf(&self->line, ", past %u", words_cap(self->needs, need));
    }
    if (self->line.size > NAME_WIDTH + 2) {
        end_line(self);
    }
    self->part.size = 0;
    words_share(&self->part, self->needs, need->draws);
    bytes_printf(&self->line, "%*s  %7s  %10" PRIu64 "  ", NAME_WIDTH + 2 - (int)self->line.size, "",
                 bytes_text(&self->part), need->uses[0].call);
    words_titles(&self->line, self->needs, need, MOST_TITLES);
    end_line(self);
}

static void print_titles(printer *self) {
    const reel_needs *needs = self->needs;
    fprintf(self->stream, "%zu title%s, %" PRIu64 " draw%s\n", needs->title_count,
            text_plural(needs->title_count), needs->draws, text_plural(needs->draws));
    for (size_t i = 0; i < needs->title_count; i++) {
        const reel_needs_title *title = &needs->titles[i];
        reel_print_line(self->stream, "  %s: %" PRIu64 " draw%s%s", title->name, title->draws,
                        text_plural(title->draws), title->lack ? ", incomplete" : "");
    }
}

static void print_steps(printer *self) {
    const reel_needs *needs = self->needs;
    size_t running = needs->fitting_count;
    fputs("\nWhat to build next\n", self->stream);
    for (size_t i = 0; i < needs->step_count; i++) {
        const reel_needs_step *step = &needs->steps[i];
        running += step->title_count;
        bytes_printf(&self->line, "%3zu. ", i + 1);
        for (size_t feature = 0; feature < step->feature_count; feature++) {
            bytes_printf(&self->line, "%s%s", feature ? ", " : "", step->features[feature]);
        }
        end_line(self);
        bytes_printf(&self->line, "     then %zu of %zu run, with ", running, needs->title_count);
        words_step_titles(&self->line, step, MOST_TITLES);
        end_line(self);
    }
}

reel_status reel_needs_write_text(const reel_needs *needs, FILE *stream, reel_error *error) {
    printer self = {needs, stream};
    print_titles(&self);
    for (size_t i = 0; i < needs->used.count; i++) {
        const reel_need *need = &needs->used.items[i];
        if (i == 0 || need[-1].kind != need->kind) {
            print_heading(&self, words_heading(need->kind));
        }
        print_row(&self, need, false);
    }
    if (needs->exceeded.count > 0) {
        print_heading(&self, needs->is_given ? "Past the profile" : "Past the minimum profile");
        for (size_t i = 0; i < needs->exceeded.count; i++) {
            print_row(&self, &needs->exceeded.items[i], true);
        }
        print_steps(&self);
    }
    fputc('\n', stream);
    words_verdict(&self.line, needs);
    bytes_puts(&self.line, ".");
    end_line(&self);
    bool has_failed = self.line.failed || self.part.failed;
    bytes_free(&self.line);
    bytes_free(&self.part);
    return has_failed ? error_out_of_memory(error) : REEL_OK;
}
