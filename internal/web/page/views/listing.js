// Which sessions are listed, and in what order.

/** @import { Session } from "../api.js" */
import { T } from "../core/lang.js";
import { preferences } from "../core/preferences.js";
import { activityOf, hostOf, lookOf, whereOf } from "../core/sessions.js";

/** @typedef {(a: Session, b: Session) => number} Order */

/** What is not known comes last. @param {(s: Session) => number | null | undefined} figure @returns {Order} */
const largestFirst = (figure) => (a, b) => (figure(b) ?? -1) - (figure(a) ?? -1);

/** @returns {{id: string, label: string, order: Order}[]} */
export const sortKeys = () => [
  { id: "state", label: T("state"), order: () => 0 }, // The board comes in this order.
  { id: "activity", label: T("activity"), order: largestFirst((s) => (s.last_active ? Date.parse(s.last_active) : null)) },
  { id: "project", label: T("project"), order: (a, b) => (a.project ?? "").localeCompare(b.project ?? "") },
  { id: "agent", label: T("agent"), order: (a, b) => a.agent.localeCompare(b.agent) },
  { id: "cost", label: T("cost"), order: largestFirst((s) => s.usage?.cost_usd) },
  { id: "context", label: T("context"), order: largestFirst((s) => s.context?.percent) },
  { id: "cpu", label: "CPU", order: largestFirst((s) => s.cpu_percent) },
  { id: "memory", label: T("memory"), order: largestFirst((s) => s.rss_bytes) },
];

/** A short word occurs by chance in most ids and paths, so those take more. @param {Session} s @param {string[]} words */
function matches(s, words) {
  const distinctive = 6;
  const text = [s.state, s.reason, lookOf(s).word, s.agent, hostOf(s), s.project, s.branch, s.name, s.title, s.model, whereOf(s), activityOf(s)].join("\n").toLowerCase();
  return words.every((word) => text.includes(word) || word === String(s.pid ?? "") ||
    (word.length >= distinctive && s.id.toLowerCase().includes(word)) || (word.includes("/") && s.cwd?.toLowerCase().includes(word)));
}

/** @param {Session[]} sessions @param {string} filter */
export function listed(sessions, filter) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const rows = sessions
    .filter((s) => (preferences.ended || s.state !== "ended" || (s.run && s.unseen)) && (preferences.hidden || !s.hidden) && (words.length === 0 || matches(s, words)))
    .sort(sortKeys().find(({ id }) => id === preferences.sort)?.order ?? (() => 0));
  return preferences.reversed ? rows.reverse() : rows;
}
