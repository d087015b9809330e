// A click goes to the button that the user saw, or to none. One that has just appeared, moved, been uncovered,
// enabled or given another target ignores presses until it has been still for a moment.

/** @import { Props } from "./dom.js" */

/** As long as on the terminal board. */
const settleMs = 700;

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

/** @param {Element} button */
function stance(button) {
  const { x, y, width, height } = button.getBoundingClientRect();
  const cover = [...document.querySelectorAll(".toast, dialog")].some((other) => {
    const box = other.getBoundingClientRect();
    return other.matches("dialog") || (box.left < x + width && box.right > x && box.top < y + height && box.bottom > y);
  });
  return [Math.round(x), Math.round(y), cover, button.matches(":disabled"), button.getAttribute("data-aim")].join();
}

/** Runs a change of the page, and unsettles the buttons that it disturbed. @param {() => void} change */
export function watchingAim(change) {
  const before = new Map(aimedButtons().map((button) => [button, stance(button)]));
  change();
  aimedButtons().filter((button) => before.get(button) !== stance(button)).forEach(unsettle);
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
