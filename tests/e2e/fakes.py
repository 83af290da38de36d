"""Model providers and Wikipedia on one loopback port, speaking their real wire formats.

Each test makes a `Case`, whose `word` it puts in the text that it sends. The fakes find that word
in a request and answer as the case says, so one deployment serves every test.
"""

import copy
import html
import json
import math
import re
import secrets
import string
import threading
import time
import urllib.parse
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from indexes import SERVICES, Indexes

SOURCES = ",".join(["wikipedia", *SERVICES])
PATIENCE = 240
SENTENCE = re.compile(r"^\[(P\d+\.\d+)\] (.*)$", re.MULTILINE)
CLAIM = re.compile(r"^\[(D\d+)\] (.*)$", re.MULTILINE)
WORD = re.compile(r"zq[a-z]{14}")


@dataclass
class Request:
    service: str
    stage: str
    key: str | None
    prompt: str
    raw: str
    peer_port: int
    focus: str | None = None
    memo: dict = field(default_factory=dict)

    @cached_property
    def claims(self):
        """A sitting's sentences, by id."""
        return dict(CLAIM.findall(self.prompt))

    @cached_property
    def sentences(self):
        """The sentences shown to a model, by id."""
        return dict(SENTENCE.findall(self.prompt))

    @property
    def claim(self):
        """The lone claim, or the sentence of a sitting that a script is asked about."""
        if self.claims:
            return self.claims[self.focus or min(self.claims)]
        return re.search(r"(?s)<claim-\w+>\n(.*?)\n</claim-", self.prompt)[1]

    def citing(self, text):
        return [id for id, sentence in self.sentences.items() if text in sentence]


@dataclass
class HttpError:
    status: int
    message: str = "The request failed."
    code: str = "error"
    headers: dict = field(default_factory=dict)


def throttle(seconds):
    return HttpError(429, "Rate limit reached.", "rate_limit_exceeded", {"Retry-After": seconds})


class Meter:
    """A limit on requests a minute, which refills evenly and shows in OpenAI's headers."""

    def __init__(self, limit):
        self.limit, self.refused = limit, 0
        self._left, self._at, self._lock = limit, time.monotonic(), threading.Lock()

    def take(self):
        """The headers of the answer, and the refusal if there is one."""
        with self._lock:
            now = time.monotonic()
            self._left = min(self.limit, self._left + (now - self._at) * self.limit / 60)
            self._at, refusal = now, None
            if self._left >= 1:
                self._left -= 1
            else:
                self.refused += 1
                refusal = throttle(math.ceil((1 - self._left) * 60 / self.limit))
            stated = {"limit": self.limit, "remaining": int(self._left)}
            return {f"x-ratelimit-{name}-requests": n for name, n in stated.items()}, refusal


