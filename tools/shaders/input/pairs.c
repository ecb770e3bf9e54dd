/* Which shader files link with each other. */
#include "shaders/inventory.h"

static bool differ_by_extension(const char *a, const char *b) {
    const char *dots[2] = {strrchr(a, '.'), strrchr(b, '.')};
    return dots[0] && dots[1] && dots[0] - a == dots[1] - b && strncmp(a, b, (size_t)(dots[0] - a)) == 0 &&
           strcmp(dots[0], dots[1]) != 0 && !strchr(dots[0], '/') && !strchr(dots[1], '/');
}

static bool are_partners(const reel_shader *vertex, const reel_shader *fragment) {
    for (const reel_shader_origin *a = &vertex->origin; a; a = a->next) {
        for (const reel_shader_origin *b = &fragment->origin; b; b = b->next) {
            if (a->call < 0 && b->call < 0 && differ_by_extension(a->path, b->path)) {
                return true;
            }
        }
    }
    return false;
}

reel_status reel_inventory_pair_files(reel_inventory *inventory, bool any_names, reel_error *error) {
    if (inventory->is_classified) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "pair shader files before classifying");
    }
    for (size_t i = 0; i < inventory->shader_count; i++) {
        reel_shader *vertex = inventory->shaders[i];
        bool is_vertex_file = vertex->stage == REEL_VERTEX && vertex->from_file;
        for (size_t j = 0; is_vertex_file && j < inventory->shader_count; j++) {
            reel_shader *fragment = inventory->shaders[j];
            if (fragment->stage == REEL_FRAGMENT && fragment->from_file &&
                (any_names || are_partners(vertex, fragment)) &&
                !inventory_add_program(inventory, vertex, fragment, NULL)) {
                return error_out_of_memory(error);
            }
        }
    }
    return REEL_OK;
}
