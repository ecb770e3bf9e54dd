#include "arb/emit/assembly.h"

#include <stdlib.h>

bool asm_build(assembly *program, const arb_layout *layout, const ir_graph *graph,
               machine_strategy strategy) {
    *program = (assembly){.layout = layout};
    machine code;
    bool done = machine_vectorize(&code, graph, strategy) && asm_allocate_registers(program, &code) &&
                asm_write_instructions(program, &code);
    machine_free(&code);
    return done && asm_pack_constants(program) && asm_number_uniforms(program) &&
           asm_count_resources(program);
}

void asm_free(assembly *program) {
    bytes_free(&program->instructions);
    bytes_free(&program->constants);
    free(program->registers);
    free(program->in_array);
    *program = (assembly){0};
}
