"""Which tests share a worker, and in what order the workers take them."""

import pytest

# Its fixtures build the book, for the site and for print, while other workers do without.
BUILDS_THE_BOOK = "tests/site/test_print.py"
# Making an exercise proves it, and a worker remembers what it has proved.
BOOK_EXERCISES = "tests/exercises/test_book_"
# These take minutes, so they start as soon as there is a site.
LONGEST = (BOOK_EXERCISES, "tests/page/test_whole_book.py", "tests/site/test_pages.py")


def fixtures_of(item):
    return set(getattr(item, "fixturenames", ()))


def group_of(item):
    """One worker runs a group, so what its tests share is made once."""
    file = item.nodeid.partition("::")[0]
    if file.startswith(BOOK_EXERCISES):
        return BOOK_EXERCISES
    if "toy_site" in fixtures_of(item):
        return f"the toy site of {item.path.parent.name}"
    return file


def turn_of(group, items):
    """No worker should wait for the build, nor be left alone with a long group at the end."""
    if group == BUILDS_THE_BOOK:
        return 0
    if group in LONGEST:
        return 2
    if any("built" in fixtures_of(item) for item in items):
        return 3
    return 1 if any(item.get_closest_marker("slow") for item in items) else 4


def in_order(items):
    """The tests as they should run, each marked with its group for `--dist loadgroup`."""
    groups = {}
    for item in items:
        groups.setdefault(group := group_of(item), []).append(item)
        item.add_marker(pytest.mark.xdist_group(group))
    turns = sorted(groups, key=lambda group: turn_of(group, groups[group]))
    return [item for group in turns for item in groups[group]]
