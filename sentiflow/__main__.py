from sentiflow.cli import main

main()
