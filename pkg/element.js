// Defines <turnlight-chat>; element.d.ts documents it. It joins a Session to a view, both in Rust.
import { languageOf, loadingIn, unwatchLanguage, watchLanguage } from "./language.js";
import { discard, messageOf } from "./loader.js";
import { Session, attributeText, settingsText } from "./session.js";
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
  static observedAttributes = ["model", "threshold", "rules", "columns", "lang"];

  #shadow = this.attachShadow({ mode: "open" });
  /** @type {RawView | undefined} */
  #view;
  #session = new Session({
    onchange: (raw) => this.#show(raw),
    onevent: ({ type, detail }) => this.#emit(type, detail),
    onstop: (error) => this.#showEngineFailure(messageOf(error)),
  });

  #configure = () => {
    const [threshold, rules, columns] = ["threshold", "rules", "columns"].map((name) => this.getAttribute(name));
    this.#session.configure(settingsText({ threshold, rules, columns, lang: languageOf(this) }));
  };

  connectedCallback() {
    // A property that was set before the element was defined hides the accessor of that name.
    for (const name of /** @type {const} */ (["threshold", "rules"])) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      this.#reflect(name, value);
    }
    this.#configure();
    watchLanguage(this.#configure);
    if (!this.#shadow.hasChildNodes()) this.#showLine("status", loadingIn(languageOf(this)));
    // This waits for the engine, which also lets a move within the page pass without a new view.
    this.#session.refresh();
  }

  disconnectedCallback() {
    unwatchLanguage(this.#configure);
    if (this.#view) this.#session.refresh();
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "model") this.#session.useModel(this.getAttribute("model") ?? "");
    else this.#configure();
  }

  get threshold() {
    const text = this.getAttribute("threshold");
    return text ? Number(text) : null;
  }

  set threshold(value) {
    this.#reflect("threshold", value);
  }

  get rules() {
    return JSON.parse(this.getAttribute("rules") || "[]");
  }

  set rules(value) {
    this.#reflect("rules", value);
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

  get brief() {
    return this.#session.brief;
  }

  get note() {
    return this.#session.note;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #reflect(name, value) {
    const text = attributeText(value);
    if (text === null) this.removeAttribute(name);
    else this.setAttribute(name, text);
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
      this.#view = new RawView(this.#shadow, copy, (line) => this.#emit("correction", { id: this.analysis?.id ?? null, line }));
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
    this.#showLine("alert", message);
    this.#emit("failure", { message });
  }

  /**
   * All that can be shown without the engine, which holds the styles too.
   * @param {"status" | "alert"} role
   * @param {string} textContent
   */
  #showLine(role, textContent) {
    const line = Object.assign(document.createElement("p"), { role, textContent });
    line.style.cssText = "margin: 0; padding: 10px; font: 14px/1.45 system-ui, sans-serif";
    this.#shadow.replaceChildren(line);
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
