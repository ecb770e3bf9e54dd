/* Short ways to write records by hand, for tests and benchmarks. */
#ifndef SUPPORT_RECORDS_H
#define SUPPORT_RECORDS_H

#include "api/api.h"

#include <string.h>

/* RECORD(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(3)) is a pointer to a record. */
#define RECORD(...) RECORD_GIVING(NONE, __VA_ARGS__)
#define RECORD_GIVING(value, ...) RECORD_WITH_ARGUMENTS(value, __VA_ARGS__, NONE)
#define RECORD_WITH_ARGUMENTS(value, name, ...)                                                              \
    (&(reel_record){                                                                                         \
        .function = reel_function_by_opcode(REEL_OP_##name), .result = (value), .args = {__VA_ARGS__}})

#define NONE ((reel_value){0})
#define INT(integer) value_integer(integer)
#define BOOL(truth) value_bool(truth)
#define NUMBER(number) value_number(number)
#define OBJECT(id) value_object(id)
#define STRING(text) value_bytes(REEL_TYPE_STRING, text, strlen(text))
#define JSON(text) value_bytes(REEL_TYPE_JSON, text, strlen(text))
#define ARRAY(type, element, ...)                                                                            \
    value_bytes(type, (element[]){__VA_ARGS__}, sizeof((element[]){__VA_ARGS__}))
#define FLOATS(...) ARRAY(REEL_TYPE_FLOAT32, float, __VA_ARGS__)
#define INTS(...) ARRAY(REEL_TYPE_INT32, int32_t, __VA_ARGS__)
#define UINTS(...) ARRAY(REEL_TYPE_UINT32, uint32_t, __VA_ARGS__)
#define SHORTS(...) ARRAY(REEL_TYPE_UINT16, uint16_t, __VA_ARGS__)
#define BYTES(...) ARRAY(REEL_TYPE_UINT8, uint8_t, __VA_ARGS__)

#endif
