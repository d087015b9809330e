// This browser's settings.

import * as api from "../api.js";
import { h } from "../core/dom.js";
import { loadLanguage, T, t } from "../core/lang.js";
import { canNotify, setNotifying } from "../core/notifications.js";
import { prefer, preferences } from "../core/preferences.js";
import { state } from "../core/state.js";
import { closeDialog, openDialog } from "../parts/dialog.js";
import { attempt } from "../parts/toasts.js";
import { button, checkbox, field, select } from "../parts/widgets.js";

/** @param {string} language */
function setLanguage(language) {
  prefer({ language });
  attempt(`language ${language}`, () => loadLanguage(state.about?.language ?? "en"));
}

function signOut() {
  closeDialog();
  attempt("sign out", api.signOut);
}

export const openSettings = () =>
  openDialog(() => t("Settings"), () => [
    field(t("Language"), select(preferences.language, [["", t("Automatic")], ["en", "English"], ["zh-Hant", "繁體中文"], ["zh-Hans", "简体中文"], ["ko", "한국어"]], setLanguage)),
    field(t("Theme"), select(preferences.theme, [["", t("Automatic")], ["light", t("Light")], ["dark", t("Dark")]], (theme) => prefer({ theme }))),
    checkbox(t("Notify me when a session waits"), preferences.notify && canNotify(), setNotifying,
      canNotify() ? t("While this page is open in the background.") : t("This browser does not allow it here."), { disabled: !canNotify() }),
    h("footer.buttons", null, h("small.grow", null, `flocktop ${state.about?.version ?? ""}`), button(t("Sign out"), { onclick: signOut }), button(T("done"), { class: "primary", onclick: closeDialog })),
  ]);
