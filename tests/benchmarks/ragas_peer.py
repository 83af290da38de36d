"""Scores each row of a file with Ragas's faithfulness metric: `ragas_peer.py URL ROWS`."""

import asyncio
import json
import sys
from pathlib import Path

from openai import AsyncOpenAI
from ragas.llms import llm_factory
from ragas.metrics.collections import Faithfulness


async def main(url, path):
    client = AsyncOpenAI(base_url=url, api_key="none")
    metric = Faithfulness(llm=llm_factory("test-model", client=client))
    for row in map(json.loads, Path(path).read_text().splitlines()):
        contexts = [document["text"] for document in row["documents"]]
        score = await metric.ascore(row["question"], row["text"], contexts)
        assert score.value == 1


asyncio.run(main(*sys.argv[1:]))
