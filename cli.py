"""Run sqlmine from a clone: `python cli.py --help`."""

from sqlmine.cli import main

if __name__ == "__main__":
    main()
