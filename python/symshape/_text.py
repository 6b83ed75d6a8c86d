"""Text that quotes a model's names, which are untrusted."""


def printable(text: str) -> str:
    """Escapes what a terminal would obey or could not encode."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def in_backticks(name: str) -> str:
    """Any name, as a condition may hold it."""
    return "`" + name.replace("`", "``") + "`"


def table(sections: dict[str, list[str]], most_rows: int = 8) -> str:
    """Each section's rows beside its heading."""
    width = max(map(len, sections)) + 2
    lines = []
    for heading, rows in sections.items():
        if len(rows) > most_rows + 1:
            rows = [*rows[:most_rows], f"and {len(rows) - most_rows} more"]
        lines += [("" if i else heading).ljust(width) + printable(row) for i, row in enumerate(rows)]
    return "\n".join(lines)
