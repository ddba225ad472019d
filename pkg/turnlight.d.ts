/** Why a chat should go to a person, the gravest first. */
export type Reason = "urgent" | "human" | "quit" | "anger" | "wrong" | "repeat" | "stuck";

/**
 * A chat as of its last turn, with the fields of `turnlight score --json`. Turns are customer
 * turns, from 1. Arrays hold one number a turn, or none if the model has no such output.
 */
export interface Analysis {
  /** The chat's id, if it was given one. */
  id: string | null;
  /** Whether risk has reached the threshold at any turn, or a rule has matched. */
  escalate: boolean;
  /** The first such turn. */
  escalate_at: number | null;
  /** The model's reason at that turn. Null if only a rule had matched by then. */
  reason: Reason | null;
  /** Every reason so far, the gravest first, with the turn where it first held. Empty unless it escalates. */
  reasons: { reason: Reason; turn: number }[];
  /** Your rules that have matched, the earliest first, each with its first turn. */
  rules: { name: string; turn: number }[];
  /** Orders a queue, highest first: below 1 if calm, from 1 if escalated, and from 2 if urgent. */
  priority: number;
  /** The turn that best says what the customer wants. */
  need: number | null;
  /** The turns whose reply failed. */
  failed_replies: number[];
  /** The probability of escalation just after each turn. */
  risk: number[];
  /** The turn-attention weights. They sum to 1. */
  attention: number[];
  /** The switch weights: 0, 1/3, 2/3 or 1. */
  switch: number[];
  /** The probability that each turn is a cause. */
  cause: number[];
  /** How far `attention` is from uniform. */
  alpha: number;
  /** Whether `alpha` is at most the model's `tau_a`. */
  uniform: boolean;
  /** The turns whose message or reply is in a language that the model does not read. Their scores cannot be trusted. */
  unreadable: number[];
  /** The last turn before the bot first gave the chat up, or a person took it. Null from a `Scorer`. */
  handoff_at: number | null;
  /** How many of the customer's messages were not scored, such as those after a handoff. */
  unjudged: number;
  /** Whether messages may be missing from the chat. */
  incomplete: boolean;
}

/** What a model file says about itself, as `turnlight info --json` prints it. */
export interface ModelInfo {
  format_version: number;
  name: string;
  /** A checksum of the file. */
  id: string;
  preset: string;
  /** Empty for a chat model. */
  classes: string[];
  /** How many tokens of a document it reads. */
  token_budget?: number;
  embedding_dim: number;
  hidden_dim: number;
  attention_dim: number;
  vocabulary: number;
  thresholds: { risk: number; tau_a: number; tau_c: number; tau_v: number };
  has_attention: boolean;
  has_cause: boolean;
  has_reason: boolean;
  /** False for a document model. */
  reads_chats: boolean;
  /** Whether replies change its scores, and it gives `need` and `failed_replies`. */
  reads_replies: boolean;
  /** The languages that it reads, as ISO 639-1 codes. Empty if its file does not say. */
  languages: string[];
}

/** A file: its URL (in Node, also its path), the response that carries it, or its bytes. */
export type Source = string | URL | Response | ArrayBuffer | ArrayBufferView;

/**
 * Loads the engine and the bundled model. Later calls share the first one's work, unless it failed.
 * @param options.wasm Where `turnlight-wasm_bg.wasm` is, if not beside this module.
 */
export default function init(options?: { wasm?: Source }): Promise<void>;

/** A trained model. Any number of Scorers can share one. */
export class Model {
  private constructor();
  /** The model inside the package. Needs `init()`. */
  static bundled(): Model;
  /** Reads a file that `turnlight train` wrote. Starts the engine if nothing has. */
  static load(source: Source): Promise<Model>;
  readonly info: ModelInfo;
  /** Releases the model, once the Scorers that use it are freed too. */
  free(): void;
}

/** Scores one chat, a customer turn at a time. */
export class Scorer {
  /** Needs `init()`. Uses the bundled model unless given another. */
  constructor(options?: { model?: Model; id?: string });
  /** Scores the next customer turn. If it throws, the chat is as it was. */
  push(text: string): Analysis;
  /** Adds the bot's reply to the last turn, and scores that turn again. Before any turn it changes nothing. */
  reply(text: string): Analysis;
  /** Forgets all but the first `turns` turns. */
  truncate(turns: number): Analysis;
  /** The analysis of the turns so far. */
  analysis(): Analysis;
  /** Releases the chat's memory now, rather than at garbage collection. */
  free(): void;
}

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

/** Your own reason to escalate: any of these phrases in a customer's turn, as whole words and in any case. */
export interface Rule {
  name: string;
  phrases: string[];
}

/** Words from the chat, masked and on one line. A reply has the turn that it answers. */
export interface Quote {
  turn: number;
  text: string;
}

/** A chat in a few quotations. */
export interface Brief {
  /** What the customer wants. */
  wants: Quote[];
  /** Whether the model found no request, so that `wants` is only how the chat began. */
  is_opening: boolean;
  /** What went wrong: the model's reasons, the gravest first, and then your rules' hits. `times_sent` counts the reply. */
  findings: { reasons: Reason[]; rule: string | null; quote: Quote; reply: Quote | null; times_sent: number }[];
  /** The key turns that are not quoted above. */
  other_key_turns: Quote[];
}

export interface ConversationOptions {
  /** A model, or its URL (in Node, also its path). Without it, the bundled model runs. */
  model?: Model | string | URL;
  /** The risk at which a chat escalates, from 0 to 1, in place of the model's own. */
  threshold?: number;
  rules?: Rule[];
  /** The language of the note: en, de, fr, es, pt, it or nl. Any other gets English. */
  lang?: string;
}

export interface ConversationEvents {
  /** Once a chat, when it escalates. `turn` counts customer turns from 1. `rule` is there if one matched at that turn. */
  escalate: CustomEvent<{ id: string | null; turn: number; reason: Reason | null; rule?: string }>;
  /** After each change. `rescored` is how many turns the model had to read. */
  scored: CustomEvent<{ analysis: Analysis; rescored: number }>;
  /** Nothing can be scored: the engine or the model did not load, or the settings are wrong. */
  failure: CustomEvent<{ message: string }>;
}

/**
 * `<turnlight-chat>` without a DOM; its methods are described in `element.d.ts`. Each settles once
 * the chat is scored, and rejects if the update is refused or nothing can be scored.
 */
export class Conversation extends EventTarget {
  /** After `init()` it throws on a bad threshold or rule. Before, the first call loads the engine and rejects. */
  constructor(options?: ConversationOptions);
  setTranscript(transcript: string | object, options?: TranscriptOptions): Promise<void>;
  appendTurn(turn: ChatTurn, options?: Pick<TranscriptOptions, "id" | "complete">): Promise<void>;
  deleteTurn(id: string | number, options?: Pick<TranscriptOptions, "id">): Promise<void>;
  reset(): Promise<void>;
  /** Null until the chat is scored, as are `brief` and `note`. */
  readonly analysis: Analysis | null;
  readonly brief: Brief | null;
  /** The masked handoff note. */
  readonly note: string | null;
  /** Releases the chat's memory now, rather than at garbage collection. */
  free(): void;

  addEventListener<K extends keyof ConversationEvents>(type: K, listener: (event: ConversationEvents[K]) => void, options?: Parameters<EventTarget["addEventListener"]>[2]): void;
  addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void;
}
