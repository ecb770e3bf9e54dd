/* The parameters of textures and of sampler objects. */
#include "spector/import/importer.h"

#include <math.h>

typedef struct parameter_row {
    uint32_t name;
    double initial;
    bool is_float;
    const char *key;         /* In a snapshot of a texture. */
    const char *sampler_key; /* In the same, for the sampler on its unit. */
} parameter_row;

static const parameter_row rows[IMPORT_SAMPLING_PARAMETERS] = {
    {GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR, false, "minFilter", "samplerMinFilter"},
    {GL_TEXTURE_MAG_FILTER, GL_LINEAR, false, "magFilter", "samplerMagFilter"},
    {GL_TEXTURE_WRAP_S, GL_REPEAT, false, "wrapS", "samplerWrapS"},
    {GL_TEXTURE_WRAP_T, GL_REPEAT, false, "wrapT", "samplerWrapT"},
    {GL_TEXTURE_WRAP_R, GL_REPEAT, false, "wrapR", "samplerWrapR"},
    {GL_TEXTURE_COMPARE_MODE, GL_NONE, false, "compareMode", "samplerCompareMode"},
    {GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL, false, "compareFunc", "samplerCompareFunc"},
    {GL_TEXTURE_MIN_LOD, -1000, true, "minLod", "samplerMinLod"},
    {GL_TEXTURE_MAX_LOD, 1000, true, "maxLod", "samplerMaxLod"},
    {GL_TEXTURE_MAX_ANISOTROPY_EXT, 1, true, "anisotropy"},
    {GL_TEXTURE_BASE_LEVEL, 0, false, "baseLevel"},
    {GL_TEXTURE_MAX_LEVEL, 1000, false, "maxLevel"},
    {GL_DEPTH_STENCIL_TEXTURE_MODE_WEBGL, GL_DEPTH_COMPONENT, false},
};

/* IMPORT_SAMPLING_PARAMETERS for any other name. */
static size_t row_index(uint32_t name) {
    size_t index = 0;
    while (index < COUNT_OF(rows) && rows[index].name != name) {
        index++;
    }
    return index;
}

double import_parameter(const import_sampling *sampling, uint32_t name) {
    size_t index = row_index(name);
    return sampling->changed >> index & 1 ? sampling->values[index] : rows[index].initial;
}

/* Gives the argument of the call that has to follow; a null one when no call does. */
static reel_value change(import_sampling *sampling, uint32_t name, double value) {
    size_t index = row_index(name);
    if (index == COUNT_OF(rows) ||
        !(rows[index].is_float ? isfinite((float)value) : fabs(value) <= INT32_MAX) ||
        value == import_parameter(sampling, name)) {
        return (reel_value){0};
    }
    sampling->changed |= 1u << index;
    sampling->values[index] = value;
    return rows[index].is_float ? value_number((float)value) : value_integer((int64_t)value);
}

void import_set_texture_parameter(importer *self, import_texture *texture, uint32_t name, double value) {
    reel_value given = change(&texture->sampling, name, value);
    if (given.type != REEL_TYPE_NULL) {
        reel_record call =
            IMPORT_CALL_WITH(texParameteri, value_integer(texture->target), value_integer(name), given);
        call.function =
            given.type == REEL_TYPE_NUMBER ? reel_function_by_opcode(REEL_OP_texParameterf) : call.function;
        import_emit_for_texture(self, texture, &call);
    }
}

static void set_sampler_parameter(importer *self, import_sampler *sampler, uint32_t name, double value) {
    reel_value given = change(&sampler->sampling, name, value);
    if (given.type == REEL_TYPE_NUMBER) {
        EMIT(self, samplerParameterf, value_object(sampler->object.id), value_integer(name), given);
    } else if (given.type == REEL_TYPE_INTEGER) {
        EMIT(self, samplerParameteri, value_object(sampler->object.id), value_integer(name), given);
    }
}

void import_follow_sampler(importer *self, const import_command *command) {
    import_sampler *sampler = import_object_of(self, REEL_KIND_SAMPLER, command->arguments[0]);
    if (sampler) {
        set_sampler_parameter(self, sampler, import_integer(command, 1), node_number(command->arguments[2]));
    }
}

static double read_parameter(node *described, const char *key) {
    return import_read_setting(key ? node_get(described, key) : NULL);
}

void import_reach_sampling(importer *self, import_texture *texture, node *described) {
    import_sampler *sampler =
        self->is_webgl2 ? import_object_of(self, REEL_KIND_SAMPLER, node_get(described, "sampler")) : NULL;
    for (const parameter_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (texture) {
            import_set_texture_parameter(self, texture, row->name, read_parameter(described, row->key));
        }
        if (sampler) {
            set_sampler_parameter(self, sampler, row->name, read_parameter(described, row->sampler_key));
        }
    }
    uint32_t *bound = &self->trace.samplers[self->trace.unit];
    if (*bound != import_id(sampler)) {
        *bound = import_id(sampler);
        EMIT(self, bindSampler, value_integer(self->trace.unit), value_object(*bound));
    }
}
