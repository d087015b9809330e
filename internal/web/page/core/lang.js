// The page's words in the user's language, from the catalogs of internal/lang. The English text is the key,
// and must be a literal in double quotes: that package's test finds them here.

import * as api from "../api.js";
import { preferences } from "./preferences.js";
import { redraw } from "./state.js";

/** @type {Map<string, string>} */
let catalog = new Map();
export let language = "en";

/** The choice made here comes first, then a server's language other than English, then the browser's. @param {string} servers */
export async function loadLanguage(servers) {
  const loaded = await api.messages(preferences.language || (servers === "en" ? navigator.language : servers));
  catalog = new Map(Object.entries(loaded.messages));
  document.documentElement.lang = language = loaded.language;
  redraw();
}

/** @param {string} message @param {(string | number)[]} args */
const fill = (message, args) => message.replace(/\{(\d)\}/g, (whole, i) => String(args[Number(i)] ?? whole));

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The word for a constant of the board, such as a state. @param {string} value */
export const term = (value) => catalog.get(value) ?? value;

/** @param {string} english @param {(string | number)[]} args */
export const t = (english, ...args) => fill(term(english), args);

/** Begins with a capital, so that a label can share a message with the terminal board. @param {string} english @param {(string | number)[]} args */
export const T = (english, ...args) => fill(capital(term(english)), args);

/** A message about a count, which is its {0}. @param {number} count @param {string} one @param {string} many @param {(string | number)[]} args */
export const N = (count, one, many, ...args) => fill(catalog.get(many) ?? (count === 1 ? one : many), [count, ...args]);
