"""PyTorch with `transformers` in float32, speaking the lines of the `classify` example."""

import json
import sys
import time

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

folder, batch = sys.argv[1], int(sys.argv[2])
tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()
labels = [label.lower() for _, label in sorted(model.config.id2label.items())]


@torch.inference_mode()
def classify(pairs):
    texts = [[pair[part] for pair in pairs] for part in ("premise", "hypothesis")]
    logits = model(**tokenizer(*texts, padding=True, return_tensors="pt")).logits
    return logits.softmax(-1)[:, labels.index("entailment")].tolist()


for line in sys.stdin:
    pairs, began = json.loads(line), time.perf_counter()
    found = [p for at in range(0, len(pairs), batch) for p in classify(pairs[at : at + batch])]
    print(json.dumps({"seconds": time.perf_counter() - began, "probabilities": found}), flush=True)
