/* Fixed-function state. The page's own calls are carried over, and snapshots put right what they leave. */
#include "spector/import/importer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void import_set(importer *self, const reel_record *call) {
    import_emit(self, call);
    reel_record general = spector_general_call(call);
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        const spector_parameter *parameter = &spector_parameters[index];
        for (uint32_t i = 0; i < parameter->count && spector_call_sets(&general, parameter); i++) {
            const reel_value *value = &general.args[parameter->argument + i];
            double number = value->type == REEL_TYPE_NUMBER ? value->number : (double)value->integer;
            self->state.values[index][i] = parameter->form == SPECTOR_BOOL ? number != 0 : number;
        }
    }
}

static reel_value argument_value(const reel_function *setter, uint32_t argument, double number) {
    reel_kind kind = argument < setter->parameter_count ? setter->parameters[argument].kind : REEL_KIND_BOOL;
    if (kind == REEL_KIND_FLOAT) {
        return value_number((float)number);
    }
    return kind == REEL_KIND_BOOL ? value_bool(number != 0) : value_integer((int64_t)number);
}

/* The call that sets one parameter, and with it the others that the same call sets. */
static bool build_call(const spector_state *state, const spector_parameter *wanted, reel_record *call) {
    *call = (reel_record){.function = reel_function_by_opcode(wanted->setter)};
    call->args[0] = value_integer(wanted->selector);
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        const spector_parameter *parameter = &spector_parameters[index];
        bool is_set = parameter->setter == wanted->setter && parameter->selector == wanted->selector;
        for (uint32_t i = 0; is_set && i < parameter->count; i++) {
            if (isnan(state->values[index][i])) {
                return false;
            }
            uint32_t argument = parameter->argument + i;
            call->args[argument] = argument_value(call->function, argument, state->values[index][i]);
        }
    }
    if (wanted->setter == REEL_OP_enable && !call->args[1].integer) {
        call->function = reel_function_by_opcode(REEL_OP_disable);
    }
    return true;
}

void import_reach_state(importer *self, const spector_state *state) {
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        reel_record call;
        if (!spector_state_same(&self->state, state, index) &&
            build_call(state, &spector_parameters[index], &call)) {
            import_set(self, &call);
        }
    }
}

static double read_value(const spector_parameter *parameter, node *value) {
    const char *text = node_text(value);
    if (text && parameter->form == SPECTOR_MASK) {
        return (uint32_t)strtoll(text, NULL, strchr(text, '(') ? 10 : 2);
    }
    if (text && isnan(node_number(value))) {
        uint32_t constant = spector_constant(value, UINT32_MAX);
        return constant == UINT32_MAX ? (double)NAN : (double)constant;
    }
    double number = node_number(value);
    return fabs(number) <= UINT32_MAX ? number : (double)NAN;
}

static void read_parameter(const spector_parameter *parameter, node *given, double *values) {
    for (uint32_t i = 0; i < parameter->count; i++) {
        double value = read_value(parameter, parameter->count > 1 ? node_at(given, i) : given);
        values[i] = isnan(value) ? values[i] : value;
    }
}

void import_reach_snapshot(importer *self, node *holder) {
    spector_state state = self->state;
    node *group = NULL;
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        const spector_parameter *parameter = &spector_parameters[index];
        if (index == 0 || parameter->group != parameter[-1].group) {
            group = node_get(holder, spector_group_names[parameter->group]);
        }
        read_parameter(parameter, node_get(group, parameter->name), state.values[index]);
    }
    import_reach_state(self, &state);
}
