// A click goes to the button that the user saw, or to none. One that has just appeared, moved, been uncovered,
// enabled or given another target ignores presses until it has been still for a moment.

/** @import { Props } from "./dom.js" */

/** As long as on the terminal board. */
export const settleMs = 700;

/** @type {WeakMap<Element, {readyAt: number, timer: number}>} */
const settling = new WeakMap();
let pressedAt = 0;

const aimedButtons = () => [...document.querySelectorAll("[data-aim]")];

/** @param {Element} button */
function unsettle(button) {
  clearTimeout(settling.get(button)?.timer);
  button.setAttribute("aria-disabled", "true");
  settling.set(button, { readyAt: performance.now() + settleMs, timer: setTimeout(() => button.removeAttribute("aria-disabled"), settleMs + 1) });
}

/** For each button, all that must stay the same. */
function stances() {
  const covers = [...document.querySelectorAll(".toast")].map((toast) => toast.getBoundingClientRect());
  const modal = document.querySelector("dialog") !== null;
  return new Map(aimedButtons().map((button) => {
    const { left, top, right, bottom } = button.getBoundingClientRect();
    const covered = covers.some((box) => box.left < right && box.right > left && box.top < bottom && box.bottom > top);
    return [button, [Math.round(left), Math.round(top), modal, covered, button.matches(":disabled"), button.getAttribute("data-aim")].join()];
  }));
}

/** Runs a change of the page, and unsettles the buttons that it disturbed. @param {() => void} change */
export function watchingAim(change) {
  const before = stances();
  change();
  for (const [button, stance] of stances()) if (before.get(button) !== stance) unsettle(button);
}

/** The props of such a button. @param {string} target What it acts on. @param {() => void} act @returns {Props} */
export const aimed = (target, act) => ({
  "data-aim": target,
  onclick(event) {
    const readyAt = settling.get(/** @type {Element} */ (event.currentTarget))?.readyAt ?? Infinity;
    // A finger that came down early does not count, however late it lifts. A screen reader's click has no press.
    if ((event.detail > 0 && pressedAt > 0 ? pressedAt : event.timeStamp) >= readyAt) act();
  },
  onkeydown(event) {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  },
});

addEventListener("pointerdown", (event) => (pressedAt = event.timeStamp), true);
addEventListener("click", () => (pressedAt = 0));
document.addEventListener("visibilitychange", () => aimedButtons().forEach(unsettle));
