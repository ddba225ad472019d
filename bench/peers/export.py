"""Writes the plain HAN as ONNX, for onnxruntime-web: export.py FOLDER VOCABULARY EMBEDDING HIDDEN

One run reads a new turn's token ids and the earlier turns' cached vectors. Weights are random,
which changes no timing. `fast.onnx` has a float embedding table, and `small.onnx` an int8 one.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

folder = Path(sys.argv[1])
vocabulary, embedding, hidden = map(int, sys.argv[2:])
encoded = 2 * hidden


class Graph:
    def __init__(self):
        self.nodes, self.constants = [], []
        self.random = np.random.default_rng(1)

    def op(self, kind, *inputs, name=None, **attributes):
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, values):
        self.constants.append(numpy_helper.from_array(values, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def weights(self, *shape):
        """Half precision in the file. The cast is folded away when the session starts."""
        values = self.random.normal(0, 0.1, shape).astype(np.float16)
        return self.op("Cast", self.constant(values), to=TensorProto.FLOAT)

    def reshape(self, rows, *shape):
        return self.op("Reshape", rows, self.constant(np.array(shape, np.int64)))

    def embed(self, ids, quantised):
        if not quantised:
            return self.op("Gather", self.weights(vocabulary, 1, embedding), ids)
        table = self.random.normal(0, 0.1, (vocabulary, 1, embedding))
        scales = np.abs(table).max(axis=2, keepdims=True) / 127
        rows = self.op("Gather", self.constant(np.round(table / scales).astype(np.int8)), ids)
        scale = self.op("Gather", self.constant(scales.astype(np.float32)), ids)
        return self.op("Mul", self.op("Cast", rows, to=TensorProto.FLOAT), scale)

    def level(self, sequence, inputs):
        """The pooled vector and the attention logits of a sequence shaped [length, 1, inputs]."""
        gates = 4 * hidden
        weights = self.weights(2, gates, inputs), self.weights(2, gates, hidden), self.weights(2, 2 * gates)
        states = self.op("LSTM", sequence, *weights, direction="bidirectional", hidden_size=hidden)
        # In a batch of one, the two directions already lie side by side.
        states = self.reshape(states, -1, encoded)
        keys = self.op("Tanh", self.op("Gemm", states, self.weights(encoded, encoded), self.weights(encoded)))
        logits = self.reshape(self.op("MatMul", keys, self.weights(encoded, 1)), 1, -1)
        return self.op("MatMul", self.op("Softmax", logits), states), logits


def export(name, quantised):
    graph = Graph()
    vector, _ = graph.level(graph.embed("ids", quantised), embedding)
    turns = graph.reshape(graph.op("Concat", "cached", vector, axis=0), -1, 1, encoded)
    chat, logits = graph.level(turns, encoded)
    risk = graph.op("Gemm", chat, graph.weights(encoded, 1), graph.weights(1))
    # Each output costs a crossing into JavaScript, so there is only one.
    graph.op("Concat", vector, risk, logits, axis=1, name="result")
    describe = helper.make_tensor_value_info
    inputs = [describe("ids", TensorProto.INT32, ["tokens"]), describe("cached", TensorProto.FLOAT, ["turns", encoded])]
    outputs = [describe("result", TensorProto.FLOAT, [1, "values"])]
    body = helper.make_graph(graph.nodes, "han", inputs, outputs, graph.constants)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, folder / name)


export("fast.onnx", quantised=False)
export("small.onnx", quantised=True)
