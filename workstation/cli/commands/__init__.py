"""The verbs, each a function `VERB_command` that `cli/main.py` lists.

To add one:
1. Put its rule in `workflows`, as a function that takes a `Desk` and raises `RefusedError`, which exits 2.
2. Write the command here. Its docstring is its help. `retention_command` in `erasing.py` is a short example.
3. List it in `_MODULE_BY_VERB` in `cli/main.py`, and give it a row in docs/command-line.md.
4. Test it in `tests/cli`, where the `crease` fixture runs it among drawn photos.
"""
