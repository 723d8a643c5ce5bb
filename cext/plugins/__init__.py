"""The bridge to games written in Python, and the probes of `trellis check`."""
