"""The ways to place the fingers roughly. Each yields a `Hand`; `choice` picks one and runs it.

To add one:
1. Write a module whose `find` returns a `Hand`, as `xu.py` does. The later stages are shared.
2. Add its name to `FinderName` in `detection/names.py`. The name is stored, so it must never change.
3. Call it in `choice.py`, and title it in `finder_title` in `ui/text.py`.
4. List it in `tests/detection/finders/test_finders.py` and docs/methods.md.
"""
