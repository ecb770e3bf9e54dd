/* The check for CI: --max-target, --allow, --declared and --keyword. */
#ifndef CLI_SHADERS_GATE_H
#define CLI_SHADERS_GATE_H

#include "cli.h"
#include "shaders/inventory.h"

/* Each set has all that its values imply, and every value when its options are absent. */
typedef struct shader_gate {
    bool is_set;
    bool lacks_input; /* Some input could not be read to its end, so the check cannot pass. */
    unity_set allowed;
    unity_set declared;
    const char *declared_path;
} shader_gate;

/* On bad options it says why and returns false. */
bool gate_read_options(shader_gate *gate, const cli_args *args);

/* EXIT_FAILED when a shader needs more; else EXIT_INCOMPLETE when one that may draw could not be classified.
 */
int gate_status(const shader_gate *gate, const shader_inventory *inventory);

void gate_print(const shader_gate *gate, const shader_inventory *inventory);
void gate_write_json(const shader_gate *gate, const shader_inventory *inventory, json_writer *json);

#endif
