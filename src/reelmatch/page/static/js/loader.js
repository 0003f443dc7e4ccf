// Fetching pictures and excerpts a few at a time. A browser opens only six connections, and saving needs one.

export class Loader {
  #loaded = new Map();
  #asked = new Map();
  #waiting = [];
  #free;
  #capacity;

  constructor({ atOnce, capacity }) {
    [this.#free, this.#capacity] = [atOnce, capacity];
  }

  peek(key) {
    const value = this.#loaded.get(key);
    if (value && this.#loaded.delete(key)) this.#loaded.set(key, value);
    return value;
  }

  /** Gives null where, by its turn, nobody `wanted` it any more. */
  get(key, load, { wanted = () => true, urgent = false } = {}) {
    if (this.#loaded.has(key)) return Promise.resolve(this.peek(key));
    if (!this.#asked.has(key)) {
      const task = { key, load, wishes: new Set() };
      task.promise = new Promise((resolve, reject) => Object.assign(task, { resolve, reject }));
      this.#asked.set(key, task);
      this.#waiting.push(task);
    }
    const task = this.#asked.get(key);
    task.wishes.add(wanted);
    if (urgent && this.#waiting.includes(task)) this.#waiting.sort((a, b) => (b === task) - (a === task));
    queueMicrotask(() => this.#next());
    return task.promise;
  }

  async #next() {
    while (this.#free && this.#waiting.length) {
      const { key, load, wishes, resolve, reject } = this.#waiting.shift();
      this.#free--;
      try {
        const value = [...wishes].some((wanted) => wanted()) ? await load() : null;
        if (value) this.#loaded.set(key, value);
        if (this.#loaded.size > this.#capacity) this.#loaded.delete(this.#loaded.keys().next().value);
        resolve(value);
      } catch (error) {
        reject(error);
      }
      this.#asked.delete(key);
      this.#free++;
    }
  }
}

const watchers = new WeakMap();
const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) watchers.get(target)(isIntersecting);
});

/** Calls `changed(true)` when the element comes into view, and `changed(false)` when it leaves. */
export function watchVisibility(element, changed) {
  watchers.set(element, changed);
  observer.observe(element);
}
