// The one modal dialog. The browser traps the focus in it, and gives it back.

/** @import { Child } from "../core/dom.js" */
import { aimed } from "../core/aim.js";
import { h } from "../core/dom.js";
import { T } from "../core/lang.js";
import { canAct, redraw } from "../core/state.js";
import { button } from "./widgets.js";

/** @type {{id: number, heading: () => string, body: () => Child} | null} */
let open = null;
let lastId = 0;

/** @param {() => string} heading @param {() => Child} body */
export function openDialog(heading, body) {
  open = { id: ++lastId, heading, body };
  redraw();
}

export const closeDialog = () => document.querySelector("dialog")?.close();

/** @param {Child} action */
export const dialogButtons = (action) => h("footer.buttons", null, button(T("cancel"), { onclick: closeDialog }), action);

/** Asks before something that cannot be undone. What it shows, and would do, is fixed when it opens. @param {string} question @param {Child} body @param {string} verb @param {() => void} act */
export function confirm(question, body, verb, act) {
  const go = () => {
    closeDialog();
    act();
  };
  openDialog(() => question, () => [body, dialogButtons(button(verb, { class: "primary danger", disabled: !canAct(), ...aimed(question, go) }))]);
}

export function dialog() {
  if (!open) return null;
  const { id, heading, body } = open;
  const onclose = () => {
    if (open?.id === id) open = null;
    redraw();
  };
  return h("dialog", { key: id, "aria-labelledby": "dialog-heading", onclose, mounted: (element) => /** @type {HTMLDialogElement} */ (element).showModal() },
    h("h2", { id: "dialog-heading" }, heading()), body());
}
