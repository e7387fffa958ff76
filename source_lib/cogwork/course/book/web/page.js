// What the other modules need of the page that Sphinx wrote.

/** The address of the top of the book. */
export const root = new URL(document.documentElement.dataset.content_root, location.href);

/** A new element. Strings among its children stay text. */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Show HTML that Cogwork's Python wrote, with its maths typeset. */
export function showHtml(element, html) {
  window.MathJax?.typesetClear?.([element]);
  element.innerHTML = html;
  if (!html) return;
  const typeset = () => window.MathJax?.typesetPromise?.([element]);
  if (document.readyState === "complete") typeset();
  else addEventListener("load", typeset, { once: true });
}

/** The JSON of a file in a lesson's folder. */
export async function lessonFile(lesson, name) {
  const response = await fetch(new URL(`lessons/${lesson}/${name}`, root));
  if (!response.ok) throw new Error(`${name} gave the status ${response.status}`);
  return response.json();
}
