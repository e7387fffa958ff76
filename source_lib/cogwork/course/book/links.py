"""Find the links of a finished site that lead nowhere, and whatever it would load from outside."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str | None] = {""}
        self.links: set[str] = set()
        self.loads: set[str] = set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        self.anchors.add(given.get("id"))
        if address := given.get("href") or given.get("src"):
            (self.links if tag == "a" else self.loads).add(address)


def broken_links(site: Path) -> list[str]:
    """One line for each fault. Links to other sites are not followed."""
    site = site.resolve()
    # The theme keeps its templates among its static files.
    paths = [path for path in site.rglob("*.html") if site / "_static" not in path.parents]
    pages = {path: _Page(path) for path in sorted(paths)}
    problems = []
    for path, page in pages.items():
        name = path.relative_to(site).as_posix()
        for address in sorted(page.links | page.loads):
            url = urlsplit(address)
            if url.netloc and address in page.loads:
                problems.append(f"{name} loads {address}, and so would not work offline.")
            if url.scheme or url.netloc:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not (target.is_relative_to(site) and target.is_file()):
                problems.append(f"{name} links to {address}, which is not in the book.")
            elif target in pages and unquote(url.fragment) not in pages[target].anchors:
                problems.append(f"{name} links to {address}, but there is no such anchor.")
    return problems
