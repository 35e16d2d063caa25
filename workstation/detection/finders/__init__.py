"""The ways to place the fingers roughly. Each yields a `Hand`; `choice` picks one and runs it."""
