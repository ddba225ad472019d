"""The same networks and training step in PyTorch, driven over standard input.

The first line gives the sizes and each chat's token ids, and is answered with PyTorch's version.
Each later line names a preset, a layout and a thread count, and is answered with one epoch's
tokens a second. Batches and repetition features are made before the clock starts; targets and
features are random, which changes no timing.
"""

import json
import random
import sys
import time

import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

# As in crates/model and crates/train.
LOOK_BACK, LOOK_AHEAD, REASONS, MOST_PREFIXES = 5, 4, 5, 48
BATCH_SIZE, TOKEN_DROPOUT, DROPOUT = 64, 0.03, 0.2

setup = json.loads(input())
EMBEDDING, HIDDEN = setup["embedding"], setup["hidden"]
ENCODED = 2 * HIDDEN
TABLE = torch.randn(setup["vocabulary"], EMBEDDING) * 0.1


class Runs:
    """Sequences of row numbers, padded with time first, which is the LSTM's own layout."""

    def __init__(self, runs):
        self.lengths = torch.tensor([len(run) for run in runs])
        self.rows = pad_sequence([torch.tensor(list(run)) for run in runs])
        self.padding = (torch.arange(len(self.rows))[:, None] >= self.lengths)[..., None]

    def gather(self, table):
        return F.embedding(self.rows, table)

    def encode(self, lstm, padded, packed):
        if not packed:
            return lstm(padded)[0]
        return pad_packed_sequence(lstm(pack_padded_sequence(padded, self.lengths, enforce_sorted=False))[0])[0]


class Batch:
    def __init__(self, chats):
        turns = [turn for chat in chats for turn in chat]
        self.tokens = sum(map(len, turns))
        thinned = [[token for token in turn if random.random() >= TOKEN_DROPOUT] or turn for turn in turns]
        self.words = Runs(thinned)
        self.distinct, self.words.rows = self.words.rows.unique(return_inverse=True)
        whole, prefixes, forward_states = [], [], []
        for column, chat in enumerate(chats):
            first = whole[-1].stop if whole else 0
            whole.append(range(first, first + len(chat)))
            for length in range(len(chat), 0, -((len(chat) + MOST_PREFIXES - 1) // MOST_PREFIXES)):
                prefixes.append(whole[-1][:length][::-1])
                forward_states.append([step * len(chats) + column for step in reversed(range(length))])
        self.chats, self.prefixes, self.forward_states = Runs(whole), Runs(prefixes), Runs(forward_states)
        self.look_back = torch.rand(len(turns), LOOK_BACK)
        self.look_ahead = torch.rand(*self.prefixes.rows.shape, LOOK_AHEAD)
        self.labels = torch.rand(len(chats), 1).round()
        self.risks = torch.rand(len(prefixes)).round()
        self.reasons = torch.randint(REASONS, (len(prefixes),))
        self.causes = torch.rand(self.prefixes.padding.shape).round()
        self.cause_weights = (~self.prefixes.padding).float()


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.keys, self.context = nn.Linear(ENCODED, ENCODED), nn.Linear(ENCODED, 1, bias=False)

    def forward(self, states, runs):
        logits = self.context(self.keys(states).tanh()).masked_fill(runs.padding, -1e9)
        return F.dropout((logits.softmax(0) * states).sum(0), DROPOUT)


class Han(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.LSTM(EMBEDDING, HIDDEN, bidirectional=True)
        self.word_attention, self.turn_attention = Attention(), Attention()

    def turn_vectors(self, batch, packed):
        embedded = batch.words.gather(F.dropout(TABLE[batch.distinct], DROPOUT))
        return self.word_attention(batch.words.encode(self.words, embedded, packed), batch.words)


class Paper(Han):
    def __init__(self):
        super().__init__()
        self.turns, self.output = nn.LSTM(ENCODED, HIDDEN, bidirectional=True), nn.Linear(ENCODED, 1)

    def forward(self, batch, packed):
        states = batch.chats.encode(self.turns, batch.chats.gather(self.turn_vectors(batch, packed)), packed)
        return F.binary_cross_entropy_with_logits(self.output(self.turn_attention(states, batch.chats)), batch.labels)


class Default(Han):
    """A loss on every prefix. The forward direction runs once a chat, and only the backward one once a prefix."""

    def __init__(self):
        super().__init__()
        self.onward = nn.LSTM(ENCODED + LOOK_BACK, HIDDEN)
        self.backward = nn.LSTM(ENCODED + LOOK_BACK + LOOK_AHEAD, HIDDEN)
        self.output, self.cause = nn.Linear(ENCODED, 1 + REASONS), nn.Linear(ENCODED, 1)

    def forward(self, batch, packed):
        turns = torch.cat([self.turn_vectors(batch, packed), batch.look_back], 1)
        onward = batch.chats.encode(self.onward, batch.chats.gather(turns), packed)
        reversed_turns = torch.cat([batch.prefixes.gather(turns), batch.look_ahead], 2)
        backward = batch.prefixes.encode(self.backward, reversed_turns, packed)
        states = torch.cat([batch.forward_states.gather(onward.flatten(0, 1)), backward], 2)
        scores = self.output(self.turn_attention(states, batch.prefixes))
        return (
            F.binary_cross_entropy_with_logits(scores[:, 0], batch.risks)
            + F.cross_entropy(scores[:, 1:], batch.reasons)
            + F.binary_cross_entropy_with_logits(self.cause(states), batch.causes, batch.cause_weights)
        )


def epoch(preset, layout, threads):
    torch.set_num_threads(threads)
    model = {"paper": Paper, "default": Default}[preset]()
    optimiser = torch.optim.AdamW(model.parameters(), lr=4e-3, weight_decay=0.05, fused=True)
    start = time.perf_counter()
    for batch in batches:
        optimiser.zero_grad()
        model(batch, layout == "packed").backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
        optimiser.step()
    return sum(batch.tokens for batch in batches) / (time.perf_counter() - start)


torch.set_flush_denormal(True)
random.seed(1)
shuffled = random.sample(setup["chats"], len(setup["chats"]))
batches = [Batch(shuffled[first : first + BATCH_SIZE]) for first in range(0, len(shuffled), BATCH_SIZE)]
print(json.dumps(torch.__version__), flush=True)
for line in sys.stdin:
    print(epoch(**json.loads(line)), flush=True)
