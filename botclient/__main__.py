from botclient.cli import main

main()
