/* The objects of a context as JSON. */
#ifndef INSPECT_STATE_STATE_OBJECTS_H
#define INSPECT_STATE_STATE_OBJECTS_H

#include "inspect/state/state_json.h"

/* A constant's name, or its number when it has none. */
void state_write_enum(json_writer *json, const char *key, uint32_t value, reel_group group);

/* An object's id, or null. */
void state_write_id(json_writer *json, const char *key, const void *object);

/* The members of an open object. */
void state_write_object(json_writer *json, const webgl_object *object, const state_options *options);

#endif
