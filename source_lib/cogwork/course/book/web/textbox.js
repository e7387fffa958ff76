// A textarea that, for code, becomes CodeMirror once it has had the focus.

export class Textbox {
  #area;
  #editor = null;
  #isHeld = false; // by a drag or a half-composed word, which a swap would break off
  #swap = null;

  constructor(area, { isCode, onInput, onSubmit }) {
    this.#area = area;
    area.addEventListener("input", onInput);
    const submit = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      if (!(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      onSubmit();
    };
    area.parentElement.addEventListener("keydown", submit, { capture: true });
    // The theme takes some keys for its search, and knows nothing of CodeMirror.
    area.parentElement.addEventListener("keydown", (event) => event.stopPropagation());
    if (isCode) this.#upgradeOnFocus(onInput);
  }

  get text() {
    return this.#editor ? this.#editor.text() : this.#area.value;
  }

  /** Unlike typing, this does not call `onInput`. */
  set text(text) {
    if (text === this.text) return;
    if (this.#editor) this.#editor.replace(text);
    else this.#area.value = text;
  }

  focus() {
    (this.#editor ?? this.#area).focus();
  }

  #upgradeOnFocus(onInput) {
    const area = this.#area;
    const swapIfFree = () => !this.#isHeld && !this.#editor && this.#swap?.();
    const hold = () => (this.#isHeld = true);
    const release = () => {
      this.#isHeld = false;
      setTimeout(swapIfFree, 50); // after the click or the input that ends the gesture
    };
    area.addEventListener("compositionstart", hold);
    area.addEventListener("mousedown", () => {
      hold();
      addEventListener("mouseup", release, { once: true });
    });
    for (const type of ["compositionend", "blur", "keyup"]) {
      area.addEventListener(type, (event) => event.isComposing || release());
    }
    const load = async () => {
      // If the editor cannot be fetched, the textarea serves.
      const module = await import("./editor.js").catch(() => null);
      this.#swap = module && (() => (this.#editor = module.takeOver(area, onInput)));
      swapIfFree();
    };
    area.addEventListener("focus", load);
    if (document.activeElement === area) load();
  }
}
