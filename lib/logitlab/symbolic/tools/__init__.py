"""Tools for a reader's own problem, which take and give ordinary SymPy objects."""
