"""Lets launchers run the command line as a module: `accelerate launch -m cubere train ...`."""

from cubere.cli import main

if __name__ == "__main__":
    main()
