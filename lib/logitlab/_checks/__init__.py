"""Checks at the door, on inputs and on runs, so that the lesson's mathematics can stay bare."""
