/* Compares pixels: the page's own reads, reference pictures, and digests. */
#include "check/checker.h"

#include "check/digest.h"
#include "check/outliers.h"
#include "spector/pictures.h"

#include <inttypes.h>
#include <math.h>

/* One comparison, while it is being made. */
typedef struct comparison {
    reel_checker *checker;
    const reel_record *record;
    reel_difference difference;
    bool is_local;
    bool is_from_browser; /* Data that the trace lacks can then explain a difference. */
} comparison;

/* `can_be_exact`: the expected pixels come from this very driver, untouched. */
static comparison begin(reel_checker *self, const reel_record *record, reel_subject subject,
                        bool can_be_exact) {
    bool is_local = !self->desc.tolerance && (self->desc.always_local || !can_be_exact);
    if (is_local) {
        self->used_local_rule = true;
        self->tolerance.levels = OUTLIER_MARGIN;
    }
    self->message.size = 0;
    return (comparison){self, record, checker_difference_at(record, subject), is_local, true};
}

static bool is_exact_for(const reel_checker *self, picture_origin origin) {
    return origin.is_replayed ? origin.is_from_this_driver : !self->is_other_renderer;
}

/* The user's tolerance, or else none at all. */
static reel_tolerance given_tolerance(const comparison *run) {
    return run->checker->desc.tolerance ? run->checker->tolerance : (reel_tolerance){0};
}

/* Counts the comparison. True when it is a difference to report. */
static bool conclude(const comparison *run, bool agree, bool is_identical) {
    reel_checker *self = run->checker;
    reel_check_counts *counts = &self->counts;
    /* A stand-in can make pixels agree, and missing data can make them differ from the browser's. */
    if (agree ? self->has_stand_ins : counts->missing > 0 && run->is_from_browser) {
        counts->undecided++;
        return false;
    }
    counts->compared[run->difference.subject]++;
    counts->differing[run->difference.subject] += !agree;
    if (run->record->frame >= self->first_uncompared_frame) {
        self->first_uncompared_frame = run->record->frame + 1;
        counts->compared_frames++;
    }
    if (agree && !is_identical) {
        double psnr = run->difference.pixels.psnr;
        counts->lowest_psnr = counts->tolerated == 0 ? psnr : fmin(counts->lowest_psnr, psnr);
        counts->tolerated++;
    }
    return !agree;
}

static reel_canvas canvas_of(const picture *image) {
    return (reel_canvas){(uint32_t)image->width, (uint32_t)image->height, false, image->pixels};
}

/* Takes the expected, the actual and the marked picture, and frees them. */
static void report_pictures(comparison *run, picture pictures[3]) {
    run->difference.expected = canvas_of(&pictures[0]);
    run->difference.actual = canvas_of(&pictures[1]);
    run->difference.marked = canvas_of(&pictures[2]);
    if (run->difference.subject == REEL_SUBJECT_PIXELS) {
        checker_describe_call(run->checker, run->record);
    }
    checker_report(run->checker, &run->difference);
    for (size_t i = 0; i < 3; i++) {
        picture_free(&pictures[i]);
    }
}

static bool check_size(const comparison *run, uint32_t width, uint32_t height, const pixel_rows *actual) {
    bool is_same = actual->width == width && actual->height == height;
    if (!is_same) {
        bytes_printf(&run->checker->message, "the replay's picture is %ux%u instead of %ux%u", actual->width,
                     actual->height, width, height);
    }
    return is_same;
}

static bool check_cells(comparison *run, const digest *expected, const reel_canvas *actual) {
    stray_square stray;
    run->checker->message.failed |= !digest_find_stray(expected, actual, &stray);
    if (stray.side) {
        run->difference.pixels.x = stray.x;
        run->difference.pixels.y = stray.y;
        bytes_printf(&run->checker->message,
                     "the mean colour of the %ux%u pixels at %u,%u is off by %.0f levels", stray.side,
                     stray.side, stray.x, stray.y, stray.distance);
    }
    return !stray.side;
}

/* A tint of a busy texture makes no outliers, but it shows in the cells that a digest would hold. */
static bool check_cells_of_picture(comparison *run, const pixel_rows *expected, const pixel_rows *actual) {
    bytes cells = {0};
    digest made;
    bool agree = digest_make(&(reel_canvas){expected->width, expected->height, false, expected->data}, &cells,
                             &made) &&
                 check_cells(run, &made, &(reel_canvas){actual->width, actual->height, false, actual->data});
    run->checker->message.failed |= cells.failed;
    bytes_free(&cells);
    return agree;
}

static bool check_locally(comparison *run, const pixel_rows *expected, const pixel_rows *actual) {
    bytes *message = &run->checker->message;
    reel_pixel_difference *pixels = &run->difference.pixels;
    outliers found;
    message->failed |= !outliers_find(expected, actual, &found);
    pixels->beyond = found.total;
    if (!found.are_too_many) {
        return run->difference.subject != REEL_SUBJECT_PICTURE ||
               check_cells_of_picture(run, expected, actual);
    }
    pixels->x = found.x;
    pixels->y = found.y;
    pixels_describe(message, expected, actual, pixels, OUTLIER_MARGIN);
    return false;
}

