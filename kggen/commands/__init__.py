"""One module for each command: its docstring, `configure` and `run`."""
