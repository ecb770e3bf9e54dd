"""Writes the shim's per-function code from the API description. Usage: generate.py FOLDER

A wrapper costs about half as much when V8 inlines it into the page's code. V8 inlines some 900 bytes of
bytecode into one function, but does not count callees of up to 30 bytes that call nothing hot. So wrappers
are kept short, and the `HELPERS` that they call are kept under that size.
"""
import json
import re
import sys
from pathlib import Path

import description

BANNER = "// Generated from capture-format/api/functions.api and constants.api."

# Calls that src/calls/observers.js follows. Each observer gets the call's arguments and then its result.
OBSERVED = ("bindFramebuffer", "colorMask", "compileShader", "deleteFramebuffer", "depthMask",
            "drawBuffersWEBGL", "drawingBufferStorage", "finish", "getUniformLocation", "linkProgram",
            "loseContext", "stencilMask", "stencilMaskSeparate")

# How Web IDL converts an argument. Objects and views are left for the browser to check, and a boolean's
# conversion runs none of the page's code.
COERCIONS = {
    "int": "{} | 0", "uint": "{} >>> 0", "enum": "{} >>> 0", "int64": "+{}", "float": "+{}",
    "string": "`${{{}}}`", "floats": "lists.toFloats({})", "ints": "lists.toInts({})",
    "enums": "lists.toEnums({})",
}
TAGGED_VALUES = {
    "string": "tagged.string", "json": "tagged.json", "any": "tagged.any", "image": "tagged.image",
    **dict.fromkeys(("floats", "ints", "enums", "view", "data"), "tagged.binary"),
}
LISTS = {"floats": "stage.appendFloats", "ints": "stage.appendInts"}
RECORDING_IMPORTS = ("import * as stage from 'shim/stream/stage.js';",
                     "import * as tagged from 'shim/stream/values.js';")
RESERVED_NAMES = ("at", "begin", "current", "frames", "lists", "native", "observers", "recorded", "result",
                  "stage", "stamps", "tagged")
STAMPED_KINDS = [kind for kind in description.OBJECT_KINDS if kind not in ("object", "context")]
HELPERS = {"begin": "stage", "enterCall": "current", "enterDraw": "frames",
           **{f"{kind}Id": "stamps" for kind in STAMPED_KINDS}}


def stamp_class(kind):
    return f"{kind.capitalize()}Stamp"


def stamps(_api):
    """A class for each kind of object, so that each lookup sees objects of one shape and stays fast."""
    lines = ["import { FOREIGN_ID, Stamp, newId } from 'shim/calls/ids.js';"]
    for kind in STAMPED_KINDS:
        # A field that starts as a number is stored as one.
        lines.append(f"""export class {stamp_class(kind)} extends Stamp {{
  #id = 0;
  constructor(object, id) {{ super(object); this.#id = id; }}
  static id(object) {{ return object == null ? 0 : #id in object ? object.#id : FOREIGN_ID; }}
  static adopt(object) {{
    return object == null ? 0 : (#id in object ? object : new this(object, newId(object))).#id;
  }}
}}
export const {kind}Id = {stamp_class(kind)}.id;""")
    return lines + [f"export const STAMPS = [{', '.join(map(stamp_class, STAMPED_KINDS))}];"]


def fields(function):
    """The record's body, as (expression, parameter) for each word or tagged value."""
    for parameter in function.parameters + ([function.result] if function.result else []):
        name, kind = parameter.name, parameter.kind
        if kind in STAMPED_KINDS and parameter is function.result:
            yield f"stamps.{stamp_class(kind)}.adopt({name})", parameter
        elif kind in STAMPED_KINDS:
            yield f"{kind}Id({name})", parameter
        elif kind in TAGGED_VALUES:
            yield f"{TAGGED_VALUES[kind]}({name})", parameter
        elif kind == "int64":
            yield name, parameter
            yield f"tagged.highWord({name})", parameter
        elif kind == "bool":
            yield f"{name} ? 1 : 0", parameter
        else:
            yield name, parameter


