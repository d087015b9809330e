// Plan limits, and the spending that several views show.

/** @import { Limit } from "../api.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { use } from "../core/resource.js";
import { route } from "../core/route.js";
import { meter } from "./widgets.js";

/** @param {string} label @param {number} share */
export const gauge = (label, share) => h(".gauge", null, h("span.clip", null, label), h("b", null, percent(share)), meter(share));

/** Each agent's fullest window, the fullest first. @param {Limit[]} limits */
export const fullestLimits = (limits) =>
  limits.toSorted((a, b) => b.used_percent - a.used_percent).filter((limit, i, all) => all.findIndex((other) => other.agent === limit.agent) === i);

export function useSpending() {
  const inView = route()[0] === "usage";
  return use(["spending"], api.spending, inView ? 5_000 : 60_000, inView);
}
