from wekapet.cli.main import main

main(prog_name="wekapet")
