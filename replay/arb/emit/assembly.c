/* Runs the steps from a vectorised machine to a list of instructions. */
#include "arb/emit/assembly.h"

#include <stdlib.h>

bool asm_build(assembly *program, const arb_layout *layout, machine *code) {
    *program = (assembly){.layout = layout};
    return asm_allocate_registers(program, code) && asm_write_instructions(program, code) &&
           asm_pack_constants(program) && asm_number_uniforms(program) && asm_count_resources(program);
}

void asm_free(assembly *program) {
    bytes_free(&program->instructions);
    bytes_free(&program->constants);
    free(program->registers);
    free(program->in_array);
    map_free(&program->inputs);
    *program = (assembly){0};
}
