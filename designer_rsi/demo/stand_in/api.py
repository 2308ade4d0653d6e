"""The Messages API and Message Batches on loopback, answered by rules."""

import base64
import json
import random
import re
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from designer_rsi.demo.stand_in import author, critic, designer
from designer_rsi.demo.stand_in.critic import Data
from evolution.config import Endpoint
from evolution.models.budget import most_input

KEY = "stand-in"
# Each task is known by a field that only its answer has.
TASKS: dict[str, tuple[str, Callable[[Data], Data]]] = {
    "grade": ("requirements", critic.grade),
    "attribute": ("causes", critic.attribute),
    "judge": ("better", critic.judge),
    "review": ("only_design_craft", critic.review),
    "edit": ("section", author.edit),
    "write": ("steps", author.write),
    "guide": ("body", author.guide),
    "describe": ("description", author.describe),
    "example": ("example_json", author.example),
    "briefs": ("briefs", author.briefs),
}


class StandIn(ThreadingHTTPServer):
    """`slip` is how often the solver makes a stray mistake, and `flip` how often the grader gets it backwards."""

    request_queue_size = 64

    def __init__(self, slip: float = 0, flip: float = 0, seed: int = 0) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.slip, self.flip, self.chance = slip, flip, random.Random(seed)
        self.tasks, self.batches = {name: rule for name, (_, rule) in TASKS.items()}, dict[str, list[Data]]()
        self.endpoint = Endpoint(f"http://127.0.0.1:{self.server_port}", KEY)

    def respond(self, request: Data) -> tuple[int, Data | bytes]:
        return 200, self.message(request)

    def message(self, request: Data) -> Data:
        if schema := answer_schema(request):
            content = request["messages"][0]["content"]
            blocks: list[Data] = [{"text": content}] if isinstance(content, str) else content
            *pictures, text = blocks
            jpegs = [base64.b64decode(picture["source"]["data"]) for picture in pictures]
            answer = self.answer(schema, text["text"], jpegs)
            call, said = ("answer", answer) if "tools" in request else None, json.dumps(answer)
        else:
            call, said = designer.next_call(request["messages"], self.slip, self.chance), "The design is done."
        block: Data = {"type": "text", "text": said}
        if call:
            block = {"type": "tool_use", "id": f"toolu_{secrets.token_hex(8)}", "name": call[0], "input": call[1]}
        return {
            "id": f"msg_{secrets.token_hex(8)}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [block],
            "stop_reason": "tool_use" if call else "end_turn",
            "usage": {
                "input_tokens": most_input(request) // 4,
                "output_tokens": min(request["max_tokens"], most_input(block) // 4),
            },
        }

    def answer(self, schema: Data, text: str, jpegs: list[bytes]) -> Data:
        task = next(name for name, (field, _) in TASKS.items() if field in schema["properties"])
        data = json.loads(re.findall(r"<data>(\{.*?)</data>", text, re.DOTALL)[0]) | {"jpegs": jpegs}
        answer = self.tasks[task](data)
        if task == "grade" and self.chance.random() < self.flip:
            answer["requirements"] = [each | {"met": not each["met"]} for each in answer["requirements"]]
        if "weaknesses" in schema["properties"]:
            answer = {"subject": critic.deliverable(data["brief"]), "weaknesses": critic.weaknesses(data)} | answer
        return answer

    def batch(self, name: str) -> Data:
        results = f"{self.endpoint.url}/v1/messages/batches/{name}/results"
        return {"id": name, "type": "message_batch", "processing_status": "ended", "results_url": results}

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError | json.JSONDecodeError):  # the client was stopped midway
            super().handle_error(request, client_address)


def answer_schema(request: Data) -> Data | None:
    """None for a request that asks for a design."""
    offered = [tool["input_schema"] for tool in request.get("tools", ()) if tool["name"] == "answer"]
    schema: Data | None = request.get("output_config", {}).get("format", {}).get("schema")
    return next(iter(offered), schema)


class Handler(BaseHTTPRequestHandler):
    server: StandIn
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if KEY not in (self.headers["x-api-key"], self.headers.get("authorization", "").removeprefix("Bearer ")):
            self.answer(401, {"type": "error", "error": {"type": "authentication_error", "message": "invalid key"}})
        elif self.path.endswith("/batches"):
            self.server.batches[name := f"msgbatch_{secrets.token_hex(8)}"] = request["requests"]
            self.answer(200, self.server.batch(name))
        else:
            self.answer(*self.server.respond(request))

    def do_GET(self) -> None:
        name, *results = self.path.removeprefix("/v1/messages/batches/").split("/")
        lines = (
            {
                "custom_id": entry["custom_id"],
                "result": {"type": "succeeded", "message": self.server.message(entry["params"])},
            }
            for entry in self.server.batches[name]
        )
        self.answer(200, "\n".join(map(json.dumps, lines)).encode() if results else self.server.batch(name))

    def answer(self, status: int, body: Data | bytes) -> None:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serving(stand_in: StandIn) -> Iterator[Endpoint]:
    with stand_in:
        threading.Thread(target=stand_in.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield stand_in.endpoint
        finally:
            stand_in.shutdown()
