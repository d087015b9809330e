// Tells of waits while the user looks elsewhere: in the tab's title, and by the browser's notifications if they asked for those.

/** @import { Session } from "../api.js" */
import { t } from "./lang.js";
import { prefer, preferences } from "./preferences.js";
import { link } from "./route.js";
import { activityOf, titleOf, waits } from "./sessions.js";
import { state } from "./state.js";

export const canNotify = () => isSecureContext && "Notification" in window && Notification.permission !== "denied";

/** @param {boolean} wanted */
export async function setNotifying(wanted) {
  prefer({ notify: wanted });
  if (wanted) prefer({ notify: (await Notification.requestPermission()) === "granted" });
}

/** @param {Session} s */
function notify(s) {
  if (!preferences.notify || !canNotify() || document.hasFocus() || state.board?.quiet) return null;
  try {
    const shown = new Notification(t("{0} is waiting for you", titleOf(s)), { body: activityOf(s), tag: s.id, icon: "icon.svg" });
    shown.onclick = () => {
      location.hash = link("session", s.id);
      focus();
    };
    return shown;
  } catch {
    return null; // Phones let only a service worker notify.
  }
}

/** The waits that are known, each with its notification. Those on the first board are not news. @type {Map<string, Notification | null> | undefined} */
let told;

export function announce() {
  const open = new Map(waits().map((s) => [`${s.id} ${s.prompt?.id}`, s]));
  document.title = `${open.size > 0 ? `(${open.size}) ` : ""}flocktop${state.status === "stale" ? ` · ${t("Reconnecting…")}` : ""}`;
  if (!state.board) return;
  for (const [key, shown] of told ?? []) if (!open.has(key)) shown?.close();
  told = new Map([...open].map(([key, s]) => [key, !told || told.has(key) ? (told?.get(key) ?? null) : notify(s)]));
}
