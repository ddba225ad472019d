import start from "./turnlight-wasm.js";

export default async function init() {
  await start();
}
