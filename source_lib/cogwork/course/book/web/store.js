// The reader's work, in localStorage. Each answer has an entry of its own, so that two tabs
// never write over each other's exercises. Under "cogwork:BOOK'S PATH:LESSON:EXERCISE" is JSON:
//   format    1
//   source    the answer
//   previous  the answer that "Start again", a notebook or another tab replaced
//   verdict   the last check: {source, status, html, printed}
//   failures  wrong answers in a row
// The entry "LESSON:another" has the practice `problem` that was dealt last.
import { root } from "./page.js";

const FORMAT = 1;
const PREFIX = `cogwork:${root.pathname}:`;
const ASIDE = ":unreadable:";

const unstored = new Map(); // entries that the browser refused, which last as long as the page
const watchers = new Set();
let isDownloaded = false;

const keyOf = (lesson, id) => `${PREFIX}${lesson}:${id}`;
const hasText = (object, ...names) => names.every((name) => typeof object?.[name] === "string");

/** The entry in a stored text, or null if this version of the book cannot read it. */
function parse(text) {
  try {
    const entry = JSON.parse(text);
    const { format, source = "", previous = "", failures = 0, verdict, problem } = entry;
    const isSound =
      format === FORMAT &&
      hasText({ source, previous }, "source", "previous") &&
      Number.isInteger(failures) &&
      (!verdict || hasText(verdict, "source", "status", "html", "printed")) &&
      (!problem ||
        (hasText(problem, "exercise", "html", "source") && Array.isArray(problem.kinds)));
    return isSound ? entry : null;
  } catch {
    return null;
  }
}

/** Where storage is forbidden, even naming it throws. */
function fromStorage(get, otherwise) {
  try {
    return get(localStorage);
  } catch {
    return otherwise;
  }
}

const storedText = (key) => fromStorage((storage) => storage.getItem(key), null);
const storedKeys = () => fromStorage(Object.keys, []).filter((key) => key.startsWith(PREFIX));

export function read(lesson, id) {
  const key = keyOf(lesson, id);
  return unstored.get(key) ?? parse(storedText(key)) ?? {};
}

/** Change some fields of an entry. Whatever was there and cannot be read is first set aside. */
export function update(lesson, id, changes) {
  const key = keyOf(lesson, id);
  const entry = { ...read(lesson, id), ...changes, format: FORMAT };
  try {
    const old = localStorage.getItem(key);
    if (old !== null && !parse(old) && !setAside(key).includes(old)) {
      localStorage.setItem(key + ASIDE + Date.now(), old);
    }
    localStorage.setItem(key, JSON.stringify(entry));
    unstored.delete(key);
  } catch {
    unstored.set(key, entry);
    isDownloaded = false;
  }
  tellWatchers();
}

const setAside = (key) =>
  storedKeys()
    .filter((each) => each.startsWith(key + ASIDE))
    .map(storedText);

/** The stored texts of an exercise that cannot be read. */
export function unreadable(lesson, id) {
  const key = keyOf(lesson, id);
  const texts = [storedText(key)].filter((text) => text !== null && !parse(text));
  return [...new Set([...texts, ...setAside(key)])];
}

export const isUnstored = (lesson, id) => unstored.has(keyOf(lesson, id));

/** Whether the browser keeps what it is given. */
export function isWorking() {
  const probe = (storage) => {
    storage.setItem(PREFIX, "");
    storage.removeItem(PREFIX);
    return true;
  };
  return unstored.size === 0 && fromStorage(probe, false);
}

export const hasWork = (lesson) =>
  [...storedKeys(), ...unstored.keys()].some((key) => key.startsWith(keyOf(lesson, "")));

export function noteDownload() {
  isDownloaded = true;
}

/** Call `watcher` now, and whenever this tab or another may have changed something. */
export function watch(watcher) {
  watchers.add(watcher);
  watcher();
  return () => watchers.delete(watcher);
}

function tellWatchers() {
  for (const watcher of watchers) watcher();
}

addEventListener("storage", ({ key }) => {
  // Answering the probe of `isWorking` with another would never end.
  if (key === null || (key.startsWith(PREFIX) && key !== PREFIX)) tellWatchers();
});
addEventListener("pageshow", ({ persisted }) => persisted && tellWatchers());
addEventListener("beforeunload", (event) => {
  if (unstored.size && !isDownloaded) event.preventDefault();
});
