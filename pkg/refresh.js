// After a deploy, a browser may hold on to files of the build before, even through a reload.
// This module must work beside any build's files, so it imports nothing.

/**
 * Fetches anew, past the cache, the scripts and style sheets that this document has had from the
 * folder of `sibling`. The next load of the document then gets the server's.
 * @param {URL | string} sibling
 */
export async function refreshFiles(sibling) {
  const folder = new URL(".", sibling).href;
  const urls = new Set(performance.getEntriesByType("resource").map(({ name }) => name));
  const ours = [...urls].filter((url) => url.startsWith(folder) && /\.(js|css)$/.test(url));
  // A response is cached only once all of it has been read.
  await Promise.all(ours.map(async (url) => (await fetch(url, { cache: "reload" })).arrayBuffer()));
}
