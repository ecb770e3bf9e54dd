"""Writes the shim's per-function code from the API description. Usage: generate.py FOLDER"""
import json
import sys
from pathlib import Path

import description

BANNER = "// Generated from capture-format/api/functions.api and constants.api."

# Calls that src/calls/observers.js follows. Each observer gets the call's arguments and then its result.
OBSERVED = ("bindFramebuffer", "colorMask", "compileShader", "deleteFramebuffer", "depthMask",
            "drawBuffersWEBGL", "finish", "getUniformLocation", "linkProgram", "loseContext", "stencilMask",
            "stencilMaskSeparate")

# How Web IDL converts an argument. Objects and views are left for the browser to check.
COERCIONS = {
    "bool": "!!{}", "int": "{} | 0", "uint": "{} >>> 0", "enum": "{} >>> 0", "int64": "+{}", "float": "+{}",
    "string": "`${{{}}}`", "floats": "lists.toFloats({})", "ints": "lists.toInts({})",
    "enums": "lists.toEnums({})",
}
TAGGED_VALUES = {
    "string": "tagged.string", "json": "tagged.json", "any": "tagged.any", "image": "tagged.image",
    **dict.fromkeys(("floats", "ints", "enums", "view", "data"), "tagged.binary"),
}
LISTS = {"floats": "stage.copyFloats", "ints": "stage.copyInts"}
RECORDING_IMPORTS = ("import * as stage from 'shim/stream/stage.js';",
                     "import * as tagged from 'shim/stream/values.js';")
RESERVED_NAMES = ("active", "at", "drawing", "floats", "gl", "lists", "observers", "recorded", "result",
                  "stage", "tagged", "words")
STAMPED_KINDS = [kind for kind in description.OBJECT_KINDS if kind not in ("object", "context")]


def stamp_class(kind):
    return f"{kind.capitalize()}Stamp"


def stamps(_api):
    """A class for each kind of object, so that each lookup sees objects of one shape and stays fast."""
    lines = ["import { FOREIGN_ID, Stamp, newId } from 'shim/calls/ids.js';"]
    for kind in STAMPED_KINDS:
        lines.append(f"""export class {stamp_class(kind)} extends Stamp {{
  #id;
  constructor(object, id) {{ super(object); this.#id = id; }}
  static id(object) {{ return object == null ? 0 : #id in object ? object.#id : FOREIGN_ID; }}
  static adopt(object) {{
    return object == null ? 0 : (#id in object ? object : new this(object, newId(object))).#id;
  }}
}}""")
    return lines + [f"export const STAMPS = [{', '.join(map(stamp_class, STAMPED_KINDS))}];"]


def fields(function):
    """The record's body, as (expression, parameter) for each word or tagged value."""
    for parameter in function.parameters + ([function.result] if function.result else []):
        name, kind = parameter.name, parameter.kind
        if kind in STAMPED_KINDS:
            method = "adopt" if parameter is function.result else "id"
            yield f"{stamp_class(kind)}.{method}({name})", parameter
        elif kind in TAGGED_VALUES:
            yield f"{TAGGED_VALUES[kind]}({name})", parameter
        elif kind == "int64":
            yield name, parameter
            yield f"tagged.highWord({name})", parameter
        elif kind == "bool":
            yield f"{name} ? 1 : 0", parameter
        else:
            yield name, parameter


def stores(body):
    return [f"{'floats' if parameter.kind == 'float' else 'words'}[at + {index}] = {expression};"
            for index, (expression, parameter) in enumerate(body)]


def recording(function):
    """The statements that write the function's record."""
    body = list(fields(function))
    tagged = [parameter for _, parameter in body if parameter.kind in TAGGED_VALUES]
    if not tagged:
        return [f"const at = stage.begin({function.opcode}, {len(body)});", *stores(body)]
    general = f"stage.writeRecord({function.opcode}, [{', '.join(expression for expression, _ in body)}]);"
    last = body[-1][1]
    if tagged != [last] or last.kind not in LISTS:
        return [general]
    return [
        f"if ({last.name}.length > stage.SHORT_LIST) {{",
        general,
        "} else {",
        f"const at = stage.begin({function.opcode}, {len(body) + 1} + {last.name}.length);",
        *stores(body[:-1]),
        f"{LISTS[last.kind]}(at + {len(body) - 1}, {last.name});",
        "}",
    ]


