// Defines <turnlight-chat>; element.d.ts documents it. It joins a Session to a view, both in Rust.
import { discard, messageOf } from "./engine.js";
import { Session } from "./session.js";
import { RawView } from "./turnlight-wasm.js";

/** @import { ChatTurn, TranscriptOptions } from "./element.js" */
/** @import { RawSession } from "./turnlight-wasm.js" */

/** @type {CSSStyleSheet | undefined} */
let styles;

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

// A server that renders the host page imports this module too, and has no DOM.
const Base = globalThis.HTMLElement ?? Object;

export class TurnlightChat extends Base {
  static observedAttributes = ["model"];

  #shadow = this.attachShadow({ mode: "open" });
  /** @type {RawView | undefined} */
  #view;
  #session = new Session({
    onchange: (raw) => this.#show(raw),
    onevent: ({ type, detail }) => this.#emit(type, detail),
    onstop: (error) => this.#showEngineFailure(messageOf(error)),
  });

  connectedCallback() {
    // This waits for the engine, which also lets a move within the page pass without a new view.
    this.#session.refresh();
  }

  disconnectedCallback() {
    if (this.#view) this.#session.refresh();
  }

  attributeChangedCallback() {
    this.#session.useModel(this.getAttribute("model") ?? "");
  }

  /**
   * @param {unknown} transcript
   * @param {TranscriptOptions} [options]
   */
  setTranscript(transcript, options) {
    return this.#whenShown(this.#session.setTranscript(transcript, options));
  }

  /**
   * @param {ChatTurn} turn
   * @param {TranscriptOptions} [options]
   */
  appendTurn(turn, options) {
    return this.#whenShown(this.#session.appendTurn(turn, options));
  }

  /**
   * @param {string | number} id
   * @param {TranscriptOptions} [options]
   */
  deleteTurn(id, options) {
    return this.#whenShown(this.#session.deleteTurn(id, options));
  }

  reset() {
    return this.#whenShown(this.#session.reset());
  }

  get analysis() {
    return this.#session.analysis;
  }

  get note() {
    return this.#session.note;
  }

  /** @param {Promise<void>} update A refused one is shown too. */
  #whenShown(update) {
    return update.finally(() => this.#view && RawView.rendered());
  }

  /** @param {RawSession} raw */
  #show(raw) {
    if (!this.isConnected) return this.#dropView();
    if (!this.#view) {
      if (!styles) (styles = new CSSStyleSheet()).replaceSync(RawView.styles());
      this.#shadow.adoptedStyleSheets = [styles];
      this.#shadow.replaceChildren();
      this.#view = new RawView(this.#shadow, copy);
    }
    this.#view.show(raw);
  }

  /** Without a view, nothing in wasm holds the element, so it can be collected. The chat is kept. */
  #dropView() {
    if (this.#view) discard(this.#view);
    this.#view = undefined;
  }

  /** @param {string} message */
  #showEngineFailure(message) {
    this.#dropView();
    this.#shadow.replaceChildren(Object.assign(document.createElement("p"), { role: "alert", textContent: message }));
    this.#emit("failure", { message });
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
