/*
 * Uniform blocks. The companion gives the page's own buffers. Without it, each block gets a buffer that is
 * made from the values of its members, which Spector reads as if no array or matrix had padding.
 */
#include "spector/import/importer.h"

#include <xxhash.h>

enum {
    MAX_BLOCK_SIZE = 1 << 16
};

/* A block of one program. */
typedef struct block_in_trace {
    uint32_t binding;
    import_buffer own;
    uint64_t own_hash;
} block_in_trace;

/* Whether the member's values lie one after the other, so that a snapshot has them all. */
static bool is_tight(node *member, const api_variable_type *type) {
    uint32_t rows = type->components / type->columns;
    uint32_t vector = node_is(node_get(member, "rowMajor"), NODE_TRUE) ? type->columns : rows;
    return (type->columns == 1 || node_number(node_get(member, "matrixStride")) == 4 * vector) &&
           (node_count(node_get(member, "size"), INT32_MAX, 1) == 1 ||
            node_number(node_get(member, "arrayStride")) == 4 * type->components);
}

/* Writes into the block in `self->scratch`. Of each truth value, Spector reads only one byte. */
static bool write_member(importer *self, node *member) {
    const api_variable_type *type = api_find_variable_type(spector_constant(node_get(member, "type"), 0));
    node *values = node_get(member, "value");
    if (!type || type->base == GL_BOOL || !node_is(values, NODE_ARRAY)) {
        return false;
    }
    size_t at = node_count(node_get(member, "offset"), MAX_BLOCK_SIZE, MAX_BLOCK_SIZE);
    NODE_FOR_EACH(value, values) {
        uint32_t word;
        if (at + sizeof word > self->scratch.size ||
            !import_word_of(node_number(value), type->base == GL_FLOAT, &word)) {
            return false;
        }
        memcpy(self->scratch.data + at, &word, sizeof word);
        at += sizeof word;
    }
    return is_tight(member, type);
}

static bool fill_own_buffer(importer *self, block_in_trace *block, node *entry, uint32_t index,
                            node *snapshot) {
    size_t size = node_count(node_get(entry, "size"), MAX_BLOCK_SIZE, 0);
    self->scratch.size = 0;
    if (!import_check_memory(self, bytes_extend(&self->scratch, size) != NULL)) {
        return false;
    }
    memset(self->scratch.data, 0, size);
    bool is_whole = true;
    bool has_members = false;
    NODE_FOR_EACH(member, node_get(snapshot, "uniforms")) {
        if (node_number(node_get(member, "blockIndice")) == index) {
            has_members = true;
            is_whole &= write_member(self, member);
        }
    }
    if (!block->own.object.id) {
        block->own.object.id = import_emit_create(self, IMPORT_CALL(createBuffer));
    }
    uint64_t hash = XXH3_64bits(self->scratch.data, size);
    if (block->own_hash != hash) {
        block->own_hash = hash;
        import_bind_buffer(self, GL_ARRAY_BUFFER, &block->own);
        EMIT(self, bufferData, value_integer(GL_ARRAY_BUFFER),
             value_bytes(REEL_TYPE_ARRAY_BUFFER, self->scratch.data, size), value_integer(GL_DYNAMIC_DRAW));
    }
    /* The members of an array of blocks are listed only for its first element. */
    return is_whole && has_members;
}

static block_in_trace *find_block(importer *self, uint32_t index, node *name) {
    uint64_t key = (uint64_t)self->trace.program << 32 | index;
    block_in_trace *block = map_get(&self->blocks, key);
    if (!block && (block = import_remember(self, &self->blocks, key, sizeof *block))) {
        const char *text = node_text_or_empty(name);
        reel_record call = IMPORT_CALL_WITH(getUniformBlockIndex, value_object(self->trace.program),
                                            value_bytes(REEL_TYPE_STRING, text, strlen(text)));
        call.result = value_integer(index);
        import_emit(self, &call);
    }
    return block;
}

static uint32_t reach_block(importer *self, node *entry, uint32_t index, node *snapshot) {
    block_in_trace *block = find_block(self, index, node_get(entry, "name"));
    if (!block) {
        return 0;
    }
    /* Two blocks may read one buffer, but cannot share one that is made for each. */
    uint32_t binding = self->has_companion
                           ? node_count(node_get(entry, "bindingPoint"), IMPORT_MAX_BLOCK_BINDINGS - 1, 0)
                           : index;
    if (block->binding != binding) {
        block->binding = binding;
        EMIT(self, uniformBlockBinding, value_object(self->trace.program), value_integer(index),
             value_integer(binding));
    }
    import_range range = self->page.blocks[binding];
    bool is_whole = true;
    if (self->has_companion) {
        is_whole = !range.buffer || import_use_whole_buffer(self, range.buffer);
    } else if (node_get(entry, "buffer")) {
        is_whole = fill_own_buffer(self, block, entry, index, snapshot);
        range.buffer = &block->own;
    }
    import_range *bound = &self->trace.blocks[binding];
    if (bound->buffer != range.buffer || bound->offset != range.offset || bound->size != range.size) {
        *bound = range;
        import_bind_range(self, GL_UNIFORM_BUFFER, binding, range);
    }
    bool is_unused =
        node_is(node_get(entry, "vertex"), NODE_FALSE) && node_is(node_get(entry, "fragment"), NODE_FALSE);
    return is_whole || is_unused ? 0 : REEL_LACK_VALUES;
}

uint32_t import_prepare_blocks(importer *self, node *snapshot) {
    uint32_t lacks = 0;
    node *entry =
        self->is_webgl2 && self->trace.program ? node_first(node_get(snapshot, "uniformBlocks")) : NULL;
    for (uint32_t index = 0; entry && index < IMPORT_MAX_BLOCK_BINDINGS; entry = entry->next) {
        lacks |= reach_block(self, entry, index++, snapshot);
    }
    return lacks;
}
