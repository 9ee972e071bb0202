"""Find the comments on a blog.is page, and know each by the minute in which it was signed."""

import re
from collections import defaultdict
from typing import Any, NamedTuple
from urllib.parse import urldefrag

from lm_eval_icelandic.data.tally import UnusableRow

_SIGNED = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4}),? +(?:kl\. +)?(\d{1,2}):(\d\d)")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ T](\d{1,2}):(\d\d)")
_LINK = re.compile(r"https?://[\w.:-]+(/\S*)?", re.IGNORECASE)
# A page's comments by their minute.
Page = dict[str, list[str]]


class Comment(NamedTuple):
    page: str
    minute: str

    @classmethod
    def at(cls, link: str, when: str) -> "Comment":
        if not _LINK.fullmatch(link):
            raise UnusableRow("a link is no web address", f"its link is {link[:80]!r}")
        if not (minute := _minute(when)):
            detail = f"its time should be like 2009-03-01 14:05, and is {when[:80]!r}"
            raise UnusableRow("a time cannot be read", detail)
        return cls(urldefrag(link).url, minute)


def comments_on(content: bytes, declared: str | None = None) -> Page:
    """`declared` is the charset that the server named. The signature is not part of a comment's text."""
    from bs4 import BeautifulSoup
    from frostwork.encoding import decode, detect_encoding

    # By the WHATWG's rules, as in a browser, for which Latin-1 means Windows-1252.
    html = decode(content, detect_encoding(content, declared, url="https://blog.is/"))
    found = defaultdict(list)
    for comment in BeautifulSoup(html, "lxml").select("div.comment"):
        signature, body = comment.select_one("p.comment-signature"), comment.select_one("div.comment-body")
        minute = signature and _minute(" ".join(signature.extract().get_text(" ").split()))
        if minute and body and (text := plain_text(body)):
            found[minute].append(text)
    return dict(found)


def plain_text(element: Any) -> str:
    """An HTML element's words. Paragraphs and line breaks part words; emphasis does not."""
    for block in element.select("p, br, div, li, blockquote"):
        block.insert_before(" ")
        block.insert_after(" ")
    return " ".join(element.get_text().split())


def _minute(text: str) -> str | None:
    if signed := _SIGNED.search(text):
        day, month, year, hour, minute = map(int, signed.groups())
    elif iso := _ISO.search(text):
        year, month, day, hour, minute = map(int, iso.groups())
    else:
        return None
    return f"{year}-{month:02}-{day:02} {hour:02}:{minute:02}"
