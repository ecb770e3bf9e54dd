/* Keeps one glsl_name for each distinct identifier, in a hash table with chains. */
#include "glsl/front/names.h"

enum {
    FIRST_BUCKET_BITS = 8
};

static void link_name(glsl_context *context, glsl_name *name) {
    glsl_name **bucket = glsl_bucket_of(context, name->hash);
    name->next_in_bucket = *bucket;
    *bucket = name;
}

static void make_buckets(glsl_context *context, unsigned bits) {
    context->buckets = glsl_alloc(context, sizeof(glsl_name *) << bits);
    context->bucket_bits = bits;
}

static void double_buckets(glsl_context *context) {
    glsl_name **old = context->buckets;
    size_t old_count = (size_t)1 << context->bucket_bits;
    make_buckets(context, context->bucket_bits + 1);
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            glsl_name *name = old[i];
            old[i] = name->next_in_bucket;
            link_name(context, name);
        }
    }
}

void glsl_start_names(glsl_context *context) {
    glsl_index_words();
    make_buckets(context, FIRST_BUCKET_BITS);
}

static void define_name(glsl_context *context, glsl_name *name) {
    name->word = glsl_find_word(name, glsl_is_300(context));
    glsl_predefine(context, name);
}

void glsl_redefine_names(glsl_context *context) {
    for (size_t i = 0; i < (size_t)1 << context->bucket_bits; i++) {
        for (glsl_name *name = context->buckets[i]; name; name = name->next_in_bucket) {
            define_name(context, name);
        }
    }
}

glsl_eight glsl_load_rest(const char *text, const char *end) {
    glsl_eight loaded = {0};
    memcpy(&loaded, text, (size_t)(end - text));
    return loaded;
}

uint64_t glsl_hash_text(const char *text) {
    uint64_t hash = glsl_hash_start();
    size_t length = strlen(text);
    for (size_t at = 0; at <= length; at += sizeof(glsl_eight)) {
        hash = glsl_hash_add(hash, (uint64_t)glsl_load_eight(text + at, text + length));
    }
    return hash;
}

glsl_name *glsl_add_name(glsl_context *context, const char *text, size_t length, uint64_t hash) {
    if (context->name_count >> context->bucket_bits) {
        double_buckets(context);
    }
    glsl_name *name = glsl_alloc(context, sizeof *name + length + 1);
    memcpy(name->text, text, length);
    name->length = (uint32_t)length;
    name->hash = hash;
    name->number = context->name_count++;
    define_name(context, name);
    link_name(context, name);
    return name;
}

glsl_name *glsl_intern(glsl_context *context, const char *text) {
    return glsl_read_name(context, &text, text + strlen(text));
}
