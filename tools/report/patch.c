/* Encodes and shrinks pictures. */
#include "report/patch.h"

#include <endian.h>

enum {
    CHANNELS = 4
};

typedef struct box {
    int left;
    int bottom;
    int right;
    int top;
} box;

static const uint8_t *pixel_at(const picture *image, int x, int y) {
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * CHANNELS;
}

static bool differs(const picture *before, const picture *after, int x, int y) {
    return !before || memcmp(pixel_at(before, x, y), pixel_at(after, x, y), CHANNELS) != 0;
}

static box changed_box(const picture *before, const picture *after) {
    box changed = {after->width, after->height, 0, 0};
    for (int y = 0; y < after->height; y++) {
        if (before && memcmp(pixel_at(before, 0, y), pixel_at(after, 0, y), after->width * CHANNELS) == 0) {
            continue;
        }
        int left = 0;
        int right = after->width;
        while (!differs(before, after, left, y)) {
            left++;
        }
        while (!differs(before, after, right - 1, y)) {
            right--;
        }
        changed.left = left < changed.left ? left : changed.left;
        changed.right = right > changed.right ? right : changed.right;
        changed.bottom = y < changed.bottom ? y : changed.bottom;
        changed.top = y + 1;
    }
    return changed.top ? changed : (box){0};
}

/* Fills in the mask, and returns how many pixels change. */
static size_t mark_changes(uint8_t *mask, const picture *before, const picture *after, box area) {
    size_t count = 0;
    for (int y = area.bottom; y < area.top; y++) {
        for (int x = area.left; x < area.right; x++) {
            *mask = differs(before, after, x, y);
            count += *mask++;
        }
    }
    return count;
}

static void write_planes(uint8_t *planes, size_t count, const uint8_t *mask, const picture *after, box area) {
    uint8_t previous[CHANNELS] = {0};
    for (int y = area.bottom; y < area.top; y++) {
        for (int x = area.left; x < area.right; x++) {
            if (!*mask++) {
                continue;
            }
            const uint8_t *pixel = pixel_at(after, x, y);
            const uint8_t values[CHANNELS] = {pixel[1], pixel[0] - pixel[1], pixel[2] - pixel[1], pixel[3]};
            for (size_t plane = 0; plane < CHANNELS; plane++) {
                planes[plane * count] = values[plane] - previous[plane];
                previous[plane] = values[plane];
            }
            planes++;
        }
    }
}

static void encode(bytes *out, const picture *before, const picture *after) {
    box area = changed_box(before, after);
    const int header[] = {after->width, after->height,          area.left,
                          area.bottom,  area.right - area.left, area.top - area.bottom};
    for (size_t i = 0; i < COUNT_OF(header); i++) {
        uint32_t word = htole32((uint32_t)header[i]);
        bytes_append(out, &word, sizeof word);
    }
    size_t pixels = (size_t)(area.right - area.left) * (size_t)(area.top - area.bottom);
    if (bytes_reserve(out, pixels * (1 + CHANNELS))) {
        uint8_t *mask = (uint8_t *)out->data + out->size;
        size_t count = mark_changes(mask, before, after, area);
        write_planes(mask + pixels, count, mask, after, area);
        out->size += pixels + count * CHANNELS;
    }
}

static uint32_t share(report_document *document, const picture *before, const picture *after, size_t *room) {
    bytes patch = {0};
    encode(&patch, before, after);
    uint32_t number = document_share(document, &patch, room);
    bytes_free(&patch);
    return number;
}

uint32_t patch_add(report_document *document, const picture *before, const picture *after) {
    bool is_comparable = before && before->width == after->width && before->height == after->height;
    return share(document, is_comparable ? before : NULL, after, NULL);
}

uint32_t patch_add_within(report_document *document, const picture *image, size_t *room) {
    return share(document, NULL, image, room);
}

static void average(uint8_t *mean, const picture *image, box area) {
    uint64_t sums[CHANNELS] = {0};
    for (int y = area.bottom; y < area.top; y++) {
        for (int x = area.left; x < area.right; x++) {
            for (int channel = 0; channel < CHANNELS; channel++) {
                sums[channel] += pixel_at(image, x, y)[channel];
            }
        }
    }
    uint64_t count = (uint64_t)(area.right - area.left) * (uint64_t)(area.top - area.bottom);
    for (int channel = 0; channel < CHANNELS; channel++) {
        mean[channel] = (uint8_t)((sums[channel] + count / 2) / count);
    }
}

reel_status picture_shrink(picture *image, int longest, reel_error *error) {
    int side = image->width > image->height ? image->width : image->height;
    if (side <= longest) {
        return REEL_OK;
    }
    picture small;
    reel_status status = picture_create(&small, (image->width * longest + side - 1) / side,
                                        (image->height * longest + side - 1) / side, error);
    if (status != REEL_OK) {
        return status;
    }
    uint8_t *pixel = small.pixels;
    for (int y = 0; y < small.height; y++) {
        for (int x = 0; x < small.width; x++, pixel += CHANNELS) {
            box area = {x * image->width / small.width, y * image->height / small.height,
                        (x + 1) * image->width / small.width, (y + 1) * image->height / small.height};
            average(pixel, image, area);
        }
    }
    picture_free(image);
    *image = small;
    return REEL_OK;
}
