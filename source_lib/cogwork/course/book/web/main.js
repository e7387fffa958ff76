// Every page of a live book loads this. The editor and Python are fetched only when needed.
import { Exercise } from "./exercise.js";
import { offerPractice } from "./practice.js";
import { showProgress } from "./progress.js";
import { offerFiles } from "./work.js";

const all = (selector) => [...document.querySelectorAll(selector)];

const exercises = [];
for (const element of all(".live-exercise")) exercises.push(new Exercise(element, [...exercises]));
for (const panel of all(".live-work")) offerFiles(panel, exercises);
all(".live-practice").forEach(offerPractice);
showProgress(document.querySelector(".live-work")?.dataset.lesson);
