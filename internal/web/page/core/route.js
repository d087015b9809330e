// The address after "#" says what is shown: #/session/ID/TAB/SUBAGENT, #/terminals/PANE, #/leftovers or #/usage.

/** @param {string[]} parts */
export const link = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

/** @returns {string[]} */
export function route() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}
