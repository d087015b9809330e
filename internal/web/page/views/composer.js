// The box for a message. A draft stays with its session until it has arrived.

/** @import { Session } from "../api.js" */
import * as api from "../api.js";
import { h } from "../core/dom.js";
import { T, t } from "../core/lang.js";
import { titleOf } from "../core/sessions.js";
import { canAct, writable } from "../core/state.js";
import { attempt, underWay } from "../parts/toasts.js";
import { bound, button, form } from "../parts/widgets.js";

/** @type {Map<string, {text: string}>} */
const drafts = new Map();

/** @param {string} id */
function draftOf(id) {
  const draft = drafts.get(id) ?? { text: "" };
  drafts.set(id, draft);
  return draft;
}

/** @param {string} from @param {string} to */
export const moveDraft = (from, to) => void drafts.set(to, draftOf(from));

/** @param {Session} s */
export function composer(s) {
  const draft = draftOf(s.id);
  const reachable = s.state !== "ended" && !s.run;
  if (!writable(s) || (!reachable && !draft.text)) return null;
  const errand = `send ${s.id}`;
  const ready = () => canAct(s) && reachable && draft.text.trim() !== "" && !underWay(errand);
  const send = () => ready() && attempt(errand, async () => {
    await api.send(s.id, draft.text);
    draft.text = "";
    return t("your message has arrived");
  });
  const label = t("Message to {0}", titleOf(s));
  return h(".composer", null, form(send,
    h("textarea", {
      ...bound(draft, "text"), id: "message", rows: 1, placeholder: T("message"), "aria-label": label, readonly: underWay(errand),
      onkeydown(event) {
        // A phone has no Shift, so there Enter is a new line.
        if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
        event.preventDefault();
        send();
      },
    }),
    button(T("send"), { type: "submit", class: "primary bare", disabled: !ready() }, "send")));
}
