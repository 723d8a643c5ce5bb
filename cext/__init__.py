"""The compiled core: bitboards, rules and search, all without the GIL. It reads no file and prints nothing."""
