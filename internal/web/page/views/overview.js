// A session's prompt or last exchange, its facts, and the evidence for its state.

/** @import { Detail, Session } from "../api.js" */
/** @import { Opened } from "./session.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { ago, bytes, clock, cost, dotted, folder, moment, percent, ports, tokens } from "../core/format.js";
import { capital, T, t, term } from "../core/lang.js";
import { use } from "../core/resource.js";
import { link } from "../core/route.js";
import { actionRepeatsReply, hostOf, whereOf } from "../core/sessions.js";
import { prose } from "../parts/prose.js";
import { promptOf } from "../parts/prompt.js";
import { empty, facts, loaded, meter, notice, panel, tag } from "../parts/widgets.js";
import { delegation } from "./team.js";

/** @param {Opened} opened */
export const useDetail = ({ session, subject }) => use(["detail", subject], () => api.detail(subject), 5_000, `${session.state} ${session.last_active}`);

/** @param {Session} s */
function figures({ usage, context, todo, rss_bytes, cpu_percent }) {
  /** @param {string} label @param {string} value @param {string} note @param {number | null} [share] @param {"busy"} [tone] */
  const figure = (label, value, note, share, tone) =>
    h(".figure", null, h("span", null, label), h("b", null, value || "–"), h("small", null, note), typeof share === "number" && meter(share, tone));
  return h(".figures", null,
    usage && figure(T("cost"), cost(usage), t("{0} tokens", tokens(usage.total))),
    context && figure(T("context"), percent(context.percent), context.window ? t("{0} of {1}", tokens(context.used), tokens(context.usable ?? context.window)) : t("{0} tokens", tokens(context.used)), context.percent),
    !!todo?.total && figure(t("To-do"), `${todo.done}/${todo.total}`, t("{0} of {1} done", todo.done, todo.total), (100 * todo.done) / todo.total, "busy"),
    rss_bytes !== null && figure(T("memory"), bytes(rss_bytes), cpu_percent === null ? "" : `cpu ${percent(cpu_percent)}`));
}

/** @param {Session} s @param {Detail | undefined} detail */
function factsOf(s, detail) {
  const { usage, setup, run } = s;
  const set = (/** @type {string | null} */ value) => value !== "none" && value;
  return facts([
    [T("agent"), dotted(`${s.agent} ${detail?.version ?? ""}`.trim(), s.model)],
    [T("host"), hostOf(s)],
    [T("folder"), folder(s.cwd)],
    [T("branch"), s.branch],
    [T("where"), dotted(s.terminal?.kind, whereOf(s))],
    [T("headless"), run && dotted(term(run.status), run.allow_writes ? t("may write") : t("read-only"), run.exit_code !== null && t("exit {0}", run.exit_code))],
    [T("process"), s.pid !== null && dotted(t("pid {0}", s.pid), `${t("link")} ${term(s.link)}`)],
    [T("ports"), ports(s.ports)],
    [T("started"), dotted(ago(s.started_at), moment(s.started_at))],
    [T("tokens"), usage && dotted(t("{0} input", tokens(usage.input)), t("{0} cache write", tokens(usage.cache_write)), t("{0} cache read", tokens(usage.cache_read)), t("{0} output", tokens(usage.output)))],
    [T("mode"), set(setup.mode)],
    [T("gateway"), set(setup.gateway)],
    [T("relay"), set(setup.relay)],
    [T("home"), set(setup.home)],
    [T("harness"), set(setup.harness)],
    [T("parent"), s.parent && h("a", { href: link("session", s.parent) }, s.parent)],
    [T("id"), h("code", null, s.id)],
    [T("transcript"), detail?.transcript && h("code", null, folder(detail.transcript))],
    [T("resume"), s.resume_line && h("code", null, s.resume_line)],
  ]);
}

/** @param {Session} s */
const lastExchange = (s) =>
  s.last_prompt || s.last_reply ? panel(t("Last exchange"),
    h(".exchange", null,
      s.last_prompt && h(".turn.from-user", null, h("small", null, T("you")), h("p.said", null, s.last_prompt)),
      s.last_reply && h(".turn", null, h("small", null, s.agent), prose(s.last_reply)),
      s.state === "working" && !actionRepeatsReply(s) && h("p.doing", null, h("code", null, s.last_action)))) :
    s.state !== "waiting" && h(".panel", null, empty("speech", t("Nothing has been said yet.")));

/** @param {Opened} opened */
export function overview(opened) {
  const { session, subagent } = opened;
  const detail = useDetail(opened).value;
  const shown = subagent ? detail : session;
  return h(".columns", null,
    h(".stack", null, subagent ? delegation(opened) : [
      session.state === "waiting" && h("section.wait", { "aria-label": t("Prompt") }, promptOf(session)),
      session.run?.error && notice("danger", session.run.error),
      lastExchange(session),
    ]),
    shown && h(".stack", null, figures(shown), panel(T("details"), factsOf(shown, detail))));
}

/** @param {Opened} opened */
export const evidence = (opened) =>
  loaded(useDetail(opened), ({ evidence: seen }) => (seen.length === 0 ? empty("search", t("There is no evidence about this session.")) :
    h(".stack", null, [...new Set(seen.map((one) => one.topic))].map((topic) =>
      panel(capital(term(topic)), h("ul.rows", null, seen.filter((one) => one.topic === topic).map(({ source, saw, at, decided }) =>
        h("li", null, h(".grow", null, h("p.said", null, saw), h("small", null, dotted(source, clock(at)))), tag(decided && t("decided the state"), "accent")))))))));
