// What the whole page knows, and the one way to have it drawn again.

/** @import { About, Board, Status } from "../api.js" */

export const state = {
  /** @type {Board | null} */
  board: null,
  /** @type {About | null} */
  about: null,
  /** @type {Status | "connecting"} */
  status: "connecting",
};

/** Whether to show actions at all: on a session or leftover if one is given, and else on this machine. @param {{read_only: boolean}} [row] */
export const writable = (row) => state.about?.read_only === false && !row?.read_only;
/** Whether they work just now. Neither a page nor a row that is behind may be acted on. @param {{read_only: boolean, stale: boolean}} [row] */
export const canAct = (row) => writable(row) && state.status === "live" && !row?.stale;

let draw = () => {};
let due = false;

/** @param {() => void} drawer */
export function drawWith(drawer) {
  draw = drawer;
}

/** Calls merge into one frame, and a hidden tab draws nothing. */
export function redraw() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    draw();
  });
}

/** @template {object} T @param {T} object @param {Partial<T>} changes */
export function update(object, changes) {
  Object.assign(object, changes);
  redraw();
}
