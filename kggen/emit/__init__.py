"""From tools to the files of a package, and the one writer of the output folder."""
