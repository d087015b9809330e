// Runs in each page before its own scripts. A function throws if the page is not as it wants.

(() => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)]);

  /** The first control in sight with a name, or a first line, that is this. @param {string} name */
  function control(name) {
    const found = all("button, a, label, textarea, input").find((one) =>
      one.checkVisibility() && (one.ariaLabel ?? one.innerText).split("\n").find((line) => !/^\d*$/.test(line.trim()))?.trim() === name);
    if (!found) throw new Error(`no control is called ${name}:\n${document.body.innerText}`);
    return found;
  }

  /** @type {{name: string, hit: boolean} | undefined} */
  let aim;
  // A click that misses is swallowed, so that it can be tried again.
  addEventListener("click", (event) => {
    if (!aim || aim.hit || !event.isTrusted) return;
    try {
      const found = control(aim.name);
      aim.hit = event.target instanceof Node && found.contains(event.target) && !found.matches("[aria-disabled]");
    } catch { /* it has gone */ }
    if (aim.hit) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });

  const probe = {
    text: () => `${document.title}\n${document.body.innerText}`,
    count: (/** @type {string} */ selector) => document.querySelectorAll(selector).length,
    selectAll: () => /** @type {HTMLInputElement} */ (document.activeElement).select(),
    draft: () => (document.activeElement instanceof HTMLTextAreaElement ? document.activeElement.value : ""),

    async loaded() {
      await frame();
      if (!document.querySelector("main") || all(".loading").length > 0) throw new Error("the page is still reading");
    },

    async settled() {
      await probe.loaded();
      if (all("[aria-disabled]").length > 0) throw new Error("some button has not settled");
    },

    /** @param {string} name */
    async locate(name) {
      await frame();
      const found = control(name);
      found.scrollIntoView({ block: "nearest", inline: "nearest" });
      const box = found.getBoundingClientRect();
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      if (found.matches(":disabled, [aria-disabled]") || !found.contains(document.elementFromPoint(x, y))) throw new Error(`${name} takes no click now`);
      aim = { name, hit: false };
      return { x, y };
    },

    /** Says whether the click since locate reached its control, which may have moved meanwhile. */
    hit() {
      const { name, hit } = aim ?? { name: "", hit: true }; // no aim: the click has loaded a new page
      aim = undefined;
      if (!hit) throw new Error(`${name} moved from under the click`);
    },

    /** Clicks a control in the very frame in which it appears, or moves up. @param {string} name */
    ambush(name) {
      const find = () => all("button").find((one) => one.innerText === name);
      const before = find()?.offsetTop ?? Infinity;
      new MutationObserver((_, observer) => {
        const found = find();
        if (!found || found.offsetTop >= before) return;
        observer.disconnect();
        found.click();
        document.body.dataset.ambushed = "";
      }).observe(document.body, { childList: true, subtree: true });
    },

    /** @param {string} label @param {string} value */
    choose(label, value) {
      const list = /** @type {HTMLSelectElement} */ (control(label).querySelector("select"));
      list.value = value;
      list.dispatchEvent(new Event("input"));
    },

    /** Only a pane's screen and the row of tabs may scroll sideways, and the page as a whole may not scroll at all. */
    fits() {
      const wide = [document.documentElement, ...all(".app, main, .tab, .story"), ...document.querySelectorAll("dialog")].find((one) => one.scrollWidth > one.clientWidth);
      if (wide) throw new Error(`${wide.localName}.${wide.className} is ${wide.scrollWidth} px wide in ${wide.clientWidth} at ${location.hash}`);
      const { scrollHeight, clientHeight } = document.documentElement;
      if (scrollHeight > clientHeight) throw new Error(`the page is ${scrollHeight} px high in ${clientHeight} at ${location.hash}`);
    },

    /** Draws a list in two orders, a letter for each item, and counts the items that were put in for the second. @param {string} before @param {string} after */
    async reorder(before, after) {
      const { h, patch } = await import(`${location.origin}/core/dom.js`);
      const draw = (/** @type {string} */ keys) => patch([...keys].map((key) => h("p", { key }, key)));
      draw(before);
      const observer = new MutationObserver(() => {});
      observer.observe(document.body, { childList: true });
      draw(after);
      const drawn = all("p").map((one) => one.textContent).join("");
      if (drawn !== after) throw new Error(`${after} is drawn as ${drawn}`);
      return observer.takeRecords().flatMap((record) => [...record.addedNodes]).length;
    },

    /** Scrolls a story to its top, and wants the entry there to stay put while earlier ones arrive. */
    async readBack() {
      const [story] = all(".story");
      const [first] = all(".entry");
      story.scrollTop = 0;
      const before = first.getBoundingClientRect().bottom;
      for (const deadline = Date.now() + 30_000; all(".entry")[0] === first && Date.now() < deadline; ) await frame();
      if (all(".entry")[0] === first || Math.abs(first.getBoundingClientRect().bottom - before) > 1) throw new Error("the story did not read back in place");
    },
  };
  Object.assign(window, { probe });
})();
