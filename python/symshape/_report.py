"""The page on which to try sizes, as a file or in a notebook."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape

from symshape._arguments import Path, path_bytes


@dataclass(frozen=True, kw_only=True)
class Report:
    """One HTML page that loads nothing, from `Inference.report`. A notebook shows it."""

    html: str = field(repr=False)

    def save(self, path: Path) -> None:
        """Writes the page in UTF-8. It fails as `open` does."""
        with open(path_bytes(path), "wb") as file:
            file.write(self.html.encode())

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and ids apart from the notebook's, and the sandbox keeps its script out.
        style = "width: 100%; height: 800px; border: 0"
        return (
            f'<iframe title="symshape" sandbox="allow-scripts" style="{style}" srcdoc="{escape(self.html)}"></iframe>'
        )