def names(function, with_result=False):
    if any(parameter.name in RESERVED_NAMES for parameter in function.parameters):
        raise ValueError(f"a parameter of {function.name} would hide a name that the generated code uses")
    result = ["result"] if with_result and function.result else []
    return [parameter.name for parameter in function.parameters] + result


def is_wrapped(function):
    """Uploads of images are wrapped by hand, in src/calls/uploads.js."""
    return "event" not in function.flags and all(each.kind != "image" for each in function.parameters)


def writers(api):
    """A function for each record that hand-written code writes."""
    lines = [*RECORDING_IMPORTS, "const words = stage.words;"]
    for function in api.functions:
        if not is_wrapped(function):
            lines.append(f"export const OPCODE_{function.identifier} = {function.opcode};")
            lines.append(f"export function {function.identifier}({', '.join(names(function))}) {{")
            lines += [*recording(function), "}"]
    return lines


def entry(function):
    """The test that says whether to record the call, and makes its context current."""
    if "clear" in function.flags:
        return "enterClear(gl, mask)"
    if "draw" in function.flags:
        return "gl === drawing || enterDraw(gl)"
    if "reads" in function.flags:
        return "enterRead(gl)"
    return "gl === active || enter(gl)"


def list_cuts(function):
    """A multi-draw list may be a program's whole heap, so only its used range is written."""
    for name in names(function):
        if name.endswith("List"):
            offset = name.removesuffix("List") + "Offset"
            yield f"{name} = lists.usedRange({name}, {offset}, drawcount); {offset} = 0;"


def wrapper(function):
    arguments = names(function)
    native = f"native_{function.identifier}"
    lines = [f"{function.identifier}({', '.join(arguments)}) {{"]
    if arguments:
        # Browsers differ on which arguments of extensions are optional.
        required = f"{native}.length" if function.extension else len(arguments)
        lines.append(f"if (arguments.length < {required}) return {native}.apply(this, arguments);")
    for parameter in function.parameters:
        if parameter.kind in COERCIONS:
            lines.append(f"{parameter.name} = {COERCIONS[parameter.kind].format(parameter.name)};")
    lines += [
        f"const gl = {'ownerOf(this)' if function.extension else 'this'};",
        f"const recorded = {entry(function)};",
        # Reading a property shows V8 the receiver's class, without which its call to the browser is slow.
        "this.NONE;",
        f"{'const result = ' if function.result else ''}{native}.call({', '.join(['this', *arguments])});",
        "if (recorded) {",
    ]
    if function.identifier in OBSERVED:
        lines.append(f"observers.{function.identifier}({', '.join(names(function, True))});")
    lines += [*list_cuts(function), *recording(function), "leave();", "}"]
    return lines + (["return result;"] if function.result else []) + ["},"]


def wrapper_factory(functions):
    """The bundler turns top-level constants into variables. Local ones stay constant, and are quicker."""
    lines = ["(native) => {", "const words = stage.words, floats = stage.floats;"]
    kinds = {parameter.kind for function in functions for _, parameter in fields(function)}
    lines += [f"const {stamp_class(kind)} = stamps.{stamp_class(kind)};" for kind in STAMPED_KINDS
              if kind in kinds]
    lines += [f"const native_{function.identifier} = native.{function.name};" for function in functions]
    lines.append("return {")
    for function in functions:
        lines += wrapper(function)
    return "\n".join(lines + ["};", "}"])


def wrappers(api):
    def factory(extension):
        functions = [each for each in api.functions if each.extension == extension and is_wrapped(each)]
        return wrapper_factory(functions) if functions else "null"

    return [
        "import { active, enter, leave, ownerOf } from 'shim/contexts/current.js';",
        "import { drawing, enterClear, enterDraw, enterRead } from 'shim/contexts/frames.js';",
        "import * as lists from 'shim/calls/lists.js';",
        "import * as observers from 'shim/calls/observers.js';",
        "import * as stamps from './stamps.js';",
        *RECORDING_IMPORTS,
        f"export const wrapCore = {factory('')};",
        "export const EXTENSIONS = {",
        *(f"{json.dumps(extension.lower())}: {factory(extension)}," for extension in api.extensions),
        "};",
    ]


def main(folder):
    api = description.load()
    folder.mkdir(parents=True, exist_ok=True)
    for generate in (stamps, writers, wrappers):
        (folder / f"{generate.__name__}.js").write_text("\n".join([BANNER, *generate(api)]) + "\n")


main(Path(sys.argv[1]))
