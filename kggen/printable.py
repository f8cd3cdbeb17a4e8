"""Names from databases and other tools' files, made safe to show."""


def printable(text: str) -> str:
    """Such text must neither end a comment nor steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
