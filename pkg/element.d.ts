import type { Analysis, Reason } from "./turnlight.js";

/** One message. */
export interface ChatTurn {
  /** The desk's id for the message. With ids, edits and deletions are exact. */
  id?: string | number;
  role: "customer" | "bot" | "agent";
  text: string;
}

export interface TranscriptOptions {
  /** The conversation's id, in place of the transcript's own. A new one resets the element. */
  id?: string | number;
  /** `true`: this is the whole conversation. `false`: it is only a part. */
  complete?: boolean;
  /** The customer's name, where speakers have names but no roles. */
  customer?: string | string[];
  /** The bot's name. */
  bot?: string | string[];
}

export interface TurnlightEvents {
  /** Once a chat, when it escalates. `turn` counts customer turns from 1. */
  escalate: CustomEvent<{ id: string | null; turn: number; reason: Reason | null }>;
  /** After each change. `rescored` is how many turns the model had to read. */
  scored: CustomEvent<{ analysis: Analysis; rescored: number }>;
  /** The engine or the model could not be loaded. */
  failure: CustomEvent<{ message: string }>;
}

/**
 * `<turnlight-chat model="URL" theme="light|dark">`. Importing this module defines it.
 *
 * Each method settles once the chat is scored and shown. A refused update rejects, and is also shown.
 */
export class TurnlightChat extends HTMLElement {
  /** Takes `{ id, turns }`, or any format that `turnlight convert` reads, as an object or as text. */
  setTranscript(transcript: string | object, options?: TranscriptOptions): Promise<void>;
  /**
   * Adds a message, or edits the one with its id. It is ignored if `options.id` names a conversation
   * that was left for the open one. `complete: true` says that this is a conversation's first message.
   */
  appendTurn(turn: ChatTurn, options?: Pick<TranscriptOptions, "id" | "complete">): Promise<void>;
  /** Deletes the message with this id, unless `options.id` names another conversation. */
  deleteTurn(id: string | number, options?: Pick<TranscriptOptions, "id">): Promise<void>;
  /** Forgets the conversation. */
  reset(): Promise<void>;
  /** Null while there is no model, or turns are still being scored. */
  readonly analysis: Analysis | null;
  /** The masked handoff note. Null whenever `analysis` is. */
  readonly note: string | null;

  addEventListener<K extends keyof Events>(type: K, listener: (this: TurnlightChat, event: Events[K]) => void, options?: boolean | AddEventListenerOptions): void;
  addEventListener(type: string, listener: EventListenerOrEventListenerObject, options?: boolean | AddEventListenerOptions): void;
  removeEventListener<K extends keyof Events>(type: K, listener: (this: TurnlightChat, event: Events[K]) => void, options?: boolean | EventListenerOptions): void;
  removeEventListener(type: string, listener: EventListenerOrEventListenerObject, options?: boolean | EventListenerOptions): void;
}

type Events = TurnlightEvents & HTMLElementEventMap;

declare global {
  interface HTMLElementTagNameMap {
    "turnlight-chat": TurnlightChat;
  }
}