static bool check_pixels(comparison *run, const pixel_rows *expected, const pixel_rows *actual) {
    reel_tolerance tolerance = given_tolerance(run);
    reel_pixel_difference *pixels = &run->difference.pixels;
    *pixels = pixels_measure(expected, actual, tolerance.levels);
    if (pixels_are_tolerated(pixels, &tolerance)) {
        return true;
    }
    if (run->is_local) {
        return check_locally(run, expected, actual);
    }
    pixels_describe(&run->checker->message, expected, actual, pixels, tolerance.levels);
    return false;
}

static reel_status compare_pixels(comparison *run, const pixel_rows *expected, const pixel_rows *actual,
                                  reel_error *error) {
    bool has_size = check_size(run, expected->width, expected->height, actual);
    bool agree = has_size && check_pixels(run, expected, actual);
    if (run->checker->message.failed) {
        return error_out_of_memory(error);
    }
    if (conclude(run, agree, run->difference.pixels.differing == 0)) {
        picture pictures[3] = {0};
        pixels_to_picture(expected, &pictures[0]);
        pixels_to_picture(actual, &pictures[1]);
        if (has_size) {
            pixels_mark(expected, actual, run->is_local ? OUTLIER_MARGIN : 0, &pictures[2]);
        }
        report_pictures(run, pictures);
    }
    return REEL_OK;
}

static reel_status compare_canvases(comparison *run, const reel_canvas *expected, const reel_canvas *actual,
                                    reel_error *error) {
    pixel_rows rows[] = {pixels_of_canvas(expected), pixels_of_canvas(actual)};
    return compare_pixels(run, &rows[0], &rows[1], error);
}

reel_status checker_compare_read(reel_checker *self, const reel_record *record, const reel_pixels_read *read,
                                 reel_error *error) {
    if (!read || read->width == 0 || read->height == 0) {
        return REEL_OK;
    }
    if (!read->recorded) {
        self->counts.undecided++;
        return REEL_OK;
    }
    pixel_rows actual = {
        .width = read->width,
        .height = read->height,
        .packing = packing_of(read->format, read->type),
        .stride = (size_t)read->width * read->pixel_size,
        .data = read->actual,
    };
    pixel_rows expected = actual;
    expected.stride = read->recorded_stride;
    expected.data = read->recorded;
    comparison run = begin(self, record, REEL_SUBJECT_PIXELS, !self->is_other_renderer);
    return compare_pixels(&run, &expected, &actual, error);
}

reel_status reel_checker_compare_picture(reel_checker *checker, const reel_record *present,
                                         const reel_canvas *expected, reel_error *error) {
    reel_canvas canvas;
    reel_status status = reel_replayer_read_canvas(checker->desc.replayer, present->context, &canvas, error);
    if (status != REEL_OK) {
        return status;
    }
    bool is_own = checker->desc.own_pictures;
    comparison run = begin(checker, present, REEL_SUBJECT_PICTURE, is_own || !checker->is_other_renderer);
    run.is_from_browser = !is_own;
    return compare_canvases(&run, expected, &canvas, error);
}

static reel_status premultiplied_copy(const reel_canvas *canvas, picture *copy, reel_error *error) {
    if (canvas->width == 0 || canvas->height == 0) {
        return REEL_OK;
    }
    reel_status status = picture_create(copy, (int)canvas->width, (int)canvas->height, error);
    if (status == REEL_OK) {
        memcpy(copy->pixels, canvas->pixels, picture_size(copy));
        spector_premultiply(copy->pixels, picture_size(copy));
    }
    return status;
}

/*
 * A reference that went through a 2D canvas is compared with a replay that was treated likewise. Browsers
 * round in their own ways as they resize, so a thumbnail is never exact.
 */
static reel_status compare_copy(reel_checker *self, const reel_record *present, const reel_canvas *expected,
                                const reel_canvas *actual, reel_error *error) {
    picture expected_copy = {0};
    picture actual_copy = {0};
    reel_status status = premultiplied_copy(expected, &expected_copy, error);
    status = status == REEL_OK ? premultiplied_copy(actual, &actual_copy, error) : status;
    spector_size thumbnail = spector_thumbnail_size((spector_size){actual_copy.width, actual_copy.height});
    if (status == REEL_OK && actual_copy.pixels &&
        spector_same_size(thumbnail, (spector_size){expected_copy.width, expected_copy.height})) {
        picture whole = actual_copy;
        status = spector_picture_resize(&actual_copy, &whole, thumbnail, SPECTOR_BILINEAR, error);
        picture_free(&whole);
    }
    if (status == REEL_OK) {
        reel_canvas copies[] = {canvas_of(&expected_copy), canvas_of(&actual_copy)};
        bool is_resized = copies[1].width != actual->width || copies[1].height != actual->height;
        comparison run = begin(self, present, REEL_SUBJECT_PICTURE, !self->is_other_renderer && !is_resized);
        status = compare_canvases(&run, &copies[0], &copies[1], error);
    }
    picture_free(&expected_copy);
    picture_free(&actual_copy);
    return status;
}

