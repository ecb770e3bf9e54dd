/* The lists, bytes and pictures that a capture holds. */
#include "spector/import/importer.h"

#include "spector/base64.h"

#include <math.h>
#include <string.h>

bool import_word_of(double number, bool is_float, uint32_t *word) {
    if (is_float) {
        memcpy(word, &(float){(float)number}, sizeof *word);
        return !isnan(number);
    }
    bool fits = number >= INT32_MIN && number <= UINT32_MAX;
    *word = fits ? (uint32_t)(int64_t)number : 0;
    return fits;
}

double import_read_setting(node *value) {
    if (node_text(value) && isnan(node_number(value))) {
        uint32_t constant = spector_constant(value, UINT32_MAX);
        return constant == UINT32_MAX ? (double)NAN : (double)constant;
    }
    return node_number(value);
}

spector_size import_read_size(const node *holder) {
    return (spector_size){(int)node_count(node_get(holder, "width"), PICTURE_MAX_SIDE, 0),
                          (int)node_count(node_get(holder, "height"), PICTURE_MAX_SIDE, 0)};
}

static size_t read_index(const node *member) {
    size_t index = 0;
    for (size_t i = 0; i < member->key_length; i++) {
        if (member->key[i] < '0' || member->key[i] > '9' || index > INT32_MAX) {
            return SIZE_MAX;
        }
        index = index * 10 + (size_t)(member->key[i] - '0');
    }
    return index;
}

int import_read_numbers(const node *list, double *numbers, int limit) {
    if (!node_first(list) || list->length > (uint32_t)limit) {
        return -1;
    }
    memset(numbers, 0, list->length * sizeof *numbers);
    size_t position = 0;
    NODE_FOR_EACH(item, list) {
        /* Sorted keys put "10" before "2". */
        size_t index = list->type == NODE_OBJECT ? read_index(item) : position++;
        if (index >= list->length) {
            return -1;
        }
        numbers[index] = node_number(item);
    }
    return (int)list->length;
}

static bool decode_data(importer *self, node *text, bytes *out) {
    if (!node_text(text)) {
        return false;
    }
    reel_error error;
    return base64_decode(out, text->text, text->length) ||
           import_check(self, reel_error_set(&error, REEL_ERROR_FORMAT, "stored data is not valid base64"),
                        &error);
}

bool import_read_data(importer *self, node *value) {
    self->scratch.size = 0;
    return decode_data(self, node_get(value, "base64"), &self->scratch);
}

void import_read_picture(importer *self, picture *image, const char *url) {
    reel_error error;
    import_check(self, spector_picture_decode(image, url, &error), &error);
}

/* The companion stores `base64` with GL's row 0 first, and Spector 0.9.33 stores `data` with it last. */
void import_read_pixels(importer *self, picture *image, node *stored) {
    *image = (picture){0};
    node *top_first = node_get(stored, "data");
    spector_size size = import_read_size(stored);
    size_t height = (size_t)size.height;
    size_t stride = (size_t)size.width * 4;
    bytes data = {0};
    reel_error error;
    if (decode_data(self, top_first ? top_first : node_get(stored, "base64"), &data) && data.size > 0 &&
        data.size == stride * height &&
        import_check(self, picture_create(image, size.width, size.height, &error), &error)) {
        for (size_t y = 0; y < height; y++) {
            memcpy(image->pixels + y * stride, data.data + (top_first ? height - 1 - y : y) * stride, stride);
        }
    }
    bytes_free(&data);
}

reel_value import_image_value(importer *self, const picture *image) {
    if (!image->pixels) {
        return (reel_value){0};
    }
    self->scratch.size = 0;
    reel_image header = {(uint32_t)image->width, (uint32_t)image->height};
    bytes_append(&self->scratch, &header, sizeof header);
    bytes_append(&self->scratch, image->pixels, picture_size(image));
    import_check_memory(self, !self->scratch.failed);
    return value_bytes(REEL_TYPE_IMAGE, self->scratch.data, self->scratch.size);
}
