"""Writes a two-sided model, with its own weights, as ONNX: export.py MODEL FOLDER

One run scores one message. `fast.onnx` has the word vectors as floats, and `small.onnx` at the
model's four bits. bench/pages/peer.js keeps what a chat carries from one run to the next.

  ids          the message's tokens, with a separator between sentences
  spans        0 on the tokens of the message, then of each sentence, and very low elsewhere
  others       sketches: of the message before, zeros, then of this side in each turn, the last zeros
  turns        each turn's two halves, the customer's and the reply's, with a gap for this message
  place        1 at that gap
  later        each turn's two highest cosines with later turns
  is_customer  1 or 0
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

# As in crates/model.
COMPARISONS, SLOTS, GAIN = 3, 251, 4

with safe_open(sys.argv[1], "numpy") as file:
    about = json.loads(file.metadata()["turnlight"])
    stored = {name: file.get_tensor(name) for name in file.keys()}
if not about["config"]["two_sided"] or about["embedding_precision"] != "int4":
    sys.exit("The model must be two-sided, with word vectors of four bits.")

EMBEDDING, HIDDEN = about["config"]["embedding_dim"], about["config"]["hidden_dim"]
ENCODED = 2 * HIDDEN
MEANING, SIGNALS = (stored[f"messages.{head}.bias"].size for head in ("meaning", "signals"))
# A word vector has one more number, which is 1 in the separator alone.
TOKEN = EMBEDDING + 1
SKETCH_PARTS = [TOKEN, SLOTS, MEANING]
FEATURES = 3 * COMPARISONS + SIGNALS + 2
HALF = ENCODED + FEATURES

# The graph has each pair of highest cosines by rank, where the model has them by comparison.
BY_RANK = np.arange(2 * COMPARISONS).reshape(COMPARISONS, 2).T.ravel()


def feature_rows(weights):
    """One side's rows of a weight matrix, in the graph's order and with the model's gain in them."""
    closest, information, rest, last = np.split(weights, [2 * COMPARISONS, 2 * COMPARISONS + 1, FEATURES - 1])
    return np.concatenate([GAIN * closest[BY_RANK], information, GAIN * rest, last])


def turn_rows(gates):
    customer, reply, customer_features, reply_features = np.split(gates, np.cumsum([ENCODED, ENCODED, FEATURES]))
    return np.concatenate([customer, feature_rows(customer_features), reply, feature_rows(reply_features)])


def word_gates(direction):
    """The separator shuts the input and forget gates, so each sentence starts from nothing."""
    shut = np.repeat([[-1e4, -1e4, 0, 0]], HIDDEN, axis=1)
    return np.concatenate([stored[f"words.encoder.{direction}.gates.weight"], shut])


def turn_gates(direction):
    look_ahead = GAIN * stored["look_ahead"][BY_RANK] * (direction == "backward")
    return np.concatenate([turn_rows(stored[f"turns.encoder.{direction}.gates.weight"]), look_ahead])


def in_onnx_order(gates):
    entry, forget, cell, output = np.split(gates, 4, axis=1)
    return np.concatenate([entry, output, forget, cell], axis=1).T


