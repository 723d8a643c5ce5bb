"""The commands. They read arguments, call the library and print; the logic is in the library."""
