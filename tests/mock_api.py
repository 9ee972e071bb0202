"""A local server that answers the harness's API back ends as a test tells it to."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler

from harness_runs import evaluate
from lm_eval.api.registry import get_model

TASK, ITEMS = "scala_is_gen", 6


def saying(content, finish="stop", **more):
    """Good as the reply of a chat and of completions."""
    return {"choices": [{"index": 0, "finish_reason": finish, "message": {"content": content, **more}}]}


def run(model, **settings):
    return evaluate(TASK, model, apply_chat_template=True, **settings)["results"][TASK]


class Api:
    """Calling it builds a model whose server gives `replies` in turn, the last one for ever.

    A reply is a body, a status, (status, body), (status, body, headers), or a function of the request that
    gives one. "drop" hangs up, "page" is HTML, and "late" waits until the next request has been answered.
    `pages` are the bodies for GET, by path.
    """

    def __init__(self):
        self.address, self.script, self.pages = "", [], {}
        self.bodies, self.times, self.headers = [], [], []
        self._arrival = threading.Condition()

    def __call__(self, *replies, back_end="local-chat-completions", model="some-model", path="", **arguments):
        self.script[:], self.bodies, self.times, self.headers = replies, [], [], []
        return get_model(back_end)(model=model, base_url=self.address + path, **arguments)

    def _reply(self, body, headers):
        with self._arrival:
            self.bodies.append(body)
            self.times.append(time.monotonic())
            self.headers.append(headers)
            reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
            self._arrival.notify_all()
            if reply == "late":
                self._arrival.wait_for(lambda: self.bodies[-1] is not body, timeout=20)
        if reply == "late":
            time.sleep(0.3)
            return saying("já")
        return reply(body) if callable(reply) else reply

    def handler(self):
        api = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send(api.pages.get(self.path, 404))

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                self.send(api._reply(body, dict(self.headers)))

            def send(self, reply):
                if reply == "page":
                    self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Sign in")
                elif reply != "drop":
                    reply = (reply, {}) if isinstance(reply, int) else reply
                    status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
                    self.send_response(status)
                    for name, value in dict(*headers, **{"Content-Type": "application/json"}).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        return Handler
