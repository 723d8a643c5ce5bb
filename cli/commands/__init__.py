"""One module for each command of `trellis`, named like it, that defines `command`."""
