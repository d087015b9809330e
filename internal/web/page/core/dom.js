// Views describe what they want with h, and patch changes only what differs, so focus, scroll and selections last.
// A string is only ever a text node.

/**
 * @typedef {object} Special
 * @property {string | number} [key] Names the node among its siblings. A new key is a new element.
 * @property {Record<string, string | number | undefined>} [css] Style properties.
 * @property {(element: HTMLElement) => void} [mounted] Called once, when the element is on the page.
 * @property {(event: MouseEvent) => void} [onclick]
 * @property {(event: KeyboardEvent) => void} [onkeydown]
 * @property {(event: Event) => void} [oninput]
 * @property {(event: Event) => void} [onsubmit]
 * @property {(event: Event) => void} [onscroll]
 */
/** @typedef {Special & Record<string, unknown>} Props Any other key is an attribute. */
/** @typedef {{tag: string, props: Props, children: Child[]}} View */
/** @typedef {View | string | number | false | null | undefined | Child[]} Child */
/** @typedef {{node: ChildNode, view: View | string, below: Map<string, Drawn>}} Drawn */

/** @param {string} selector A tag and its classes: "p.note.faint". @param {Props | null} [props] @param {Child[]} children @returns {View} */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  return { tag: tag || "div", props: { ...props, class: [...classes, props?.class].filter(Boolean).join(" ") || null }, children };
}

/** @type {WeakMap<object, {stamp: string, view: View}>} */
const remembered = new WeakMap();

/** Returns the same view, which patch then skips, while the subject and the stamp are the same. @param {object} subject @param {string} stamp @param {() => View} make */
export function memo(subject, stamp, make) {
  let held = remembered.get(subject);
  if (held?.stamp !== stamp) remembered.set(subject, (held = { stamp, view: make() }));
  return held.view;
}

/** @param {Child[]} children @param {string} path @param {Map<string, View | string>} into */
function flatten(children, path, into) {
  children.forEach((child, i) => {
    if (Array.isArray(child)) flatten(child, `${path}${i}.`, into);
    else if (child && typeof child === "object") {
      const name = `${path}${child.tag}:${child.props.key ?? `#${i}`}`;
      into.set(into.has(name) ? `${name}#${i}` : name, child);
    } else if (child || child === 0) into.set(path + i, String(child));
  });
  return into;
}

/** @param {HTMLElement} element @param {Props} old @param {Props} next */
function setProps(element, old, next) {
  for (const name of Object.keys({ ...old, ...next })) {
    const value = next[name];
    if (name === "value" || name === "checked") {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (value === old[name] || name === "key" || name === "mounted") continue;
    else if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
    else if (name === "css") {
      for (const property of Object.keys({ ...old.css, ...next.css })) element.style.setProperty(property, String(next.css?.[property] ?? ""));
    } else if (value === null || value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
}

/** @param {Drawn | undefined} old @param {View | string} view @param {(() => void)[]} mounts @returns {Drawn} */
function patchOne(old, view, mounts) {
  if (old?.view === view) return old;
  if (typeof view === "string") {
    const node = old?.node ?? document.createTextNode("");
    node.nodeValue = view;
    return { node, view, below: new Map() };
  }
  const create = () => (view.tag === "svg" || view.tag === "path" ? document.createElementNS("http://www.w3.org/2000/svg", view.tag) : document.createElement(view.tag));
  const node = /** @type {HTMLElement} */ (old?.node ?? create());
  const below = patchAll(node, old?.below ?? new Map(), view.children, mounts);
  setProps(node, typeof old?.view === "object" ? old.view.props : {}, view.props);
  const { mounted } = view.props;
  if (!old && mounted) mounts.push(() => mounted(node));
  return { node, view, below };
}

/** The longest run of names that kept their order. A node that is moved is laid out anew, so only the others move. @param {string[]} old @param {string[]} next */
function inOrder(old, next) {
  /** @typedef {{name: string, place: number, previous: Run | undefined}} Run */
  const places = new Map(old.map((name, i) => [name, i]));
  /** For each length, the run that ends earliest. @type {Run[]} */
  const runs = [];
  for (const name of next) {
    const place = places.get(name);
    if (place === undefined) continue;
    const before = runs.findLastIndex((run) => run.place < place);
    runs[before + 1] = { name, place, previous: runs[before] };
  }
  /** @type {Set<string>} */
  const names = new Set();
  for (let run = runs.at(-1); run; run = run.previous) names.add(run.name);
  return names;
}

/** @param {Element} parent @param {Map<string, Drawn>} old @param {Child[]} children @param {(() => void)[]} mounts */
function patchAll(parent, old, children, mounts) {
  const wanted = flatten(children, "", new Map());
  const staying = inOrder([...old.keys()], [...wanted.keys()]);
  for (const [name, { node }] of old) if (!staying.has(name)) node.remove();
  /** @type {Map<string, Drawn>} */
  const drawn = new Map();
  let place = parent.firstChild;
  for (const [name, view] of wanted) {
    const one = patchOne(old.get(name), view, mounts);
    drawn.set(name, one);
    if (one.node === place) place = place.nextSibling;
    else parent.insertBefore(one.node, place);
  }
  return drawn;
}

/** @type {Map<string, Drawn>} */
let page = new Map();

/** Makes the body show these views. @param {Child[]} children */
export function patch(children) {
  const focused = document.activeElement;
  /** @type {(() => void)[]} */
  const mounts = [];
  page = patchAll(document.body, page, children, mounts);
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    (focused.isConnected ? focused : document.querySelector("main"))?.focus({ preventScroll: true });
  }
  for (const mount of mounts) mount();
}
