"""Read blog pages slowly, from where an earlier attempt stopped. Those that fail get a second round."""

import json
import math
import re
import time
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from lm_eval_icelandic.data.blog_comments import Comment, Page, comments_on
from lm_eval_icelandic.data.folder import require_online
from lm_eval_icelandic.data.source import ScrapeError
from lm_eval_icelandic.errors import cause_of, logger
from lm_eval_icelandic.files import write_atomically
from lm_eval_icelandic.rows import fingerprint

# The blogs have many host names but one server, so this is the time between any two requests.
PAUSE_SECONDS = 1.0
# A second round waits for this many pauses, so that a passing fault has passed.
_PAUSES_BETWEEN_ROUNDS = 30
MOST_GONE = 0.05
# If this many pages fail before any is read, the server is out of reach.
_FIRST_PAGES = 5
_FOREIGN = re.compile(r"[^ -~\xa0-\xff„“”‘’–—…•€]")
_MEANWHILE = "--tasks icelandic_lite,azerbaijani_core (or their _gen twins)"


def fetch_comments(comments: Collection[Comment], cache: Path) -> dict[Comment, list[str]]:
    """The texts signed at each comment's minute, where any are left. Stops as soon as too many are gone."""
    scrape = _Scrape(comments, cache)
    if missing := [page for page in dict.fromkeys(one.page for one in comments) if page not in scrape.pages]:
        require_online()
        cache.mkdir(parents=True, exist_ok=True)
        logger.warning(
            "Reading %d blog pages, which takes about %d min. If stopped, it goes on from where it was. "
            "Meanwhile, another terminal can run the rest of the suite: %s.",
            *(len(missing), math.ceil(len(missing) * PAUSE_SECONDS / 60), _MEANWHILE),
        )
        try:
            scrape.read(missing)
        except KeyboardInterrupt:
            raise KeyboardInterrupt("The blog pages read so far are kept. Run it again to go on.") from None
    if trouble := scrape.trouble():
        why = next(reversed(scrape.failed.values()), "they are no longer on their pages")
        raise ScrapeError(
            f"{trouble} ({why}). The pages read so far are kept in {cache}. Try again later, or do without "
            f"it: {_MEANWHILE}"
        )
    return {one: texts for one in comments if (texts := scrape.pages.get(one.page, {}).get(one.minute))}


class _Scrape:
    def __init__(self, comments: Collection[Comment], cache: Path) -> None:
        self._comments, self._cache = comments, cache
        stored = {page: self._stored(page) for page in {one.page for one in comments}}
        self.pages = {page: found for page, found in stored.items() if found is not None}
        # Why each page failed. These are not stored, so that a later fetch asks for them again.
        self.failed: dict[str, str] = {}

    def read(self, pages: list[str]) -> None:
        from tqdm import tqdm

        failed_once = []
        with _session() as session:
            for page in tqdm(pages, unit="page"):
                if not self._read(session, page):
                    failed_once.append(page)
                if failed_once and (page == pages[-1] or self.trouble()):
                    logger.warning("%d pages failed, and are asked for again shortly.", len(failed_once))
                    time.sleep(_PAUSES_BETWEEN_ROUNDS * PAUSE_SECONDS)
                    while failed_once:
                        self._read(session, failed_once.pop(0))
                if self.trouble():
                    return

    def trouble(self) -> str:
        """Why the dataset cannot be made, even if all the pages that are left can be read."""
        if not self.pages and len(self.failed) >= _FIRST_PAGES:
            return "the blogs cannot be reached"
        gone = sum(
            one.minute not in self.pages[one.page] if one.page in self.pages else one.page in self.failed
            for one in self._comments
        )
        if gone > MOST_GONE * len(self._comments):
            return f"more than {MOST_GONE:.0%} of the {len(self._comments):,} comments cannot be had"
        return ""

    def _read(self, session: Any, page: str) -> bool:
        from requests import RequestException

        started = time.monotonic()
        self.failed.pop(page, None)
        try:
            self.pages[page] = download_page(session, page)
            write_atomically(self._path(page, ".page.json"), json.dumps(self.pages[page]))
        # A redirect to a malformed address gives a ValueError.
        except (RequestException, ValueError) as error:
            self.failed[page] = cause_of(error)
        time.sleep(max(0, started + PAUSE_SECONDS - time.monotonic()))
        return page not in self.failed

    def _path(self, page: str, ending: str) -> Path:
        return self._cache / f"{fingerprint(page, 20)}{ending}"

    def _stored(self, page: str) -> Page | None:
        if (path := self._path(page, ".page.json")).exists():
            return json.loads(path.read_bytes())
        if not (path := self._path(page, ".json")).exists():
            return None
        # Release 0.2.0 stored it: as empty after one 404, or with letters from a wrongly guessed encoding.
        found = json.loads(path.read_bytes())
        return found if found and not _FOREIGN.search(json.dumps(found, ensure_ascii=False)) else None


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
    retry = Retry(total=2, backoff_factor=PAUSE_SECONDS, status_forcelist=[429, 500, 502, 503, 504])
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return session


def download_page(session: Any, page: str) -> Page:
    from requests import RequestException

    response = session.get(page, timeout=(10, 30))
    response.raise_for_status()
    declared = response.encoding if "charset" in response.headers.get("content-type", "").lower() else None
    if found := comments_on(response.content, declared):
        return found
    # It may be a notice of maintenance, which must not be kept as the page.
    raise RequestException(f"{page} shows no comments")
