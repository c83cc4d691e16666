"""The numbers behind the playground page, which runs this package in the browser and draws them.

Every model is the library's. `session.show` takes the page's settings and returns one frame.
"""
