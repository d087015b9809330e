// What a session waits for, in full, and below that its answers.

/** @import { Option, Prompt, Session } from "../api.js" */
/** @import { Child, Props } from "../core/dom.js" */
import * as api from "../api.js";
import { aimed } from "../core/aim.js";
import { h } from "../core/dom.js";
import { T, t } from "../core/lang.js";
import { link } from "../core/route.js";
import { activityOf, titleOf } from "../core/sessions.js";
import { canAct, redraw, state, writable } from "../core/state.js";
import { jumpButton } from "./actions.js";
import { prose } from "./prose.js";
import { attempt } from "./toasts.js";
import { button, checkbox } from "./widgets.js";

/** The board keeps no more of a prompt, and what was cut cannot be allowed. */
export const longestBytes = 32 << 10;

/** @typedef {{wording: string, cut: boolean, picks: Set<string>[], sent: boolean}} Reply */
/** By session. A reply is dropped when anything in its prompt changes. @type {Map<string, Reply>} */
const replies = new Map();

/** @param {Session} s @param {Prompt} prompt */
function replyTo(s, prompt) {
  const wording = JSON.stringify(prompt);
  let reply = replies.get(s.id);
  if (reply?.wording !== wording) {
    for (const id of replies.keys()) if (!state.board?.sessions.some((other) => other.id === id && other.prompt)) replies.delete(id);
    const cut = [prompt.text, prompt.detail ?? ""].some((text) => new Blob([text]).size >= longestBytes);
    replies.set(s.id, (reply = { wording, cut, picks: prompt.questions.map(() => new Set()), sent: false }));
  }
  return reply;
}

/** What the detail says of each option, or null if it says anything else. @param {string | null} detail @param {Option[]} options */
function explanations(detail, options) {
  const lines = detail?.split("\n") ?? [];
  if (lines.length !== options.length || !options.every(({ label }, i) => `${lines[i]}: `.startsWith(`${label}: `))) return null;
  return new Map(options.map((option, i) => [option, lines[i].slice(option.label.length + 2)]));
}

/** A browser breaks a line after any hyphen, which would make two flags of one. @param {string} command */
const wholeWords = (command) => command.split(/(?<!\S)([^\s-]*-\S*)/).map((piece, i) => (i % 2 === 0 ? piece : h("span.word", null, piece)));

/** @param {Prompt} prompt */
function permission({ text, detail }) {
  const [, tool, rest] = /^([\w.-]{1,40}): (.*)$/s.exec(text) ?? [text, "", text];
  const lines = detail?.split("\n") ?? [];
  const diff = lines.some((line) => /^[+-]/.test(line));
  return [
    h(".request", null,
      h("pre.command", null, tool && h("b", null, `${tool}: `), wholeWords(rest)),
      diff && h("pre.diff", null, lines.map((line) => h("span", { class: { "+": "added", "-": "removed" }[line.charAt(0)] }, `${line}\n`)))),
    !diff && detail && h("p.said.muted", null, detail),
  ];
}

/** @typedef {{prompt: Prompt, reply: Reply, locked: boolean, answer: (option: () => string, report: string) => Props}} Asking */

/** @param {Asking} asking @returns {Child} */
function question({ prompt, locked, answer }) {
  const explained = explanations(prompt.detail, prompt.options);
  return [
    h("p.said.question", null, prompt.text),
    !explained && prompt.detail && h("p.said.muted", null, prompt.detail),
    h(".options", null, prompt.options.map((option, i) =>
      h("button.option", { type: "button", ...answer(() => option.id, t("answered {0}", option.label)), disabled: locked },
        h("kbd", { "aria-hidden": true }, i + 1), h("span", null, option.label, h("small", null, explained?.get(option)))))),
  ];
}

/** @param {Asking} asking @param {string} group A name that no other prompt has. @returns {Child} */
function questionnaire({ prompt, reply, locked }, group) {
  const explained = explanations(prompt.detail, prompt.questions.flatMap((q) => q.options));
  return [
    prompt.text !== prompt.questions.map((q) => q.text).join("\n") && h("p.said.question", null, prompt.text),
    !explained && prompt.detail && h("p.said.muted", null, prompt.detail),
    prompt.questions.map(({ text, several, options }, i) =>
      h("fieldset.options", { disabled: locked },
        h("legend.said.question", null, several ? t("{0} (one or more)", text) : text),
        options.map((option) => {
          const picks = reply.picks[i];
          const pick = (/** @type {boolean} */ on) => {
            if (!several) picks.clear();
            picks[on ? "add" : "delete"](option.id);
            redraw();
          };
          return checkbox(option.label, picks.has(option.id), pick, explained?.get(option), { type: several ? "checkbox" : "radio", name: `${group} ${i}` });
        }))),
  ];
}

