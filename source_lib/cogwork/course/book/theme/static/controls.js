// Sliders that choose among frames drawn when the book was built. See controls.py.
for (const controls of document.querySelectorAll(".controls[data-frames]")) {
  const { folder, strips, titles } = JSON.parse(controls.dataset.frames);
  const inputs = [...controls.querySelectorAll("input")];
  const status = controls.querySelector("[role=status]");
  const output = controls.closest(".output").previousElementSibling;
  const still = output.querySelector("img.plot");
  const original = { src: still.src, alt: still.alt };
  const start = inputs.map((input) => input.defaultValue);
  const picture = document.createElement("span");
  picture.className = "picture";
  still.replaceWith(picture);
  picture.append(still);

  const address = (place) =>
    place.join() === start.join() ? original.src : `${folder}/${place.join("-")}.webp`;
  const moved = (place, which, stop) => place.map((each, at) => (at === which ? stop : each));
  const load = (src) =>
    new Promise((resolve, reject) => {
      const image = Object.assign(new Image(), { src, alt: "", onerror: reject });
      image.onload = () => resolve(image);
    });

  let asked = 0;
  let shown = 0;
  async function redraw() {
    const turn = ++asked;
    const place = inputs.map((input) => input.value);
    const atStart = place.join() === start.join();
    const values = inputs.map((input) => {
      const said = JSON.parse(input.dataset.stops)[input.value];
      input.setAttribute("aria-valuetext", said);
      input.nextElementSibling.textContent = said;
      return `${input.previousElementSibling.textContent} ${said}`;
    });
    const needed = strips ? place.map((stop, which) => moved(start, which, stop)) : [place];
    const images = await Promise.all(needed.map(address).map(load)).catch(() => null);
    if (turn < shown) return; // A later frame came first.
    shown = turn;
    status.className = images ? "visually-hidden" : "";
    status.textContent = images
      ? (titles[place.join("-")] ?? "")
      : "This frame could not be loaded, so the figure shows earlier values.";
    if (!images) return;
    still.alt = atStart ? original.alt : `The figure at ${values.join(", ")}. ${status.textContent}`;
    if (!strips) return void (still.src = images[0].src);
    strips.forEach(([left, right], which) => {
      images[which].className = "strip";
      images[which].style.clipPath = `inset(0 ${100 - 100 * right}% 0 ${100 * left}%)`;
    });
    picture.replaceChildren(still, ...images);
  }

  inputs.forEach((input, which) => {
    input.addEventListener("input", redraw);
    // Fetch this slider's frames as it is grasped, so that dragging is smooth.
    input.addEventListener("pointerdown", () => {
      const place = strips ? start : inputs.map((each) => each.value);
      for (let stop = 0; stop <= input.max; stop++) {
        new Image().src = address(moved(place, which, stop));
      }
    });
  });
  output.querySelector("p.still")?.remove();
  controls.hidden = false;
}
