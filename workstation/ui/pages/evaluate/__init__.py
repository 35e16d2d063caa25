"""The Evaluate page: choosing samples and methods, and the figures, charts and worst pairs."""
