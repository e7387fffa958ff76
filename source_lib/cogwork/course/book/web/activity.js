// The page's one Python, and the line that tells a reader what it is doing for them.
import { root } from "./page.js";
import { Python } from "./python.js";

const SLOW = 4000; // milliseconds, after which a check may be in an endless loop
const STILL_RUNNING = "Still running. If some code is in an endless loop, press Stop.";

const waiting = new Set();
let download = { text: "", fraction: 1 };

export const python = new Python(root.href, (text, fraction) => {
  download = { text, fraction };
  for (const activity of waiting) activity.refresh();
});

export class Activity {
  /** Whether a check has run for long, with nothing left to download. */
  isSlow = false;
  #bar;
  #words;
  #tasks = [];
  #timer;

  constructor(element) {
    this.#bar = element.querySelector("progress");
    this.#words = element.querySelector("[role=status]");
  }

  /** Ask Python, and show `label`, or what is being downloaded, until it replies. */
  async ask(lesson, request, label) {
    const task = { label, isCheck: request.do === "check" };
    this.#tasks.push(task);
    waiting.add(this);
    this.refresh();
    try {
      return await python.ask(lesson, request);
    } finally {
      this.#tasks = this.#tasks.filter((each) => each !== task);
      if (!this.#tasks.length) waiting.delete(this);
      this.refresh();
    }
  }

  refresh() {
    const task = this.#tasks.at(-1);
    this.#bar.hidden = !task;
    if (download.text && download.fraction > 0) this.#bar.value = download.fraction;
    else this.#bar.removeAttribute("value");
    this.#say(task ? download.text || task.label : "");

    clearTimeout(this.#timer);
    this.isSlow = false;
    if (!task?.isCheck || download.text) return;
    this.#timer = setTimeout(() => {
      this.isSlow = true;
      this.#say(STILL_RUNNING);
    }, SLOW);
  }

  /** Say why `ask` failed. */
  explain(error) {
    this.#say(error.name === "Stopped" ? "Stopped. Your answer is still here." : error.message);
  }

  #say(text) {
    if (this.#words.textContent !== text) this.#words.textContent = text;
  }
}
