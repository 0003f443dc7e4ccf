"""One module a command. Each imports its job when it runs, so that `--help` starts fast."""
