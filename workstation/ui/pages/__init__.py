"""The pages of the window, one package each. Their base class and what several share lie here."""
