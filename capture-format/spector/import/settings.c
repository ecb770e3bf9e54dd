/* Fixed-function state. The page's own calls are carried over, and snapshots put right what they leave. */
#include "spector/import/importer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void import_set(importer *self, const reel_record *call) {
    import_emit(self, call);
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        const spector_parameter *parameter = &spector_parameters[index];
        const api_setter *setter = spector_setter_of(call, parameter);
        for (uint32_t i = 0; setter && i < parameter->row->count; i++) {
            double number = api_setter_value(setter, call->args, parameter->row->first_word + i);
            self->state.values[index][i] = parameter->form == SPECTOR_BOOL ? number != 0 : number;
        }
    }
}

static reel_value argument_value(reel_kind kind, double number) {
    if (kind == REEL_KIND_FLOAT) {
        return value_number((float)number);
    }
    return kind == REEL_KIND_BOOL ? value_bool(number != 0) : value_integer((int64_t)number);
}

/* The call that sets one parameter, and with it the others that the same call sets. */
static bool build_call(const spector_state *state, size_t wanted, reel_record *call) {
    api_setting setting = spector_parameters[wanted].row->setting;
    const api_setter *setter = &api_first_setters[setting];
    bool is_off = setting < SWITCH_COUNT && state->values[wanted][0] == 0;
    *call = (reel_record){.function = reel_function_by_opcode(is_off ? REEL_OP_disable : setter->opcode)};
    call->args[0] = value_integer(setter->selector);
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        const api_state_parameter *row = spector_parameters[index].row;
        const api_setter *other = &api_first_setters[row->setting];
        bool is_set = other->opcode == setter->opcode && other->selector == setter->selector;
        for (uint32_t i = 0; is_set && i < row->count; i++) {
            int8_t place = other->arguments[row->first_word + i];
            if (isnan(state->values[index][i])) {
                return false;
            }
            if (place != API_CONSTANT) {
                call->args[place] =
                    argument_value(call->function->parameters[place].kind, state->values[index][i]);
            }
        }
    }
    return true;
}

void import_reach_state(importer *self, const spector_state *state) {
    for (size_t index = 0; index < SPECTOR_PARAMETER_COUNT; index++) {
        reel_record call;
        if (!spector_state_same(&self->state, state, index) && build_call(state, index, &call)) {
            import_set(self, &call);
        }
    }
}

void import_emit_own_upload(importer *self, const reel_record *call) {
    spector_state page = self->state;
    spector_state plain = page;
    for (size_t index = 0; self->is_webgl2 && index < SPECTOR_PARAMETER_COUNT; index++) {
        const spector_parameter *parameter = &spector_parameters[index];
        bool is_step = parameter->is_webgl2 || parameter->form == SPECTOR_BOOL;
        if (parameter->group == SPECTOR_ALIGNMENT && is_step && plain.values[index][0] > 0) {
            plain.values[index][0] = 0;
        }
    }
    import_reach_state(self, &plain);
    import_emit(self, call);
    import_reach_state(self, &page);
}

static double read_value(const spector_parameter *parameter, node *value) {
    const char *text = node_text(value);
    if (text && parameter->form == SPECTOR_MASK) {
        return (uint32_t)strtoll(text, NULL, strchr(text, '(') ? 10 : 2);
    }
    double number = import_read_setting(value);
    return fabs(number) <= UINT32_MAX ? number : (double)NAN;
}

static void read_parameter(const spector_parameter *parameter, node *given, double *values) {
    for (uint32_t i = 0; i < parameter->row->count; i++) {
        double value = read_value(parameter, parameter->row->count > 1 ? node_at(given, i) : given);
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
        if (self->is_webgl2 || !parameter->is_webgl2) {
            read_parameter(parameter, node_get(group, spector_parameter_key(parameter, self->is_webgl2)),
                           state.values[index]);
        }
    }
    import_reach_state(self, &state);
}
