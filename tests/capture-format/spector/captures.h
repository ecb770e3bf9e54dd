/* Captures written by hand, and what an import makes of them. */
#ifndef TESTS_SPECTOR_CAPTURES_H
#define TESTS_SPECTOR_CAPTURES_H

#include "base/bytes.h"

#define TAG(id) "{'__SPECTOR_Object_TAG':{'id':" #id "}}"
#define TAG_WITH(id, data) "{'__SPECTOR_Object_TAG':{'id':" #id "},'__SPECTOR_Object_CustomData':{" data "}}"
#define COMMAND(name, arguments) "{'name':'" #name "','commandArguments':[" arguments "]},"
#define SHADERS "'shaders':[{'source':'vertex'},{'source':'fragment'}]"
#define ATTRIBUTE(type, buffer)                                                                              \
    "'attributes':[{'name':'p','location':0,'enabled':true,'arraySize':2,'arrayType':'" #type                \
    "','bufferBinding':" buffer "}]"
#define DRAW_WITH(name, arguments, groups, snapshot)                                                         \
    "{'name':'" #name "','commandArguments':[" arguments "]," groups "'DrawCall':{" SHADERS snapshot "}},"
#define DRAW(arguments, snapshot) DRAW_WITH(drawArrays, arguments, "", "," snapshot)

typedef struct imported {
    reel_error error;
    bytes dump;        /* A line for each record. */
    uint32_t lacks[8]; /* Of each draw. */
    size_t draw_count;
} imported;

/* Gives the path of a file with these bytes. */
const char *write_scratch(const void *data, size_t size);

/* The text with double quotes in place of single ones. */
bytes json_of(const char *text);

imported import_file(const char *path);

/* `commands` is a list in which each ends with a comma. `more` has any other members, likewise. */
imported import_commands(const char *more, const char *commands);

/* Fails unless the dump has these lines in this order, with any others between them. Frees it. */
void expect_lines(imported *result, const char *lines);

/* Fails unless there are so many draws, with these reel_lack bits. */
void expect_lacks(const imported *result, size_t count, const uint32_t *lacks);

#define EXPECT_LACKS(result, ...)                                                                            \
    expect_lacks(result, COUNT_OF(((uint32_t[]){__VA_ARGS__})), (uint32_t[]){__VA_ARGS__})

#endif
