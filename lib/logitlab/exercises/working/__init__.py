"""A derivation that a reader types, checked line by line.

`names` holds what may be spoken of, `translation` turns a typed expression into the checker's
language, `steps` asks the checker about one step, and `lines` walks a derivation. `beyond` and
`clauses` refuse a line that could be misread. `goal` says whether an exercise's task is done, and
`homework` reads a setting that the reader describes.
"""
