from trellis.cext.exact.index import Index

MAX_SIZE: int

def trace(index: Index, first: int, end: int) -> bytes: ...
