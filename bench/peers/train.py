"""The networks and training steps of the presets `default` and `eeap2` in PyTorch, driven over standard input.

The first line gives the model's description and the examples' token ids, and is answered with
PyTorch's version. Each later line names a layout, a thread count and a number of batches, or null
for all, and is answered with their tokens a second. Batches are made before the clock starts.
Targets and repetition features are random, which changes no timing.
"""

import functools
import itertools
import json
import random
import sys
import time

import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_sequence, pad_sequence

setup = json.loads(input())
MODEL = setup["model"]
EMBEDDING, HIDDEN, CLASSES = MODEL["embedding_dim"], MODEL["hidden_dim"], len(MODEL["classes"])
ENCODED = 2 * HIDDEN
KEYS = MODEL.get("attention_dim", ENCODED)

# As in crates/model and crates/train.
LOOK_BACK, LOOK_AHEAD, REASONS, SIGNALS, SIGNALS_IN_CONTEXT, MEANING = 44, 6, 7, 11, 2, 96
BATCH_SIZE, TOKEN_DROPOUT, EMBEDDING_DROPOUT, DROPOUT = (32, 0.5, 0.3, 0.3) if CLASSES else (64, 0.03, 0.15, 0.2)
# How many groups of like length each layout pads its sequences in.
BUCKETS = {"padded": 1, "bucketed": 4}


