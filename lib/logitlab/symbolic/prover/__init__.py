"""The prover. Its `rules` must be trusted; its `search` only chooses among them."""
