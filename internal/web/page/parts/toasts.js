// Runs what the user asked for, and says how it went. A failure stays until it is dismissed.

import { h } from "../core/dom.js";
import { capital, T } from "../core/lang.js";
import { redraw } from "../core/state.js";
import { icon } from "./icons.js";
import { button } from "./widgets.js";

const shownMs = 4000;
const mostShown = 3;

/** @type {{id: number, text: string, failed: boolean}[]} */
let shown = [];
let lastId = 0;

/** @param {number} id */
function dismiss(id) {
  shown = shown.filter((one) => one.id !== id);
  redraw();
}

/** @param {string} text @param {boolean} [failed] */
export function toast(text, failed = false) {
  const id = ++lastId;
  shown = [...shown, { id, text: capital(text), failed }].slice(-mostShown);
  if (!failed) setTimeout(() => dismiss(id), shownMs);
  redraw();
}

/** @param {unknown} error */
export const messageOf = (error) => capital(error instanceof Error ? error.message : String(error));

/** @type {Set<string>} */
const errands = new Set();

/** @param {string} name */
export const underWay = (name) => errands.has(name);

/** Only one errand of a name runs at a time. @param {string} name @param {() => Promise<string | void>} work It may give a report. */
export async function attempt(name, work) {
  if (errands.has(name)) return;
  errands.add(name);
  redraw();
  try {
    const report = await work();
    if (report) toast(report);
  } catch (error) {
    toast(messageOf(error), true);
  }
  errands.delete(name);
  redraw();
}

export const toasts = () =>
  h(".toasts", { role: "status", "aria-atomic": false }, shown.map(({ id, text, failed }) =>
    h(".toast", { key: id, class: failed ? "danger" : "busy" }, icon(failed ? "warning" : "tick"), h("p.grow", null, text),
      failed && button(T("dismiss"), { class: "quiet bare", onclick: () => dismiss(id) }, "close"))));
