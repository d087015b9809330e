// A live view of a pane, in its own colours.

/** @import { Screen, Span } from "../api.js" */
import { h, memo } from "../core/dom.js";
import { t } from "../core/lang.js";
import { use } from "../core/resource.js";
import { loaded } from "./widgets.js";

const everyMs = 500;

/** @param {string | undefined} value */
const colour = (value) => value && (value.startsWith("#") ? value : `var(--ansi-${Number(value)})`);

/** @param {Span} span */
function styled({ text, fg, bg, effects = [] }) {
  const [ink, paper] = effects.includes("reverse") ? [colour(bg) ?? "var(--screen)", colour(fg) ?? "var(--ansi-7)"] : [colour(fg), colour(bg)];
  return h("span", { class: effects.join(" "), css: { color: ink, "background-color": paper } }, text);
}

/** @param {string} id @param {(id: string) => Promise<Screen>} read */
export const liveScreen = (id, read) =>
  loaded(use(["screen", id], () => read(id), everyMs), (screen) => memo(screen, "", () =>
    h("pre.screen", { key: id, tabindex: 0, role: "region", "aria-label": t("Live view of the pane") }, screen.rows.map((row) => h("", null, row.map(styled), "\n")))));
