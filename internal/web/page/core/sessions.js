// How a session is put in words, as the terminal board puts it.

/** @import { Concern, Session, State, Subagent } from "../api.js" */
/** @typedef {"attention" | "busy" | "fresh" | "caution" | "danger" | "muted" | "accent"} Tone */
/** @typedef {{shape: import("../parts/icons.js").Icon, word: string, tone: Tone}} Look */
import { age } from "./format.js";
import { t, term } from "./lang.js";
import { state } from "./state.js";

/** @type {Record<State, [Look["shape"], Tone]>} */
const states = { waiting: ["diamond", "attention"], working: ["dot", "busy"], idle: ["ring", "muted"], unknown: ["question", "muted"], ended: ["square", "muted"] };
const saysNoMore = new Set(["model", "tool", "subagents", "done", "exited"]);

/** @param {{state: State, reason?: string | null, unseen?: boolean, dormant?: boolean, stale?: boolean}} s @returns {Look} */
export function lookOf({ state, reason, unseen, dormant, stale }) {
  const [shape, tone] = states[state];
  if (stale && state !== "ended") return { shape, word: t("stale"), tone: "muted" };
  const word = reason && !saysNoMore.has(reason) ? reason : state;
  if (reason === "error" || reason === "crashed") return { shape: "close", word: term(reason), tone: "danger" };
  if (reason === "retry") return { shape, word: t("retrying"), tone: "caution" };
  if (unseen && (state === "idle" || state === "ended")) return { shape: "check", word: term(word === "idle" ? "done" : word), tone: "fresh" };
  return dormant ? { shape, word: t("dormant"), tone: "caution" } : { shape, word: term(word), tone };
}

/** @param {Session} s */
export const titleOf = (s) => s.name || s.title || s.project || s.id;

/** @param {Session} s */
export function whereOf({ terminal, state, setup }) {
  if (terminal) return terminal.location ?? terminal.pane ?? terminal.kind ?? terminal.tty?.replace("/dev/", "") ?? "";
  return state === "ended" ? "" : (setup.app ?? t("detached"));
}

/** What it asks, does or last said. @param {Session} s */
export function activityOf(s) {
  const acting = s.state === "waiting" || s.state === "working" || s.reason === "interrupted";
  return (s.prompt?.text || s.run?.error || (!acting && s.last_reply) || s.last_action || "").slice(0, 400);
}

/** @param {Concern} concern */
export function concernOf({ kind, since, failures, percent }) {
  if (kind === "silent") return t("silent {0}", age(since));
  return kind === "failures" ? t("{0} failures", failures ?? 0) : t("ctx {0}%", percent ?? 0);
}

/** @param {Subagent[] | null} tree @returns {Subagent[]} */
export const allSubagents = (tree) => (tree ?? []).flatMap((one) => [one, ...allSubagents(one.subagents)]);

export const waits = () => state.board?.sessions.filter((s) => s.state === "waiting") ?? [];

/** A host is named only where there are several. @param {{host: string}} row */
export const hostOf = ({ host }) => (state.board?.hosts.length ? host : "");
