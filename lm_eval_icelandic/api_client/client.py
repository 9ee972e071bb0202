"""Send requests from several threads, with retries, backoff and one shared wait for rate limits."""

import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

import tenacity

from lm_eval_icelandic.api_client import replies
from lm_eval_icelandic.api_client.errors import ApiError
from lm_eval_icelandic.api_client.parameters import Parameters, Payload
from lm_eval_icelandic.errors import logger

Job = TypeVar("Job")
Result = TypeVar("Result")

LONGEST_BACKOFF = 60
# A server that asks for more has run out of its hourly or daily quota.
LONGEST_RETRY_AFTER = 600
# Rate limits are mostly per minute, which the harness's default of three tries would not outlast.
RATE_LIMIT_PATIENCE = 3


class Client:
    """`post` sends one payload, and gives the body of the reply or raises ApiError."""

    def __init__(self, post: Callable[[Payload], Any], tries: int, concurrency: int) -> None:
        self._post, self._tries, self._concurrency = post, max(1, tries), max(1, concurrency)
        self._parameters = Parameters()
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._paused_until = 0.0
        self._pauses_since_answer = 0

    def send(
        self, payload: Payload, read: Callable[[Any, Payload], Result], chosen: Collection[str] = ()
    ) -> Result:
        """What `read` makes of the reply and of the payload as it was sent. `chosen` are the user's keys."""
        failures = 0

        def gives_up(state: tenacity.RetryCallState) -> bool:
            nonlocal failures
            error = _error(state)
            if error.is_rate_limit:
                return not self._pause(error)
            failures += 1
            return failures >= self._tries

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: getattr(error, "is_transient", False)),
            stop=tenacity.stop_any(tenacity.stop_when_event_set(self._stopped), gives_up),  # type: ignore[arg-type]
            wait=lambda state: 0 if _error(state).is_rate_limit else _backoff(failures),
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._try, payload, read, chosen)

    def each(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[Job, Result]]:
        """Results as they finish. After a failure nothing more is sent, and what is under way is awaited."""
        failures: list[Exception] = []
        self._stopped.clear()

        def attempt(job: Job) -> list[tuple[Job, Result]]:
            try:
                return [] if self._stopped.is_set() else [(job, work(job))]
            except Exception as error:
                failures.append(error)
                self._stopped.set()
                return []

        # Unlike an executor's, these threads do not keep the process alive after Ctrl-C.
        with ThreadPool(max(1, min(self._concurrency, len(jobs)))) as pool:
            try:
                for done in pool.imap_unordered(attempt, jobs):
                    yield from done
            except BaseException:
                self._stopped.set()
                raise
        if failures:
            raise failures[0]

    def _try(
        self, payload: Payload, read: Callable[[Any, Payload], Result], chosen: Collection[str]
    ) -> Result:
        while True:
            while (left := self._paused_until - time.monotonic()) > 0:
                self._sleep(left)
            sent = self._parameters.fit(payload)
            try:
                replies.check(body := self._post(sent))
                result = read(body, sent)
            except ApiError as error:
                if self._parameters.learn(sent, error, chosen):
                    continue
                raise
            self._pauses_since_answer = 0
            self._parameters.accept(sent)
            self._parameters.warn_unless_greedy(sent)
            return result

    def _pause(self, error: ApiError) -> bool:
        """Make every thread wait, unless waiting is of no use. Refusals that come together count once."""
        if (error.retry_after or 0) > LONGEST_RETRY_AFTER:
            return False
        with self._lock:
            is_new = time.monotonic() >= self._paused_until
            self._pauses_since_answer += is_new
            if self._pauses_since_answer >= RATE_LIMIT_PATIENCE * self._tries:
                return False
            seconds = max(error.retry_after or 0, _backoff(self._pauses_since_answer - 1))
            self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        if is_new:
            logger.info("The API is busy (%s). Waiting %.0f s.", error.status, seconds)
        return True

    def _sleep(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise InterruptedError("Another request has failed.")


def _backoff(earlier_failures: int) -> float:
    return min(LONGEST_BACKOFF, 2 ** max(0, earlier_failures))


def _error(state: tenacity.RetryCallState) -> ApiError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, ApiError)
    return error
