"""One module a command, each with a `main(arguments)`."""
