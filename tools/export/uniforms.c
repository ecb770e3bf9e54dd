/* A draw's uniforms, with the blocks that some of them are in. */
#include "export/writer.h"

#include "resolve/block_values.h"

#include <stdlib.h>
#include <string.h>

void writer_scalar(spector_writer *writer, const char *key, uint32_t type, webgl_scalar value) {
    if (type == GL_FLOAT) {
        writer_float(writer, key, value.real);
    } else if (type == GL_BOOL) {
        json_bool(&writer->json, key, value.integer);
    } else {
        json_integer(&writer->json, key,
                     type == GL_UNSIGNED_INT ? (int64_t)(uint32_t)value.integer : value.integer);
    }
}

static void write_element(spector_writer *writer, const webgl_uniform *uniform, size_t element) {
    const char *key = uniform->components > 1 ? NULL : "value";
    if (!key) {
        json_begin_array(&writer->json, "value");
    }
    for (size_t i = element * uniform->components; i < (element + 1) * uniform->components; i++) {
        writer_scalar(writer, key, uniform->base_type, uniform->values[i]);
    }
    if (!key) {
        json_end_array(&writer->json);
    }
}

static void write_elements(spector_writer *writer, const webgl_uniform *uniform) {
    json_writer *json = &writer->json;
    json_begin_array(json, "values");
    for (uint32_t element = 0; element < uniform->glsl->size; element++) {
        json_begin_object(json, NULL);
        write_element(writer, uniform, element);
        json_end_object(json);
    }
    json_end_array(json);
    if (webgl_uniform_is_sampler(uniform)) {
        json_begin_array(json, "textures");
        for (uint32_t element = 0; element < uniform->glsl->size; element++) {
            writer_texture(writer, NULL, uniform, element);
        }
        json_end_array(json);
    }
}

/* Leaves the object open. `block` is the index of the uniform's, or -1. */
static void begin_uniform(spector_writer *writer, const glsl_uniform *declared, int64_t block) {
    json_writer *json = &writer->json;
    bool is_cut = declared->size > 1 && block < 0;
    json_begin_object(json, NULL);
    json_text(json, "name", declared->name, strlen(declared->name) - (is_cut ? strlen("[0]") : 0));
    json_integer(json, "size", declared->size);
    writer_constant(writer, "type", declared->gl_type, REEL_GROUP_ENUM);
    if (webgl_is_2(writer->context)) {
        json_integer(json, "blockIndice", block);
        json_integer(json, "offset", declared->byte_offset);
        json_integer(json, "arrayStride", declared->array_stride);
        json_integer(json, "matrixStride", declared->matrix_stride);
        json_bool(json, "rowMajor", declared->is_row_major);
    }
}

static void write_uniform(spector_writer *writer, const webgl_uniform *uniform, uint32_t location_id) {
    begin_uniform(writer, uniform->glsl, -1);
    writer_object_by_id(writer, "location", REEL_KIND_LOCATION, location_id);
    if (uniform->glsl->size > 1) {
        write_elements(writer, uniform);
    } else {
        write_element(writer, uniform, 0);
        if (webgl_uniform_is_sampler(uniform)) {
            writer_texture(writer, "texture", uniform, 0);
        }
    }
    json_end_object(&writer->json);
}

/* They are one list, in the order in which they lie in the buffer. */
static void write_member_values(spector_writer *writer, const webgl_uniform *member) {
    uint32_t rows = member->components / member->columns;
    json_begin_array(&writer->json, "value");
    for (size_t i = 0; i < (size_t)member->glsl->size * member->components; i++) {
        size_t place = i % member->components;
        size_t by_columns = i - place + place % member->columns * rows + place / member->columns;
        writer_scalar(writer, NULL, member->base_type == GL_BOOL ? GL_INT : member->base_type,
                      block_value(member, &writer->block, member->glsl->is_row_major ? by_columns : i));
    }
    json_end_array(&writer->json);
}

/* Each element of an array of blocks lists the members again, with its own values. */
static void write_members(spector_writer *writer, const webgl_executable *executable, uint32_t index) {
    const webgl_block *block = &executable->blocks[index];
    const char *unknown = block_read(writer->context, block, &writer->block);
    for (uint32_t i = 0; i < block->glsl->uniform_count; i++) {
        const webgl_uniform *member = &block_members(executable, block)[i];
        begin_uniform(writer, member->glsl, index);
        json_string(&writer->json, "blockName", block->glsl->name);
        if (unknown) {
            json_string(&writer->json, "unknown", unknown);
        } else {
            write_member_values(writer, member);
        }
        json_end_object(&writer->json);
    }
}

static void write_block(spector_writer *writer, const webgl_block *block) {
    json_writer *json = &writer->json;
    json_begin_object(json, NULL);
    json_string(json, "name", block->glsl->name);
    json_integer(json, "bindingPoint", block->binding);
    json_integer(json, "size", block->glsl->size);
    json_integer(json, "activeUniformCount", block->glsl->uniform_count);
    json_bool(json, "vertex", block->glsl->is_used_by[REEL_VERTEX]);
    json_bool(json, "fragment", block->glsl->is_used_by[REEL_FRAGMENT]);
    writer_buffer(writer, "buffer", writer->context->uniform_ranges[block->binding].buffer);
    json_end_object(json);
}

/* Each is shown with the last location that the page got for it. */
void writer_uniforms(spector_writer *writer, const webgl_executable *executable) {
    uint32_t *location_ids = calloc(executable->glsl->uniform_count + 1, sizeof *location_ids);
    if (!location_ids) {
        writer->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < BYTES_COUNT(&executable->location_ids, uint32_t); i++) {
        uint32_t id = BYTES_ITEMS(&executable->location_ids, uint32_t)[i];
        const webgl_location *location = webgl_find(writer->context->session, id, REEL_KIND_LOCATION);
        if (location && location->executable == executable && location->element == 0) {
            location_ids[location->uniform - executable->uniforms] = id;
        }
    }
    json_begin_array(&writer->json, "uniforms");
    for (size_t i = 0; i < executable->glsl->uniform_count; i++) {
        if (webgl_uniform_is_set(executable->uniforms[i].glsl)) {
            write_uniform(writer, &executable->uniforms[i], location_ids[i]);
        }
    }
    for (uint32_t i = 0; i < executable->glsl->block_count; i++) {
        write_members(writer, executable, i);
    }
    json_end_array(&writer->json);
    free(location_ids);
    if (webgl_is_2(writer->context)) {
        json_begin_array(&writer->json, "uniformBlocks");
        for (size_t i = 0; i < executable->glsl->block_count; i++) {
            write_block(writer, &executable->blocks[i]);
        }
        json_end_array(&writer->json);
    }
}
