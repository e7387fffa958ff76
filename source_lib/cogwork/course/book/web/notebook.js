// Answers into a notebook, and out of one.

const MEGABYTES = 30;

const textOf = (cell) => [cell.source ?? ""].flat().join("").replace(/\r\n?/g, "\n");
// A pasted cell has a new id, and Colab moves ids into the metadata.
const namesOf = (cell) => [cell.metadata?.nbgrader?.grade_id, cell.id, cell.metadata?.id];
const isAnswer = (cell) => cell.metadata?.nbgrader?.solution;

/** The text of a notebook file: `blank` with `answers`, a Map by cell id, put in. */
export function filledIn(blank, answers) {
  const cells = blank.cells.map((cell) =>
    answers.has(cell.id) ? { ...cell, source: answers.get(cell.id).split(/(?<=\n)/) } : cell,
  );
  return `${JSON.stringify({ ...blank, cells }, null, 1)}\n`;
}

/** The cells of a reader's file. The message of an error is for the reader. */
export async function cellsOf(file) {
  if (file.size > MEGABYTES * 2 ** 20) {
    throw new Error(
      `${file.name} is too large: the limit is ${MEGABYTES} MB. ` +
        "In Jupyter, clear its outputs and save it again.",
    );
  }
  const text = await new Promise((resolve, reject) => {
    const reader = new FileReader(); // which, unlike file.text(), heeds any byte-order mark
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} could not be opened. Choose it again.`));
    reader.readAsText(file);
  });
  try {
    return JSON.parse(text).cells.filter((cell) => cell?.cell_type);
  } catch {
    throw new Error(
      `${file.name} is not a notebook, or is damaged. Choose a lesson's .ipynb file.`,
    );
  }
}

/**
 * What `cells` hold of the lesson whose untouched notebook is `blank`:
 * `drafts`, by exercise, the different answers that it has, with its own cell's first; and
 * `added`, the number of cells that belong to no exercise and not to the lesson.
 */
export function workIn(cells, blank) {
  const drafts = new Map();
  for (const own of blank.cells.filter(isAnswer)) {
    const copies = cells.filter((cell) => namesOf(cell).includes(own.id));
    copies.sort((a, b) => (b.id === own.id) - (a.id === own.id));
    const texts = copies
      .map(textOf)
      .filter((text) => ![textOf(own).trim(), ""].includes(text.trim()));
    if (copies.length) drafts.set(own.id, [...new Set(texts)]);
  }
  const names = new Set(blank.cells.map((cell) => cell.id));
  const texts = new Set(["", ...blank.cells.map((cell) => textOf(cell).trim())]);
  const isAdded = (cell) =>
    !namesOf(cell).some((name) => names.has(name)) && !texts.has(textOf(cell).trim());
  return { drafts, added: cells.filter(isAdded).length };
}

/** The number, such as "04", of the lesson whose answers these cells hold, if it shows. */
export const lessonOf = (cells) =>
  String(namesOf(cells.find(isAnswer) ?? {})[0]).match(/^\d\d(?=-)/)?.[0];