class Graph:
    def __init__(self):
        self.nodes, self.constants = [], []

    def op(self, kind, *inputs, name=None, **attributes):
        name = name or f"n{len(self.nodes)}"
        outputs = [name, f"{name}_indices"] if kind == "TopK" else [name]
        self.nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return name

    def constant(self, values, kind=np.float32):
        self.constants.append(numpy_helper.from_array(np.asarray(values, kind), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def integers(self, *values):
        return self.constant(values, np.int64)

    def weights(self, values):
        """Half precision in the file. The cast is folded away when the session starts."""
        return self.op("Cast", self.constant(values, np.float16), to=TensorProto.FLOAT)

    def reshape(self, rows, *shape):
        return self.op("Reshape", rows, self.integers(*shape))

    def rows(self, matrix, start, end=2**31 - 1, axis=0):
        return self.op("Slice", matrix, self.integers(start), self.integers(end), self.integers(axis))

    def join(self, *parts, **attributes):
        return self.op("Concat", *parts, axis=1, **attributes)

    def dense(self, rows, name):
        return self.op("Gemm", rows, self.weights(stored[f"{name}.weight"]), self.weights(stored[f"{name}.bias"][0]))

    def embed(self, quantised):
        codes = np.pad(stored["embeddings.codes"], [(0, 1), (0, 1)])
        codes[-1, -1] = 1
        scales = np.append(stored["embeddings.scales"], 1)[:, None]
        nibbles = (np.stack([np.arange(256) % 16, np.arange(256) // 16], axis=1) ^ 8) - 8
        if not quantised:
            table = nibbles[codes].reshape(len(codes), -1)[:, :TOKEN] * scales
            return self.op("Gather", self.constant(table), "ids")
        packed = self.op("Cast", self.op("Gather", self.constant(codes, np.uint8), "ids"), to=TensorProto.INT32)
        levels = self.rows(self.reshape(self.op("Gather", self.constant(nibbles), packed), 0, -1), 0, TOKEN, axis=1)
        return self.op("Mul", levels, self.op("Gather", self.weights(scales), "ids"))

    def level(self, name, sequence, gates):
        """The states of a sequence, and a row of their attention logits."""
        def both(matrix):
            return np.stack([in_onnx_order(matrix(direction)) for direction in ("forward", "backward")])

        recurrent = both(lambda direction: stored[f"{name}.encoder.{direction}.recurrent"])
        bias = np.pad(both(lambda direction: stored[f"{name}.encoder.{direction}.gates.bias"])[..., 0], [(0, 0), (0, 4 * HIDDEN)])
        weights = map(self.weights, (both(gates), recurrent, bias))
        states = self.op("LSTM", self.reshape(sequence, 0, 1, -1), *weights, direction="bidirectional", hidden_size=HIDDEN)
        # In a batch of one, the two directions already lie side by side.
        states = self.reshape(states, -1, ENCODED)
        projection = np.concatenate([stored[f"{name}.attention.forward.weight"], stored[f"{name}.attention.backward"]])
        keys = self.op("Gemm", states, self.weights(projection), self.weights(stored[f"{name}.attention.forward.bias"][0]))
        logits = self.op("MatMul", self.op("Tanh", keys), self.weights(stored[f"{name}.attention.context"]))
        return states, self.reshape(logits, 1, -1)

    def sketch(self, embedded, states, vector):
        """A unit vector for each comparison, each in columns of its own, and how much the message says."""
        idf = np.append(stored["embeddings.idf"], 0)
        signs = 1 - 2 * (np.arange(len(idf)) // SLOTS % 2)
        relevance = self.op("Sigmoid", self.reshape(self.dense(states, "messages.content"), 1, -1))
        ids = self.reshape("ids", 1, -1)
        signed = self.op("Mul", self.op("Gather", self.weights(idf * signs), ids), relevance)
        slots = self.op("Mod", ids, self.constant(SLOTS, np.int32))
        wording = self.op("ScatterElements", self.constant(np.zeros((1, SLOTS))), slots, signed, axis=1, reduction="add")
        weights = self.op("Abs", signed)
        parts = self.join(self.op("MatMul", weights, embedded), wording, self.dense(vector, "messages.meaning"))
        apart = self.op("Mul", parts, self.constant(np.repeat(np.eye(COMPARISONS), SKETCH_PARTS, axis=1)))
        total = self.op("Add", self.op("ReduceSum", weights), self.constant(1))
        return self.op("LpNormalization", apart, axis=1), self.op("Add", self.op("Log", total), self.constant(-2))


def export(name, quantised):
    graph = Graph()
    op, rows, join, reshape, two = graph.op, graph.rows, graph.join, graph.reshape, graph.integers(2)

    embedded = graph.embed(quantised)
    states, logits = graph.level("words", embedded, word_gates)
    pooled = op("MatMul", op("Softmax", op("Add", logits, "spans")), states)
    vector = rows(pooled, 0, 1)
    signals = op("Sigmoid", op("ReduceMax", graph.dense(rows(pooled, 1), "messages.signals"), axes=[0]))

    directions, information = graph.sketch(embedded, states, vector)
    cosines = op("Gemm", "others", directions, transB=1)
    closest = reshape(op("TopK", rows(cosines, 1), two, axis=0), 1, -1)
    half = join(vector, closest, information, rows(cosines, 0, 1), signals, graph.constant([[0]]))
    candidates = reshape(op("Mul", rows(cosines, 2), "is_customer"), -1, 1, COMPARISONS)
    later = op("TopK", join("later", candidates), two, axis=1)

    turns = op("Add", "turns", op("Mul", "place", half))
    states, logits = graph.level("turns", join(reshape(turns, 0, -1), reshape(later, 0, -1)), turn_gates)
    latest = reshape(rows(rows(turns, -1), ENCODED, axis=2), 1, -1)
    chat = join(op("MatMul", op("Softmax", logits), states), rows(states, -1), latest)
    pooled_and_last, *features = np.split(stored["output.weight"], [2 * ENCODED, 2 * ENCODED + FEATURES])
    output = np.concatenate([pooled_and_last, *map(feature_rows, features)])
    scores = op("Gemm", chat, graph.weights(output), graph.weights(stored["output.bias"][0]))
    causes = reshape(graph.dense(states, "cause"), 1, -1)

    # Each output costs a crossing into JavaScript, so there is only one.
    sketch = op("ReduceSum", directions, graph.integers(0))
    join(half, sketch, reshape(later, 1, -1), logits, causes, scores, name="result")

    shapes = {
        "spans": ["spans", "tokens"],
        "others": ["others", sum(SKETCH_PARTS)],
        "turns": ["turns", 2, HALF],
        "place": ["turns", 2, 1],
        "later": ["turns", 2, COMPARISONS],
        "is_customer": [1],
    }
    describe = helper.make_tensor_value_info
    inputs = [describe("ids", TensorProto.INT32, ["tokens"])]
    inputs += [describe(name, TensorProto.FLOAT, shape) for name, shape in shapes.items()]
    outputs = [describe("result", TensorProto.FLOAT, [1, "values"])]
    body = helper.make_graph(graph.nodes, "han", inputs, outputs, graph.constants)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, Path(sys.argv[2], name))


export("fast.onnx", quantised=False)
export("small.onnx", quantised=True)
sizes = {"half": HALF, "sketch": sum(SKETCH_PARTS), "later": 2 * COMPARISONS, "separator": len(stored["embeddings.idf"])}
print(json.dumps(sizes))
