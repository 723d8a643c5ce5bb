"""The games that ship, and nothing else. `trellis.rules.registry` names them."""
