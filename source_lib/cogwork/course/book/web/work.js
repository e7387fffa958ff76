// "Download my work" and "Load a notebook".
import { cellsOf, filledIn, lessonOf, workIn } from "./notebook.js";
import { lessonFile, make } from "./page.js";
import * as store from "./store.js";

const UNSTORED =
  "This browser cannot store your work: its storage is full or turned off. " +
  "Download your work before you leave the page, or it will be lost.";

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const numbers = (exercises) => exercises.map((each) => each.number).join(", ");

export function offerFiles(panel, exercises) {
  const { lesson } = panel.dataset;
  const [said, storage, input] = [".live-said", ".live-storage", "input"].map((selector) =>
    panel.querySelector(selector),
  );

  async function report(task) {
    said.replaceChildren();
    try {
      said.append(make("p", {}, await task));
    } catch (error) {
      said.append(make("p", { className: "live-warning" }, error.message));
    }
  }

  panel.querySelector(".live-download").onclick = () => report(download(lesson, exercises));
  panel.querySelector(".live-load").onclick = () => input.click();
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) report(load(file, lesson, exercises));
  };
  store.watch(() => {
    if (store.isWorking()) storage.replaceChildren();
    else if (!storage.firstChild)
      storage.append(make("p", { className: "live-warning" }, UNSTORED));
  });
}

function blankNotebook(lesson) {
  return lessonFile(lesson, `${lesson}.ipynb`).catch((error) => {
    throw new Error(
      `The lesson's notebook could not be fetched (${error.message}). ` +
        "Your answers are still here. Try again when the book can be reached.",
    );
  });
}

async function download(lesson, exercises) {
  const blank = await blankNotebook(lesson);
  const answers = new Map(
    exercises.filter((each) => each.isWork()).map((each) => [each.id, each.text]),
  );
  const file = new Blob([filledIn(blank, answers)], { type: "application/x-ipynb+json" });
  make("a", { href: URL.createObjectURL(file), download: `${lesson}.ipynb` }).click();
  store.noteDownload();
  return `Downloaded ${lesson}.ipynb, with ${counted(answers.size, "answer")}.`;
}

async function load(file, lesson, exercises) {
  const cells = await cellsOf(file);
  const { drafts, added } = workIn(cells, await blankNotebook(lesson));
  if (!drafts.size) {
    const other = lessonOf(cells);
    throw new Error(
      other && !lesson.startsWith(other)
        ? `${file.name} is a notebook of lesson ${other}. Load it on that lesson's page.`
        : `${file.name} has none of this lesson's exercises. Choose your copy of ${lesson}.ipynb.`,
    );
  }
  const theirs = (exercise) => drafts.get(exercise.id)?.[0];
  const answered = exercises.filter(theirs);
  const differs = (each) => each.text.trim() !== theirs(each).trim();
  const clashes = (each) => each.isWork() && differs(each);
  const clashing = answered.filter(clashes);
  const choice = clashing.length ? await ask(file, clashing, theirs) : "keep";
  if (!choice) return "Nothing was loaded.";

  const kept = choice === "keep" ? answered.filter(clashes) : [];
  const taken = answered.filter((each) => !kept.includes(each));
  for (const each of taken.filter(differs)) each.replace(theirs(each));
  const missing = exercises.filter((each) => !drafts.has(each.id));
  const doubled = taken.filter((each) => drafts.get(each.id).length > 1);
  return [
    `Loaded ${counted(taken.length, "answer")} from ${file.name}.`,
    taken.length && "Press Check on each to count it.",
    kept.length && `Kept this page's answer to ${numbers(kept)}.`,
    missing.length && `The file has no cell for ${numbers(missing)}.`,
    doubled.length &&
      `It has several answers to ${numbers(doubled)}: see that the right one was taken.`,
    added && `Left out ${counted(added, "added cell")}: copy in any working that an answer needs.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Resolves to "replace", "keep", or "" to load nothing. */
function ask(file, clashing, theirs) {
  const button = (value, label) => make("button", { value, autofocus: value === "keep" }, label);
  const version = (label, text) => make("div", {}, label, make("pre", {}, text));
  const compared = (each) =>
    make(
      "details",
      { open: clashing.length === 1 },
      make("summary", {}, `Exercise ${each.number}`),
      version("In this page", each.text),
      version("In the file", theirs(each)),
    );
  const question = `${file.name} differs from your work in this page. Which do you want?`;
  const dialog = make(
    "dialog",
    { className: "live-dialog", ariaLabel: question },
    make("p", {}, question),
    ...clashing.map(compared),
    make(
      "form",
      { method: "dialog", className: "live-buttons" },
      button("keep", "Keep this page's"),
      button("replace", "Replace with the file's"),
      button("", "Cancel"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}
