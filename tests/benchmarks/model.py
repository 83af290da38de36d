"""A model that answers after the milliseconds in its URL, and a SearXNG that answers at once.

A delay can be a range, such as 1000-1300.
The tests' fakes take a thread for each request, which would be slower than what is measured.
"""

import asyncio
import json
import random
import re
import sys
from collections import deque
from os.path import commonprefix

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from fakes import Case, OpenAi, Request, stage_of

CASE = Case("zqbenchmarkbridge")
DICE = random.Random(0)
LAST_BODY = {}
USED = {"calls": 0, "bytes": 0, "cached": 0}
# The last few prompts that were answered. Providers cache an opening of 1,024 tokens or more.
ANSWERED, LEAST_CACHED = deque(maxlen=4), 4096


async def complete(request):
    least, _, most = request.path_params["delay"].partition("-")
    delay = DICE.uniform(int(least), int(most or least)) / 1000
    answer_at = asyncio.get_running_loop().time() + delay
    text = (await request.body()).decode()
    body = json.loads(text)
    USED["calls"] += 1
    USED["bytes"] += len(text.encode())
    if "json_schema" in body.get("response_format", {}):
        key, prompt, schema = OpenAi().read(request.headers, body)
        stage = "extract" if "claims" in schema["properties"] else stage_of(schema)
        LAST_BODY[stage] = text
        reply = for_tribunal(Request("openai", stage, key, prompt, "", 0))
        whole = json.dumps(schema) + body["messages"][0]["content"] + prompt
        shared = max((len(commonprefix([whole, own])) for own in ANSWERED), default=0)
        USED["cached"] += shared if shared >= LEAST_CACHED else 0
        asyncio.get_running_loop().call_at(answer_at, ANSWERED.append, whole)
    else:
        reply = for_ragas(body["messages"][-1]["content"])
    response = JSONResponse(OpenAi().write(json.dumps(reply)))
    await asyncio.sleep(answer_at - asyncio.get_running_loop().time())
    return response


def for_tribunal(request):
    if request.stage == "extract":
        # Only the earlier release that `drafts` compares with asks this.
        return {"claims": [{"claim": s, "sentences": [id]} for id, s in request.sentences.items()]}
    usual = CASE.usual(request)
    if request.stage == "judge" and request.claims:
        return {"rulings": [{"sentence": id} | usual for id in request.claims]}
    return usual


def for_ragas(prompt):
    """One statement for each sentence."""
    given = json.JSONDecoder().raw_decode(prompt[prompt.rindex("input: {") + len("input: ") :])[0]
    if "answer" in given:
        return {"statements": re.split(r"(?<=[.!?])\s+|\n+", given["answer"].strip())}
    found = [{"statement": own, "reason": "Stated.", "verdict": 1} for own in given["statements"]]
    return {"statements": found}


async def used(_request):
    """Since this was last asked."""
    response = JSONResponse(USED)
    USED.update(calls=0, bytes=0, cached=0)
    ANSWERED.clear()
    return response


async def search(_request):
    others = [f"Survey {n} of the {CASE.word} footbridge counted {n} lamps." for n in range(2, 11)]
    hits = [
        {"title": f"Page {n}", "url": f"https://site{n}.example/bridge", "content": text}
        for n, text in enumerate([CASE.evidence, *others])
    ]
    return JSONResponse({"results": hits, "unresponsive_engines": []})


async def last_bodies(_request):
    return JSONResponse(LAST_BODY)


if __name__ == "__main__":
    routes = [
        Route("/{delay}/chat/completions", complete, methods=["POST"]),
        Route("/search", search),
        Route("/used", used),
        Route("/last", last_bodies),
    ]
    app, port = Starlette(routes=routes), int(sys.argv[1])
    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning", timeout_keep_alive=600)
