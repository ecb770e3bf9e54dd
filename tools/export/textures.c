/* What a sampler uniform reads: a texture with its pictures, and the sampler object on its unit. */
#include "export/writer.h"

#include <inttypes.h>
#include <math.h>

void writer_image(spector_writer *writer, const webgl_object *object) {
    const webgl_image *image = object_image(object);
    if (!image) {
        return;
    }
    webgl_layout layout = object_layout(object);
    if (layout.type) {
        writer_constant(writer, "textureType", layout.type, REEL_GROUP_ENUM);
        writer_constant(writer, "format", layout.format, REEL_GROUP_ENUM);
    }
    writer_constant(writer, "internalFormat", image->format->format, REEL_GROUP_ENUM);
    json_integer(&writer->json, "width", image->width);
    json_integer(&writer->json, "height", image->height);
    if (object_has_layers(object)) {
        json_integer(&writer->json, "depth", image->depth);
    }
}

/* Of many layers, Spector shows the first three and the last three. */
static void write_pictures(spector_writer *writer, const webgl_texture *texture) {
    bool has_layers = object_has_layers(&texture->object);
    uint32_t count = has_layers ? object_image(&texture->object)->depth : texture->face_count;
    uint32_t shown = MIN(count, SPECTOR_TEXTURE_PICTURES);
    json_begin_object(&writer->json, "visual");
    for (uint32_t place = 0; place < shown; place++) {
        uint32_t slice = place < SPECTOR_TEXTURE_PICTURES / 2 ? place : count - shown + place;
        const char *url = writer_texture_url(writer, texture, place, slice);
        char name[32];
        snprintf(name, sizeof name, "%sLayer %" PRIu32, texture->kind == WEBGL_TEXTURE_3D ? "3D " : "",
                 slice);
        if (url) {
            writer_picture(
                writer,
                has_layers ? name : reel_enum_name(webgl_face_target(texture, slice), REEL_GROUP_ENUM), url);
        }
    }
    json_end_object(&writer->json);
}

static void write_name(spector_writer *writer, const char *key, uint32_t value) {
    json_string(&writer->json, key, reel_enum_name(value, REEL_GROUP_ENUM));
}

/* The keys come in pairs: for a texture, and for a sampler object. */
static void write_filters(spector_writer *writer, const webgl_sampling *sampling, bool of_sampler) {
    write_name(writer, of_sampler ? "samplerMagFilter" : "magFilter", sampling->mag_filter);
    write_name(writer, of_sampler ? "samplerMinFilter" : "minFilter", sampling->min_filter);
    write_name(writer, of_sampler ? "samplerWrapS" : "wrapS", sampling->wrap_s);
    write_name(writer, of_sampler ? "samplerWrapT" : "wrapT", sampling->wrap_t);
}

static void write_webgl2_parameters(spector_writer *writer, const webgl_texture *texture,
                                    const webgl_sampler *sampler) {
    json_writer *json = &writer->json;
    if (texture->target) {
        json_integer(json, "baseLevel", texture->base_level);
        json_bool(json, "immutable", texture->immutable_levels > 0);
        json_integer(json, "immutableLevels", texture->immutable_levels);
        json_integer(json, "maxLevel", texture->max_level);
    }
    if (sampler) {
        writer_object(writer, "sampler", sampler);
        write_filters(writer, &sampler->sampling, true);
    } else if (!texture->target) {
        return;
    }
    const webgl_sampling *sampling = webgl_sampling_of(texture, sampler);
    writer_float(writer, sampler ? "samplerMaxLod" : "maxLod", sampling->max_lod);
    writer_float(writer, sampler ? "samplerMinLod" : "minLod", sampling->min_lod);
    write_name(writer, sampler ? "samplerCompareFunc" : "compareFunc", sampling->compare_func);
    writer_constant(writer, sampler ? "samplerCompareMode" : "compareMode", sampling->compare_mode,
                    REEL_GROUP_BUFFER);
    write_name(writer, sampler ? "samplerWrapR" : "wrapR", sampling->wrap_r);
}

void writer_texture(spector_writer *writer, const char *key, const webgl_uniform *uniform, uint32_t element) {
    static const webgl_texture none = {.sampling.max_anisotropy = NAN};
    const webgl_texture *bound = webgl_sampler_texture(writer->context, uniform, element);
    const webgl_texture *texture = bound ? bound : &none;
    const webgl_sampler *sampler = writer->context->units[uniform->values[element].integer].sampler;
    json_begin_object(&writer->json, key);
    write_filters(writer, &texture->sampling, false);
    if (writer_has_extension(writer, API_EXT_texture_filter_anisotropic)) {
        writer_float(writer, "anisotropy", texture->sampling.max_anisotropy);
    }
    if (webgl_is_2(writer->context)) {
        write_webgl2_parameters(writer, texture, sampler);
    }
    writer_image(writer, &texture->object);
    if (object_image(&texture->object) && writer->pictures != REEL_EXPORT_NO_PICTURES) {
        write_pictures(writer, texture);
    }
    json_end_object(&writer->json);
}
