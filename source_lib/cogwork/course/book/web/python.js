// The page's handle on Python, which runs in a worker so that it can be stopped.
// The build puts the worker's file name in place of WORKER_FILE.

const named = (name, message) => Object.assign(new Error(message), { name });

export class Python {
  #root;
  #onProgress;
  #worker = null;
  #pending = new Map();
  #asked = 0;

  // onProgress(text, fraction) is told of each download, and gets ("", 1) when none is left.
  constructor(bookRootUrl, onProgress = () => {}) {
    this.#root = new URL(String(bookRootUrl).replace(/([^/])$/, "$1/"), location.href);
    this.#onProgress = onProgress;
  }

  // Requests are answered in order. An error is named "Stopped", "NotLoaded" or "PythonError",
  // and its message is meant for the reader. After any of them, `ask` can be called again.
  ask(lesson, request) {
    return new Promise((resolve, reject) => {
      this.#worker ??= this.#start();
      const id = ++this.#asked;
      this.#pending.set(id, { resolve, reject });
      this.#worker.postMessage({ id, lesson, request: JSON.stringify(request) });
    });
  }

  stop() {
    this.#end(named("Stopped", "Python was stopped."));
  }

  #start() {
    const worker = new Worker(new URL(`_live/${WORKER_FILE}`, this.#root), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = (event) => {
      event.preventDefault();
      const advice = "Check the connection and try again. If that fails too, reload the page.";
      if (worker === this.#worker) this.#end(named("NotLoaded", `Python did not start. ${advice}`));
    };
    this.#onProgress("Loading Python", 0);
    return worker;
  }

  #hear({ id, reply, progress, error, fatal }) {
    if (progress) return this.#onProgress(...progress);
    if (fatal) return this.#end(named(error.name, error.message));
    const { resolve, reject } = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) reject(named(error.name, error.message));
    else resolve(reply);
  }

  #end(error) {
    if (!this.#worker) return;
    this.#worker.terminate();
    this.#worker = null;
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
    this.#onProgress("", 1);
  }
}
