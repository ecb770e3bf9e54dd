/* A row for each type of variable. */
#include "api/types.h"

static const api_variable_type variable_types[] = {
    {GL_FLOAT, GL_FLOAT, 1, 1, REEL_OP_uniform1fv},
    {GL_FLOAT_VEC2, GL_FLOAT, 2, 1, REEL_OP_uniform2fv},
    {GL_FLOAT_VEC3, GL_FLOAT, 3, 1, REEL_OP_uniform3fv},
    {GL_FLOAT_VEC4, GL_FLOAT, 4, 1, REEL_OP_uniform4fv},
    {GL_FLOAT_MAT2, GL_FLOAT, 4, 2, REEL_OP_uniformMatrix2fv},
    {GL_FLOAT_MAT3, GL_FLOAT, 9, 3, REEL_OP_uniformMatrix3fv},
    {GL_FLOAT_MAT4, GL_FLOAT, 16, 4, REEL_OP_uniformMatrix4fv},
    {GL_INT, GL_INT, 1, 1, REEL_OP_uniform1iv},
    {GL_INT_VEC2, GL_INT, 2, 1, REEL_OP_uniform2iv},
    {GL_INT_VEC3, GL_INT, 3, 1, REEL_OP_uniform3iv},
    {GL_INT_VEC4, GL_INT, 4, 1, REEL_OP_uniform4iv},
    {GL_BOOL, GL_BOOL, 1, 1, REEL_OP_uniform1iv},
    {GL_BOOL_VEC2, GL_BOOL, 2, 1, REEL_OP_uniform2iv},
    {GL_BOOL_VEC3, GL_BOOL, 3, 1, REEL_OP_uniform3iv},
    {GL_BOOL_VEC4, GL_BOOL, 4, 1, REEL_OP_uniform4iv},
    {GL_SAMPLER_2D, GL_SAMPLER_2D, 1, 1, REEL_OP_uniform1iv},
    {GL_SAMPLER_CUBE, GL_SAMPLER_CUBE, 1, 1, REEL_OP_uniform1iv},
    {GL_FLOAT_MAT2x3, GL_FLOAT, 6, 2, REEL_OP_uniformMatrix2x3fv},
    {GL_FLOAT_MAT2x4, GL_FLOAT, 8, 2, REEL_OP_uniformMatrix2x4fv},
    {GL_FLOAT_MAT3x2, GL_FLOAT, 6, 3, REEL_OP_uniformMatrix3x2fv},
    {GL_FLOAT_MAT3x4, GL_FLOAT, 12, 3, REEL_OP_uniformMatrix3x4fv},
    {GL_FLOAT_MAT4x2, GL_FLOAT, 8, 4, REEL_OP_uniformMatrix4x2fv},
    {GL_FLOAT_MAT4x3, GL_FLOAT, 12, 4, REEL_OP_uniformMatrix4x3fv},
    {GL_UNSIGNED_INT, GL_UNSIGNED_INT, 1, 1, REEL_OP_uniform1uiv},
    {GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT, 2, 1, REEL_OP_uniform2uiv},
    {GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT, 3, 1, REEL_OP_uniform3uiv},
    {GL_UNSIGNED_INT_VEC4, GL_UNSIGNED_INT, 4, 1, REEL_OP_uniform4uiv},
    {GL_SAMPLER_3D, GL_SAMPLER_3D, 1, 1, REEL_OP_uniform1iv},
    {GL_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY, 1, 1, REEL_OP_uniform1iv},
    {GL_SAMPLER_2D_SHADOW, GL_SAMPLER_2D_SHADOW, 1, 1, REEL_OP_uniform1iv},
    {GL_SAMPLER_CUBE_SHADOW, GL_SAMPLER_CUBE_SHADOW, 1, 1, REEL_OP_uniform1iv},
    {GL_SAMPLER_2D_ARRAY_SHADOW, GL_SAMPLER_2D_ARRAY_SHADOW, 1, 1, REEL_OP_uniform1iv},
    {GL_INT_SAMPLER_2D, GL_INT_SAMPLER_2D, 1, 1, REEL_OP_uniform1iv},
    {GL_INT_SAMPLER_3D, GL_INT_SAMPLER_3D, 1, 1, REEL_OP_uniform1iv},
    {GL_INT_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, 1, 1, REEL_OP_uniform1iv},
    {GL_INT_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, 1, 1, REEL_OP_uniform1iv},
    {GL_UNSIGNED_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D, 1, 1, REEL_OP_uniform1iv},
    {GL_UNSIGNED_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D, 1, 1, REEL_OP_uniform1iv},
    {GL_UNSIGNED_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE, 1, 1, REEL_OP_uniform1iv},
    {GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY, 1, 1, REEL_OP_uniform1iv},
    {0},
};

const api_variable_type *api_find_variable_type(uint32_t type) {
    const api_variable_type *row = variable_types;
    while (row->type && row->type != type) {
        row++;
    }
    return row->type ? row : NULL;
}
