"""What a team would pick in place of Turnlight: an off-the-shelf sentiment model. sentiment.py FILE...

A chat's score is the highest negative sentiment of any customer turn, and it escalates from 0.5.
"""

import json
import sys
from pathlib import Path

from sklearn.metrics import f1_score, roc_auc_score
from transformers import pipeline

classifier = pipeline("sentiment-analysis", "distilbert/distilbert-base-uncased-finetuned-sst-2-english")


def negativity(texts: list[str]) -> dict[str, float]:
    """How much more negative than positive each text is, as a logit, since probabilities round to 1."""
    texts = sorted(set(texts), key=len)
    results = classifier(texts, batch_size=32, truncation=True, top_k=None, function_to_apply="none")
    logits = ({entry["label"]: entry["score"] for entry in result} for result in results)
    return {text: logit["NEGATIVE"] - logit["POSITIVE"] for text, logit in zip(texts, logits)}


print("| Set | AUC | F1 | False alarms |\n|---|--:|--:|--:|")
for path in map(Path, sys.argv[1:]):
    chats = [json.loads(line) for line in path.open()]
    turns = [[turn["text"] for turn in chat["turns"] if turn["role"] == "customer"] for chat in chats]
    scores = negativity([text for texts in turns for text in texts])
    peaks = [max(scores[text] for text in texts) for texts in turns]
    labels = [chat["escalate"] for chat in chats]
    calm = [peak >= 0 for peak, label in zip(peaks, labels) if not label]
    auc, f1 = roc_auc_score(labels, peaks), f1_score(labels, [peak >= 0 for peak in peaks])
    print(f"| {path.stem.removeprefix('test-')} | {auc:.2f} | {f1:.2f} | {sum(calm) / len(calm):.0%} |", flush=True)