class Case:
    """`script` maps a stage, or "wikipedia", to a function of the request and the usual reply.

    In a sitting, the one for "judge" is asked about each sentence, and then the one for "sitting"
    about the whole reply.
    """

    def __init__(self, word=None):
        letters = (secrets.choice(string.ascii_lowercase) for _ in range(14))
        self.word = word or "zq" + "".join(letters)
        self.claim = f"The {self.word} footbridge reopened in March 2024."
        self.evidence = f"After repairs, the {self.word} footbridge reopened on 9 March 2024."
        self.concept = {
            "concept_name": "Tool library",
            "concept_description": f"Neighbours in {self.word} lend each other tools by an app.",
        }
        self.script = {}
        self.meter = None
        self.requests = []
        self._gates = []

    def seen(self, stage):
        return [request for request in self.requests if request.stage == stage]

    def hold(self, stage):
        """Keeps a stage's reply back until the gate that this returns is opened."""
        gate = Gate()
        self._gates.append(gate)
        self.script[stage] = gate
        return gate

    def close(self):
        for gate in self._gates:
            gate.open()

    def answer(self, request):
        self.requests.append(request)
        if request.stage != "judge" or not request.claims:
            return self._scripted(request.stage, request, self.usual(request))
        rulings = []
        for id in request.claims:
            one = copy.copy(request)
            one.focus = id
            ruling = self._scripted("judge", one, self.usual(one))
            if not isinstance(ruling, dict):
                return ruling
            rulings.append({"sentence": id} | ruling)
        return self._scripted("sitting", request, {"rulings": rulings})

    def judged(self):
        """Each claim that a judge was asked about."""
        asked = self.seen("judge")
        return [claim for own in asked for claim in own.claims.values() or [own.claim]]

    def _scripted(self, name, request, usual):
        return self.script.get(name, lambda _, reply: reply)(request, usual)

    def usual(self, request):
        seat = {"recommendation": f"The view of {request.stage}.", "confidence": 0.8}
        match request.stage:
            case "wikipedia":
                return f"The {self.word} river is short.\n{self.evidence}"
            case "probe":
                return {"ok": True}
            case "search":
                return {"queries": [{"tool": "search_web", "query": f"{self.word} footbridge"}]}
            case "judge":
                return judgement("true", supporting=request.citing(self.evidence))
            case "X":
                scores = {"innovation_score": 8, "strategic_value": 8}
                return finding("opportunity", "Idle tools are plentiful.") | scores | seat
            case "Z":
                flags = {"z_protocol_compliance": True, "veto_triggered": False, "veto_reason": ""}
                concern = finding("concern", "Loans reveal who is away.")
                return concern | {"ethics_score": 9} | flags | seat
            case "CS":
                weakness = finding("vulnerability", "Accounts can be taken over.")
                return weakness | {"security_score": 7} | seat


class Gate:
    def __init__(self):
        self._reached = threading.Event()
        self._opened = threading.Event()

    def __call__(self, _request, reply):
        self._reached.set()
        return reply if self._opened.wait(PATIENCE) else HttpError(400, "The gate never opened.")

    def wait_until_reached(self):
        assert self._reached.wait(PATIENCE), "the stage never called its model"

    def open(self):
        self._opened.set()


def judgement(verdict, supporting=(), refuting=(), follow_up=(), problems=()):
    return {
        "supporting": list(supporting),
        "refuting": list(refuting),
        "problems": list(problems),
        "summary": "The passages were compared with the claim.",
        "checkable": True,
        "verdict": verdict,
        "confidence": 0.9,
        "follow_up": [{"tool": "search_web", "query": query} for query in follow_up],
    }


NO_CLAIM = judgement("inconclusive") | {"checkable": False}


def finding(kind, text):
    return {"findings": [{"kind": kind, "severity": "medium", "text": text, "sentences": []}]}


