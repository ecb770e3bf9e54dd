/* Records and values as text for people and as JSON. */
#ifndef API_DESCRIBE_H
#define API_DESCRIBE_H

#include "api/api.h"
#include "base/json_writer.h"

/* These combine. */
typedef enum describe_style {
    DESCRIBE_BRIEF = 0,
    DESCRIBE_FULL = 1 << 0,   /* Arrays and strings are not cut short. */
    DESCRIBE_WEBGL2 = 1 << 1, /* Constants have the names that a WebGL 2 context gives them. */
} describe_style;

/* The text is one line without control characters. */
void describe_value(bytes *out, const reel_parameter *parameter, const reel_value *value,
                    describe_style style);

/* Like "bindBuffer(ARRAY_BUFFER, buffer#3)", with " = result" when there is one. */
void describe_record(bytes *out, const reel_record *record, describe_style style);

/* As reel_enum_name, in a style. */
const char *describe_constant_name(uint32_t value, reel_group group, describe_style style);

/* The name of a constant, or its value in hexadecimal. */
void describe_enum(bytes *out, uint32_t value, reel_group group);

/* Enums become names and objects ids. Long arrays become {"type", "bytes"} without DESCRIBE_FULL. */
void describe_value_json(json_writer *json, const char *key, const reel_parameter *parameter,
                         const reel_value *value, describe_style style);

/* The members "call", "frame", "context", "name", "event", "args" and "result" of an open object. */
void describe_record_json(json_writer *json, const reel_record *record, describe_style style);

/* "Float32Array" and so on. */
const char *describe_type(reel_type type);

#endif
