// How far the reader has come: beside each lesson in the contents, and in this lesson's tallies.
import { lessonFile, make } from "./page.js";
import * as store from "./store.js";

const lists = new Map(); // promises of each lesson's exercises, but for the written ones

/** `current` is this page's lesson, if it is one. Others are counted once they have work. */
export function showProgress(current) {
  const links = new Map();
  for (const link of document.querySelectorAll(".bd-docs-nav a.reference")) {
    const lesson = link.pathname.match(/\/lessons\/([^/]+)\/\1\.html$/)?.[1];
    if (lesson) links.set(decodeURIComponent(lesson), link);
  }
  store.watch(() => {
    for (const [lesson, link] of links) {
      if (lesson === current || store.hasWork(lesson)) count(lesson, link, lesson === current);
    }
  });
}

async function count(lesson, link, isCurrent) {
  if (!lists.has(lesson))
    lists.set(
      lesson,
      lessonFile(lesson, "exercises.json").catch(() => []),
    );
  const ids = await lists.get(lesson);
  if (!ids.length) return;
  const statuses = ids.map((id) => {
    const { source, verdict } = store.read(lesson, id);
    return verdict?.source === source ? verdict?.status : "";
  });
  const done = statuses.filter((status) => ["passed", "formed"].includes(status)).length;
  const words = `${done} of ${ids.length} ${statuses.includes("formed") ? "well formed" : "right"}`;
  if (link.querySelector(".live-progress")?.title === words) return;

  const short = make("span", { ariaHidden: "true" }, `${done}/${ids.length}`);
  const spoken = make("span", { className: "visually-hidden" }, `, ${words}`);
  const badge = make("span", { className: "live-progress", title: words }, short, spoken);
  badge.style.setProperty("--done", `${(100 * done) / ids.length}%`);
  link.querySelector(".live-progress")?.remove();
  link.append(badge);
  if (!isCurrent) return;
  for (const tally of document.querySelectorAll(".live-tally")) tally.textContent = `${words}.`;
}
