// The choices that this browser remembers.

import { update } from "./state.js";

const storageKey = "flocktop-preferences-1";

export const preferences = { language: "", theme: "", notify: false, sort: "state", reversed: false, ended: false, hidden: false };

try {
  Object.assign(preferences, JSON.parse(localStorage.getItem(storageKey) ?? "{}"));
} catch {
  // The defaults do where storage is forbidden or damaged.
}

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  update(preferences, changes);
  try {
    localStorage.setItem(storageKey, JSON.stringify(preferences));
  } catch {
    // They then last as long as the page.
  }
}