def whole_record(function):
    """The statement that writes a record of any kind."""
    values = ", ".join(value for value, _ in fields(function))
    return f"stage.writeRecord({function.opcode}, [{values}]);"


def recording(function):
    """The statements that write a call's record, field by field if it is numbers and at most one list."""
    body = list(fields(function))
    ending = []
    if body and body[-1][1].kind in LISTS:
        _, last = body.pop()
        ending = [f"{LISTS[last.kind]}(at, {last.name});"]
    if any(parameter.kind in TAGGED_VALUES for _, parameter in body):
        return [whole_record(function)]
    stores = [f"{'float' if parameter.kind == 'float' else 'word'}{index}[at] = {value};"
              for index, (value, parameter) in enumerate(body, 1)]
    return [f"const at = begin({function.opcode | len(body) << 16});", *stores, *ending]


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
    lines = list(RECORDING_IMPORTS)
    for function in api.functions:
        if not is_wrapped(function):
            lines.append(f"export const OPCODE_{function.identifier} = {function.opcode};")
            lines.append(f"export function {function.identifier}({', '.join(names(function))}) {{")
            lines += [whole_record(function), "}"]
    return lines


def entry(function, context):
    """The test that says whether to record the call, and makes its context current."""
    if "clear" in function.flags:
        return f"enterDraw({context}, mask)"
    if "draw" in function.flags:
        return f"enterDraw({context})"
    if "reads" in function.flags:
        return f"frames.enterRead({context})"
    return f"enterCall({context})"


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
        required = f"native.{function.name}.length" if function.extension else len(arguments)
        lines.append(f"if (arguments.length < {required}) return {native}(this, ...arguments);")
    for parameter in function.parameters:
        if parameter.kind in COERCIONS:
            lines.append(f"{parameter.name} = {COERCIONS[parameter.kind].format(parameter.name)};")
    lines += [
        f"const recorded = {entry(function, 'current.ownerOf(this)' if function.extension else 'this')};",
        # Reading a property shows V8 the receiver's class, without which its call to the browser is slow.
        "this.NONE;",
        f"{'const result = ' if function.result else ''}{native}({', '.join(['this', *arguments])});",
        "if (recorded) {",
    ]
    if function.identifier in OBSERVED:
        lines.append(f"observers.{function.identifier}({', '.join(names(function, True))});")
    lines += [*list_cuts(function), *recording(function), "}"]
    return lines + (["return result;"] if function.result else []) + ["},"]


def local_copies(code):
    """Names of the factory's own scope take the least bytecode, and a `var` needs no check at each use."""
    used = set(re.findall(r"\w+", code))
    for kind, index in sorted(set(re.findall(r"\b(word|float)(\d+)\[", code))):
        yield f"var {kind}{index} = stage.{kind}Field({index});"
    for name, module in HELPERS.items():
        if name in used:
            yield f"var {name} = {module}.{name};"


def wrapper_factory(functions):
    code = "\n".join(line for function in functions for line in wrapper(function))
    natives = [f"var native_{function.identifier} = builtins.uncurry(native.{function.name});"
               for function in functions]
    return "\n".join(["(native) => {", *local_copies(code), *natives, "return {", code, "};", "}"])


def wrappers(api):
    def factory(extension):
        functions = [each for each in api.functions if each.extension == extension and is_wrapped(each)]
        return wrapper_factory(functions) if functions else "null"

    return [
        "import * as builtins from 'shim/builtins/methods.js';",
        "import * as current from 'shim/contexts/current.js';",
        "import * as frames from 'shim/contexts/frames.js';",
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
    api.functions = [function for function in api.functions if function.version == 1]
    folder.mkdir(parents=True, exist_ok=True)
    for generate in (stamps, writers, wrappers):
        (folder / f"{generate.__name__}.js").write_text("\n".join([BANNER, *generate(api)]) + "\n")


main(Path(sys.argv[1]))
