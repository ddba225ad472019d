// Internal: what both programs of crates/wasm export. Kept here so that the glue can be checked without a build.
import type { Analysis } from "./turnlight.js";

/** Names the build. scripts/stamp.sh adds it, here and to the wasm. */
export const BUILD: string;
export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function useTapeReader(reader: { read(tape: Float64Array): unknown }): void;

export class RawModel {
  constructor(bytes: Uint8Array);
  share(): RawModel;
  info(): string;
  free(): void;
}

export class RawScorer {
  constructor(model: RawModel);
  push(text: string): Analysis;
  reply(text: string): Analysis;
  truncate(turns: number): Analysis;
  analysis(): Analysis;
  free(): void;
}
