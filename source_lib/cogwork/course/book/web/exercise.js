// One exercise: its answer, its buttons and its verdict. The store holds the truth, and
// `#show` draws it, so another tab's typing appears here just as this tab's does.
import { Activity, python } from "./activity.js";
import { make, showHtml } from "./page.js";
import * as store from "./store.js";
import { Textbox } from "./textbox.js";

const UNSTORED =
  "This browser cannot store your answer, so it will be lost when you leave the page. " +
  "Use “Download my work” at the top of the lesson first.";

export class Exercise {
  #element;
  #earlier;
  #textbox;
  #activity;
  #known; // the answer as it was last read or written
  #drawn = {}; // what each part last showed, so that a screen reader is told only of changes
  #isPrepared = false;
  #run = null; // the check in progress

  /** `earlier` are the exercises above this one, whose answers its own may use. */
  constructor(element, earlier = []) {
    const area = element.querySelector("textarea");
    const { exercise, lesson, kind, number } = element.dataset;
    Object.assign(this, { id: exercise, lesson, number, isCode: kind === "code" });
    this.stub = area.defaultValue;
    this.#element = element;
    this.#earlier = earlier;
    this.#activity = new Activity(this.#part("activity"));
    this.#textbox = new Textbox(area, {
      isCode: this.isCode,
      onInput: () => this.#typed(),
      onSubmit: () => this.#check(),
    });
    this.#part("check").addEventListener("click", () => this.#check());
    this.#onPress("stop", () => this.#stop());
    this.#onPress("reset", () => this.replace(this.stub));
    this.#onPress("undo", () => this.replace(this.#entry.previous));

    // A quick reader may be here before this script.
    if (this.text !== this.stub) this.#typed();
    this.close = store.watch(() => this.#show());
  }

  get text() {
    return this.#textbox.text;
  }

  /** Whether a text is more than the stub. */
  isWork(text = this.text) {
    return ![this.stub.trim(), ""].includes(text.trim());
  }

  /** Change the answer in a way that Undo takes back. */
  replace(source) {
    const old = this.#entry.source ?? this.stub;
    const previous = this.isWork(old) ? old : this.#entry.previous;
    this.#update({ source, previous: previous === source ? undefined : previous });
  }

  get #entry() {
    return store.read(this.lesson, this.id);
  }

  #update(changes) {
    store.update(this.lesson, this.id, changes);
  }

  #part(name) {
    return this.#element.querySelector(`.live-${name}`);
  }

  /** These buttons may hide themselves, and so hand the focus on. */
  #onPress(name, act) {
    this.#part(name).addEventListener("click", () => {
      act();
      const next = name === "reset" ? this.#part("undo") : this.#part("check");
      if (this.#part(name).hidden || name === "stop") next.focus();
    });
  }

  #typed() {
    const stored = this.#entry.source;
    const isUnseen = stored !== undefined && stored !== this.#known && this.isWork(stored);
    this.#update({ source: this.text, ...(isUnseen && { previous: stored }) });
    this.#prepare();
  }

  #prepare() {
    if (this.#isPrepared || this.#run) return;
    this.#isPrepared = true;
    const request = { do: "prepare", exercise: this.id };
    // If this fails, the check tries again and says what is wrong.
    this.#activity.ask(this.lesson, request, "Getting Python ready…").catch(() => {});
  }

  async #check() {
    if (this.#run) {
      // The reader has mended the answer, and need not wait for an endless loop in the old one.
      this.#run.isOvertaken = this.#run.source !== this.text;
      if (this.#run.isOvertaken && this.#activity.isSlow) python.stop();
      return;
    }
    const run = (this.#run = { source: this.text });
    this.#show();
    try {
      const reply = await this.#activity.ask(this.lesson, this.#request(), "Checking…");
      if (!run.isOvertaken) this.#record(run.source, reply);
    } catch (error) {
      this.#isPrepared = false;
      this.#activity.explain(error);
    }
    this.#run = null;
    if (run.isOvertaken) this.#check();
    else this.#show();
  }

  #request() {
    const usable = this.#earlier.filter((each) => each.isCode && each.isWork());
    const answers = Object.fromEntries(usable.map((each) => [each.id, each.text]));
    const failures = this.#entry.failures ?? 0;
    return { do: "check", exercise: this.id, source: this.text, answers, failures };
  }

  #record(source, { status, html, printed = "" }) {
    const isAccepted = ["passed", "formed"].includes(status);
    const failures = isAccepted ? 0 : (this.#entry.failures ?? 0) + (status === "wrong");
    this.#update({ verdict: { source, status, html, printed }, failures });
  }

  #stop() {
    if (this.#run) this.#run.isOvertaken = false;
    python.stop();
  }

  #show() {
    const { source = this.stub, previous, verdict } = this.#entry;
    this.#textbox.text = this.#known = source;
    const isOld = Boolean(verdict) && verdict.source !== source;
    const status = verdict && !isOld && !this.#run && this.isCode ? verdict.status : "";
    this.#element.dataset.status = status;
    if (!this.#run && document.activeElement === this.#part("stop")) this.#part("check").focus();
    this.#part("stop").hidden = !this.#run;
    this.#part("reset").hidden = source === this.stub;
    this.#part("undo").hidden = previous === undefined || previous === source;
    this.#part("undo").title = `Bring back:\n${previous}`;
    this.#showVerdict(this.#run ? undefined : verdict, isOld);
    this.#showStorage();
  }

  #hasChanged(name, value) {
    const before = this.#drawn[name];
    this.#drawn[name] = JSON.stringify(value);
    return this.#drawn[name] !== before;
  }

  #showVerdict(verdict, isOld) {
    const result = this.#part("result");
    // The gap stays open during a check, so that the page below keeps still.
    result.style.minHeight = this.#run ? `${result.offsetHeight}px` : "";
    if (this.#hasChanged("verdict", verdict)) {
      result.replaceChildren();
      if (verdict) {
        const card = make("div", { className: "live-card mathjax_process" });
        result.append(card, ...printedOutput(verdict.printed));
        showHtml(card, verdict.html);
        if (!this.isCode) card.querySelector("details:has(> ul)")?.setAttribute("open", "");
      }
    }
    const note = this.#part("old");
    if (verdict && isOld && !note) {
      const words = "Old verdict: your answer has changed since. Check it again.";
      result.prepend(make("p", { className: "live-old" }, words));
    } else if (!isOld) note?.remove();
  }

  #showStorage() {
    const isUnstored = store.isUnstored(this.lesson, this.id);
    const unreadable = store.unreadable(this.lesson, this.id);
    this.#part("kept").hidden = isUnstored || !this.isWork();
    if (!this.#hasChanged("storage", [isUnstored, unreadable])) return;
    const summary = "Earlier work here could not be read. It is kept: show it.";
    const warning = { className: "live-warning" };
    this.#part("storage").replaceChildren(
      ...(isUnstored ? [make("p", warning, UNSTORED)] : []),
      ...unreadable.map((text) =>
        make("details", warning, make("summary", {}, summary), make("pre", { tabIndex: 0 }, text)),
      ),
    );
  }
}

function printedOutput(text) {
  if (!text) return [];
  const caption = make("p", {}, "Your code printed");
  return [make("div", { className: "live-printed" }, caption, make("pre", { tabIndex: 0 }, text))];
}
