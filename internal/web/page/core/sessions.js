// How a session is put in words, as the terminal board puts it. A test in internal/tui holds the two to the same cases.

/** @import { Concern, Session, State, Subagent } from "../api.js" */
/** @typedef {"attention" | "busy" | "fresh" | "caution" | "danger" | "muted" | "accent"} Tone */
/** @typedef {{shape: import("../parts/icons.js").Icon, word: string, tone: Tone}} Look */
import { age } from "./format.js";
import { t, term } from "./lang.js";
import { state } from "./state.js";

/** @type {Record<State, [Look["shape"], Tone]>} */
const states = { waiting: ["diamond", "attention"], working: ["dot", "busy"], idle: ["ring", "muted"], unknown: ["question", "muted"], ended: ["square", "muted"] };
const saysNoMore = new Set(["model", "tool", "subagents", "done", "exited"]);

/** @typedef {{state: State, reason?: string | null, unseen?: boolean, dormant?: boolean, stale?: boolean}} Standing */

/** Its word is in English. @param {Standing} s @returns {Look} */
export function plainLookOf({ state, reason, unseen, dormant, stale }) {
  const [shape, tone] = states[state];
  if (stale && state !== "ended") return { shape, word: "stale", tone: "muted" };
  if (reason === "error" || reason === "crashed") return { shape: "close", word: reason, tone: "danger" };
  if (dormant && !unseen) return { shape, word: "dormant", tone: "caution" };
  if (reason === "retry") return { shape, word: "retrying", tone: "caution" };
  const word = reason && !saysNoMore.has(reason) ? reason : state;
  if (unseen && (state === "idle" || state === "ended")) return { shape: "check", word: word === state ? "done" : word, tone: "fresh" };
  return { shape, word, tone };
}

/** @param {Standing} s @returns {Look} */
export function lookOf(s) {
  const look = plainLookOf(s);
  return { ...look, word: term(look.word) };
}

/** @param {Session} s */
export const titleOf = (s) => s.name || s.title || s.project || s.id;

/** @param {Session} s */
export function whereOf({ terminal, state, run, setup }) {
  if (terminal) return terminal.location ?? terminal.pane ?? terminal.kind ?? terminal.tty?.replace("/dev/", "") ?? "";
  if (state === "ended") return "";
  return run ? t("headless") : (setup.app ?? t("detached"));
}

/** Whether its last action is none, or only the start of its reply. @param {Session} s */
export const actionRepeatsReply = (s) => (s.last_reply ?? "").replace(/\s+/g, " ").startsWith((s.last_action ?? "").replace(/…$/, ""));

/** Writes "Edit: /src/api/cart.js" as "Edit: ./cart.js". @param {string} action @param {string | null} cwd */
function fromFolder(action, cwd) {
  const at = action.indexOf(": ") + 2;
  const inside = cwd && at > 1 && ["/", "\\"].some((slash) => action.startsWith(cwd + slash, at));
  return inside ? `${action.slice(0, at)}.${action.slice(at + cwd.length)}` : action;
}

const gist = 200;

/** @param {string} message */
function opening(message) {
  const [line] = message.split("\n", 1);
  return line.length > gist ? `${line.slice(0, gist)}…` : line;
}

/** What it asks, does or last said. @param {Session} s */
export function activityOf(s) {
  const action = fromFolder((s.prompt?.text || s.last_action || "").slice(0, 2 * gist), s.cwd);
  if (s.run?.error) return s.run.error;
  if (s.prompt?.text) return action;
  if ((s.reason === "interrupted" || s.reason === "crashed") && !actionRepeatsReply(s)) return t("stopped at {0}", action);
  if (s.state === "working" && !s.last_action && s.last_prompt) return `${t("you")}: ${opening(s.last_prompt)}`;
  if (s.state === "waiting" || s.state === "working" || s.reason === "interrupted" || !s.last_reply) return action;
  return opening(s.last_reply);
}

/** @param {Concern} concern */
export function concernOf({ kind, since, failures, percent }) {
  if (kind === "silent") return t("silent {0}", age(since));
  return kind === "failures" ? t("{0} failures", failures ?? 0) : t("ctx {0}%", percent ?? 0);
}

/** @param {Subagent[] | null} tree @returns {Subagent[]} */
export const allSubagents = (tree) => (tree ?? []).flatMap((one) => [one, ...allSubagents(one.subagents)]);

/** An error that the user has hidden is not among them. */
export const waits = () => state.board?.sessions.filter((s) => s.state === "waiting" && !s.hidden) ?? [];

/** A host is named only where there are several. @param {{host: string}} row */
export const hostOf = ({ host }) => (state.board?.hosts.length ? host : "");

/** The other machine that a row is on, if it is not on this one. @param {{host: string}} row */
export const remoteHostOf = ({ host }) => state.board?.hosts.find(({ name }) => name === host);
