/* The results as one HTML page, without scripts. */
#include "base/text.h"
#include "needs/output/words.h"

#include <inttypes.h>
#include <stdlib.h>

extern const char glreel_needs_theme[];
extern const char glreel_needs_styles[];

enum {
    MOST_TITLES = 4 /* A row with more of them folds. */
};

typedef struct page {
    const reel_needs *needs;
    bytes html;
    bytes words; /* Not yet escaped. */
} page;

static void put_text(page *self, const char *text) {
    text_append_markup(&self->html, text, strlen(text));
}

static void put_words(page *self) {
    put_text(self, bytes_text(&self->words));
    self->words.size = 0;
}

static void put_bar(page *self, uint64_t part, uint64_t whole) {
    bytes_printf(&self->html, "<span class=\"bar\"><i style=\"width:%d%%\"></i></span>",
                 whole ? (int)(100.0 * (double)part / (double)whole) : 0);
}

static void put_titles(page *self, const reel_need *need) {
    if (need->use_count <= MOST_TITLES) {
        words_titles(&self->words, self->needs, need, MOST_TITLES);
        put_words(self);
        return;
    }
    bytes_puts(&self->html, "<details><summary>");
    words_titles(&self->words, self->needs, need, 2);
    put_words(self);
    bytes_puts(&self->html, "</summary>");
    words_titles(&self->words, self->needs, need, SIZE_MAX);
    put_words(self);
    bytes_puts(&self->html, "</details>");
}

static void put_row(page *self, const reel_need *need, bool shows_cap) {
    bytes_puts(&self->html, "<tr><td><code>");
    put_text(self, need->name);
    bytes_puts(&self->html, "</code>");
    if (need->value) {
        bytes_printf(&self->html, " <b>%u</b>", need->value);
    }
    if (need->value && shows_cap) {
        bytes_printf(&self->html, " <small>past %u</small>", words_cap(self->needs, need));
    }
    bytes_puts(&self->html, "<td class=\"number\">");
    words_share(&self->words, self->needs, need->draws);
    put_words(self);
    put_bar(self, need->draws, self->needs->draws);
    bytes_printf(&self->html, "<td class=\"number\">%" PRIu64 "<td class=\"titles\">", need->uses[0].call);
    put_titles(self, need);
    bytes_puts(&self->html, "\n");
}

static void put_rows(page *self, const char *heading, reel_need_list rows, bool is_excess) {
    bytes_printf(&self->html,
                 "<section class=\"%s\"><h2>%s</h2><table class=\"rows\"><tr><th><th class=\"number\">Draws"
                 "<th class=\"number\">First call<th>Titles\n",
                 is_excess ? "warn" : "accent", heading);
    for (size_t i = 0; i < rows.count; i++) {
        put_row(self, &rows.items[i], is_excess);
    }
    bytes_puts(&self->html, "</table></section>\n");
}

static void put_steps(page *self) {
    const reel_needs *needs = self->needs;
    size_t running = needs->fitting_count;
    bytes_puts(&self->html,
               "<section class=\"good\"><h2>What to build next</h2><table class=\"steps\"><tr><th>"
               "<th>Add<th class=\"number\">Then run<th>With\n");
    for (size_t i = 0; i < needs->step_count; i++) {
        const reel_needs_step *step = &needs->steps[i];
        running += step->title_count;
        bytes_printf(&self->html, "<tr><td><b>%zu</b><td>", i + 1);
        for (size_t feature = 0; feature < step->feature_count; feature++) {
            bytes_printf(&self->html, "<code class=\"chip\">%s</code> ", step->features[feature]);
        }
        bytes_printf(&self->html, "<td class=\"number\">%zu of %zu", running, needs->title_count);
        put_bar(self, running, needs->title_count);
        bytes_puts(&self->html, "<td class=\"titles\">");
        words_step_titles(&self->words, step, SIZE_MAX);
        put_words(self);
    }
    bytes_puts(&self->html, "</table></section>\n");
}

static void put_header(page *self) {
    const reel_needs *needs = self->needs;
    bytes_printf(&self->html, "<header><h1>What %zu title%s need%s</h1><p>", needs->title_count,
                 text_plural(needs->title_count), needs->title_count == 1 ? "s" : "");
    words_verdict(&self->html, needs);
    bytes_printf(&self->html,
                 ". Shares are of %" PRIu64 " draw%s. A first call is in the row's first title.</p><p>",
                 needs->draws, text_plural(needs->draws));
    for (size_t i = 0; i < needs->title_count; i++) {
        const reel_needs_title *title = &needs->titles[i];
        bytes_printf(&self->html, "<span class=\"chip %s\">", title->fits ? "good" : "warn");
        put_text(self, title->name);
        bytes_printf(&self->html, " <small>%" PRIu64 " draw%s%s%s</small></span> ", title->draws,
                     text_plural(title->draws), title->fits ? ", fits" : "",
                     title->lack ? ", incomplete" : "");
    }
    bytes_puts(&self->html, "</p></header>\n");
}

static void put_least_profile(page *self) {
    char *json = reel_profile_json(self->needs->least);
    self->html.failed |= !json;
    bytes_puts(&self->html, "<section><h2>The least profile</h2><pre>");
    put_text(self, json ? json : "");
    bytes_puts(&self->html, "</pre></section>\n");
    free(json);
}

reel_status reel_needs_write_page(const reel_needs *needs, const char *path, reel_error *error) {
    page self = {needs};
    bytes_printf(&self.html,
                 "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width\">\n<title>glreel needs</title>\n"
                 "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s%s</style>\n",
                 glreel_needs_theme, glreel_needs_styles);
    put_header(&self);
    bytes_puts(&self.html, "<main>\n");
    if (needs->exceeded.count > 0) {
        put_steps(&self);
        put_rows(&self, needs->is_given ? "Past the profile" : "Past the minimum profile", needs->exceeded,
                 true);
    }
    for (size_t first = 0; first < needs->used.count;) {
        reel_need_list section = words_section(needs->used, first);
        put_rows(&self, words_heading(section.items->kind), section, false);
        first += section.count;
    }
    put_least_profile(&self);
    bytes_puts(&self.html, "</main>\n</html>\n");
    reel_status status = self.html.failed || self.words.failed
                             ? error_out_of_memory(error)
                             : reel_write_file(path, self.html.data, self.html.size, error);
    bytes_free(&self.html);
    bytes_free(&self.words);
    return status;
}
