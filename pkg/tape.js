// Reads the values that crates/wasm/src/tape.rs writes, which says what follows each tag.
const [NULL, FALSE, TRUE, NUMBER, TEXT, NEW_NAME, NAME, ARRAY, OBJECT, END] = Array(10).keys();

export class TapeReader {
  /** @type {string[]} */
  #names = [];
  /** @type {Float64Array} */
  #tape = new Float64Array();
  #at = 0;

  /** @param {Float64Array} tape A view of wasm's memory, good only during this call. */
  read(tape) {
    this.#tape = tape;
    this.#at = 0;
    return this.#value();
  }

  #next() {
    return this.#tape[this.#at++];
  }

  /** @returns {any} */
  #value() {
    switch (this.#next()) {
      case NUMBER:
        return this.#next();
      case NAME:
        return this.#names[this.#next()];
      case NULL:
        return null;
      case FALSE:
        return false;
      case TRUE:
        return true;
      case ARRAY:
        return this.#array();
      case OBJECT:
        return this.#object();
      case TEXT:
        return this.#text();
      case NEW_NAME:
        this.#names.push(this.#text());
        return this.#names.at(-1);
      default:
        throw new Error("Turnlight's scripts and its wasm file are from different builds");
    }
  }

  #text() {
    let text = "";
    for (let units = this.#next(); units > 0; units--) text += String.fromCharCode(this.#next());
    return text;
  }

  #array() {
    const array = [];
    while (this.#tape[this.#at] !== END) array.push(this.#value());
    this.#at++;
    return array;
  }

  #object() {
    /** @type {Record<string, unknown>} */
    const object = {};
    while (this.#tape[this.#at] !== END) {
      const name = this.#value();
      object[name] = this.#value();
    }
    this.#at++;
    return object;
  }
}
