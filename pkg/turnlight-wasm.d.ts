// Internal: what crates/wasm exports. Kept here so that the glue can be checked without a build.
import type { Analysis, Reason } from "./turnlight.js";

export default function start(options: { module_or_path: Response | ArrayBuffer }): Promise<unknown>;
export function mountPage(root: Element): void;
export function elementStyles(): string;
export function rendered(): Promise<void>;

export interface AnalysisBuilder {
  build(
    escalateAt: number | undefined,
    reason: Reason | undefined,
    risk: Float64Array,
    attention: Float64Array,
    switches: Float64Array,
    cause: Float64Array,
    alpha: number,
    uniform: boolean,
    unreadable: Uint32Array,
  ): Analysis;
}

export class RawModel {
  constructor(bytes: Uint8Array);
  static bundled(): RawModel;
  info(): string;
  free(): void;
}

export class RawScorer {
  constructor(model: RawModel, builder: AnalysisBuilder);
  static bundled(builder: AnalysisBuilder): RawScorer;
  push(text: string): Analysis;
  truncate(turns: number): Analysis;
  analysis(): Analysis;
  free(): void;
}

export class RawPanel {
  attach(parent: Node, copy: (text: string) => Promise<boolean>): void;
  detach(): void;
  modelLoading(): void;
  modelFailed(message: string): void;
  useModel(model: RawModel): void;
  setTranscript(text: string, hints: string): void;
  append(line: string, hints: string): void;
  remove(id: string): void;
  reset(id?: string): void;
  work(): boolean;
  takeRescored(): number | undefined;
  takeEscalation(): boolean;
  analysisJson(): string | undefined;
  note(): string | undefined;
}
