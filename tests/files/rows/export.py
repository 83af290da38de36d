"""Has the real Ragas or DeepEval write this folder's files: `python export.py ragas|deepeval`."""

import os
import sys
from pathlib import Path

os.environ |= {"RAGAS_DO_NOT_TRACK": "true", "DEEPEVAL_TELEMETRY_OPT_OUT": "1"}
HERE = Path(__file__).resolve().parent
CONTEXTS = [
    'The mill\'s bridge opened in 1932.\nIt is called "the Long Span", after C:\\new.',
    "Café Müller stands on its north bank, 40\u00a0m away. 🌉",
]
ROWS = [
    ("When did it open?", "The mill's bridge opened in 1932.", CONTEXTS),
    ("Who built it?", "Ann Lee built the bridge, alone.", CONTEXTS[:1]),
]

if sys.argv[1] == "ragas":
    from ragas import EvaluationDataset

    names = ("user_input", "response", "retrieved_contexts")
    dataset = EvaluationDataset.from_list([dict(zip(names, row, strict=True)) for row in ROWS])
    dataset.to_csv(HERE / "ragas.csv")
    dataset.to_jsonl(HERE / "ragas.jsonl")
    dataset.to_pandas().to_json(HERE / "ragas-pandas.json", orient="records")
    dataset.to_pandas().to_csv(HERE / "ragas-pandas.csv")
    dataset.to_hf_dataset().to_csv(HERE / "ragas-datasets.csv")
else:
    from deepeval.dataset import EvaluationDataset, Golden

    goldens = [Golden(input=q, actual_output=a, retrieval_context=found) for q, a, found in ROWS]
    for kind in ("json", "jsonl", "csv"):
        EvaluationDataset(goldens=goldens).save_as(kind, str(HERE), "deepeval")