class Runs:
    """Sequences that lie end to end in the rows of a matrix."""

    def __init__(self, lengths):
        self.lengths = torch.tensor(lengths)
        self.owner = torch.arange(len(lengths)).repeat_interleave(self.lengths)
        self.last = self.lengths.cumsum(0) - 1

    @functools.cache
    def plan(self, layout, backward):
        """The rows of each call of an LSTM, and where each row's state lies in the outputs."""
        runs = sorted(torch.arange(len(self.owner)).split(self.lengths.tolist()), key=len, reverse=True)
        runs = [run.flip(0) if backward else run for run in runs]
        if layout == "packed":
            packed = pack_sequence(runs)
            return packed, packed.data.argsort()
        size = -(-len(runs) // BUCKETS[layout])
        groups = [pad_sequence(list(group), padding_value=-1) for group in itertools.batched(runs, size)]
        rows = torch.cat([group.flatten() for group in groups])
        return [group.clamp(min=0) for group in groups], rows.argsort()[-len(self.owner) :]

    def encode(self, lstm, rows, layout, backward):
        calls, places = self.plan(layout, backward)
        if layout == "packed":
            states = lstm(calls._replace(data=rows.index_select(0, calls.data)))[0].data
        else:
            states = torch.cat([lstm(F.embedding(group, rows))[0].flatten(0, 1) for group in calls])
        return states.index_select(0, places)

    def sum(self, rows):
        return rows.new_zeros(len(self.lengths), rows.shape[1]).index_add(0, self.owner, rows)

    def softmax(self, logits):
        powers = logits.exp()
        return powers / self.sum(powers).index_select(0, self.owner)


def thin(sentence):
    return [token for token in sentence if random.random() >= TOKEN_DROPOUT] or sentence


class Batch:
    def __init__(self, examples):
        messages = [message for example in examples for message in example]
        self.tokens = sum(len(sentence) for message in messages for sentence in message["sentences"])
        thinned = [[thin(sentence) for sentence in message["sentences"]] for message in messages]
        sentences = [sentence for message in thinned for sentence in message]
        self.distinct, self.token_rows = torch.tensor(list(itertools.chain(*sentences))).unique(return_inverse=True)
        self.sentences = Runs([len(sentence) for sentence in sentences])
        self.messages = Runs([sum(map(len, message)) for message in thinned])
        if CLASSES:
            self.moments = Runs([len(example) for example in examples])
            self.classes = torch.randint(CLASSES, (len(examples),))
        else:
            self.add_moments(messages, examples)

    def add_moments(self, messages, chats):
        """A chat is scored after each message. Its turns are then each given by their latest message."""
        rows, moments, customers = itertools.count(), [], []
        for chat in chats:
            turns = []
            for message, row in zip(chat, rows):
                turns = (turns[:-1] if message["isReply"] else turns) + [row]
                moments.append(turns)
                customers.append(customers[-1] if message["isReply"] else row)
        self.moments = Runs([len(turns) for turns in moments])
        self.moment_rows = torch.tensor(list(itertools.chain(*moments)))
        self.customers = torch.tensor(customers)
        self.is_reply = torch.tensor([[float(message["isReply"])] for message in messages])
        self.look_back = torch.rand(len(messages), LOOK_BACK)
        self.look_ahead = torch.rand(len(self.moment_rows), LOOK_AHEAD)
        self.signals = torch.rand(len(self.sentences.lengths), SIGNALS).round()
        self.word_shares = torch.rand(len(self.token_rows), 1)
        self.risks_and_signals = torch.rand(len(moments), 1 + SIGNALS_IN_CONTEXT).round()
        self.reasons = torch.randint(REASONS, (len(moments),))
        self.causes = torch.rand(len(self.moment_rows), 1).round()


class Level(nn.Module):
    def __init__(self, inputs, look_ahead=0):
        super().__init__()
        self.onward, self.backward = nn.LSTM(inputs, HIDDEN), nn.LSTM(inputs + look_ahead, HIDDEN)
        self.keys, self.context = nn.Linear(ENCODED, KEYS), nn.Linear(KEYS, 1, bias=False)

    def forward(self, rows, runs, layout, look_ahead=None):
        """Each row's state and attention logit."""
        with_look_ahead = rows if look_ahead is None else torch.cat([rows, look_ahead], 1)
        halves = runs.encode(self.onward, rows, layout, False), runs.encode(self.backward, with_look_ahead, layout, True)
        states = torch.cat(halves, 1)
        return states, self.context(self.keys(states).tanh())


class Han(nn.Module):
    def __init__(self):
        super().__init__()
        self.table = nn.Embedding(MODEL["vocabulary"], EMBEDDING, sparse=True).requires_grad_(CLASSES > 0)
        self.words = Level(EMBEDDING)

    def read(self, batch, layout):
        embedded = F.dropout(self.table(batch.distinct), EMBEDDING_DROPOUT)
        return self.words(embedded.index_select(0, batch.token_rows), batch.sentences, layout)


class Documents(Han):
    def __init__(self):
        super().__init__()
        self.sentences = Level(ENCODED)
        self.hidden, self.output = nn.Linear(ENCODED, ENCODED), nn.Linear(ENCODED, CLASSES)

    def forward(self, batch, layout):
        states, logits = self.read(batch, layout)
        vectors = F.dropout(batch.sentences.sum(batch.sentences.softmax(logits) * states), DROPOUT)
        states, logits = self.sentences(vectors, batch.moments, layout)
        documents = F.dropout(batch.moments.sum(batch.moments.softmax(logits) * states), DROPOUT)
        return F.cross_entropy(self.output(self.hidden(documents).tanh()), batch.classes, label_smoothing=0.1)


class Chats(Han):
    def __init__(self):
        super().__init__()
        self.signals, self.content, self.meaning = (nn.Linear(ENCODED, outputs) for outputs in (SIGNALS, 1, MEANING))
        self.turns = Level(2 * ENCODED + LOOK_BACK, LOOK_AHEAD)
        self.output = nn.Linear(2 * ENCODED + LOOK_BACK, 1 + SIGNALS_IN_CONTEXT + REASONS)
        self.cause = nn.Linear(ENCODED, 1)

    def forward(self, batch, layout):
        states, logits = self.read(batch, layout)
        signals = self.signals(batch.sentences.sum(batch.sentences.softmax(logits) * states))
        word_attention = batch.messages.softmax(logits)
        vectors = batch.messages.sum(word_attention * states)
        # A user's chats have no labels for these two, so they feed only the repetition features.
        with torch.no_grad():
            self.content(states)
            self.meaning(vectors)

        vectors = F.dropout(vectors, DROPOUT)
        turns = torch.cat([vectors.index_select(0, batch.customers), vectors * batch.is_reply, batch.look_back], 1)
        states, logits = self.turns(turns.index_select(0, batch.moment_rows), batch.moments, layout, batch.look_ahead)
        attention = batch.moments.softmax(logits)
        chats = torch.cat([batch.moments.sum(attention * states), states.index_select(0, batch.moments.last)], 1)
        scores = self.output(torch.cat([F.dropout(chats, DROPOUT), batch.look_back], 1))
        return (
            F.binary_cross_entropy_with_logits(signals, batch.signals)
            - (batch.word_shares * word_attention.log()).mean()
            + F.binary_cross_entropy_with_logits(scores[:, :-REASONS], batch.risks_and_signals)
            + F.cross_entropy(scores[:, -REASONS:], batch.reasons)
            + F.binary_cross_entropy_with_logits(self.cause(states), batch.causes)
            - (batch.causes * attention.log()).mean()
        )


def tokens_a_second(layout, threads, batches):
    torch.set_num_threads(threads)
    chosen = all_batches[:batches]
    for batch, backward in itertools.product(chosen, (False, True)):
        batch.sentences.plan(layout, backward)
        batch.moments.plan(layout, backward)
    model = Documents() if CLASSES else Chats()
    dense = [weights for weights in model.parameters() if weights is not model.table.weight]
    optimisers = [torch.optim.AdamW(dense, lr=3e-3, weight_decay=0.05, fused=True)]
    if CLASSES:
        optimisers.append(torch.optim.Adagrad(model.table.parameters(), lr=0.03))
    start = time.perf_counter()
    for batch in chosen:
        model.zero_grad()
        model(batch, layout).backward()
        nn.utils.clip_grad_norm_(dense, 1.0, foreach=True)
        for optimiser in optimisers:
            optimiser.step()
    return sum(batch.tokens for batch in chosen) / (time.perf_counter() - start)


torch.set_flush_denormal(True)
torch.sparse.check_sparse_tensor_invariants.disable()
random.seed(1)
random.shuffle(setup["examples"])
all_batches = [Batch(examples) for examples in itertools.batched(setup["examples"], BATCH_SIZE)]
print(json.dumps(torch.__version__), flush=True)
for line in sys.stdin:
    print(tokens_a_second(**json.loads(line)), flush=True)