reel_status checker_compare_reference(reel_checker *self, const reel_record *present, reel_error *error) {
    const reel_value *reference = &present->args[0];
    bool has_picture = reference->type == REEL_TYPE_IMAGE;
    picture_origin origin = self->next_origin;
    self->next_origin = (picture_origin){0};
    /* A replay gives a frame a picture or a digest, so a digest beside its picture is the browser's. */
    self->digest_origin = has_picture ? (picture_origin){0} : origin;
    self->digest_is_needless = has_picture && !origin.is_replayed;
    if (self->desc.own_pictures || !has_picture) {
        return REEL_OK;
    }
    const reel_image *image = reference->data;
    if ((uint64_t)image->width * image->height > (reference->size - sizeof *image) / 4) {
        return reel_error_set(error, REEL_ERROR_FORMAT,
                              "frame %" PRIu64 ": the reference picture is %ux%u, but has too few pixels",
                              present->frame, image->width, image->height);
    }
    reel_canvas expected = {image->width, image->height, false, reel_image_pixels(image)};
    reel_canvas actual;
    reel_status status = reel_replayer_read_canvas(self->desc.replayer, present->context, &actual, error);
    if (status != REEL_OK) {
        return status;
    }
    if (origin.is_canvas_copy) {
        return compare_copy(self, present, &expected, &actual, error);
    }
    self->counts.replayed += origin.is_replayed;
    comparison run = begin(self, present, REEL_SUBJECT_PICTURE, is_exact_for(self, origin));
    return compare_canvases(&run, &expected, &actual, error);
}

/* For a picture whose hash differs. */
static bool check_digest(comparison *run, const digest *expected, const reel_canvas *actual) {
    reel_tolerance tolerance = given_tolerance(run);
    reel_pixel_difference *pixels = &run->difference.pixels;
    *pixels = digest_measure(expected, actual, tolerance.levels);
    if (run->is_local) {
        return check_cells(run, expected, actual);
    }
    bool is_exact = tolerance.min_psnr <= 0 && tolerance.levels <= 0 && tolerance.percent <= 0;
    if (!is_exact && pixels_are_tolerated(pixels, &tolerance)) {
        return true;
    }
    bytes_puts(&run->checker->message, "the pixels differ from their digest");
    if (pixels->largest > 0) {
        bytes_printf(&run->checker->message,
                     "; the mean colour of the 8x8 pixels at %u,%u is off by %.0f levels or more", pixels->x,
                     pixels->y, ceil(pixels->largest));
    }
    return false;
}

static void report_digest(comparison *run, const digest *expected, const reel_canvas *actual, bool has_size) {
    picture pictures[3] = {0};
    pixel_rows actual_rows = pixels_of_canvas(actual);
    digest_to_picture(expected, &pictures[0]);
    pixels_to_picture(&actual_rows, &pictures[1]);
    bytes cells = {0};
    digest own;
    picture own_cells = {0};
    if (has_size && digest_make(actual, &cells, &own)) {
        digest_to_picture(&own, &own_cells);
    }
    if (own_cells.pixels && pictures[0].pixels) {
        reel_canvas canvases[] = {canvas_of(&pictures[0]), canvas_of(&own_cells)};
        pixel_rows rows[] = {pixels_of_canvas(&canvases[0]), pixels_of_canvas(&canvases[1])};
        pixels_mark(&rows[0], &rows[1], run->is_local ? DIGEST_STEP : 0, &pictures[2]);
    }
    picture_free(&own_cells);
    bytes_free(&cells);
    report_pictures(run, pictures);
}

reel_status checker_compare_digest(reel_checker *self, const reel_record *event, reel_error *error) {
    if (self->desc.own_pictures || self->digest_is_needless) {
        return REEL_OK;
    }
    digest expected;
    reel_canvas actual;
    reel_status status = digest_from_event(event, &expected, error);
    if (status == REEL_OK) {
        status = reel_replayer_read_canvas(self->desc.replayer, event->context, &actual, error);
    }
    if (status != REEL_OK) {
        return status;
    }
    self->counts.digests++;
    self->counts.replayed += self->digest_origin.is_replayed;
    comparison run = begin(self, event, REEL_SUBJECT_PICTURE, is_exact_for(self, self->digest_origin));
    pixel_rows actual_rows = pixels_of_canvas(&actual);
    bool has_size = check_size(&run, expected.width, expected.height, &actual_rows);
    bool is_identical = has_size && digest_matches(&expected, &actual);
    bool agree = is_identical || (has_size && check_digest(&run, &expected, &actual));
    if (self->message.failed) {
        return error_out_of_memory(error);
    }
    if (conclude(&run, agree, is_identical)) {
        report_digest(&run, &expected, &actual, has_size);
    }
    return REEL_OK;
}
