// Finds the language of an element's place in its page, and tells when that may have changed.

/** What the element says before the engine, which holds all its other words, has loaded. */
const LOADING = { en: "Loading…", de: "Wird geladen…", fr: "Chargement…", es: "Cargando…", pt: "Carregando…", it: "Caricamento…", nl: "Laden…" };

/** @type {Set<() => void>} */
const listeners = new Set();
const observer = globalThis.MutationObserver && new MutationObserver(() => listeners.forEach((listener) => listener()));

/**
 * The nearest `lang`, looking out through shadow roots.
 * @param {Element} element
 * @returns {string}
 */
export function languageOf(element) {
  const root = element.getRootNode();
  return element.closest("[lang]")?.getAttribute("lang") ?? (root instanceof ShadowRoot ? languageOf(root.host) : "");
}

/** @param {string} tag */
export function loadingIn(tag) {
  return Object.entries(LOADING).find(([code]) => code === tag.toLowerCase().split(/[-_]/)[0])?.[1] ?? LOADING.en;
}

/** @param {() => void} listener */
export function watchLanguage(listener) {
  listeners.add(listener);
  observer.observe(document, { attributeFilter: ["lang"], subtree: true });
}

/** @param {() => void} listener */
export function unwatchLanguage(listener) {
  listeners.delete(listener);
  if (listeners.size === 0) observer.disconnect();
}
