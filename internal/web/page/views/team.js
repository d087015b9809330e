// The tree of a session's subagents, and what one of them was asked and gave back.

/** @import { Member, Session, State } from "../api.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Look } from "../core/sessions.js" */
/** @import { Opened } from "./session.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { ago, cost, dotted, tokens } from "../core/format.js";
import { T, t, term } from "../core/lang.js";
import { use } from "../core/resource.js";
import { link } from "../core/route.js";
import { allSubagents, lookOf, titleOf } from "../core/sessions.js";
import { prose } from "../parts/prose.js";
import { avatar, badge, empty, loaded, notice, panel } from "../parts/widgets.js";
import { wordsOf } from "./story.js";

/** @param {{state: State, outcome: string | null}} subagent @returns {Look} */
export function subagentLook({ state, outcome }) {
  if (outcome === null) return lookOf({ state });
  if (outcome === "completed") return { shape: "check", word: term(outcome), tone: "fresh" };
  return outcome === "failed" ? { shape: "close", word: term(outcome), tone: "danger" } : { shape: "square", word: term(outcome), tone: "muted" };
}

/** @param {Session} s */
const useTeam = (s) => use(["team", s.id], () => api.team(s.id), 3_000, allSubagents(s.subagents).map((one) => one.state).join());

/** @param {Member[]} members @param {string | undefined} id @returns {Member | undefined} */
const findMember = (members, id) => members.map((one) => (one.id === id ? one : findMember(one.subagents, id))).find(Boolean);

/** @param {Session} s @param {Member[]} members @returns {Child} */
const branches = (s, members) =>
  members.length > 0 && h("ul", null, members.map((one) =>
    h("li", { key: one.id, class: `is-${one.state}` },
      h("a.node", { href: link("session", s.id, "overview", one.id) },
        h("header", null, h("b.grow.clip", null, one.name ?? T("subagent")), badge(subagentLook(one))),
        h("p.activity", null, one.task ?? one.goal),
        h("small", null, dotted(one.model, one.usage && t("{0} tokens", tokens(one.usage.total)), cost(one.usage), ago(one.last_active)))),
      branches(s, one.subagents))));

/** @param {Opened} opened */
export const teamView = ({ session, subagent }) =>
  loaded(useTeam(session), (team) => {
    const members = subagent ? (findMember(team.subagents, subagent.id)?.subagents ?? []) : team.subagents;
    if (members.length === 0) return empty("tree", t("This session has started no subagents."));
    const counts = dotted(t("{0} started", team.started), t("{0} running", team.running), t("{0} finished", team.finished), team.capacity !== null && t("room for {0} at once", team.capacity));
    return h(".tree", null,
      h(".node.identity", null, avatar(session.agent), h(".grow", null, h("b", null, subagent ? (subagent.name ?? subagent.id) : titleOf(session)), !subagent && h("small", null, counts))),
      branches(session, members));
  });

/** @param {Opened} opened */
export const delegation = ({ session, subagent }) =>
  loaded(useTeam(session), (team) => {
    const member = findMember(team.subagents, subagent?.id);
    const goal = member?.goal ?? member?.task;
    return member && [
      member.problem && notice("caution", member.problem),
      goal && panel(t("Goal"), prose(goal)),
      member.messages.length > 0 && panel(t("Messages"), h("ul.rows", null, member.messages.map((entry) => h("li.said", null, wordsOf(entry))))),
      member.result && panel(T("result"), prose(member.result)),
    ];
  });
