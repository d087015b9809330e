// Which sessions are listed, and in what order. A test in internal/tui holds the filter and the orders to the terminal board's.

/** @import { Session } from "../api.js" */
import { T } from "../core/lang.js";
import { preferences } from "../core/preferences.js";
import { activityOf, lookOf, plainLookOf, remoteHostOf, whereOf } from "../core/sessions.js";

/** @typedef {(a: Session, b: Session) => number} Order */

/** What is not known comes last. @param {(s: Session) => number | null | undefined} figure @returns {Order} */
const largestFirst = (figure) => (a, b) => (figure(b) ?? -1) - (figure(a) ?? -1);

/** By code point and in any case, so that every browser's language gives the same order. @param {(s: Session) => string | null} text @returns {Order} */
const alphabetical = (text) => (a, b) => {
  const [x, y] = [a, b].map((s) => (text(s) ?? "").toLowerCase());
  return Number(x > y) - Number(x < y);
};

/** @returns {{id: string, label: string, order: Order}[]} */
export const sortKeys = () => [
  { id: "state", label: T("state"), order: () => 0 }, // The board comes in this order.
  { id: "activity", label: T("activity"), order: largestFirst((s) => (s.last_active ? Date.parse(s.last_active) : null)) },
  { id: "project", label: T("project"), order: alphabetical((s) => s.project) },
  { id: "agent", label: T("agent"), order: alphabetical((s) => s.agent) },
  { id: "cost", label: T("cost"), order: largestFirst((s) => s.usage?.cost_usd) },
  { id: "context", label: T("context"), order: largestFirst((s) => s.context?.percent) },
  { id: "cpu", label: "CPU", order: largestFirst((s) => (s.stale ? null : s.cpu_percent)) },
  { id: "memory", label: T("memory"), order: largestFirst((s) => s.rss_bytes) },
];

/** A short word occurs by chance in most ids and paths, so those take more. @param {Session} s @param {string[]} words */
function matches(s, words) {
  const distinctive = 6;
  const text = [s.state, plainLookOf(s).word, lookOf(s).word, s.agent, remoteHostOf(s)?.name, s.project, s.branch, s.name, s.title, s.model, whereOf(s), activityOf(s)].join("\n").toLowerCase();
  return words.every((word) => text.includes(word) || word === String(s.pid ?? "") ||
    (word.length >= distinctive && s.id.toLowerCase().includes(word)) || (word.includes("/") && s.cwd?.toLowerCase().includes(word)));
}

/** @param {Session[]} sessions @param {string} filter */
export function listed(sessions, filter) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = sessions
    .filter((s) => (preferences.ended || s.state !== "ended" || s.unseen) && (preferences.hidden || !s.hidden) && (words.length === 0 || matches(s, words)))
    .sort(sortKeys().find(({ id }) => id === preferences.sort)?.order ?? (() => 0));
  return preferences.reversed ? rows.reverse() : rows;
}
