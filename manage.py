#!/usr/bin/env python3
from slashfeed.cli import main

if __name__ == "__main__":
    main()
