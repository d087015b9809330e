// What is too large for the board is read only while a view asks for it, and the tab is in sight.

import { ApiError } from "../api.js";
import { redraw, state } from "./state.js";

/** @template T */
export class Resource {
  /** @type {T | undefined} */
  value;
  /** @type {ApiError | undefined} */
  error;
  wanted = true;
  #queue = Promise.resolve();
  #busy = 0;
  #dueAt = 0;
  #timer = 0;
  /** @type {unknown} */
  #version;

  /** Changes run one after another, so each starts from the result of the last. @param {(held: T | undefined) => Promise<T>} read */
  change(read) {
    this.#busy++;
    return (this.#queue = this.#queue.then(async () => {
      try {
        [this.value, this.error] = [await read(this.value), undefined];
      } catch (error) {
        this.error = error instanceof ApiError ? error : new ApiError("failed", 0, String(error));
      }
      this.#busy--;
      redraw();
    }));
  }

  /** @param {(held: T | undefined) => Promise<T>} read @param {number} everyMs @param {unknown} version */
  refresh(read, everyMs, version) {
    this.wanted = true;
    if (this.#busy > 0 || state.status !== "live" || (version === this.#version && performance.now() < this.#dueAt)) return;
    this.#version = version;
    this.change(read).then(() => {
      this.#dueAt = performance.now() + everyMs;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(redraw, everyMs + 1);
    });
  }
}

/** @type {Map<string, Resource<unknown>>} */
const resources = new Map();

/**
 * Gives what has been read so far. It is read again after everyMs, and at once when the version changes.
 * @template T @param {unknown[]} name @param {(held: T | undefined) => Promise<T>} read @param {number} everyMs @param {unknown} [version]
 */
export function use(name, read, everyMs, version) {
  const key = JSON.stringify(name);
  if (!resources.has(key)) resources.set(key, new Resource());
  const resource = /** @type {Resource<T>} */ (resources.get(key));
  resource.refresh(read, everyMs, version);
  return resource;
}

/** Forgets what no view has asked for since the last call. */
export function sweep() {
  for (const [key, resource] of resources) {
    if (!resource.wanted) resources.delete(key);
    resource.wanted = false;
  }
}
