// The page's one Python, and the line that tells a reader what it is doing for them.
import { root } from "./page.js";
import { Python } from "./python.js";

const waiting = new Set();

export const python = new Python(root.href, (text, fraction) => {
  for (const activity of waiting) activity.progress(text, fraction);
});

export class Activity {
  #bar;
  #words;
  #pending = 0;

  constructor(element) {
    this.#bar = element.querySelector("progress");
    this.#words = element.querySelector("[role=status]");
  }

  say(text) {
    if (this.#words.textContent !== text) this.#words.textContent = text;
  }

  progress(text, fraction) {
    if (text) this.say(text);
    if (fraction > 0 && fraction < 1) this.#bar.value = fraction;
    else this.#bar.removeAttribute("value");
  }

  /** Ask Python, and show `text` or its own progress until it replies. */
  async ask(lesson, request, text) {
    this.#pending += 1;
    waiting.add(this);
    this.#bar.hidden = false;
    this.progress(text);
    try {
      return await python.ask(lesson, request);
    } finally {
      this.#pending -= 1;
      if (!this.#pending) {
        waiting.delete(this);
        this.#bar.hidden = true;
        this.say("");
      }
    }
  }

  /** Say why `ask` failed. */
  explain(error) {
    const cause = String(error.message).trim().split("\n").at(-1).replace(/\.$/, "");
    if (error.name === "Stopped") this.say("Stopped. Your answer is still here.");
    else this.say(`Python could not finish: ${cause}. Nothing is lost, so try again.`);
  }
}
