"""The 169 cells of the hexagon, by name."""

FILES = "abcdefghijklmno"
_MIDDLE = FILES.index("h")
FILE_LENGTHS = {letter: 15 - abs(file - _MIDDLE) for file, letter in enumerate(FILES)}

# Each cell's bit in the compiled core (see cext/bits/hex.pxd), and the reverse.
BITS = {
    f"{letter}{row + 1}": 16 * (file + 1) + row + max(0, file - _MIDDLE)
    for file, letter in enumerate(FILES)
    for row in range(FILE_LENGTHS[letter])
}
NAMES = {bit: name for name, bit in BITS.items()}


def file_of(cell: str) -> int:
    """From 0 on file a to 14 on file o."""
    return FILES.index(cell[0])


def height(cell: str) -> int:
    """From 0 at h1 to 28 at h15. Neighbours on one file differ by 2."""
    return 2 * (int(cell[1:]) - 1) + abs(file_of(cell) - _MIDDLE)


def neighbours(cell: str) -> list[str]:
    bits = (BITS[cell] + stride for stride in (-17, -16, -1, 1, 16, 17))
    return [NAMES[bit] for bit in bits if bit in NAMES]


def extent(word: str) -> str:
    """Which cells there are, for someone who named one that is not."""
    letter = word[:1]
    if letter in FILE_LENGTHS:
        return f"file {letter} runs from {letter}1 to {letter}{FILE_LENGTHS[letter]}"
    return "a cell is a file from a to o and a number, such as h1"
