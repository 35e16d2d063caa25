"""What `import workstation` offers. It checks its arguments and calls workflows: no rules live here."""
