"""Writes the shim's per-function code from the API description. Usage: generate.py FOLDER

A wrapper costs about half as much when V8 inlines it into the page's code. V8 inlines some 900 bytes of
bytecode into one function, but does not count callees of up to 30 bytes that call nothing hot. So wrappers
are kept short, and the `HELPERS` that they call are kept under that size.
"""
import dataclasses
import json
import re
import sys
from pathlib import Path

import description

BANNER = "// Generated from capture-format/api/functions.api and constants.api."

# Calls that src/calls/observers.js follows. Each observer gets the call's arguments and then its result.
OBSERVED = ("bindFramebuffer", "colorMask", "colorMaskiOES", "compileShader", "deleteFramebuffer",
            "depthMask", "drawBuffers", "drawBuffersWEBGL", "drawingBufferStorage", "finish",
            "getUniformLocation", "linkProgram", "loseContext", "pixelStorei", "stencilMask",
            "stencilMaskSeparate")

# How Web IDL converts an argument. Objects and views are left for the browser to check, and a boolean's
# conversion runs none of the page's code.
COERCIONS = {
    "int": "{} | 0", "uint": "{} >>> 0", "enum": "{} >>> 0", "int64": "+{}", "float": "+{}",
    "string": "`${{{}}}`", "floats": "lists.toFloats({})", "ints": "lists.toInts({})",
    "uints": "lists.toUints({})", "enums": "lists.toUints({})", "strings": "lists.toStrings({})",
}
# The parameter and its conversion for each word of a row's range.
RANGE_PARAMETERS = {"offset": ("rangeOffset", "lists.toOffset({})"), "length": ("rangeLength", "{} >>> 0")}
TAGGED_VALUES = {
    "string": "tagged.string", "json": "tagged.json", "any": "tagged.any", "image": "tagged.image",
    "strings": "tagged.json",
    **dict.fromkeys(("floats", "ints", "uints", "enums", "view", "data"), "tagged.binary"),
}
LISTS = {"floats": "append.floatList", "ints": "append.intList", "uints": "append.uintList"}
RECORDING_IMPORTS = ("import * as stage from 'shim/stream/stage.js';",
                     "import * as tagged from 'shim/stream/values.js';")
RESERVED_NAMES = ("append", "at", "begin", "clock", "current", "frames", "lists", "native", "observers",
                  "rangeLength", "rangeOffset", "ranges", "recorded", "result", "stage", "stamps", "tagged")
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


def range_names(function):
    return [RANGE_PARAMETERS[word][0] for word in function.range]


def used_part(function, array):
    """The tagged value of a view that has a range."""
    given = ", ".join([array.name, *range_names(function)])
    if "type" in names(function):
        size = ", ".join(name for name in names(function) if name in ("width", "height", "depth"))
        cut = "packed" if "reads" in function.flags else "unpacked"
        return f"ranges.{cut}(current.current().gl, {given}, format, type, {size})"
    return f"{'tagged.range' if array.nullable else 'ranges.compressed'}({given})"


def fields(function):
    """The record's body, as (expression, parameter) for each word or tagged value."""
    asks_about_list = any(parameter.kind in ("strings", "uints") for parameter in function.parameters)
    for parameter in function.parameters + ([function.result] if function.result else []):
        name, kind = parameter.name, parameter.kind
        if kind in STAMPED_KINDS and parameter is function.result:
            yield f"stamps.{stamp_class(kind)}.adopt({name})", parameter
        elif kind in STAMPED_KINDS:
            yield f"{kind}Id({name})", parameter
        elif kind in ("view", "data") and function.range:
            yield used_part(function, parameter), parameter
        elif kind == "any" and asks_about_list:
            yield f"tagged.list({name})", parameter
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


def appending(function, last):
    """The statement that ends a record with its last parameter, if that has a quick way."""
    given = ", ".join([last.name, *range_names(function)])
    if function.name == "bufferSubData":
        return f"append.{'dataRange' if function.range else 'data'}(at, {given});"
    if last.kind not in LISTS:
        return None
    if not function.range:
        return f"{LISTS[last.kind]}(at, {last.name}, 0, {last.name}.length);"
    count = "lists.usedLength" if "length" in function.range else "lists.clearValueLength"
    return f"{LISTS[last.kind]}(at, {last.name}, rangeOffset, {count}({given}));"


def recording(function):
    """The statements that write a call's record, field by field if it is numbers and at most one array."""
    body = list(fields(function))
    ending = appending(function, body[-1][1]) if body else None
    if ending:
        body.pop()
    if any(parameter.kind in TAGGED_VALUES for _, parameter in body):
        return [whole_record(function)]
    stores = [f"{'float' if parameter.kind == 'float' else 'word'}{index}[at] = {value};"
              for index, (value, parameter) in enumerate(body, 1)]
    return [f"const at = begin({function.opcode | len(body) << 16});", *stores, *([ending] if ending else [])]


def names(function, with_result=False):
    if any(parameter.name in RESERVED_NAMES for parameter in function.parameters):
        raise ValueError(f"a parameter of {function.name} would hide a name that the generated code uses")
    result = ["result"] if with_result and function.result else []
    return [parameter.name for parameter in function.parameters] + result


def is_wrapped(function):
    """Uploads of images are wrapped by hand, in src/calls/uploads.js."""
    return "event" not in function.flags and all(each.kind != "image" for each in function.parameters)


