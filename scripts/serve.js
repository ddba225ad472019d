// Serves a folder on loopback under the strict content security policy: serve.js FOLDER PORT
import { serve } from "../tests/support/server.js";

const [folder, port] = process.argv.slice(2);
try {
  const { url } = await serve(folder, { port: Number(port) });
  console.log(`Turnlight is at ${url}\nAn example desk is at ${url}desk/\nPress Ctrl+C to stop.`);
} catch (error) {
  console.error(`Cannot serve on port ${port}; choose another with PORT=8081. ${error}`);
  process.exitCode = 1;
}
