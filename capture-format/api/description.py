"""Reads functions.api and constants.api into a small model, for the generators."""
import re
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent
OBJECT_KINDS = ("object", "context", "buffer", "framebuffer", "program", "renderbuffer", "shader", "texture",
                "location", "vertexarray", "query", "sampler", "sync", "feedback")
SCALAR_KINDS = ("bool", "int", "uint", "enum", "int64", "float")
TAGGED_KINDS = ("string", "json", "floats", "ints", "uints", "enums", "strings", "view", "data", "image",
                "any")
FUNCTION = re.compile(r"(\d+) (\w+)(?:/(\w+))?\((.*)\)(?: -> (\S+))?(?: \[(.*)\])?(?: \{(.*)\})?")
TYPE = re.compile(r"(\w+)(?::(\w+))?(\?)?")


@dataclass
class Parameter:
    name: str
    kind: str
    group: str  # Empty for none.
    nullable: bool


@dataclass
class Function:
    opcode: int
    name: str
    overload: str  # Empty for the usual form.
    parameters: list
    result: Parameter  # None for no result.
    flags: list
    extension: str  # Empty for core WebGL and events.
    signature: str
    version: int  # The first version of WebGL that has it.
    range: list  # "offset" and "length", where WebGL 2 takes them for the row's array.

    @property
    def identifier(self):
        return self.name + (f"_{self.overload}" if self.overload else "")


@dataclass
class Constant:
    name: str
    value: int
    extension: str
    version: int


@dataclass
class Api:
    functions: list = field(default_factory=list)
    constants: list = field(default_factory=list)
    extensions: list = field(default_factory=list)
    offered_in: dict = field(default_factory=dict)  # By extension: both, webgl1, webgl2 or promoted.


def parse_parameter(type_text, name):
    kind, group, nullable = TYPE.fullmatch(type_text).groups("")
    if kind not in OBJECT_KINDS + SCALAR_KINDS + TAGGED_KINDS:
        raise ValueError(f"unknown kind {kind} of {name}")
    return Parameter(name, kind, group, bool(nullable))


def parse_function(line, extension, version):
    match = FUNCTION.fullmatch(line)
    if not match:
        raise ValueError(f"cannot parse: {line}")
    opcode, name, overload, parameters, result, flags, array_range = match.groups("")
    return Function(
        opcode=int(opcode),
        name=name,
        overload=overload,
        parameters=[parse_parameter(*text.split()) for text in parameters.split(",") if text],
        result=parse_parameter(result, "result") if result else None,
        flags=flags.split(),
        extension=extension,
        signature=line[match.start(2):].split(" [")[0],
        version=version,
        range=array_range.split(),
    )


def rows(file_name):
    """Yields each line that is no comment."""
    lines = (FOLDER / file_name).read_text().splitlines()
    return (line for line in lines if line and not line.startswith("#"))


def rows_under_headings(file_name, api):
    """Yields each row with the extension and the version whose heading it stands under."""
    extension, version = "", 1
    for line in rows(file_name):
        word, name, *rest = line.split()
        if word == "extension":
            api.offered_in.setdefault(name, rest[0] if rest else "both")
            extension, version = name, 2 if api.offered_in[name] == "webgl2" else 1
        elif word == "version":
            extension, version = "", int(name)
        else:
            yield line, extension, version


def load():
    api = Api()
    for line, extension, version in rows_under_headings("constants.api", api):
        _, name, value = line.split()
        api.constants.append(Constant(name, int(value, 16), extension, version))
    api.extensions = list(api.offered_in)
    api.functions = [parse_function(*row) for row in rows_under_headings("functions.api", api)]
    api.functions.sort(key=lambda function: function.opcode)
    if len({function.opcode for function in api.functions}) != len(api.functions):
        raise ValueError("two rows share an opcode")
    return api
