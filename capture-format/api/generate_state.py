"""Turns the rows of state.api into the struct and the tables that settings.h declares."""
import re
from collections import Counter
from dataclasses import dataclass

import description

SETTER = re.compile(r"(\w+)(?:\[(\w+)\])?(?:\((.*?)\))?")
FIELD_TYPES = {"bool": "uint32_t", "mask": "uint32_t", "int": "int32_t", "reference": "int32_t",
               "count": "int32_t", "float": "float", "unit": "float"}


@dataclass
class Parameter:
    name: str
    type: str
    initial: list


@dataclass
class Setting:
    field: str
    parameters: list
    setters: list  # Of (function, selector, arguments), as they are written.
    users: str
    is_switch: bool = False

    @property
    def constant(self):
        return f"SETTING_{self.field.upper()}"

    @property
    def initial(self):
        return [value for parameter in self.parameters for value in parameter.initial]


def parse_parameter(text):
    name, type_name, _, *initial = text.split()
    return Parameter(name, type_name, initial)


def parse_switch(head, users):
    _, name, *is_on = head.split()
    field = re.sub("_(EXT|OES|WEBGL)$", "", name).lower()
    setters = [("enable", name, "1"), ("disable", name, "0")]
    return Setting(field, [Parameter(name, "bool", ["1" if is_on else "0"])], setters, users, is_switch=True)


def load():
    """Gives the settings, and the named sets of values."""
    settings, value_sets = [], {}
    for line in description.rows("state.api"):
        columns = [column.strip() for column in line.split("|")]
        if line.startswith("values "):
            _, name, *values = line.split()
            value_sets[name] = values
        elif line.startswith("switch "):
            settings.append(parse_switch(*columns))
        else:
            field, parameters, setters, users = columns
            parameters = [parse_parameter(text) for text in parameters.split(",")]
            settings.append(Setting(field, parameters, SETTER.findall(setters), users))
    if settings != sorted(settings, key=lambda setting: not setting.is_switch):
        raise ValueError("a switch comes after another kind of row")
    return settings, value_sets


def number(text):
    return text if text[0].isdigit() else f"GL_{text}"


def braces(items):
    return "{" + ", ".join(map(str, items)) + "}"


def extension_of(api, text):
    if text[0].isdigit():
        return "WEBGL_CORE"
    constant = {constant.name: constant for constant in api.constants}[text]
    if constant.extension:
        return f"API_{constant.extension}"
    return "WEBGL_2" if constant.version == 2 else "WEBGL_CORE"


def public_struct(settings):
    lines = ["#include <glreel/constants.h>", "#include <stdint.h>",
             "/* The fixed-function state, each field with its names in getParameter. */",
             "typedef struct reel_settings {"]
    for setting in settings:
        length = f"[{len(setting.initial)}]" if len(setting.initial) > 1 else ""
        field_type = FIELD_TYPES.get(setting.parameters[0].type, "uint32_t")
        names = ", ".join(parameter.name for parameter in setting.parameters)
        lines.append(f"    {field_type} {setting.field}{length}; /* {names} */")
    lines += ["} reel_settings;", "#define REEL_INITIAL_SETTINGS { \\"]
    for setting in settings:
        values = [number(value) for value in setting.initial]
        lines.append(f"    .{setting.field} = {braces(values) if len(values) > 1 else values[0]}, \\")
    return lines + ["}"]


def declarations(settings):
    lines = ["#include <glreel/settings.h>", "typedef reel_settings api_settings;",
             "typedef enum api_setting {"]
    lines += [f"    {setting.constant}," for setting in settings]
    lines += ["    SETTING_COUNT,", f"    SWITCH_COUNT = {sum(setting.is_switch for setting in settings)}"]
    lines += ["} api_setting;", "enum {"]
    lines += [f"    STATE_{parameter.name}," for setting in settings for parameter in setting.parameters]
    rows_by_function = Counter(name for setting in settings for name, *_ in setting.setters)
    lines += ["    STATE_PARAMETER_COUNT,", f"    MOST_SETTINGS_A_CALL = {max(rows_by_function.values())}"]
    return lines + ["};"]


