// CodeMirror, set up for short answers in Python. Tab is left alone, so it always moves on.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Put an editor in a textarea's place, with its text, selection, name and focus. */
export function takeOver(area, onInput) {
  const hadFocus = document.activeElement === area;
  const ends = [area.selectionStart, area.selectionEnd];
  const [anchor, head] = area.selectionDirection === "backward" ? ends.reverse() : ends;
  const isTyped = (transaction) => transaction.docChanged && !transaction.isUserEvent("replace");
  const view = new EditorView({
    doc: area.value,
    selection: { anchor, head },
    extensions: [
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      history(),
      lineNumbers(),
      syntaxHighlighting(classHighlighter), // live.css has the colours, for either theme
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "aria-label": area.getAttribute("aria-label"),
        tabindex: 0,
      }),
      EditorView.updateListener.of((update) => update.transactions.some(isTyped) && onInput()),
    ],
  });
  area.replaceWith(view.dom);
  if (hadFocus) view.focus();
  return {
    text: () => view.state.doc.toString(),
    replace: (insert) =>
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        userEvent: "replace",
      }),
    focus: () => view.focus(),
  };
}
