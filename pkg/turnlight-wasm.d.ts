// Internal: what crates/wasm exports. Kept here so that the glue can be checked without a build.
import type { Analysis, Brief, ConversationEvents } from "./turnlight.js";

/** Names the build. scripts/stamp.sh adds it, here and to the wasm. */
export const BUILD: string;
export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function useTapeReader(reader: { read(tape: Float64Array): unknown }): void;
export function initSync(options: { module: WebAssembly.Module }): unknown;
export function readInWorkers(startWorker: () => Worker): void;
export function readForPage(job: string, files: Uint8Array[]): void;
export function mountPage(root: Element): void;

export class RawModel {
  constructor(bytes: Uint8Array);
  static bundled(): RawModel;
  share(): RawModel;
  info(): string;
  free(): void;
}

export class RawScorer {
  constructor(model: RawModel);
  static bundled(): RawScorer;
  push(text: string): Analysis;
  reply(text: string): Analysis;
  truncate(turns: number): Analysis;
  analysis(): Analysis;
  free(): void;
}

export type SessionEvent = {
  [Type in keyof ConversationEvents]: { type: Type; detail: ConversationEvents[Type]["detail"] };
}[keyof ConversationEvents];

export class RawSession {
  awaitModel(): void;
  fail(message: string): void;
  useModel(model: RawModel): void;
  configure(settings: string): void;
  static check(settings: string): void;
  transcript(text: string, options: string): void;
  append(line: string, options: string): void;
  delete(message: string, options: string): void;
  reset(): void;
  unusable(why: string): void;
  work(): { events: SessionEvent[]; is_unfinished: boolean };
  analysis(): Analysis | null;
  brief(): Brief | null;
  note(): string | undefined;
  free(): void;
}

export class RawView {
  constructor(parent: Node, copy: (text: string) => Promise<boolean>, correct: (line: string) => void);
  static styles(): string;
  static rendered(): Promise<void>;
  show(session: RawSession): void;
  free(): void;
}