def type_fields(api, parameter, value_sets):
    if parameter.type in FIELD_TYPES:
        return [f".type = API_AS_{parameter.type.upper()}"]
    values = value_sets.get(parameter.type, parameter.type.split("/"))
    rows = [braces([number(value), extension_of(api, value)]) for value in values]
    if parameter.type in value_sets:
        refusal = "not a " + parameter.type.replace("_", " ")
    else:
        refusal = "not " + ", ".join(values[:-1]) + " or " + values[-1]
    return [f".type = API_AS_{'INT' if values[0].isdigit() else 'ENUM'}",
            f".group = REEL_GROUP_{'BLEND' if 'ZERO' in values else 'BUFFER'}",
            f".choices = (const api_choice[]){braces(rows)}", f".choice_count = {len(values)}",
            f'.refusal = "{refusal}"']


def parameter_rows(api, setting, value_sets):
    first_word = 0
    for parameter in setting.parameters:
        yield braces([f"GL_{parameter.name}", extension_of(api, parameter.name), setting.constant,
                      first_word, len(parameter.initial), *type_fields(api, parameter, value_sets)])
        first_word += len(parameter.initial)


def setting_row(setting):
    words = [f"&api_state_parameters[STATE_{each.name}]" for each in setting.parameters for _ in each.initial]
    fields = [f"offsetof(api_settings, {setting.field})", len(words), braces(words)]
    for clause in setting.users.split(","):
        users, _, switches = clause.partition(" if ")
        mask = " | ".join(f"API_FOR_{user.upper()}" for user in users.split())
        fields.append(f".switched_users = {mask}" if switches else f".users = {mask}")
        if switches:
            bits = [f"1U << SETTING_{switch.upper()}" for switch in switches.split()]
            fields.append(".switches = " + " | ".join(bits))
    return braces(fields)


def setter_row(function, setting, selector, argument_list):
    names = [parameter.name for parameter in function.parameters]
    arguments = argument_list.split(", ") if argument_list else names[bool(selector):]
    if len(arguments) != len(setting.initial):
        raise ValueError(f"{function.name} does not give each value of {setting.field}")
    places = ["API_CONSTANT" if argument.isdigit() else names.index(argument) for argument in arguments]
    constant = next(filter(str.isdigit, arguments), 0)
    return braces([function.opcode, number(selector or "0"), setting.constant, braces(places), constant])


def setter_tables(api, settings):
    functions = {function.identifier: function for function in api.functions}
    by_function, first_setters = {}, []
    for setting in settings:
        rows = [setter_row(functions[name], setting, *rest) for name, *rest in setting.setters]
        first_setters.append(rows[0] + ",")
        for (name, *_), row in zip(setting.setters, rows):
            by_function.setdefault(name, []).append(row)
    lines = ["const api_setter api_first_setters[SETTING_COUNT] = {", *first_setters, "};"]
    lines.append("const api_setter *const api_setters[API_OPCODE_LIMIT] = {")
    for name, rows in by_function.items():
        lines.append(f"[REEL_OP_{name}] = (const api_setter[]){braces([*rows, '{0}'])},")
    return lines + ["};"]


def tables(api, settings, value_sets):
    lines = ['#include "api/settings.h"', "const api_settings api_initial_settings = REEL_INITIAL_SETTINGS;",
             "const api_state_parameter api_state_parameters[STATE_PARAMETER_COUNT] = {"]
    lines += [row + "," for setting in settings for row in parameter_rows(api, setting, value_sets)]
    lines += ["};", "const api_setting_row api_setting_rows[SETTING_COUNT] = {"]
    lines += [setting_row(setting) + "," for setting in settings]
    return lines + ["};", *setter_tables(api, settings)]
