// The conversation, the timeline and the commands. Each opens at its end, follows, and reads back as it is scrolled.

/** @import { Entry, Story, StoryPart, ToolCall } from "../api.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Look } from "../core/sessions.js" */
/** @import { Opened } from "./session.js" */
import * as api from "../api.js";
import { h, memo } from "../core/dom.js";
import { clock, dotted, fullDay, took } from "../core/format.js";
import { language, T, t, term } from "../core/lang.js";
import { use } from "../core/resource.js";
import { link } from "../core/route.js";
import { atEnd } from "../core/scroll.js";
import { icon } from "../parts/icons.js";
import { prose } from "../parts/prose.js";
import { button, empty, loaded } from "../parts/widgets.js";

const nearTopPx = 300;
/** A line of this many characters fits a phone. A longer one can be opened. */
const shortLine = 24;

/** @type {Record<string, [Look["shape"], Look["tone"]]>} */
const signs = {
  running: ["dot", "busy"], background: ["dot", "busy"], done: ["check", "busy"], failed: ["close", "danger"], declined: ["square", "caution"], stopped: ["square", "caution"],
  prompt: ["send", "accent"], reply: ["speech", "fresh"], message: ["tree", "accent"], error: ["warning", "danger"], interrupt: ["pause", "caution"],
};

/** @param {Entry} entry */
function sign({ kind, call }) {
  const [shape, tone] = signs[kind === "call" && call ? call.status : kind] ?? ["ring", "muted"];
  return h(`span.sign.${tone}`, null, icon(shape));
}

/** @param {Entry} entry */
export function wordsOf({ kind, text, seconds, message, call }) {
  if (message) {
    const said = message.encrypted ? t("(encrypted)") : call?.status === "failed" ? t("(not delivered) {0}", text ?? "") : (text ?? "");
    return `${message.from ? t("from {0}:", message.from) : t("to {0}:", message.to ?? "")} ${said}`;
  }
  if (kind === "interrupt") return dotted(T("interrupted"), text);
  if (kind === "compaction") return dotted(T("context compacted"), text);
  return kind === "turn_end" ? dotted(T("turn ended"), took(seconds)) : (text ?? "");
}

/** @param {ToolCall} call @param {number | null} seconds */
const outcome = ({ status, exit_code, background }, seconds) =>
  dotted(exit_code !== null ? t("exit {0}", exit_code) : status !== "done" && term(status === "background" ? "running" : status), background && t("background"), took(seconds));

/** @param {Entry} entry @param {Opened} opened @returns {Child} */
function said(entry, opened) {
  const { kind, at, text, call } = entry;
  const { session, subagent } = opened;
  // The only calls in a conversation are questions.
  if (kind === "call" && call) {
    const answered = call.status === "done" && !!call.output;
    return [said({ ...entry, kind: "reply" }, opened), answered && said({ ...entry, kind: "prompt", at: null, text: call.output }, opened)];
  }
  if (kind === "prompt") return h(".turn.from-user", null, h("small", null, dotted(subagent ? T("parent") : T("you"), clock(at))), h("p.said", null, text));
  if (kind === "reply") return h(".turn", null, h("small", null, dotted(session.agent, clock(at))), prose(text ?? ""));
  return h(".aside", null, sign(entry), h("p.said", null, wordsOf(entry)));
}

/** @param {Entry} entry @param {Opened} opened @returns {Child} */
function event(entry, opened) {
  const { call, kind } = entry;
  const words = wordsOf(entry);
  const more = call?.output || (words.length > shortLine || words.includes("\n") ? words : "");
  const line = [(kind === "prompt" || kind === "reply") && h("span.unseen", null, kind === "prompt" ? t("you") : opened.session.agent), h("span.grow.clip", null, words.slice(0, 400)), call && h("small", null, outcome(call, entry.seconds))];
  return [
    h(`.event.is-${kind}`, null, h("time", null, clock(entry.at)), sign(entry),
      more ? h("details.grow", null, h("summary", null, line), h("pre.code", null, call?.output ? `${words}\n\n${more}` : more)) : h(".grow.line", null, line),
      call?.subagent && h("a", { href: link("session", opened.session.id, "timeline", call.subagent) }, T("open"))),
    !!call?.steps.length && h(".steps", null, call.steps.map((step) => event(step, opened))),
  ];
}

/** @param {Entry} entry @returns {Child} */
const command = (entry) =>
  entry.call && h(".request", null,
    h("header", null, sign(entry), h("pre.grow", null, entry.call.command), h("small", null, dotted(outcome(entry.call, entry.seconds), clock(entry.at)))),
    entry.call.output && h("pre.output", null, entry.call.output));

/** The stories whose earlier page has been asked for. @type {WeakSet<Story>} */
const readingBack = new WeakSet();

/** @param {Opened} opened @param {StoryPart} part */
export function storyView(opened, part) {
  const { session, subject } = opened;
  const read = (/** @type {Story | undefined} */ held) => (held ? api.newerStory(subject, part, held) : api.story(subject, part));
  const resource = use(["story", subject, part], read, session.state === "working" ? 1_000 : 5_000, `${session.state} ${session.last_active}`);
  return loaded(resource, (story) => {
    if (story.entries.length === 0 && story.older === null) {
      return empty("speech", { conversation: t("Nothing has been said yet."), timeline: t("Nothing has happened yet."), commands: t("No command has been run.") }[part]);
    }
    const readBack = () => {
      if (story.older === null || readingBack.has(story)) return;
      readingBack.add(story);
      resource.change((held) => api.olderStory(subject, part, held ?? story)).then(() => readingBack.delete(story));
    };
    const draw = { conversation: said, timeline: event, commands: command }[part];
    let lastDay = fullDay(new Date(api.now()).toISOString());
    return h(".story", {
      tabindex: 0, role: "region", "aria-label": { conversation: t("Conversation"), timeline: t("Timeline"), commands: t("Commands") }[part],
      onscroll({ target }) {
        const scroller = /** @type {Element} */ (target);
        scroller.toggleAttribute("data-held", !atEnd(scroller));
        if (scroller.scrollTop < nearTopPx) readBack();
      },
    },
    story.older !== null && button(t("Show earlier"), { class: "earlier", onclick: readBack }),
    h("ol", null, story.entries.map((entry, i) => {
      const today = fullDay(entry.at) || lastDay;
      const date = today === lastDay ? "" : today;
      lastDay = today;
      return memo(entry, language + date, () => h("li.entry", { key: entry.key ?? `${entry.at} ${story.entries.length - i}` }, date && h("p.date", null, date), draw(entry, opened)));
    })),
    h(".to-end", null, button(t("To the bottom"), { class: "bare", onclick: () => document.querySelector(".story")?.scrollTo({ top: 1e9 }) }, "down")));
  });
}