/** @param {Prompt} prompt */
const takesPicks = ({ questions }) => questions.length > 1 || questions[0]?.several === true;

/** @param {Session} s @param {Asking} asking @returns {Child} */
function wording(s, asking) {
  const { prompt } = asking;
  if (takesPicks(prompt)) return questionnaire(asking, s.id);
  if (s.reason === "question") return question(asking);
  if (s.reason === "permission") return permission(prompt);
  // The badge says that it is a plan, and a first heading must begin its line.
  if (s.reason === "plan") return h(".plan", null, prose(prompt.text.replace(/^Plan: /, "")), prompt.detail && prose(prompt.detail));
  return [h("p.said.question", null, prompt.text), prompt.detail && h("p.said.muted", null, prompt.detail)];
}

/** @param {Session} s @param {Asking} asking @returns {Child} */
function answers(s, { prompt, reply, locked, answer }) {
  const asked = activityOf(s).split("\n", 1)[0].replace(/(?<=^.{80}).+/u, "…");
  const refuse = (/** @type {string} */ label) => button(label, answer(() => "deny", t("denied {0}", asked)));
  if (takesPicks(prompt)) {
    const picked = () => prompt.questions.map((q, i) => q.options.map(({ id }) => id).filter((id) => reply.picks[i].has(id)).join("+")).join(" ");
    const disabled = locked || reply.picks.some((picks) => picks.size === 0);
    return [button(T("send"), { class: "primary", ...answer(picked, t("answered {0}", titleOf(s))), disabled }), refuse(T("decline"))];
  }
  if (!prompt.options.some(({ id }) => id === "allow")) return refuse(T("decline"));
  const plan = s.reason === "plan";
  return [
    button(plan ? T("approve") : T("allow once"), { class: "primary", ...answer(() => "allow", t("allowed {0}", asked)), disabled: locked }),
    refuse(plan ? T("reject") : T("deny")),
  ];
}

/** After an error there is nothing to answer, and a new message makes it go on. @param {Session} s */
const messageButton = (s) =>
  canAct(s) && !s.run && h("a.button", { href: link("session", s.id), onclick: () => document.getElementById("message")?.focus() }, T("message"));

/** Why it cannot be answered just now, if that is so. @param {Session} s @param {Asking} asking */
function remarkOn(s, { prompt, reply }) {
  if (s.stale) return t("{0} is out of reach. This is how it last was.", s.host);
  if (s.read_only) return t("{0} accepts no actions.", s.host);
  if (s.reason === "error") return null;
  if (!prompt.answerable) return t("Answer this one in its terminal.");
  if (reply.cut) return t("This is too long to be shown whole, so it cannot be allowed here.");
  return reply.sent && `${T("answering")}…`;
}

/** @param {Session} s A session that waits. */
export function promptOf(s) {
  const prompt = s.prompt ?? { id: "", text: s.last_action ?? "", detail: null, answerable: false, options: [], questions: [] };
  const reply = replyTo(s, prompt);
  const closed = !canAct(s) || !prompt.answerable || reply.sent;
  /** @type {Asking["answer"]} */
  const answer = (option, report) => ({
    disabled: closed,
    ...aimed(prompt.id, () => attempt(`answer ${s.id} ${prompt.id}`, async () => {
      reply.sent = true;
      await api.answer(s.id, prompt.id, option()).catch((/** @type {api.ApiError} */ error) => {
        reply.sent = false;
        throw error.code === "stale" ? new Error(t("That prompt is no longer open, so nothing was answered.")) : error;
      });
      return report;
    })),
  });
  const asking = { prompt, reply, answer, locked: closed || reply.cut };
  return h(".prompt", { key: reply.wording },
    wording(s, asking),
    writable() && h("footer.buttons", null, prompt.answerable ? answers(s, asking) : s.reason === "error" && messageButton(s),
      h("span.grow.muted", null, remarkOn(s, asking)), !s.stale && jumpButton(s, "quiet compact")));
}
