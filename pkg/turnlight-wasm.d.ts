// Internal: what the whole engine exports besides.
import { RawModel as SharedRawModel } from "./turnlight-scorer.js";
import type { Analysis, Brief, ConversationEvents } from "./turnlight.js";

export { BUILD, RawScorer, default, useTapeReader } from "./turnlight-scorer.js";

export function initSync(options: { module: WebAssembly.Module }): unknown;
export function readInWorkers(startWorker: () => Worker): void;
export function readForPage(job: string, files: Uint8Array[]): void;
export function mountPage(root: Element): void;

export class RawModel extends SharedRawModel {
  static bundled(): RawModel;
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
