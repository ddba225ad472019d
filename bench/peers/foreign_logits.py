"""Prints turn-attention logits for `turnlight switches`, from a model that is not Turnlight's.

DistilBERT, tuned for sentiment, reads each prefix of a chat. A turn's logit is the logarithm of
the attention that the classifier's token pays to the turn's words in the last layer.
"""

import json
import sys

import torch
from transformers import AutoModel, AutoTokenizer

NAME = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModel.from_pretrained(NAME, attn_implementation="eager")


def logits(turns: list[list[int]]) -> list[float]:
    tokens = [tokenizer.cls_token_id, *(token for turn in turns for token in turn), tokenizer.sep_token_id]
    with torch.no_grad():
        last_layer = model(torch.tensor([tokens]), output_attentions=True).attentions[-1]
    attention = last_layer[0, :, 0, 1:-1].mean(0)
    return [round(words.sum().log().item(), 4) for words in attention.split([len(turn) for turn in turns])]


for line in sys.stdin:
    chat = json.loads(line)
    texts = [turn["text"] for turn in chat["turns"] if turn["role"] == "customer"]
    turns = tokenizer(texts, add_special_tokens=False).input_ids
    print(json.dumps({"id": chat["id"], "logits": [logits(turns[:count]) for count in range(1, len(turns) + 1)]}))
