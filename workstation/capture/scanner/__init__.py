"""SANE scanners. `scanning` is the way in; the `sane_` modules serve the child process that it starts."""
