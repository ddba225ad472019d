// The peers' graph on onnxruntime-web.
import { InferenceSession, Tensor, env } from "./ort.js";

let session;

export async function open(model) {
  env.wasm.numThreads = 1;
  session = await InferenceSession.create(model, { executionProviders: ["wasm"], graphOptimizationLevel: "all" });
}

const matrix = (values, rows) => new Tensor("float32", values, [rows, values.length / rows]);
const byTurn = (values, count) => new Tensor("float32", values, [count, 2, values.length / (2 * count)]);

export async function run(ids, spans, others, turns, place, later, isCustomer) {
  const count = place.length / 2;
  const { result } = await session.run({
    ids: new Tensor("int32", ids),
    spans: matrix(spans, spans.length / ids.length),
    others: matrix(others, count + 2),
    turns: byTurn(turns, count),
    place: byTurn(place, count),
    later: byTurn(later, count),
    is_customer: new Tensor("float32", isCustomer),
  });
  return result.data;
}
