"""The `zoo` command: a module per subcommand, imported only when it runs."""
