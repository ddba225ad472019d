// Defines <turnlight-chat>; element.d.ts documents it. Its state and view are in Rust.
import { loadModel, messageOf, startEngine } from "./engine.js";
import { RawModel, RawPanel, elementStyles, rendered } from "./turnlight-wasm.js";

/** @import { ChatTurn, TranscriptOptions } from "./element.js" */

/** @type {CSSStyleSheet | undefined} */
let styles;
/** @type {Map<string, Promise<RawModel>>} */
const models = new Map();

/**
 * Elements share a model once it has loaded. One that failed is tried again.
 * @param {string} url Empty for the bundled model.
 */
function modelAt(url) {
  const loading = models.get(url) ?? (url ? loadModel(url) : (async () => RawModel.bundled())());
  models.set(url, loading);
  loading.catch(() => models.delete(url));
  return loading;
}

/** Lets the browser paint. Unlike a timer, a message is not delayed in a background tab. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

/** @param {string} text */
async function copy(text) {
  // Desks rarely grant their frames the clipboard API, so the copy command comes first.
  let copied = false;
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
    copied = true;
  };
  addEventListener("copy", fill, true);
  document.execCommand("copy");
  removeEventListener("copy", fill, true);
  if (!copied) await navigator.clipboard.writeText(text);
  return true;
}

/** @param {TranscriptOptions} options */
function hintsOf({ id, customer, bot, ...others } = {}) {
  const names = { customer: [customer ?? []].flat(), bot: [bot ?? []].flat() };
  return JSON.stringify({ id: typeof id === "number" ? String(id) : id, ...names, ...others });
}

// A server that renders the host page imports this module too, and has no DOM.
const Base = globalThis.HTMLElement ?? Object;

export class TurnlightChat extends Base {
  static observedAttributes = ["model"];

  #shadow = this.attachShadow({ mode: "open" });
  /** @type {RawPanel | undefined} */
  #panel;
  /** @type {Promise<RawPanel> | undefined} */
  #starting;
  /** The attribute's value when the model was last chosen. @type {string | undefined} */
  #modelUrl;
  #modelSettled = Promise.resolve();
  /** Until the host sends something there is no chat to report on, however soon the model loads. */
  #everUpdated = false;

  connectedCallback() {
    // Waiting for the engine also lets a move within the page pass without a new view.
    this.#start().then(
      (panel) => (this.isConnected ? this.#attach(panel) : panel.detach()),
      (error) => this.#showEngineFailure(messageOf(error)),
    );
  }

  disconnectedCallback() {
    if (this.#panel) this.connectedCallback();
  }

  attributeChangedCallback() {
    if (this.#panel) this.#chooseModel(this.#panel);
  }

  /**
   * @param {unknown} transcript
   * @param {TranscriptOptions} [options]
   */
  async setTranscript(transcript, options) {
    const text = typeof transcript === "string" ? transcript : (JSON.stringify(transcript) ?? "");
    const hints = hintsOf(options);
    await this.#update((panel) => panel.setTranscript(text, hints));
  }

  /**
   * @param {ChatTurn} turn
   * @param {TranscriptOptions} [options]
   */
  async appendTurn(turn, options) {
    const [line, hints] = [JSON.stringify({ turns: [turn] }), hintsOf(options)];
    await this.#update((panel) => panel.append(line, hints));
  }

  /** @param {string | number} id */
  deleteTurn(id) {
    return this.#update((panel) => panel.remove(String(id)));
  }

  reset() {
    return this.#update((panel) => panel.reset());
  }

  get analysis() {
    return JSON.parse(this.#panel?.analysisJson() ?? "null");
  }

  get note() {
    return this.#panel?.note() ?? null;
  }

  #start() {
    return (this.#starting ??= startEngine().then(
      () => {
        this.#panel = new RawPanel();
        this.#shadow.replaceChildren();
        this.#chooseModel(this.#panel);
        if (this.isConnected) this.#attach(this.#panel);
        return this.#panel;
      },
      (error) => {
        this.#starting = undefined;
        throw error;
      },
    ));
  }

  /** @param {RawPanel} panel */
  #attach(panel) {
    if (!styles) (styles = new CSSStyleSheet()).replaceSync(elementStyles());
    this.#shadow.adoptedStyleSheets = [styles];
    panel.attach(this.#shadow, copy);
  }

  /** @param {string} message */
  #showEngineFailure(message) {
    this.#shadow.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent: message }));
    this.#emit("failure", { message });
  }

  /** @param {RawPanel} panel */
  #chooseModel(panel) {
    const url = this.getAttribute("model") ?? "";
    if (url === this.#modelUrl) return;
    this.#modelUrl = url;
    panel.modelLoading();
    panel.work();
    this.#modelSettled = modelAt(url)
      .then((model) => {
        if (url === this.#modelUrl) panel.useModel(model);
      })
      .catch((error) => {
        if (url !== this.#modelUrl) return;
        // Setting the attribute again retries.
        this.#modelUrl = undefined;
        panel.modelFailed(messageOf(error));
        this.#emit("failure", { message: messageOf(error) });
      })
      .then(() => this.#score(panel));
  }

  /**
   * Updates wait only for the engine, so they apply in the order of the calls.
   * @param {(panel: RawPanel) => void} change
   */
  async #update(change) {
    const panel = await this.#start();
    try {
      change(panel);
      this.#everUpdated = true;
      await Promise.all([this.#score(panel), this.#modelSettled]);
    } finally {
      // A refusal is shown too.
      await this.#score(panel);
      await rendered();
    }
  }

  /** @param {RawPanel} panel */
  async #score(panel) {
    while (panel.work()) await pause();
    const rescored = panel.takeRescored();
    if (rescored === undefined || !this.#everUpdated) return;
    const { analysis } = this;
    const { id, escalate_at: turn, reason } = analysis;
    if (analysis.escalate && panel.takeEscalation()) this.#emit("escalate", { id, turn, reason });
    this.#emit("scored", { analysis, rescored });
  }

  /**
   * @param {string} type
   * @param {object} detail
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

if (globalThis.customElements && !customElements.get("turnlight-chat")) {
  customElements.define("turnlight-chat", TurnlightChat);
}
