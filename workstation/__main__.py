"""`python -m workstation` is the `crease` command."""

from workstation.cli.main import main

if __name__ == "__main__":
    main(prog_name="crease")
