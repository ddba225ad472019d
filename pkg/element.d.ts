import type { Analysis, Brief, ChatTurn, ConversationEvents, Rule, TranscriptOptions } from "./turnlight.js";

export type { ChatTurn, TranscriptOptions };

export interface TurnlightEvents extends ConversationEvents {
  /** An agent corrected the result. `line` is a masked, labelled chat line, which replaces any earlier one for this `id`. */
  correction: CustomEvent<{ id: string | null; line: string }>;
}

export interface TurnlightAttributes {
  /** The URL of a model file. */
  model?: string;
  theme?: "light" | "dark";
  /** Any of `attention`, `switch` and `cause`, with spaces between, or `none`. */
  columns?: string;
  /** The risk at which a chat escalates, in place of the model's own. */
  threshold?: number | string;
  /** The rules, or their JSON. */
  rules?: Rule[] | string;
}

/**
 * `<turnlight-chat>`, with the attributes of `TurnlightAttributes`. Importing this module defines it.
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
  /** The attribute of that name, as a number. */
  threshold: number | null;
  /** The attribute of that name, as a list. */
  rules: Rule[];
  /** The masked brief. Null whenever `analysis` is. */
  readonly brief: Brief | null;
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

/** React 19 listens for a custom element's event `name` when it is given `onname`. */
type Handlers = { [K in keyof TurnlightEvents as `on${K}`]?: (event: TurnlightEvents[K]) => void };

// @ts-ignore React's types may not be installed.
declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      // @ts-ignore These two names are React's.
      "turnlight-chat": DetailedHTMLProps<HTMLAttributes<TurnlightChat>, TurnlightChat> & TurnlightAttributes & Handlers;
    }
  }
}
