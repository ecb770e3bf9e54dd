/* The page of a trace that differs. tools/report/page/check-page.js shows it. */
#include "base/file.h"
#include "check/suite/suite.h"
#include "report/patch.h"

#include <glreel/check_page.h>

/* The process that had the pixels has ended, so they come from the files that it wrote. */
static reel_status add_pictures(report_document *document, json_writer *json, const reel_checked_trace *trace,
                                const reel_kept_difference *difference, reel_error *error) {
    bytes path = {0};
    reel_status status = REEL_OK;
    json_begin_object(json, NULL);
    for (int which = 0; status == REEL_OK && which < CHECK_PICTURES; which++) {
        picture image = {0};
        if (*difference->pictures[which]) {
            status = picture_read_png(&image, check_path(&path, trace, difference->pictures[which]), error);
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

reel_status reel_check_write_page(reel_checked_trace *trace, reel_error *error) {
    if (trace->result.difference_count == 0) {
        return REEL_OK;
    }
    reel_status status = folder_create(trace->folder, error);
    report_document document = {0};
    json_writer json = {0};
    json_begin_object(&json, NULL);
    check_write_trace_json(&json, "trace", trace);
    json_begin_array(&json, "further");
    for (size_t i = 0; i < trace->further_count; i++) {
        check_write_difference_json(&json, trace, &trace->further[i], NULL);
    }
    json_end_array(&json);
    json_integer(&json, "total", (int64_t)check_faults(&trace->result));
    json_begin_array(&json, "pictures");
    for (size_t i = 0; status == REEL_OK && i < trace->result.difference_count; i++) {
        status = add_pictures(&document, &json, trace, &trace->result.differences[i], error);
    }
    json_end_array(&json);
    json_end_object(&json);
    document_add_json(&document, "check", 0, &json);
    bytes path = {0};
    if (status == REEL_OK) {
        status = document_save(&document, check_path(&path, trace, CHECK_PAGE_NAME), NULL, error);
    }
    trace->has_page = status == REEL_OK;
    bytes_free(&path);
    document_free(&document);
    return status;
}
