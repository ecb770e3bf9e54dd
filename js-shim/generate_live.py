"""Writes the methods of the shim of `glreel run`, from the API description. Usage: generate_live.py FOLDER

No browser stands behind them, so each checks its own arguments as Web IDL does. It then writes its record,
as the recording's wrapper would, and waits for the answer if it has one.
"""
import dataclasses
import json

import generate

# src/calls/overloads.js chooses among the rows. These are written by hand, in live/calls.
BY_HAND = ("drawingBufferStorage", "getError", "getExtension", "getUniformLocation", "isContextLost",
           "loseContext", "restoreContext")

# live/calls/observers.js follows these. Each observer gets the context and then the call's arguments.
OBSERVED = ("beginQuery", "beginQueryEXT", "deleteProgram", "deleteQuery", "deleteQueryEXT", "deleteSync",
            "endQuery", "endQueryEXT", "fenceSync", "finish", "flush", "linkProgram", "pixelStorei",
            "queryCounterEXT")

# The back end says which of their answers will stay the same.
REMEMBERED = ("clientWaitSync", "getActiveAttrib", "getActiveUniform", "getAttribLocation",
              "getContextAttributes", "getParameter", "getProgramParameter", "getQueryObjectEXT",
              "getQueryParameter", "getShaderPrecisionFormat", "getSupportedExtensions", "getSyncParameter",
              "getUniformBlockIndex")

# When a call that takes arguments makes an object, which the page must know without asking.
MAKES_OBJECT = {"createShader": "type === 0x8b30 || type === 0x8b31",
                "fenceSync": "condition === 0x9117 && flags === 0"}

RESULT_CLASSES = {"getActiveAttrib": "WebGLActiveInfo", "getActiveUniform": "WebGLActiveInfo",
                  "getTransformFeedbackVarying": "WebGLActiveInfo",
                  "getShaderPrecisionFormat": "WebGLShaderPrecisionFormat"}

# What a lost context answers where that is not null, false or 0 (WebGL 5.14).
LOST_ANSWERS = {"checkFramebufferStatus": "0x8cdd", "clientWaitSync": "0x911d", "getAttribLocation": "-1",
                "getFragDataLocation": "-1"}

# In these rows null stands only for a range outside the array.
NEVER_NULL = ("bufferSubData", "getBufferSubData")


def is_object(parameter):
    return parameter.kind in generate.STAMPED_KINDS


def filled_array(function):
    is_query = "query" in function.flags and not function.result
    return function.parameters[-1] if is_query else None


def type_checks(function):
    count = len(function.parameters)
    if count:
        yield f"if (arguments.length < {count}) checks.refuseCount('{function.name}', {count});"
    yield from generate.coercions(function)
    for parameter in function.parameters:
        if parameter.kind in ("view", "data"):
            nullable = json.dumps(parameter.nullable and function.name not in NEVER_NULL)
            check = f"checks.{parameter.kind}({parameter.name}, {nullable});"
            yield f"if (arguments.length > {count}) checks.view({parameter.name}, false); else {check}" \
                if function.range else check
        elif parameter.kind in ("floats", "ints", "uints", "enums", "strings"):
            yield f"checks.list({parameter.name});"


def lost_answer(function):
    kind = function.result.kind if function.result else ""
    return LOST_ANSWERS.get(function.name, {"bool": "false", "any": "null", "": "undefined"}.get(kind, "0"))


def entry(function):
    enter = "enterDraw" if {"draw", "clear", "paints"} & set(function.flags) else "enter"
    if not function.extension:
        return [f"const context = {enter}(this);"]
    creates = "create" in function.flags
    stale = f"objects.invalid(globalThis, '{function.result.kind}')" if creates else lost_answer(function)
    return ["const owner = extensions.ownerOf(this);", f"if (!owner) return {stale};",
            f"const context = {enter}(owner);"]


def object_ids(function):
    may_bind = not {"query", "uniform", "delete"} & set(function.flags)
    for each in filter(is_object, function.parameters):
        arguments = f"{each.name}, '{each.kind}', context, {json.dumps(each.nullable)}"
        yield f"{each.name} = objects.{'holdId' if may_bind else 'idOf'}({arguments});"


