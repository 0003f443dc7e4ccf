from reelmatch.cli.app import main

main()
