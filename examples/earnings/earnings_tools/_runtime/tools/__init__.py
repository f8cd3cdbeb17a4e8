"""One module for each family of tools. A tool plans its call and does no I/O."""
