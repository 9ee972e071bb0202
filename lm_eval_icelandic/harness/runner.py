"""Stands between the harness and the model, and puts our tasks' requests to it until each has its answer."""

import copy
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from lm_eval_icelandic.errors import logger
from lm_eval_icelandic.harness.backends.base import Backend
from lm_eval_icelandic.harness.cache import Cache
from lm_eval_icelandic.harness.task import IcelandicTask
from lm_eval_icelandic.responses import Response

# A request's task, row, and place among the row's requests.
Name = tuple[str, str, int]


class Runner:
    """`lm` is the model as the harness would run it, which the requests of stock tasks go to."""

    def __init__(self, lm: Any, backend: Backend, cache: Cache | None, ours: Sequence[IcelandicTask]) -> None:
        self._lm, self._backend, self._cache = lm, backend, cache
        self._tasks = {task.spec.task: task for task in ours}
        # A sharded model needs all its processes to do as many requests, even needless ones.
        self._in_step = lm.world_size > 1

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lm, name)

    def generate_until(self, requests: list[Any]) -> list[Any]:
        return self._run("generate_until", requests)

    def loglikelihood(self, requests: list[Any]) -> list[Any]:
        return self._run("loglikelihood", requests)

    def _run(self, method: str, requests: list[Any]) -> list[Any]:
        own = [request for request in requests if request.task_name in self._tasks]
        others = [request for request in requests if request.task_name not in self._tasks]
        # A row can be in the data twice, and the harness repeats a request to even out its processes.
        firsts = {_name(request): request for request in reversed(own)}
        values = self._settle(method, own if self._in_step else list(reversed(firsts.values())))
        for request in own:
            request.arguments = firsts[_name(request)].arguments
        other_values = iter(getattr(self._lm, method)(others) if others else [])
        return [
            values[_name(one)] if one.task_name in self._tasks else next(other_values) for one in requests
        ]

    def _settle(self, method: str, requests: list[Any]) -> dict[Name, Any]:
        values: dict[Name, Any] = {}
        while requests:
            responses = self._fetch(method, requests)
            items: dict[tuple[str, str], dict[Name, Any]] = defaultdict(dict)
            for request in requests:
                items[_name(request)[:2]].setdefault(_name(request), request)
            requests = []
            for (task, _), item in items.items():
                if settled := self._tasks[task].take(list(item.values()), [responses[name] for name in item]):
                    values |= {name: response.value for name, response in zip(item, settled, strict=True)}
                else:
                    requests += item.values()
            if requests:
                logger.info("Asking again where a prompt was too long or an answer blank: %d.", len(requests))
        return values

    def _fetch(self, method: str, requests: list[Any]) -> dict[Name, Response]:
        responses: dict[Name, Response] = {}
        missing, found = [], 0
        for request in requests:
            if not self._in_step and not self._tasks[request.task_name].fits(request.doc):
                responses[_name(request)] = Response("" if method == "generate_until" else (0.0, False))
            elif self._cache and (cached := self._cache.get(method, request.args)):
                responses[_name(request)] = cached
                found += 1
            else:
                # A copy, since a back end may keep it, and its arguments change if it is asked again.
                missing.append(copy.copy(request))
        if found:
            logger.info("%d answers are in the cache, and %d requests remain.", found, len(missing))

        def on_response(place: int, response: Response) -> None:
            responses[_name(missing[place])] = response
            if self._cache:
                self._cache.put(method, missing[place].args, response)

        if missing:
            self._backend.respond(method, missing, on_response)
        return responses


def _name(request: Any) -> Name:
    return request.task_name, request.doc["id"], request.idx
