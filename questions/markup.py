"""Markdown and imported HTML, turned into safe HTML and plain text."""

import html
from typing import TypedDict

import nh3
from markdown_it import MarkdownIt

_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Rendered(TypedDict):
    body: str
    body_html: str
    text: str


def render(markdown: str) -> Rendered:
    body_html = nh3.clean(_markdown.render(markdown))
    return {"body": markdown, "body_html": body_html, "text": plain_text(body_html)}


def render_html(source: str) -> Rendered:
    body_html = nh3.clean(source)
    return {"body": body_html, "body_html": body_html, "text": plain_text(body_html)}


def plain_text(body_html: str) -> str:
    return html.unescape(nh3.clean(body_html, tags=set())).strip()
