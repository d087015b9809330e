// What was spent, by day and by whatever else, and the plan limits.

/** @import { Board, Grouping, Limit, Spending, Usage } from "../api.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { ago, bytes, day, dollars, dotted, folder, moment, span, spent, tokens } from "../core/format.js";
import { capital, T, t, term } from "../core/lang.js";
import { use } from "../core/resource.js";
import { hostOf } from "../core/sessions.js";
import { update } from "../core/state.js";
import { gauge, useSpending } from "../parts/limits.js";
import { loaded, meter, notice, pageHeading, panel, select } from "../parts/widgets.js";

const week = 7;
const mostRows = 12;
const choice = { by: "agent", days: "30" };

/** @param {Spending["days"]} days @returns {Usage} */
function sum(days) {
  const of = (/** @type {keyof Usage} */ key) => days.reduce((all, { usage }) => all + (usage[key] ?? 0), 0);
  const priced = days.some(({ usage }) => usage.cost_usd !== null);
  return { ...days[0].usage, total: of("total"), unpriced_tokens: of("unpriced_tokens"), cost_usd: priced ? of("cost_usd") : null };
}

/** Charts show cost, or tokens if nothing has a price. @param {Usage[]} all */
function scaleOf(all) {
  const priced = all.some((usage) => usage.cost_usd);
  const value = (/** @type {Usage} */ usage) => (priced ? (usage.cost_usd ?? 0) : usage.total);
  return { value, label: priced ? dollars : tokens, most: all.reduce((most, usage) => Math.max(most, value(usage)), 0) };
}

/** @param {Spending["days"]} days */
function chart(days) {
  const { value, label, most } = scaleOf(days.map(({ usage }) => usage));
  if (most === 0) return h("p.muted", null, t("Nothing was used in this time."));
  const step = 10 ** Math.floor(Math.log10(most));
  const top = Math.ceil(most / step) * step;
  return h(".chart", null,
    h(".axis", { "aria-hidden": true }, [top, top / 2, 0].map((mark) => h("span", null, label(mark)))),
    h("ol", null, days.map(({ day: date, usage }, i) => {
      const name = i === days.length - 1 ? T("today") : day(`${date}T12:00`);
      return h("li", { css: { "--share": `${(100 * value(usage)) / top}%` } },
        h("span.tip", null, dotted(name, spent(usage), t("{0} tokens", tokens(usage.total)))),
        (days.length - 1 - i) % week === 0 && h("span.tick", { "aria-hidden": true }, name));
    })));
}

function breakdown() {
  /** @type {Grouping[]} */
  const groupings = ["agent", "model", "project", "session"];
  const by = groupings.find((one) => one === choice.by) ?? "agent";
  const days = Number(choice.days);
  return h("section.panel", null,
    h("header.buttons", null, h("h2.grow", null, t("Breakdown")),
      select(by, groupings.map((one) => [one, capital(term(one))]), (value) => update(choice, { by: value }), { "aria-label": t("Breakdown") }),
      select(choice.days, [["1", T("today")], ["7", t("{0} days", 7)], ["30", t("{0} days", 30)]], (value) => update(choice, { days: value }), { "aria-label": t("Period") })),
    loaded(use(["usage", by, days], () => api.usage(by, days), 30_000), ({ rows }) => {
      const { value, most } = scaleOf(rows);
      if (most === 0) return h("p.muted", null, t("Nothing was used in this time."));
      return h("ul.shares", null, rows.toSorted((a, b) => value(b) - value(a)).slice(0, mostRows).map((row) =>
        h("li.gauge", null, h("span.clip", null, row.title ?? (folder(row.key) || t("(unknown)"))),
          h("span", null, h("small", null, t("{0} tokens", tokens(row.total))), h("b", null, spent(row))), meter((100 * value(row)) / most, "accent"))),
      rows.length > mostRows && h("li.muted", null, t("and {0} more", rows.length - mostRows)));
    }));
}

/** @param {Limit[]} limits */
const planLimits = (limits) =>
  limits.length > 0 && panel(t("Plan limits"), h("ul.shares", null, limits.map((limit) => {
    const { agent, home, resets_at, seen_at } = limit;
    const account = limits.some((other) => other.agent === agent && other.home !== home) && folder(home);
    return h("li", null, gauge(dotted(agent, hostOf(limit), account, limit.window), limit.used_percent),
      h("small", null, dotted(resets_at && t("resets {0}, in {1}", moment(resets_at), span(Date.parse(resets_at) - api.now())), seen_at && t("as of {0}", ago(seen_at)))));
  })));

/** @param {string} label @param {Usage} usage */
const figure = (label, usage) => h(".figure", null, h("span", null, label), h("b", null, spent(usage)), h("small", null, t("{0} tokens", tokens(usage.total))));

/** @param {Board} board */
export const usageView = ({ limits }) => [
  pageHeading(t("Usage"), h("span.muted", null, t("At API prices. On a subscription, an API equivalent: not what you pay."))),
  h(".stack.usage", null,
    loaded(useSpending(), ({ today, last_hour, days, unread_bytes, problems }) => [
      unread_bytes > 0 && notice("caution", t("Still counting: {0} of history is left, so these figures are too low.", bytes(unread_bytes))),
      problems.map((problem) => notice("danger", problem)),
      days.length > 0 && [
        h(".figures", null, figure(T("today"), today), figure(T("last hour"), last_hour), figure(t("{0} days", week), sum(days.slice(-week))), figure(t("{0} days", days.length), sum(days))),
        panel(t("By day"), chart(days)),
      ],
    ]),
    h(".halves", null, planLimits(limits ?? []), breakdown())),
];
