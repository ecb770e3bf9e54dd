"""Writes the C tables and headers, and a JSON form, of the API description. Usage: generate.py FOLDER"""
import dataclasses
import json
import sys
from pathlib import Path

import description
import generate_state

BANNER = "/* Generated from the .api files in capture-format/api. */"


def header(guard, lines):
    return [BANNER, f"#ifndef {guard}", f"#define {guard}", *lines, "#endif"]


def opcodes_header(api):
    rows = [f"    REEL_OP_{function.identifier} = {function.opcode}," for function in api.functions]
    return header("GLREEL_OPCODES_H", ["typedef enum reel_opcode {", *rows, "} reel_opcode;"])


def extensions_header(api):
    rows = [f"    API_{name}," for name in api.extensions]
    return header("API_EXTENSIONS_H",
                  ["typedef enum api_extension {", *rows, "    API_EXTENSION_COUNT", "} api_extension;"])


def plain_calls_header(api):
    """The calls that have no result and no tagged argument, each with its length in words and its kinds."""
    rows = []
    for function in api.functions:
        kinds = [parameter.kind for parameter in function.parameters]
        if kinds and not function.result and set(kinds).isdisjoint(description.TAGGED_KINDS):
            length = len(kinds) + kinds.count("int64")
            names = ", ".join(f"REEL_KIND_{kind.upper()}" for kind in kinds)
            rows.append(f"    X(REEL_OP_{function.identifier}, {length}, {names}) \\")
    return header("API_PLAIN_CALLS_H", ["#define API_PLAIN_CALLS(X) \\", *rows, ""])


def constants_header(api):
    lines = []
    for constant in api.constants:
        name = f"GL_{constant.name}"
        lines += [f"#ifndef {name}", f"#define {name} 0x{constant.value:04X}", "#endif"]
    return header("GLREEL_CONSTANTS_H", lines)


def parameter_row(parameter):
    default_group = "enum" if parameter.kind in ("enum", "enums") else "none"
    group = (parameter.group or default_group).upper()
    nullable = str(parameter.nullable).lower()
    return f'{{"{parameter.name}", REEL_KIND_{parameter.kind.upper()}, REEL_GROUP_{group}, {nullable}}}'


def function_row(function):
    fields = [f".opcode = {function.opcode}", f'.name = "{function.name}"']
    fields.append(f'.signature = "{function.signature}"')
    if function.extension:
        fields.append(f'.extension = "{function.extension}"')
    flags = function.flags + (["webgl2"] if function.version == 2 else [])
    if flags:
        fields.append(".flags = " + " | ".join(f"REEL_FLAG_{flag.upper()}" for flag in flags))
    if function.parameters:
        rows = ", ".join(map(parameter_row, function.parameters))
        fields.append(f".parameter_count = {len(function.parameters)}")
        fields.append(f".parameters = (const reel_parameter[]){{{rows}}}")
    if function.result:
        fields.append(f".result = {parameter_row(function.result)}")
    return "    {" + ", ".join(fields) + "},"


def tables(api):
    lines = [BANNER, '#include "api/api.h"', "const reel_function api_functions[] = {"]
    lines += map(function_row, api.functions)
    lines += ["};", f"const size_t api_function_count = {len(api.functions)};"]

    lines.append("const reel_function *const api_required_functions[API_OPCODE_LIMIT] = {")
    for index, function in enumerate(api.functions):
        if function.opcode < 0x8000:
            lines.append(f"    [{function.opcode}] = &api_functions[{index}],")
    lines += ["};", "const api_constant api_constants[] = {"]
    for constant in sorted(api.constants, key=lambda constant: constant.value):
        lines.append(f'    {{0x{constant.value:04X}, "{constant.name}", {constant.version}}},')
    lines += ["};", f"const size_t api_constant_count = {len(api.constants)};"]

    lines.append("const char *const api_extension_names[API_EXTENSION_COUNT] = {")
    lines += [f'    "{name}",' for name in api.extensions]
    lines += ["};", "const api_offer api_extension_offers[API_EXTENSION_COUNT] = {"]
    lines += [f"    API_OFFER_{api.offered_in[name].upper()}," for name in api.extensions]
    return lines + ["};"]


def main(folder):
    api = description.load()
    settings, value_sets = generate_state.load()
    outputs = {
        "glreel/opcodes.h": opcodes_header(api),
        "glreel/constants.h": constants_header(api),
        "glreel/settings.h": header("GLREEL_SETTINGS_H", generate_state.public_struct(settings)),
        "api_plain_calls.h": plain_calls_header(api),
        "api_extensions.h": extensions_header(api),
        "api_settings.h": header("API_GENERATED_SETTINGS_H", generate_state.declarations(settings)),
        "api_tables.c": tables(api) + generate_state.tables(api, settings, value_sets),
        "api.json": [json.dumps(dataclasses.asdict(api), indent=1)],
    }
    for name, lines in outputs.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n")


main(Path(sys.argv[1]))
