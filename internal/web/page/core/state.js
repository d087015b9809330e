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

export const writable = () => state.about?.read_only === false;
/** A page that is behind must not act on what it shows. */
export const canAct = () => writable() && state.status === "live";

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
