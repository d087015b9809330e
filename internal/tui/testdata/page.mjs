// Answers the cases of page_test.go, which come on stdin, with the web page's own modules. It runs in a copy of their folder.
import { readFileSync } from "node:fs";

/** @import { Board, Session } from "./api.js" */

Object.assign(globalThis, { addEventListener() {}, document: new EventTarget() });
const { settleMs } = await import("./core/aim.js");
const { bytes, cost, dollars, percent, span, tokens, took } = await import("./core/format.js");
const { preferences } = await import("./core/preferences.js");
const { activityOf, lookOf, whereOf } = await import("./core/sessions.js");
const { state } = await import("./core/state.js");
const { longestBytes } = await import("./parts/prompt.js");
const { fullness } = await import("./parts/widgets.js");
const { listed, sortKeys } = await import("./views/listing.js");

/** @type {{Board: Board, Sessions: Session[], Filters: string[], Counts: number[], Amounts: number[]}} */
const cases = JSON.parse(readFileSync(0, "utf8"));
state.board = { ...cases.Board, sessions: cases.Sessions };
Object.assign(preferences, { ended: true, hidden: true });

/** @param {string} filter */
const ids = (filter) => listed(cases.Sessions, filter).map((s) => `${s.id}\n`).join("");
/** @param {string} tone */
const firstPercent = (tone) => [...Array(101).keys()].find((share) => fullness(share) === tone);

/** @type {Record<string, string>} */
const answers = { "reaction time": `${settleMs}`, "longest prompt": `${longestBytes}`, fullness: `${firstPercent("caution")} ${firstPercent("danger")}` };
for (const s of cases.Sessions) answers[s.id] = [lookOf(s).word, whereOf(s), activityOf(s), cost(s.usage)].join(" | ");
for (const filter of cases.Filters) answers[`filter ${filter}`] = ids(filter);
for (const { id } of sortKeys()) {
  preferences.sort = id;
  answers[`sort ${id}`] = ids("");
}
cases.Counts.forEach((n, i) => (answers[`count ${i}`] = [bytes(n), tokens(n), span(1000 * Math.min(n, 2 ** 30))].join(" | ")));
cases.Amounts.forEach((n, i) => (answers[`amount ${i}`] = [dollars(n), percent(n), took(n)].join(" | ")));
console.log(JSON.stringify(answers));
