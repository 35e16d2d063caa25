"""The verbs, each a function `VERB_command` that `cli/main.py` lists."""
