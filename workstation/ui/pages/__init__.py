"""The pages of the window, one package each. Their base class and what several share lie here.

To add one:
1. Subclass `Page`, or `SamplePage` for one with a stage view, and list it in `PAGES` in `ui/shell/pages.py`.
2. Add its actions to the table in `ui/actions.py`, and return those that apply from `handlers`.
   There, `BENCH_ONLY` withholds an action on the Desk, and `DUTIES` from an operator.
3. Keep its rules in `workflows`, and call them on a `Worker`. Drop a person's data in `forget_erased`.
4. Pass its text through `tr`, and add a journey in `tests/journeys/pages`.
"""
