/* Reads textures back exactly: as a picture where bytes hold their values, and otherwise as words. */
#include "report/album.h"

#include "analysis/target.h"
#include "resolve/readback.h"

#include <xxhash.h>

/* docs/report.md lists these. */
enum {
    MAX_IMAGE_BYTES = 64 << 20,
    MAX_TEXELS = 128 << 20, /* That one frame reads. */
    LEAST_TEXELS = 16384,   /* What reading a small image counts for. */
};

typedef struct texture_use {
    uint64_t call;
    uint32_t texture;
} texture_use;

/* Depth is sampled as red. */
static uint32_t channels_of(const webgl_format *format) {
    return webgl_format_is_color(format) ? format->channels & WEBGL_RGBA : WEBGL_RED;
}

/* Compressed formats tell their range and precision only in their names. */
static bool fits_bytes(const webgl_format *format) {
    if (format->use == WEBGL_FOR_COMPRESSED_TEXTURES) {
        const char *name = reel_enum_name(format->format, REEL_GROUP_ENUM);
        return !name || !(strstr(name, "SIGNED") || strstr(name, "11_EAC"));
    }
    return webgl_format_is_color(format) && format->component == GL_UNSIGNED_NORMALIZED &&
           webgl_channel_bits(format, WEBGL_RED) <= 8;
}

static const char *value_kind(const webgl_format *format) {
    if (webgl_format_is_integer(format)) {
        return format->component == GL_INT ? "int" : "uint";
    }
    return fits_bytes(format) ? "byte" : "float";
}

static size_t texel_size(const webgl_format *format) {
    return sizeof(uint32_t) * (fits_bytes(format) ? 1 : (size_t)__builtin_popcount(channels_of(format)));
}

/* The number of its content; 0 when the back end cannot read it. */
static uint32_t add_image(album *self, const webgl_texture *texture, const webgl_format *format,
                          uint32_t slice, uint32_t level) {
    report_document *document = self->camera->document;
    webgl_context *context = texture->object.context;
    uint32_t number = 0;
    reel_error error;
    reel_status status;
    if (fits_bytes(format)) {
        readback read;
        status = readback_image(context, &texture->object, slice, level, &read, &error);
        number = read.image.pixels ? patch_add_within(document, &read.image, &self->room) : 0;
        picture_free(&read.image);
    } else {
        bytes words = {0};
        status = readback_words(context, texture, slice, level, channels_of(format), &words, &error);
        if (status == REEL_OK && words.size) {
            number = document_share_rows(document, &words, texel_size(format), &self->room);
        }
        bytes_free(&words);
    }
    if (status == REEL_ERROR_MEMORY) {
        self->camera->error = error;
    }
    return number;
}

static void write_format(json_writer *json, const webgl_context *context, const webgl_format *format) {
    json_string(json, "format", describe_constant_name(format->format, REEL_GROUP_ENUM, naming_of(context)));
    if (format->use == WEBGL_FOR_TEXTURES) {
        json_string(json, "type", describe_constant_name(format->type, REEL_GROUP_ENUM, naming_of(context)));
    }
    json_string(json, "values", value_kind(format));
    json_bool(json, "depth", !webgl_format_is_color(format));
    json_begin_array(json, "channels");
    for (uint32_t rest = channels_of(format); rest; rest &= rest - 1) {
        json_integer(json, NULL, __builtin_ctz(rest));
    }
    json_end_array(json);
}

/* Its list of contents ends where a limit is reached. */
static void write_level(album *self, const webgl_texture *texture, uint32_t level) {
    json_writer *json = &self->textures;
    const webgl_image *image = &texture->images[0][level];
    uint32_t slices = webgl_kind_has_layers(texture->kind) ? image->depth : texture->face_count;
    uint64_t texels = (uint64_t)image->width * image->height;
    json_begin_object(json, NULL);
    json_integer(json, "level", level);
    json_integer(json, "width", image->width);
    json_integer(json, "height", image->height);
    json_integer(json, "slices", slices);
    /* Trimming keeps what a draw reads, and in WebGL 2 that is only these levels. */
    bool is_in_range =
        level == texture->first_level || (level > texture->first_level && level <= texture->last_level);
    json_bool(json, "may_be_stale", webgl_is_2(texture->object.context) && !is_in_range);
    write_format(json, texture->object.context, image->format);
    json_begin_array(json, "contents");
    bool is_too_large = texels * texel_size(image->format) > MAX_IMAGE_BYTES;
    for (uint32_t slice = 0; slice < slices && !is_too_large && self->texels < MAX_TEXELS; slice++) {
        self->texels += texels > LEAST_TEXELS ? texels : LEAST_TEXELS;
        json_integer(json, NULL, add_image(self, texture, image->format, slice, level));
    }
    json_end_array(json);
    json_end_object(json);
}

/* The small levels come first, so that they are there when the room runs out. */
static void write_texture(album *self, const webgl_texture *texture, const char *sampler) {
    json_writer *json = &self->textures;
    json_begin_object(json, NULL);
    json_integer(json, "id", texture->object.id);
    json_string(json, "target",
                describe_constant_name(texture->target, REEL_GROUP_ENUM, naming_of(texture->object.context)));
    json_string(json, "sampler", sampler);
    json_integer(json, "base_level", texture->first_level);
    json_integer(json, "preview", camera_preview(self->camera, texture, 0));
    json_bool(json, "missing", texture->is_missing);
    json_begin_array(json, "levels");
    for (uint32_t level = WEBGL_MAX_LEVELS; level-- > 0;) {
        const webgl_image *image = &texture->images[0][level];
        if (image->format && image->width && image->height && image->depth) {
            write_level(self, texture, level);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_use(album *self, const webgl_texture *texture, const char *sampler, uint64_t call) {
    uint64_t place[] = {texture->object.id, camera_version(self->camera, texture)};
    uint64_t key = XXH3_64bits(place, sizeof place);
    uintptr_t number = (uintptr_t)map_get(&self->numbers, key);
    if (!number) {
        number = ++self->texture_count;
        self->uses.failed |= !map_put(&self->numbers, key, (void *)number);
        write_texture(self, texture, sampler);
    }
    bytes_append(&self->uses, &(texture_use){call, (uint32_t)number - 1}, sizeof(texture_use));
}

void album_add_draw(album *self, uint64_t call) {
    const webgl_context *context = self->camera->replayer->session->context;
    const webgl_executable *executable = context->program ? context->program->executable : NULL;
    for (uint32_t i = 0; executable && i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            const webgl_texture *texture = webgl_sampler_texture(context, sampler, element);
            if (texture) {
                add_use(self, texture, sampler->glsl->name, call);
            }
        }
    }
}

void album_write(album *self, json_writer *json) {
    bytes list = {.failed = self->uses.failed || self->textures.text.failed};
    bytes_printf(&list, "[%s]", bytes_text(&self->textures.text));
    json_raw(json, "textures", list.data, list.size);
    json->text.failed |= list.failed;
    bytes_free(&list);
    json_begin_array(json, "texture_uses");
    for (size_t i = 0; i < BYTES_COUNT(&self->uses, texture_use); i++) {
        const texture_use *use = &BYTES_ITEMS(&self->uses, texture_use)[i];
        json_begin_array(json, NULL);
        json_integer(json, NULL, (int64_t)use->call);
        json_integer(json, NULL, use->texture);
        json_end_array(json);
    }
    json_end_array(json);
}

void album_free(album *self) {
    bytes_free(&self->textures.text);
    bytes_free(&self->uses);
    map_free(&self->numbers);
}
