// The first view: the inbox, then a card for each session.

/** @import { Board, Session } from "../api.js" */
import { now } from "../api.js";
import { h, memo } from "../core/dom.js";
import { age, bytes, cost, dotted, heldBy, percent, ports } from "../core/format.js";
import { language, N, T, t } from "../core/lang.js";
import { prefer, preferences } from "../core/preferences.js";
import { link } from "../core/route.js";
import { activityOf, allSubagents, concernOf, hostOf, lookOf, titleOf, waits, whereOf } from "../core/sessions.js";
import { icon } from "../parts/icons.js";
import { promptOf } from "../parts/prompt.js";
import { avatar, badge, bound, button, empty, meter, notice, pageHeading, select, tag } from "../parts/widgets.js";
import { listed, sortKeys } from "./listing.js";
import { startButton } from "./start.js";

const search = { filter: "" };

/** @param {Session} s */
export const placeOf = (s) => dotted(s.agent + ({ inferred: "~", ambiguous: "?", exact: "", none: "" }[s.link] ?? ""), hostOf(s), s.project, s.branch);

/** @param {Session} s @param {string} level */
const identity = (s, level) =>
  h("header.identity", null, avatar(s.agent),
    h(".grow", null, h(`${level}.clip`, null, h("a", { href: link("session", s.id) }, titleOf(s))), h("p.clip.muted", null, placeOf(s))),
    h(".standing", null, badge(lookOf(s)), h("small", null, age(s.since))));

/** @param {Session} s */
export const marks = (s) => [
  s.health.map((concern) => tag(concernOf(concern), concern.level === "critical" ? "danger" : "caution")),
  tag(s.setup.approvals_off && t("approvals are off"), "danger"),
  tag(s.run && t("headless"), "accent"),
  tag(s.hidden && t("hidden")),
];

/** @param {Session} s */
function card(s) {
  const running = allSubagents(s.subagents).filter(({ state }) => state === "working" || state === "waiting").length;
  const full = s.context?.percent;
  return h("li.card", { key: s.id, class: s.stale ? "is-stale" : `is-${s.state}` },
    identity(s, "h3"),
    h("p.activity", null, activityOf(s)),
    h(".tags", null, marks(s), tag(running > 0 && N(running, "{0} subagent", "{0} subagents"), "busy"),
      tag(!!s.todo?.total && t("{0} of {1} done", s.todo.done, s.todo.total)), tag(ports(s.ports), "accent")),
    h("footer", null,
      typeof full === "number" && h("span.context", { title: T("context") }, h("span.unseen", null, t("context")), meter(full), percent(full)),
      h("b", null, cost(s.usage)),
      h("span.grow.clip", null, dotted((s.cpu_percent ?? 0) >= 1 && `cpu ${percent(s.cpu_percent)}`, bytes(s.rss_bytes), whereOf(s)))));
}

function inbox() {
  const open = waits();
  return h("section", null,
    pageHeading(t("Inbox"), open.length > 0 && h("span.muted", null, N(open.length, "{0} session is waiting for you", "{0} sessions are waiting for you"))),
    open.length === 0 ? h("p.all-clear", null, icon("tick"), t("Nothing waits for you.")) :
      h(".inbox", null, open.map((s) => h("article.wait", { key: s.id, class: s.stale && "is-stale", "aria-label": titleOf(s) }, identity(s, "h2"), promptOf(s)))));
}

/** @param {Board} board */
function toolbar({ sessions }) {
  /** @param {"ended" | "hidden"} key @param {string} label @param {number} count */
  const toggle = (key, label, count) => count > 0 && button(`${label} ${count}`, { "aria-pressed": preferences[key], onclick: () => prefer({ [key]: !preferences[key] }) });
  return h(".toolbar", null,
    h("label.search", null, icon("search"), h("input", { id: "filter", type: "search", placeholder: T("filter"), "aria-label": t("Filter the sessions"), ...bound(search, "filter") })),
    toggle("ended", T("ended"), sessions.filter((s) => s.state === "ended").length),
    toggle("hidden", T("hidden"), sessions.filter((s) => s.hidden).length),
    select(preferences.sort, sortKeys().map(({ id, label }) => [id, label]), (sort) => prefer({ sort }), { "aria-label": T("sort") }),
    button(t("Reverse the order"), { class: "bare", "aria-pressed": preferences.reversed, onclick: () => prefer({ reversed: !preferences.reversed }) }, "sort"));
}

/** @param {Board} board */
function remarks({ leftovers, sessions, problems }) {
  const offered = leftovers?.filter((one) => !one.kept) ?? [];
  const dormant = sessions.filter((s) => s.dormant && !s.hidden);
  return h(".remarks", null,
    problems.map((problem) => notice("danger", h("b", null, problem.source === "host" ? problem.host : dotted(hostOf(problem), problem.source)), ` ${problem.message}`)),
    offered.length > 0 && h("a.remark", { href: link("leftovers") }, icon("sweep"),
      N(offered.length, "{0} leftover holds {1}", "{0} leftovers hold {1}", heldBy(offered.flatMap((one) => one.processes))), h("b", null, T("review"))),
    dormant.length > 0 && h("a.remark", { href: link("session", dormant[0].id) }, icon("pause"),
      N(dormant.length, "{0} session idle for over a day holds {1}", "{0} sessions idle for over a day hold {1}", bytes(dormant.reduce((sum, s) => sum + (s.rss_bytes ?? 0), 0))),
      h("b", null, T("open"))));
}

/** @param {Board} board */
export function boardView(board) {
  if (board.sessions.length === 0) {
    return [pageHeading(t("Inbox")), empty("inbox", t("No agent sessions"), t("Start an agent in any terminal and it appears here by itself."), startButton("primary")), remarks(board)];
  }
  const rows = listed(board.sessions, search.filter);
  const stamp = `${language} ${Math.floor(now() / 15_000)}`;
  return [
    inbox(),
    h("section", null,
      h("header.heading", null, h("h2", null, t("Sessions")), h("span.count", null, rows.length), toolbar(board)),
      rows.length === 0 && empty("search", search.filter ? t("No session matches the filter.") : t("No agent sessions")),
      h("ul.cards", null, rows.map((s) => memo(s, stamp + hostOf(s), () => card(s))))),
    remarks(board),
  ];
}
