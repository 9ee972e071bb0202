"""Read comments from blog.is pages: each page once, slowly, and from where an earlier attempt stopped."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urldefrag, urljoin, urlsplit

from lm_eval_icelandic.data.folder import require_online
from lm_eval_icelandic.errors import UserError, logger
from lm_eval_icelandic.files import write_atomically
from lm_eval_icelandic.rows import fingerprint

# The blogs have many host names but one server, so the pause is between any two requests.
PAUSE_SECONDS = 1.0
MOST_GONE = 0.05
_SIGNED = re.compile(r"(\d{1,2})\.(\d{1,2})\.(\d{4}),? +(?:kl\. +)?(\d{1,2}):(\d\d)")
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)[ T](\d{1,2}):(\d\d)")


class Comment(NamedTuple):
    page: str
    minute: str

    @classmethod
    def at(cls, link: str, when: str) -> "Comment":
        minute = _minute(when)
        if minute is None:
            raise UserError(f"a comment's time should be like 2009-03-01 14:05, and is {when!r}")
        return cls(urldefrag(link.strip()).url, minute)


def fetch_comments(comments: Collection[Comment], cache: Path) -> dict[Comment, str]:
    """The texts that can still be had. Stops as soon as too many cannot."""
    import requests
    from tqdm import tqdm

    pages = defaultdict(list)
    for comment in comments:
        pages[comment.page].append(comment)
    saved = {page: cache / f"{fingerprint(page, 20)}.json" for page in pages}
    if to_fetch := sum(not path.exists() for path in saved.values()):
        require_online()
        cache.mkdir(parents=True, exist_ok=True)
        logger.warning(
            "Reading %d blog pages, which takes at least %.0f minutes. If stopped, it goes on from where "
            "it was.",
            *(to_fetch, to_fetch * PAUSE_SECONDS / 60),
        )

    texts, gone, trouble, first_failures = {}, 0, "they are no longer on their pages", 0
    with _session() as session:
        for page, wanted in tqdm(pages.items(), unit="page", disable=not to_fetch):
            try:
                if not saved[page].exists():
                    write_atomically(saved[page], json.dumps(download_page(session, page)))
                on_page = json.loads(saved[page].read_bytes())
            except requests.RequestException as error:
                on_page, trouble = {}, f"the last failure was: {error}"
                # A passing fault must not cost a comment for good, nor a dead blog stop every fetch.
                failed_before = saved[page].with_suffix(".failed")
                first_failures += not failed_before.exists()
                failed_before.touch()
            # Two comments signed in the same minute cannot be told apart.
            found = {one: on_page[one.minute][0] for one in wanted if len(on_page.get(one.minute, [])) == 1}
            texts.update(found)
            gone += len(wanted) - len(found)
            if gone > MOST_GONE * len(comments):
                raise UserError(
                    f"more than {MOST_GONE:.0%} of the {len(comments):,} comments cannot be had ({trouble}). "
                    f"The pages read so far are kept in {cache}"
                )
    if first_failures:
        raise UserError(
            f"{first_failures} pages could not be read ({trouble}). Try again: only these are asked for, "
            "and those that fail a second time count as gone"
        )
    return texts


def _session() -> Any:
    import requests
    from urllib3 import Retry

    def stay_on_host(response: requests.Response, **_: Any) -> None:
        target = urljoin(response.url, response.headers.get("location", ""))
        if response.is_redirect and urlsplit(target).hostname != urlsplit(response.url).hostname:
            raise requests.RequestException(f"{response.url} has moved to another site")

    session = requests.Session()
    session.headers["User-Agent"] = "lm-eval-icelandic (restores the texts of the Hotter and Colder dataset)"
    session.hooks["response"].append(stay_on_host)
    retry = Retry(total=3, backoff_factor=PAUSE_SECONDS, status_forcelist=[429, 500, 502, 503, 504])
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def download_page(session: Any, page: str) -> dict[str, list[str]]:
    from requests import RequestException

    time.sleep(PAUSE_SECONDS)
    response = session.get(page, timeout=30)
    if response.status_code in (404, 410):
        return {}
    response.raise_for_status()
    declared = response.encoding if "charset" in response.headers.get("content-type", "") else None
    if found := comments_on(response.content, declared):
        return found
    # It may be a notice of maintenance, which must not be kept as the page.
    raise RequestException(f"{page} shows no comments")


def comments_on(html: bytes, encoding: str | None = None) -> dict[str, list[str]]:
    """A page's comments, by the minute in which they were signed. The signature is not part of the text."""
    from bs4 import BeautifulSoup

    found = defaultdict(list)
    for comment in BeautifulSoup(html, "lxml", from_encoding=encoding).select("div.comment"):
        signature, body = comment.select_one("p.comment-signature"), comment.select_one("div.comment-body")
        minute = signature and _minute(" ".join(signature.extract().get_text(" ").split()))
        if minute and body and (text := plain_text(body)):
            found[minute].append(text)
    return found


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
