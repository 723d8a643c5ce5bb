"""The prover of forced wins."""

from trellis.cext.variant import prefer_tuned

prefer_tuned(__path__)
