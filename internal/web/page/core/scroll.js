// Keeps the reader's place: in a story that grows at both ends, and in a view that they come back to.

const nearEndPx = 4;

/** @param {Element} scroller */
export const atEnd = (scroller) => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < nearEndPx;

/** @type {Map<string | undefined, number>} */
const places = new Map();

/** A story that is new, or at its end, follows. Otherwise its first entry in sight stays where it is. */
function holdStory() {
  const story = document.querySelector(".story");
  const top = story?.getBoundingClientRect().top ?? 0;
  const anchor = story && !atEnd(story) && [...story.querySelectorAll(".entry")].find((entry) => entry.getBoundingClientRect().bottom > top);
  const offset = anchor ? anchor.getBoundingClientRect().bottom : 0;
  return () => {
    const after = document.querySelector(".story");
    if (after && anchor && anchor.isConnected) after.scrollTop += anchor.getBoundingClientRect().bottom - offset;
    else if (after && (after !== story || !anchor) && after.scrollHeight - after.scrollTop - after.clientHeight > 1) after.scrollTop = after.scrollHeight;
  };
}

/** @param {() => void} change */
export function keepingPlace(change) {
  const before = document.querySelector("main");
  if (before) places.set(before.dataset.view, before.scrollTop);
  const restoreStory = holdStory();
  change();
  restoreStory();
  const after = document.querySelector("main");
  if (after && after !== before) {
    after.scrollTop = places.get(after.dataset.view) ?? 0;
    if (!after.contains(document.activeElement)) after.focus({ preventScroll: true });
  }
}
