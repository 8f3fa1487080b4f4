"""Every relative link in the README and the docs leads to a file, and to a heading in it."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.support import REPOSITORY

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "CHANGELOG.md",
    *sorted((REPOSITORY / "docs").rglob("*.md")),
]


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def links(page):
    for block in parse(page):
        for token in (block, *(block.children or [])):
            if token.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:href|src)="([^"]+)"', token.content)
            elif target := token.attrs.get("href") or token.attrs.get("src"):
                yield target


def anchors(page):
    tokens = parse(page)
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[index + 1].children)
            yield re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")


def broken_links(page):
    for link in links(page):
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        heading = unquote(parts.fragment) if target.suffix == ".md" else ""
        if not target.exists() or (heading and heading not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# The `top`\n[a](a.md#the-top) [b](b.md) [c](#end) ![d](d.png) `[e](e.md)`")
    assert list(broken_links(page)) == ["b.md", "#end", "d.png"]


def test_the_readme_leads_to_every_page():
    readme = PAGES[0]
    linked = {REPOSITORY / urlsplit(link).path for link in links(readme)}
    assert [page for page in PAGES[1:] if not {page, page.parent} & linked] == []
