"""`python -m idbench`."""

from idbench.cli import main

if __name__ == "__main__":
    main()
