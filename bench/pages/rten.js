// The peers' graph on rten, as ../peers/rten builds it.
import start, { Session } from "./rten_peer.js";

let session;

export async function open(model) {
  const [file] = await Promise.all([fetch(model).then((response) => response.bytes()), start()]);
  session = new Session(file);
}

export const run = (...inputs) => session.run(...inputs);
