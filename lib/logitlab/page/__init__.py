"""What runs in the page's Python, under Pyodide. See docs/python-in-the-page.md."""
