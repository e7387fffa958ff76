// "Another problem": deal one, take its answer, and show its worked solution on request.
import { Activity } from "./activity.js";
import { Exercise } from "./exercise.js";
import { showHtml } from "./page.js";
import * as store from "./store.js";

export function offerPractice(element) {
  const { lesson } = element.dataset;
  const part = (selector) => element.querySelector(`:scope > ${selector}`);
  const [deal, kinds, solve] = part(".live-buttons").children;
  const activity = new Activity(part(".live-activity"));
  let exercise = null;
  let isBusy = false;

  function show(problem) {
    exercise?.close();
    const box = part("template").content.querySelector(".live-exercise").cloneNode(true);
    box.dataset.exercise = problem.exercise;
    const rows = Math.max(problem.source.split("\n").length, 2);
    Object.assign(box.querySelector("textarea"), { defaultValue: problem.source, rows });
    box.querySelector("script").remove();
    part(".live-answer").replaceChildren(box);
    exercise = new Exercise(box);
    showHtml(part(".live-problem"), problem.html);
    showHtml(part(".live-solution"), "");
    if (!kinds.length) {
      const named = problem.kinds.map((kind) => new Option(kind, kind));
      kinds.append(new Option("of any kind", ""), ...named);
    }
    kinds.hidden = solve.hidden = false;
  }

  function onPress(button, act) {
    button.addEventListener("click", async () => {
      if (isBusy) return;
      isBusy = true;
      await act().catch((error) => activity.explain(error));
      isBusy = false;
    });
  }

  /** The focus takes the eye, and a screen reader, to what has appeared. */
  function turnTo(place) {
    place.querySelector("h4")?.setAttribute("aria-level", 3); // as it comes under an h2
    place.focus({ preventScroll: true });
    place.scrollIntoView({ block: "nearest" });
  }

  onPress(deal, async () => {
    const request = { do: "problem", kind: kinds.value };
    const problem = await activity.ask(lesson, request, "Dealing a problem…");
    store.update(lesson, "another", { problem });
    show(problem);
    if (element.contains(document.activeElement)) turnTo(part(".live-problem"));
  });
  onPress(solve, async () => {
    const request = { do: "solution", exercise: exercise.id };
    const { html } = await activity.ask(lesson, request, "Fetching the solution…");
    showHtml(part(".live-solution"), html);
    if (element.contains(document.activeElement)) turnTo(part(".live-solution"));
  });

  const { problem } = store.read(lesson, "another");
  if (problem) show(problem);
}