def recording(function):
    """By now each object is its id, and `result` is an id or stands in for the answer."""
    def as_number(parameter):
        return dataclasses.replace(parameter, kind="uint") if is_object(parameter) else parameter

    plain = dataclasses.replace(function, parameters=list(map(as_number, function.parameters)),
                                result=function.result and as_number(function.result))
    code = "\n".join([*generate.list_cuts(plain), *generate.recording(plain)])
    return code.replace("current.current().gl", "context.gl")


def filling(function, array):
    """The array stays in the page, so an empty one of its type takes its place in the record."""
    size = "width, height" if "reads" in function.flags else ""
    offset = "rangeOffset" if function.range else "0"
    if size:
        used = f"ranges.packed(context.gl, {array.name}, {offset}, format, type, {size})"
    else:
        used = f"tagged.range({array.name}, {offset}, rangeLength)"
    fields = [value for value, parameter in generate.fields(function) if parameter is not array]
    return f"questions.fill({function.opcode}, [{', '.join(fields)}], {used});"


def asking(function):
    names = generate.names(function)
    subject = {"program": "program", "query": "questions.TASK", "sync": "questions.TASK"}
    scope = subject.get(names[0], "0") if names else "0"
    key = f"`{function.opcode} {' '.join(f'${{{name}}}' for name in names)}`"
    write = f"() => {{ const result = {'null' if function.result.kind == 'any' else 0};\n" \
            f"{recording(function)} }}"
    answer = f"questions.recall(context, {scope}, {key}, {write})" if function.name in REMEMBERED \
        else f"questions.ask({write})"
    result_class = json.dumps(RESULT_CLASSES.get(function.name))
    return f"return answers.valueOf({answer}, {lost_answer(function)}, context, {result_class});"


def method(function):
    lines = [generate.method_head(function), *type_checks(function), *entry(function), *object_ids(function)]
    observer = f"observers.{function.name}({', '.join(['context', *generate.names(function)])});"
    ending = [observer] if function.name in OBSERVED else []
    if "create" in function.flags:
        made = f"objects.create(context, '{function.result.kind}')"
        lines += [f"const made = {MAKES_OBJECT.get(function.name, 'true')} ? {made} : null;",
                  "const result = made?.id ?? 0;", recording(function), *ending,
                  "return made?.object ?? null;"]
    elif filled_array(function):
        lines.append(filling(function, filled_array(function)))
    else:
        lines += [asking(function)] if function.result else [recording(function), *ending]
    return "\n".join([*lines, "},"])


def methods(functions):
    return "\n".join(["{", *(method(each) for each in functions if each.name not in BY_HAND), "}"])


def live_methods(api):
    def extension_entry(name):
        constants = {each.name: each.value for each in api.constants if each.extension == name}
        return f"{json.dumps(name.lower())}: {{ name: '{name}', constants: {json.dumps(constants)}, " \
               f"methods: {methods(generate.wrapped_rows(api, name))} }},"

    first, second = generate.core_rows(api)
    tables = "\n".join([f"export const CORE = {methods(first)};", f"export const WEBGL2 = {methods(second)};",
                        "export const EXTENSIONS = {", *map(extension_entry, api.extensions), "};"])
    opcodes = {each.name: each.opcode for each in api.functions if each.name in BY_HAND}
    return [
        "import * as append from 'shim/stream/append.js';",
        "import * as lists from 'shim/calls/lists.js';",
        "import * as ranges from 'shim/calls/ranges.js';",
        *generate.RECORDING_IMPORTS,
        *(f"import * as {name} from 'live/calls/{name}.js';"
          for name in ("answers", "checks", "extensions", "objects", "observers", "questions")),
        "import { enter } from 'live/contexts/current.js';",
        "import { enterDraw } from 'live/contexts/frames.js';",
        *generate.local_copies(tables.replace("enterDraw", "")),
        tables,
        f"export const OPCODES = {json.dumps(opcodes)};",
    ]


generate.write_modules(live_methods)
