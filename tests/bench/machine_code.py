"""Reads the GPU machine code out of code objects and host objects, and compares it."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import Failure

BUNDLE_MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
# s_getpc_b64 without its destination register, on gfx9, gfx10 and gfx11.
GET_PC = {0xBE801C00, 0xBE801F00, 0xBE804700}


@dataclass(frozen=True)
class Section:
    address: int
    size: int
    content: bytes


@dataclass(frozen=True)
class Code:
    """What a GPU would run of one code object."""

    # The ELF flags: the chip and its features.
    target: int
    instructions: bytes
    # Each kernel's entry point within the instructions, and the rest of its descriptor.
    kernels: dict[str, tuple[int, bytes]]


def name_at(strings: bytes, offset: int) -> str:
    return strings[offset : strings.index(0, offset)].decode()


def read_sections(elf: bytes) -> dict[str, Section]:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    size, count, names = struct.unpack_from("<3H", elf, 0x3A)
    headers = [struct.unpack_from("<I12x3Q", elf, table + size * index) for index in range(count)]
    strings = elf[headers[names][2] :][: headers[names][3]]
    return {
        name_at(strings, name): Section(address, length, elf[offset : offset + length])
        for name, address, offset, length in headers
    }


def placeless_text(sections: dict[str, Section]) -> bytes:
    """The .text section, with each PC-relative address restated as a section and an offset.

    A HIP code object names a hash of its source's path, and that name's length moves the sections.
    """
    text = sections[".text"]
    words = list(struct.unpack(f"<{text.size // 4}I", text.content))
    places = []
    for index in range(1, len(words) - 1):
        adds_literal = words[index] & 0xFF80FF00 == 0x8000FF00
        if adds_literal and words[index - 1] & 0xFF80FFFF in GET_PC:
            address = (text.address + 4 * index + words[index + 1]) % 2**32
            for name, section in sections.items():
                if section.address and 0 <= address - section.address < section.size:
                    words[index + 1] = address - section.address
                    places.append(name)
    return struct.pack(f"<{len(words)}I", *words) + " ".join(places).encode()


def read_code_object(elf: bytes) -> Code:
    sections = read_sections(elf)
    kernels = {}
    for offset, address in struct.iter_unpack("<I4xQ8x", sections[".dynsym"].content):
        name = name_at(sections[".dynstr"].content, offset)
        if name.endswith(".kd"):
            data = sections[".rodata"]
            start = address - data.address
            before, entry, after = struct.unpack_from("<16sq40s", data.content, start)
            kernels[name] = (address + entry - sections[".text"].address, before + after)
    return Code(struct.unpack_from("<I", elf, 0x30)[0], placeless_text(sections), kernels)


def bundle_entries(bundle: bytes) -> Iterator[bytes]:
    if not bundle.startswith(BUNDLE_MAGIC):
        raise ValueError(".hip_fatbin is not an uncompressed offload bundle")
    (count,) = struct.unpack_from("<Q", bundle, len(BUNDLE_MAGIC))
    position = len(BUNDLE_MAGIC) + 8
    for _ in range(count):
        offset, size, id_length = struct.unpack_from("<3Q", bundle, position)
        position += 24 + id_length
        if size:
            yield bundle[offset : offset + size]


def read(path: Path) -> list[Code]:
    """The code objects that a file is or holds, in an order that does not depend on the file."""
    try:
        elf = path.read_bytes()
        fat = read_sections(elf).get(".hip_fatbin")
        found = map(read_code_object, bundle_entries(fat.content) if fat else [elf])
        return sorted(found, key=lambda code: code.target)
    except (OSError, LookupError, ValueError, struct.error) as error:
        raise Failure(f"cannot read machine code from {path}: {error!r}") from error


def has_kernels(path: Path) -> bool:
    return ".hip_fatbin" in read_sections(path.read_bytes()) and all(
        code.kernels for code in read(path)
    )


def require_equal(pairs: Sequence[tuple[Path, Path]]) -> list[Code]:
    """Returns the code that both sides hold; fails on any difference, or on a lack of code."""
    if not pairs:
        raise Failure("no outputs to compare")
    equal = []
    for ours, theirs in pairs:
        left, right = read(ours), read(theirs)
        if [code.target for code in left] != [code.target for code in right]:
            raise Failure(f"{ours} and {theirs} are for different architectures")
        if not left or not all(code.kernels for code in left):
            raise Failure(f"{ours} has no kernel to compare")
        for one, other in zip(left, right):
            if one != other:
                part = "descriptors" if one.instructions == other.instructions else "instructions"
                raise Failure(
                    f"MACHINE CODE DIFFERS: the kernels' {part} for ELF flags {one.target:#x} in\n"
                    f"  {ours}\n  {theirs}"
                )
        equal += left
    return equal
