/* Names, the log and the comparison of types, for the parts of the linker. */
#include "glsl/link/linker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool glsl_link_refuse(glsl_linker *link, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(link->log, sizeof link->log, format, arguments);
    va_end(arguments);
    return false;
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const glsl_variable *const *)a)->name, (*(const glsl_variable *const *)b)->name);
}

glsl_name_index glsl_index_names(glsl_linker *link, glsl_variable_list list) {
    glsl_name_index index = {.items = arena_array(&link->pool, list.count, sizeof(glsl_variable *))};
    link->out_of_memory |= !index.items;
    if (index.items && list.count) {
        index.count = list.count;
        memcpy(index.items, list.items, list.count * sizeof(glsl_variable *));
        qsort(index.items, index.count, sizeof(glsl_variable *), compare_names);
    }
    return index;
}

const glsl_variable *glsl_find_named(glsl_name_index index, const char *name) {
    const glsl_variable *key = &(glsl_variable){.name = name};
    const glsl_variable **found =
        index.count ? bsearch(&key, index.items, index.count, sizeof(glsl_variable *), compare_names) : NULL;
    return found ? *found : NULL;
}

const char *glsl_link_keep(glsl_linker *link, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = arena_alloc(&link->pool, size);
    link->out_of_memory |= !copy;
    return copy ? memcpy(copy, text, size) : NULL;
}

void glsl_link_start_name(glsl_linker *link, const char *native_prefix, const char *name) {
    link->name.size = 0;
    link->native_name.size = 0;
    bytes_puts(&link->name, name);
    glsl_put_native_name(&link->native_name, native_prefix, name);
}

void glsl_link_add_field_name(glsl_linker *link, const char *field) {
    bytes_printf(&link->name, ".%s", field);
    glsl_put_native_name(&link->native_name, "." GLSL_NATIVE_PREFIX, field);
}

const char *glsl_type_difference(glsl_type a, glsl_type b, bool precision_counts) {
    if (a.base != b.base || a.rows != b.rows || a.columns != b.columns) {
        return "type";
    }
    if (a.array_size != b.array_size) {
        return "array size";
    }
    if (!a.structure) {
        return precision_counts && a.precision != b.precision ? "precision" : NULL;
    }
    if (strcmp(a.structure->name, b.structure->name) != 0 ||
        a.structure->field_count != b.structure->field_count) {
        return "struct";
    }
    const char *difference = NULL;
    for (uint32_t i = 0; i < a.structure->field_count && !difference; i++) {
        const glsl_field *x = &a.structure->fields[i];
        const glsl_field *y = &b.structure->fields[i];
        difference = strcmp(x->name, y->name) != 0 ? "struct"
                                                   : glsl_type_difference(x->type, y->type, precision_counts);
    }
    return difference;
}
