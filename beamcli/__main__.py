from beamcli.cli import main

main()
