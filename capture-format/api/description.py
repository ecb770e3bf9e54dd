"""Reads functions.api and constants.api into a small model, for the generators."""
import re
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent
OBJECT_KINDS = ("object", "context", "buffer", "framebuffer", "program", "renderbuffer", "shader", "texture",
                "location", "vertexarray", "query")
SCALAR_KINDS = ("bool", "int", "uint", "enum", "int64", "float")
TAGGED_KINDS = ("string", "json", "floats", "ints", "enums", "view", "data", "image", "any")
FUNCTION = re.compile(r"(\d+) (\w+)(?:/(\w+))?\((.*)\)(?: -> (\S+))?(?: \[(.*)\])?")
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

    @property
    def identifier(self):
        return self.name + (f"_{self.overload}" if self.overload else "")


@dataclass
class Constant:
    name: str
    value: int
    extension: str


@dataclass
class Api:
    functions: list = field(default_factory=list)
    constants: list = field(default_factory=list)
    extensions: list = field(default_factory=list)


def parse_parameter(type_text, name):
    kind, group, nullable = TYPE.fullmatch(type_text).groups("")
    if kind not in OBJECT_KINDS + SCALAR_KINDS + TAGGED_KINDS:
        raise ValueError(f"unknown kind {kind} of {name}")
    return Parameter(name, kind, group, bool(nullable))


def parse_function(line, extension):
    match = FUNCTION.fullmatch(line)
    if not match:
        raise ValueError(f"cannot parse: {line}")
    opcode, name, overload, parameters, result, flags = match.groups("")
    return Function(
        opcode=int(opcode),
        name=name,
        overload=overload,
        parameters=[parse_parameter(*text.split()) for text in parameters.split(",") if text],
        result=parse_parameter(result, "result") if result else None,
        flags=flags.split(),
        extension=extension,
        signature=line[match.start(2):].split(" [")[0],
    )


def rows(file_name):
    """Yields each line with the extension whose heading it stands under."""
    extension = ""
    for line in (FOLDER / file_name).read_text().splitlines():
        if line.startswith("extension "):
            extension = line.split()[1]
        if line and not line.startswith("#"):
            yield line, extension


def load():
    api = Api()
    for line, extension in rows("constants.api"):
        if line.startswith("extension "):
            api.extensions.append(extension)
        else:
            _, name, value = line.split()
            api.constants.append(Constant(name, int(value, 16), extension))
    for line, extension in rows("functions.api"):
        if not line.startswith("extension "):
            api.functions.append(parse_function(line, extension))
    api.functions.sort(key=lambda function: function.opcode)
    if len({function.opcode for function in api.functions}) != len(api.functions):
        raise ValueError("two rows share an opcode")
    return api
