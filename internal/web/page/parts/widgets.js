// The small pieces that every view is made of.

/** @import { Child, Props } from "../core/dom.js" */
/** @import { Resource } from "../core/resource.js" */
/** @import { Look, Tone } from "../core/sessions.js" */
/** @import { Icon } from "./icons.js" */
import { h } from "../core/dom.js";
import { capital, t } from "../core/lang.js";
import { redraw } from "../core/state.js";
import { icon } from "./icons.js";

/** Its class may be primary, danger or quiet; with "bare" only the icon shows. @param {string} label @param {Props} props @param {Icon} [picture] */
export const button = (label, props, picture) =>
  h("button.button", { type: "button", title: picture && label, ...props }, picture && icon(picture), h("span", null, label));

/** @param {Look} look */
export const badge = ({ shape, word, tone }) => h(`span.badge.${tone}`, null, icon(shape), capital(word));

/** @param {string | false | null | undefined} text @param {Tone} [tone] */
export const tag = (text, tone = "muted") => text && h(`span.tag.${tone}`, null, text);

/** The start of an agent's name, in a colour that comes from it. @param {string} agent */
export const avatar = (agent) =>
  h("span.avatar", { "aria-hidden": true, css: { "--hue": [...agent].reduce((sum, c) => (sum * 104 + c.charCodeAt(0)) % 360, 0) } }, agent.slice(0, 3));

/** @param {number} percent @returns {Tone} */
export const fullness = (percent) => (percent >= 90 ? "danger" : percent >= 75 ? "caution" : "accent");

/** A picture of a figure that is written beside it. @param {number} percent @param {Tone} [tone] */
export const meter = (percent, tone = fullness(percent)) => h(`span.meter.${tone}`, { "aria-hidden": true, css: { "--share": `${Math.min(percent, 100)}%` } });

/** @param {Icon} picture @param {string} heading @param {Child} [advice] @param {Child} [action] */
export const empty = (picture, heading, advice, action) => h(".empty", null, icon(picture), h("p.strong", null, heading), advice && h("p", null, advice), action);

/** @param {Tone} tone @param {Child[]} children */
export const notice = (tone, ...children) => h(`.notice.${tone}`, null, icon("warning"), h(".grow", null, children));

/** @param {string} heading @param {Child[]} children */
export const panel = (heading, ...children) => h("section.panel", null, h("h2", null, heading), children);

/** @param {string} heading @param {Child[]} beside */
export const pageHeading = (heading, ...beside) => h("header.heading", null, h("h1", null, heading), beside);

/** Leaves out the facts that are not known. @param {[string, Child][]} rows */
export const facts = (rows) => h("dl.facts", null, rows.map(([label, value]) => value && h("", { key: label }, h("dt", null, label), h("dd", null, value))));

/** @template T @param {Resource<T>} resource @param {(value: T) => Child} show @returns {Child} */
export function loaded({ value, error }, show) {
  if (value === undefined) return error ? empty("warning", capital(error.message)) : h("p.empty.loading", null, t("Reading…"));
  return [error && error.code !== "offline" && notice("caution", capital(error.message)), show(value)];
}

/** The props that tie a text control or a list to a key of an object. @template {string} K @param {Record<K, string>} object @param {K} key @returns {Props} */
export const bound = (object, key) => ({
  value: object[key],
  oninput(event) {
    object[key] = /** @type {HTMLInputElement} */ (event.target).value;
    redraw();
  },
});

/** @param {string} label @param {Child} control @param {string} [hint] */
export const field = (label, control, hint) => h("label.field", null, h("span", null, label), control, hint && h("small", null, hint));

/** @param {string} value @param {[string, string][]} options Each value with its label. @param {(value: string) => void} choose @param {Props} [props] */
export const select = (value, options, choose, props) =>
  h("select", { ...props, value, oninput: (event) => choose(/** @type {HTMLSelectElement} */ (event.target).value) }, options.map(([id, label]) => h("option", { key: id, value: id }, label)));

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} set @param {string} [hint] @param {Props} [props] */
export const checkbox = (label, checked, set, hint, props) =>
  h("label.check", null,
    h("input", { type: "checkbox", ...props, checked, oninput: (event) => set(/** @type {HTMLInputElement} */ (event.target).checked) }),
    h("span", null, label, hint && h("small", null, hint)));

/** @param {() => void} submit @param {Child[]} children */
export const form = (submit, ...children) =>
  h("form", {
    onsubmit(event) {
      event.preventDefault();
      submit();
    },
  }, children);
