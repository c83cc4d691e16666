"""Typed mathematics: read it, typeset it and evaluate it, without ever running it.

The site does the same without Python: it reads in site/browser/typed/ and marks in
site/static/exercises/, file for file. Both take every spelling, definition, limit and message from
notation.json.
"""
