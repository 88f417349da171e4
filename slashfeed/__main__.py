from slashfeed.cli import main

main()
