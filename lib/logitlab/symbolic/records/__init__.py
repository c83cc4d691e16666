"""The records of results: their evidence, their labels, how they are shown, and their index."""