def writers(api):
    """A function for each record that hand-written code writes, and a table of the uploads among them."""
    lines = list(RECORDING_IMPORTS)
    for function in api.functions:
        if not is_wrapped(function):
            lines.append(f"export const OPCODE_{function.identifier} = {function.opcode};")
            lines.append(f"export function {function.identifier}({', '.join(names(function))}) {{")
            lines += [whole_record(function), "}"]
    uploads = [f"{each.identifier}: {{ method: '{each.name}', write: {each.identifier}, "
               f"describe: ({', '.join(names(each))}) => ({{ {', '.join(names(each))} }}) }},"
               for each in api.functions if "upload" in each.flags and not is_wrapped(each)]
    return lines + ["export const IMAGE_UPLOADS = {", *uploads, "};"]


def entry(function, context):
    """The test that says whether to record the call, and makes its context current."""
    if "clear" in function.flags:
        return f"enterDraw({context}, mask)"
    if "paints" in function.flags and "reads" in function.flags:
        return f"frames.enterRead({context}) && enterDraw({context})"
    if "draw" in function.flags or "paints" in function.flags:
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


def native_call(function):
    def call(arguments):
        return f"native_{function.identifier}({', '.join(['this', *arguments])})"

    plain = names(function)
    ranged = call(plain + range_names(function))
    if function.range and not function.overload and function.parameters[-1].kind not in LISTS:
        # The number of arguments chooses the overload, and only the shorter one allows null.
        return f"arguments.length > {len(plain)} ? {ranged} : {call(plain)}"
    return ranged


def method_head(function):
    method = function.name if function.extension else function.identifier
    return f"{method}({', '.join(names(function) + [f'{name} = 0' for name in range_names(function)])}) {{"


def coercions(function):
    for parameter in function.parameters:
        if parameter.kind in COERCIONS:
            yield f"{parameter.name} = {COERCIONS[parameter.kind].format(parameter.name)};"
    for name, conversion in (RANGE_PARAMETERS[word] for word in function.range):
        yield f"{name} = {conversion.format(name)};"


def wrapper(function):
    arguments = names(function)
    native = f"native_{function.identifier}"
    lines = [method_head(function)]
    if arguments:
        # Browsers differ on which arguments of extensions are optional.
        required = f"native.{function.name}.length" if function.extension else len(arguments)
        lines.append(f"if (arguments.length < {required}) return {native}(this, ...arguments);")
    lines += [
        *coercions(function),
        f"const recorded = {entry(function, 'current.ownerOf(this)' if function.extension else 'this')};",
        # Reading a property shows V8 the receiver's class, without which its call to the browser is slow.
        "this.NONE;",
        f"{'const result = ' if function.result else ''}{native_call(function)};",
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


def native_function(function):
    """Calls that can take long are timed. Buffer uploads are too frequent for that."""
    native = f"builtins.uncurry(native.{function.name})"
    if function.name == "useProgram":
        return f"clock.timedAfterLink({native})"
    if "compiles" in function.flags:
        return f"clock.timed(clock.COMPILING, {native})"
    if "upload" in function.flags and "level" in names(function):
        return f"clock.timed(clock.UPLOADING, {native})"
    return f"clock.timed(clock.READING, {native})" if "waits" in function.flags else native


def wrapper_factory(functions):
    code = "\n".join(line for function in functions for line in wrapper(function))
    natives = [f"var native_{function.identifier} = {native_function(function)};" for function in functions]
    return "\n".join(["(native) => {", *local_copies(code), *natives, "return {", code, "};", "}"])


def wrapped_rows(api, extension):
    return [each for each in api.functions if each.extension == extension and is_wrapped(each)]


def core_rows(api):
    """Those of WebGL 1, and those that WebGL 2 adds or gives a range."""
    rows = wrapped_rows(api, "")
    return ([dataclasses.replace(each, range=[]) for each in rows if each.version == 1],
            [each for each in rows if each.version == 2 or each.range])


def wrappers(api):
    def extension_entry(name):
        versions = {"both": [1, 2], "webgl2": [2]}.get(api.offered_in[name], [1])
        rows = wrapped_rows(api, name)
        wrap = f", wrap: {wrapper_factory(rows)}" if rows else ""
        return f"{json.dumps(name.lower())}: {{ versions: {versions}{wrap} }},"

    first, second = core_rows(api)
    return [
        "import * as append from 'shim/stream/append.js';",
        "import * as builtins from 'shim/builtins/methods.js';",
        "import * as clock from 'shim/clock.js';",
        "import * as current from 'shim/contexts/current.js';",
        "import * as frames from 'shim/contexts/frames.js';",
        "import * as lists from 'shim/calls/lists.js';",
        "import * as observers from 'shim/calls/observers.js';",
        "import * as ranges from 'shim/calls/ranges.js';",
        "import * as stamps from './stamps.js';",
        *RECORDING_IMPORTS,
        f"export const wrapCore = {wrapper_factory(first)};",
        f"export const wrapWebgl2 = {wrapper_factory(second)};",
        "export const EXTENSIONS = {",
        *map(extension_entry, api.extensions),
        "};",
    ]


def write_modules(*generators):
    api = description.load()
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for generate in generators:
        (folder / f"{generate.__name__}.js").write_text("\n".join([BANNER, *generate(api)]) + "\n")


if __name__ == "__main__":
    write_modules(stamps, writers, wrappers)