class Fakes(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.cases = {}
        self.articles = {}
        self.indexes = Indexes()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def new_case(self):
        case = Case()
        self.cases[case.word] = case
        return case

    def case_in(self, text):
        return next(filter(None, map(self.cases.get, WORD.findall(text))), None)

    @property
    def settings(self):
        origin = f"http://127.0.0.1:{self.server_port}"
        return self.indexes.settings | {
            "TRIBUNAL_OPENAI_URL": f"{origin}/openai/v1",
            "TRIBUNAL_ANTHROPIC_URL": f"{origin}/anthropic/v1",
            "TRIBUNAL_GEMINI_URL": f"{origin}/gemini/v1beta",
            "TRIBUNAL_BEDROCK_URL": f"{origin}/bedrock",
            "TRIBUNAL_WIKIPEDIA_URL": origin,
            # Without a contact, Wikipedia is asked only ten times a minute.
            "TRIBUNAL_CONTACT": "tests@example.org",
        }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        text = self.rfile.read(int(self.headers["Content-Length"])).decode()
        wire = next((wire for wire in WIRES if re.fullmatch(wire.path, self.path)), None)
        case = self.server.case_in(text)
        if wire is None or case is None:
            return self._send(404, {"error": {"message": "No such path or case."}})
        key, prompt, schema = wire.read(self.headers, json.loads(text))
        request = self._request(wire.name, stage_of(schema), key, prompt, text)
        limits, refusal = case.meter.take() if case.meter else ({}, None)
        reply = refusal or case.answer(request)
        if isinstance(reply, HttpError):
            error = {"message": reply.message, "type": reply.code, "code": reply.code}
            return self._send(reply.status, wire.error(error), limits | reply.headers)
        self._send(200, wire.write(json.dumps(reply)), limits)

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        query = dict(urllib.parse.parse_qsl(url.query))
        if url.path != "/w/api.php":
            self._send(404, {})
        elif query.get("list") == "search":
            self._search(query["srsearch"])
        else:
            self._send(200, {"parse": self.server.articles[query["pageid"]]})

    def _search(self, terms):
        case = self.server.case_in(terms)
        text = case and case.answer(self._request("wikipedia", "wikipedia", None, terms, ""))
        if isinstance(text, HttpError):
            return self._send(text.status, {})
        hits = []
        if text:
            id = abs(hash(text)) % 10**12
            page = {"pageid": id, "ns": 0, "title": f"Article {id}"}
            paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines())
            self.server.articles[str(id)] = page | {"text": {"*": f"<div>{paragraphs}</div>"}}
            hits.append(page | {"snippet": "", "timestamp": "2025-01-02T03:04:05Z"})
        self._send(200, {"query": {"searchinfo": {"totalhits": len(hits)}, "search": hits}})

    def _request(self, service, stage, key, prompt, body):
        raw = f"{self.requestline}\n{self.headers}\n{body}"
        return Request(service, stage, key, prompt, raw, self.client_address[1])

    def _send(self, status, body, headers=None):
        data = json.dumps(body).encode()
        # A caller that was cancelled or crashed has hung up.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            for name, value in (headers or {}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


def stage_of(schema):
    telltales = {
        "ok": "probe",
        "rulings": "judge",
        "queries": "search",
        "verdict": "judge",
        "innovation_score": "X",
        "ethics_score": "Z",
        "security_score": "CS",
    }
    return next(stage for name, stage in telltales.items() if name in schema["properties"])


def joined(content):
    """What is to be cached comes as a part of its own."""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


class Wire:
    def error(self, error):
        return {"error": error}


class OpenAi(Wire):
    name = "openai"
    path = "/openai/v1/chat/completions"

    def read(self, headers, body):
        key = headers.get("Authorization", "").removeprefix("Bearer ")
        schema = body["response_format"]["json_schema"]["schema"]
        return key, joined(body["messages"][1]["content"]), schema

    def write(self, text):
        message = {"role": "assistant", "content": text}
        return {
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 80, "completion_tokens": 20, "total_tokens": 100},
        }


class Anthropic(Wire):
    name = "anthropic"
    path = "/anthropic/v1/messages"

    def read(self, headers, body):
        schema = body["output_config"]["format"]["schema"]
        return headers["x-api-key"], joined(body["messages"][0]["content"]), schema

    def write(self, text):
        return {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": text}],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 80, "output_tokens": 20},
        }


class Gemini(Wire):
    name = "gemini"
    path = "/gemini/v1beta/models/[^/]+:generateContent"

    def read(self, headers, body):
        schema = body["generationConfig"]["responseJsonSchema"]
        return headers["x-goog-api-key"], body["contents"][0]["parts"][0]["text"], schema

    def write(self, text):
        content = {"role": "model", "parts": [{"text": text}]}
        return {
            "candidates": [{"content": content, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 80, "candidatesTokenCount": 20},
        }


class Bedrock(Wire):
    name = "bedrock"
    path = "/bedrock/model/[^/]+/converse"

    def read(self, headers, body):
        schema = body["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"]
        prompt = joined(body["messages"][0]["content"])
        return headers["Authorization"], prompt, json.loads(schema)

    def write(self, text):
        return {
            "output": {"message": {"role": "assistant", "content": [{"text": text}]}},
            "stopReason": "end_turn",
            "usage": {"inputTokens": 80, "outputTokens": 20, "totalTokens": 100},
        }

    def error(self, error):
        return {"message": error["message"]}


WIRES = (OpenAi(), Anthropic(), Gemini(), Bedrock())
