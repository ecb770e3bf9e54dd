#include "shaders/collection.h"

#include <criterion/criterion.h>
#include <stdio.h>

Test(collection, lists_each_file_of_a_shader_once) {
    const int count = 16000;
    shader_collection collection = {0};
    for (int i = 0; i < 2 * count; i++) {
        char path[32];
        snprintf(path, sizeof path, "%d.vert", i % count);
        shader_collection_add_shader(&collection, &(shader_desc){.path = path, .from_file = true});
    }
    cr_assert_eq(collection.shader_count, 1);
    int origins = 0;
    for (const shader_origin *origin = &collection.shaders[0]->origin; origin; origin = origin->next) {
        origins++;
    }
    cr_expect_eq(origins, count);
    shader_collection_free(&collection);
}
