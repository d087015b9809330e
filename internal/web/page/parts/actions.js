// The buttons that steer a session.

/** @import { Arrival, Session } from "../api.js" */
/** @import { Child } from "../core/dom.js" */
/** @import { Icon } from "./icons.js" */
import * as api from "../api.js";
import { aimed } from "../core/aim.js";
import { h } from "../core/dom.js";
import { T, t } from "../core/lang.js";
import { link } from "../core/route.js";
import { remoteHostOf, titleOf } from "../core/sessions.js";
import { canAct, writable } from "../core/state.js";
import { closeDialog, confirm, dialogButtons, openDialog } from "./dialog.js";
import { attempt, underWay } from "./toasts.js";
import { bound, button, field, form } from "./widgets.js";

const longestName = 48;

/** @param {Arrival} arrival */
export const arrived = ({ message }) => message || t("Its terminal is now in front.");

/** @param {Session} s @param {string} look */
export const jumpButton = (s, look) =>
  s.terminal && s.state !== "ended" && !remoteHostOf(s)?.no_login &&
  button(t("Go there"), { key: "jump", class: look, disabled: !canAct(s), onclick: () => attempt(`jump ${s.id}`, () => api.jump(s.id).then(arrived)) }, "jump");

/** @param {Session} s */
function rename(s) {
  const draft = { name: s.name ?? "" };
  const save = () => {
    closeDialog();
    attempt(`name ${s.id}`, () => api.setName(s.id, draft.name.trim()));
  };
  openDialog(() => t("Name for {0}", titleOf(s)), () => form(save,
    field(T("name"), h("input", { ...bound(draft, "name"), maxlength: longestName, placeholder: s.title }), t("A blank name removes it.")),
    dialogButtons(button(T("save"), { type: "submit", class: "primary" }))));
}

/** @param {Session} s */
const askToStop = (s) =>
  confirm(t("Stop {0}?", titleOf(s)), h("p.muted", null, t("This ends its agent. The conversation is kept.")), T("stop"),
    () => attempt(`stop ${s.id}`, () => api.stop(s.id).then(() => t("stopped"))));

/** What there is to do about a session as it is now. @param {Session} s @returns {Child} */
export function sessionActions(s) {
  if (!writable(s)) return null;
  /** @param {string} label @param {Icon} picture @param {() => Promise<string | void>} work */
  const errand = (label, picture, work) => {
    const name = `${picture} ${s.id}`;
    return button(label, { key: picture, class: "compact", disabled: !canAct(s) || underWay(name), ...aimed(name, () => attempt(name, work)) }, picture);
  };
  const retry = async () => void (location.hash = link("session", await api.retry(s.id)));
  const live = s.state !== "ended";
  return [
    s.state === "working" && !s.run && errand(T("interrupt"), "pause", () => api.interrupt(s.id).then(() => t("interrupted"))),
    s.run?.retryable && errand(T("run again"), "retry", retry),
    !live && s.resume && errand(T("resume"), "play", () => api.resume(s.id).then(arrived)),
    jumpButton(s, "compact"),
    button(T("rename"), { class: "bare", disabled: !canAct(s), onclick: () => rename(s) }, "edit"),
    (s.state !== "waiting" || s.reason === "error") && button(s.hidden ? T("unhide") : T("hide"),
      { class: "bare", disabled: !canAct(s), onclick: () => attempt(`hide ${s.id}`, () => api.hide(s.id, !s.hidden)) }, s.hidden ? "eye" : "hide"),
    live && button(T("stop"), { class: "bare danger", disabled: !canAct(s) || underWay(`stop ${s.id}`), onclick: () => askToStop(s) }, "power"),
  ];
}
