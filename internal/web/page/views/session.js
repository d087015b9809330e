// One session, or one of its subagents: a heading, tabs, and a box for a message.

/** @import { Board, Session, Subagent, Subject } from "../api.js" */
/** @import { Child } from "../core/dom.js" */
/** @typedef {{session: Session, subject: Subject, subagent?: Subagent}} Opened */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { age, dotted } from "../core/format.js";
import { T, t } from "../core/lang.js";
import { use } from "../core/resource.js";
import { link, route } from "../core/route.js";
import { activityOf, allSubagents, lookOf, titleOf } from "../core/sessions.js";
import { canAct, writable } from "../core/state.js";
import { sessionActions } from "../parts/actions.js";
import { icon } from "../parts/icons.js";
import { askToKill, processTree, subtree } from "../parts/processes.js";
import { liveScreen } from "../parts/screen.js";
import { avatar, badge, button, empty } from "../parts/widgets.js";
import { marks, placeOf } from "./board.js";
import { composer, moveDraft } from "./composer.js";
import { evidence, overview } from "./overview.js";
import { storyView } from "./story.js";
import { subagentLook, teamView } from "./team.js";
import { workView } from "./work.js";

/** @param {Session} s */
function processes(s) {
  if (s.processes.length === 0) return empty("terminal", t("No process that this session started is known to be running."));
  return h(".panel", null, processTree(s.processes, (p) => writable(s) && button(T("end this process"), {
    class: "quiet bare danger", disabled: !canAct(s),
    onclick: () => askToKill([{ host: s.host, pid: p.pid, start: p.start, session: s.id }], subtree(s.processes, p)),
  }, "power")));
}

/** @param {Opened} opened @returns {{id: string, label: string, count?: number, show: () => Child}[]} */
function tabsOf(opened) {
  const { session, subagent } = opened;
  const common = [
    { id: "overview", label: t("Overview"), show: () => overview(opened) },
    { id: "conversation", label: t("Conversation"), show: () => storyView(opened, "conversation") },
    { id: "timeline", label: t("Timeline"), show: () => storyView(opened, "timeline") },
    { id: "commands", label: t("Commands"), show: () => storyView(opened, "commands") },
    { id: "work", label: t("Work"), show: () => workView(opened) },
    { id: "subagents", label: t("Subagents"), count: allSubagents((subagent ?? session).subagents).length, show: () => teamView(opened) },
  ];
  return subagent ? common : [
    ...common,
    { id: "processes", label: t("Processes"), count: session.processes.length, show: () => processes(session) },
    { id: "terminal", label: T("terminal"), show: () => (session.terminal ? liveScreen(session.id, api.sessionScreen) : empty("terminal", t("It runs without a terminal"))) },
    { id: "evidence", label: t("Evidence"), show: () => evidence(opened) },
  ];
}

/** @param {Opened} opened */
function heading({ session: s, subagent }) {
  const parent = subagent && allSubagents(s.subagents).find((one) => one.subagents.includes(subagent));
  const back = subagent ? link("session", s.id, "subagents", ...(parent ? [parent.id] : [])) : link();
  return h("header.session-heading", null,
    h("a.button.quiet.bare", { href: back, id: "back", title: T("back") }, icon("back"), h("span", null, T("back"))),
    avatar(s.agent),
    h(".grow", null,
      h("h1.clip", null, subagent ? dotted(subagent.name, subagent.task) || subagent.id : titleOf(s)),
      h("p.clip.muted", null, subagent ? dotted(t("subagent"), titleOf(s)) : placeOf(s))),
    h(".session-tools", null,
      h(".tags", null, subagent ? badge(subagentLook(subagent)) : [badge(lookOf(s)), h("small", null, age(s.since)), marks(s)]),
      !subagent && h(".buttons", null, sessionActions(s))));
}

/** @type {Session | undefined} */
let lastLive;

/** The session that took over from an id: its process after /clear, or the same one under its agent's own id. @param {Board} board @param {string} id @param {Session | undefined} found */
function heirOf({ sessions }, id, found) {
  const last = lastLive;
  const sameProcess = last?.id === id && last.pid !== null && sessions.find((s) => s.pid === last.pid && s.host === last.host && s.state !== "ended");
  if (sameProcess || found) return sameProcess;
  const renamed = use(["renamed", id], () => api.detail(id), 2_000).value;
  return sessions.find((s) => s.id === renamed?.id);
}

/** @param {Board} board @param {string} id */
function follow(board, id) {
  const found = board.sessions.find((s) => s.id === id);
  if (found && found.state !== "ended") return (lastLive = found);
  const heir = heirOf(board, id, found);
  if (!heir) return found;
  moveDraft(id, heir.id);
  location.replace(link("session", heir.id, ...route().slice(2, 3)));
  return heir;
}

/** @param {Board} board @param {string[]} path The session's id, the tab, and a subagent's id. @returns {Child} */
export function sessionView(board, [id, tabId, subagentId]) {
  const session = follow(board, id);
  const subagent = allSubagents(session?.subagents ?? null).find((one) => one.id === subagentId);
  if (!session || (subagentId && !subagent)) {
    return empty("search", t("That session is not on the board."), t("One that has just been started appears here in a moment."), h("a.button", { href: link() }, t("Back to the board")));
  }
  if (session.unseen && canAct(session)) use(["seen", session.id, session.since], () => api.markSeen(session.id), 60_000);
  /** @type {Opened} */
  const opened = { session, subagent, subject: subagent ? { session: session.id, subagent: subagent.id } : session.id };
  const tabs = tabsOf(opened);
  const tab = tabs.find((one) => one.id === tabId) ?? tabs[0];
  return [
    heading(opened),
    h("nav.tabs", { "aria-label": t("Session") }, tabs.map((one) =>
      h("a", { href: link("session", session.id, one.id, ...(subagent ? [subagent.id] : [])), "aria-current": one === tab ? "page" : null },
        one.label, !!one.count && h("span.count", null, one.count)))),
    session.state === "waiting" && (tab !== tabs[0] || subagent) &&
      h("a.waiting-line", { href: link("session", session.id) }, icon("diamond"), h("span.grow.clip", null, activityOf(session)), h("b", null, T("review"))),
    h(".tab", {
      key: `${tab.id} ${subagentId}`, class: `tab-${tab.id}`,
      mounted: () => document.querySelector(".tabs [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" }),
    }, tab.show()),
    !subagent && ["overview", "conversation", "timeline", "terminal"].includes(tab.id) && composer(session),
  ];
}
