// Figures and times, written as the terminal board writes them. A test in internal/tui holds the two to the same cases.

/** @import { Process, Usage } from "../api.js" */
import { now } from "../api.js";
import { language, t } from "./lang.js";
import { state } from "./state.js";

/** Rounds an exact half to the even digit, as Go does and toFixed does not. @param {number} value @param {number} decimals */
function fixed(value, decimals) {
  const isHalf = (value * 2 ** (decimals + 1)) % 2 === 1;
  const below = Math.floor(value * 10 ** decimals);
  return (isHalf && below % 2 === 0 ? below / 10 ** decimals : value).toFixed(decimals);
}

/** @param {number} value @param {number} base @param {string[]} units */
function scaled(value, base, units) {
  let unit = 0;
  for (; value >= 999.5 && unit < units.length - 1; unit++) value /= base;
  return fixed(value, unit > 0 && value < 9.95 ? 1 : 0) + units[unit];
}

/** @param {number | null | undefined} n */
export const bytes = (n) => (typeof n === "number" ? scaled(n, 1024, ["B", "K", "M", "G", "T"]) : "");
/** @param {number} n */
export const tokens = (n) => scaled(n, 1000, ["", "k", "M", "B", "T"]);
/** @param {number | null | undefined} n */
export const percent = (n) => (typeof n === "number" ? `${Math.round(n)}%` : "");
/** @param {number} usd */
export const dollars = (usd) => (usd > 0 && usd < 0.005 ? "<$0.01" : `$${fixed(usd, usd >= 99.995 ? 0 : 2)}`);

/** It has a "+" if some tokens have no price, and is empty if none has. @param {Usage | null} usage */
export const cost = (usage) => (typeof usage?.cost_usd === "number" ? dollars(usage.cost_usd) + (usage.unpriced_tokens > 0 ? "+" : "") : "");
/** No use at all is $0.00, and use without a price is not. @param {Usage} usage */
export const spent = (usage) => (usage.total === 0 ? dollars(0) : cost(usage) || t("unpriced"));

/** @param {number} ms */
export function span(ms) {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return `<${t("{0}m", 1)}`;
  if (minutes < 60) return t("{0}m", minutes);
  return minutes < 48 * 60 ? t("{0}h", Math.floor(minutes / 60)) : t("{0}d", Math.floor(minutes / (24 * 60)));
}

/** @param {string | null} time */
export const age = (time) => (time ? span(now() - Date.parse(time)) : "");
/** @param {string | null} time */
export const ago = (time) => (time ? t("{0} ago", age(time)) : "");

/** @param {number | null} seconds */
export function took(seconds) {
  if (!seconds || seconds < 0.1) return "";
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole < 10 ? fixed(seconds, 1) : whole}s`;
  const [count, large, small] = whole < 3600 ? [whole, "m", "s"] : [Math.floor(whole / 60), "h", "m"];
  return `${Math.floor(count / 60)}${large}${String(count % 60).padStart(2, "0")}${small}`;
}

/** A formatter is slow to make, so it is kept. @param {Intl.DateTimeFormatOptions} options */
function dates(options) {
  /** @type {Record<string, Intl.DateTimeFormat>} */
  const formats = {};
  return (/** @type {string | null} */ time) => (time ? (formats[language] ??= new Intl.DateTimeFormat(language, options)).format(new Date(time)) : "");
}

export const clock = dates({ timeStyle: "medium", hourCycle: "h23" });
export const day = dates({ month: "short", day: "numeric" });
export const fullDay = dates({ dateStyle: "full" });
export const moment = dates({ month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** Joins the parts that are known. @param {(string | false | null | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** @param {string | null} path */
export function folder(path) {
  const home = state.about?.home;
  return path && home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : (path ?? "");
}

/** @param {number[] | null} list */
export const ports = (list) => (list ?? []).map((port) => `:${port}`).join(" ");

/** @param {number} memory @param {number[]} list */
export function holding(memory, list) {
  if (list.length === 0) return bytes(memory);
  return list.length === 1 ? t("{0} and port {1}", bytes(memory), list[0]) : t("{0} and ports {1}", bytes(memory), list.join(", "));
}

/** @param {Process[]} processes */
export const heldBy = (processes) =>
  holding(processes.reduce((sum, p) => sum + p.rss_bytes, 0), [...new Set(processes.flatMap((p) => p.ports ?? []))].sort((a, b) => a - b));
