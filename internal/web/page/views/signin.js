// What a browser sees until it has the token.

import * as api from "../api.js";
import { h } from "../core/dom.js";
import { t } from "../core/lang.js";
import { update } from "../core/state.js";
import { messageOf } from "../parts/toasts.js";
import { bound, button, field, form, notice } from "../parts/widgets.js";

const entry = { token: "", error: "" };

/** It takes the whole address too. */
const signIn = () =>
  api.signIn(entry.token.replace(/^.*[?&]token=([\w-]+).*$/, "$1")).then(() => update(entry, { token: "", error: "" }), (error) => update(entry, { error: messageOf(error) }));

export const signInView = () =>
  h("main.sign-in", { tabindex: -1 }, h(".panel", null,
    h("img", { src: "icon.svg", alt: "", width: 44, height: 44 }),
    h("h1", null, t("Sign in to flocktop")),
    h("p.muted", null, t("Open the address that flocktop serve printed, or paste its token here.")),
    form(signIn,
      field(t("Access token"), h("input", { ...bound(entry, "token"), type: "password", required: true, autocomplete: "current-password" })),
      h("", { role: "alert" }, entry.error && notice("danger", entry.error)),
      button(t("Sign in"), { type: "submit", class: "primary" }))));
