/* An upload's pixels, from each of the forms in which a capture may hold them. */
#include "spector/import/importer.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_IMAGE_DATA_ITEMS = 16 << 20
};

bool import_read_view(importer *self, node *given, uint32_t texel_type, reel_value *view) {
    /* With a type that has no array, the upload fails whatever its array is. */
    reel_type type =
        api_array_type(texel_type) == REEL_TYPE_NULL ? REEL_TYPE_UINT16 : api_array_type(texel_type);
    if (!import_read_data(self, given)) {
        double items[SPECTOR_MAX_ITEMS];
        int count = import_read_numbers(given, items, SPECTOR_MAX_ITEMS);
        for (int i = 0; i < count; i++) {
            uint32_t word;
            if (!import_word_of(items[i], type == REEL_TYPE_FLOAT32, &word)) {
                return false;
            }
            bytes_append(&self->scratch, &word, api_element_size(type));
        }
        if (count <= 0) {
            return false;
        }
    }
    *view = value_bytes(type, self->scratch.data, self->scratch.size);
    return self->scratch.size % api_element_size(type) == 0;
}

static bool is_set(const importer *self, uint32_t name) {
    return *spector_state_get(&self->state, name) == 1;
}

/* Converts RGBA pixels as a browser does for an upload of bytes. False for a format that it does not know. */
static bool convert_pixels(importer *self, const picture *image, bool reverse_rows, uint32_t format,
                           reel_value *value) {
    const webgl_format *row = webgl_find_format(WEBGL_FOR_TEXTURES, format, GL_UNSIGNED_BYTE);
    bytes *out = &self->scratch;
    out->size = 0;
    bytes_append(out, &(reel_image){(uint32_t)image->width, (uint32_t)image->height}, sizeof(reel_image));
    if (!row || row->extension != WEBGL_CORE || !image->pixels || !bytes_reserve(out, picture_size(image))) {
        return false;
    }
    for (int y = 0; y < image->height; y++) {
        const uint8_t *pixel =
            image->pixels + (size_t)(reverse_rows ? image->height - 1 - y : y) * image->width * 4;
        for (int x = 0; x < image->width; x++, pixel += 4) {
            for (uint32_t rest = row->channels; rest; rest &= rest - 1) {
                out->data[out->size++] = (char)pixel[__builtin_ctz(rest)];
            }
        }
    }
    *value = value_bytes(REEL_TYPE_IMAGE, out->data, out->size);
    return true;
}

static bool read_companion_image(importer *self, node *given, reel_value *value) {
    spector_size size = import_read_size(given);
    reel_image header = {(uint32_t)size.width, (uint32_t)size.height};
    if (!import_read_data(self, given) || !bytes_extend(&self->scratch, sizeof header)) {
        return false;
    }
    memmove(self->scratch.data + sizeof header, self->scratch.data, self->scratch.size - sizeof header);
    memcpy(self->scratch.data, &header, sizeof header);
    *value = value_bytes(REEL_TYPE_IMAGE, self->scratch.data, self->scratch.size);
    return true;
}

/* An image element leaves its address in `text`, and a data URL holds its pixels. */
bool import_read_image(importer *self, const import_command *command, uint32_t last, reel_value *value) {
    if (read_companion_image(self, command->arguments[last], value)) {
        return true;
    }
    const char *url = strstr(node_text_or_empty(node_get(command->json, "text")), "data:image/png");
    picture image = {0};
    if (import_integer(command, last - 1) != GL_UNSIGNED_BYTE ||
        spector_picture_decode(&image, url, NULL) != REEL_OK) {
        return false;
    }
    if (is_set(self, GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL)) {
        spector_premultiply(image.pixels, picture_size(&image));
    }
    bool is_read = convert_pixels(self, &image, !is_set(self, GL_UNPACK_FLIP_Y_WEBGL),
                                  import_integer(command, last - 2), value);
    picture_free(&image);
    return is_read;
}

/* What is kept is a byte for the flip, and then RGBA that is already premultiplied. */
void import_keep_image_data(importer *self, bytes *kept, const node *data) {
    if (!node_first(data) || data->length > MAX_IMAGE_DATA_ITEMS || data->length % 4 != 0) {
        return;
    }
    double *items = malloc(data->length * sizeof *items);
    if (items && import_read_numbers(data, items, MAX_IMAGE_DATA_ITEMS) > 0 &&
        bytes_extend(kept, data->length + 1)) {
        uint8_t *rgba = (uint8_t *)kept->data + 1;
        kept->data[0] = is_set(self, GL_UNPACK_FLIP_Y_WEBGL);
        for (size_t i = 0; i < data->length; i++) {
            rgba[i] = items[i] >= 0 && items[i] <= UINT8_MAX ? (uint8_t)items[i] : 0;
        }
        if (is_set(self, GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL)) {
            spector_premultiply(rgba, data->length);
        }
    }
    free(items);
}

bool import_take_image_data(importer *self, bytes *kept, spector_size size, uint32_t format,
                            reel_value *value) {
    picture image = {size.width, size.height};
    if (kept->size != picture_size(&image) + 1) {
        return false;
    }
    image.pixels = (uint8_t *)kept->data + 1;
    bool is_converted = convert_pixels(self, &image, kept->data[0], format, value);
    bytes_free(kept);
    return is_converted;
}
