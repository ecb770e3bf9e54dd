/* The page of a trace that differs. tools/report/page/check-page.js shows it. */
#include "check/report.h"

#include "base/file.h"
#include "report/patch.h"

const char *check_page_path(bytes *path, const check_trace *trace) {
    path->size = 0;
    bytes_printf(path, "%s/" CHECK_PAGE_NAME, trace->pictures);
    return bytes_text(path);
}

/* The process that had the pixels has ended, so they come from the files that it wrote. */
static reel_status add_pictures(report_document *document, json_writer *json, const check_trace *trace,
                                const check_difference *difference, reel_error *error) {
    bytes path = {0};
    reel_status status = REEL_OK;
    json_begin_object(json, NULL);
    for (check_picture which = 0; status == REEL_OK && which < CHECK_PICTURES; which++) {
        picture image = {0};
        if (difference->has_picture[which]) {
            status = picture_read_png(&image, check_picture_path(&path, trace, difference, which), error);
        }
        if (image.pixels) {
            json_integer(json, check_picture_names[which], patch_add(document, NULL, &image));
        }
        picture_free(&image);
    }
    json_end_object(json);
    bytes_free(&path);
    return status;
}

void check_write_page(check_trace *trace) {
    if (trace->result.difference_count == 0) {
        return;
    }
    reel_error error;
    reel_status status = folder_create(trace->pictures, &error);
    report_document document = {0};
    json_writer json = {0};
    json_begin_object(&json, NULL);
    check_write_trace_json(&json, "trace", trace);
    json_begin_array(&json, "pictures");
    for (size_t i = 0; status == REEL_OK && i < trace->result.difference_count; i++) {
        status = add_pictures(&document, &json, trace, &trace->result.differences[i], &error);
    }
    json_end_array(&json);
    json_end_object(&json);
    document_add_json(&document, "check", 0, &json);
    bytes path = {0};
    if (status == REEL_OK) {
        status = document_save(&document, check_page_path(&path, trace), NULL, &error);
    }
    if (status != REEL_OK) {
        cli_message("%s; name another folder with --out", error.message);
    }
    trace->has_page = status == REEL_OK;
    bytes_free(&path);
    document_free(&document);
}
