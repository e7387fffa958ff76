// Every page of a live book loads this. The editor and Python are fetched only when needed.
import { Exercise } from "./exercise.js";
import { offerPractice } from "./practice.js";
import { showProgress } from "./progress.js";
import { offerFiles } from "./work.js";

const all = (selector) => [...document.querySelectorAll(selector)];

function start() {
  const exercises = [];
  for (const box of all(".live-exercise")) exercises.push(new Exercise(box, [...exercises]));
  for (const panel of all(".live-work")) offerFiles(panel, exercises);
  all(".live-practice").forEach(offerPractice);
  showProgress(document.querySelector(".live-work")?.dataset.lesson);
  // A quick reader may be here before this script.
  for (const button of all("button[data-pressed]")) button.click();
  document.documentElement.dataset.live = "";
}

if (document.readyState === "loading") {
  document.addEventListener("readystatechange", start, { once: true });
} else start();
