"""Apart from the compiled modules, so that a game's errors can be worded before those are built."""


class Breach(Exception):
    """An answer that breaks the contract. Holds the name of the method that gave it, and what is wrong."""
