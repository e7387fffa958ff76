// What a small screen needs: drawers that close, and pictures that enlarge.
{
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const closer = (dialog) =>
    element("button", {
      type: "button",
      className: "book-close",
      textContent: "Close",
      onclick: () => dialog.close(),
    });

  const drawers = [
    ["primary", "Contents"],
    ["secondary", "On this page"],
  ];
  for (const [side, name] of drawers) {
    const drawer = document.getElementById(`pst-${side}-sidebar-modal`);
    if (!drawer) continue;
    drawer.setAttribute("aria-label", name);
    document.querySelector(`.${side}-toggle`)?.setAttribute("aria-label", name);
    // The theme moves a sidebar's children into its drawer, and back.
    document.getElementById(`pst-${side}-sidebar`)?.prepend(closer(drawer));
    let followed = null;
    drawer.addEventListener("click", (event) => {
      followed = event.target.closest("a[href]");
      if (followed || event.target.closest(".search-button__button")) drawer.close();
    });
    // The theme hands the focus back to its button, and a keyboard should go on from the section.
    drawer.addEventListener("close", () => {
      const target = followed?.hash && document.getElementById(followed.hash.slice(1));
      followed = null;
      if (target) setTimeout(() => Object.assign(target, { tabIndex: -1 }).focus());
    });
  }

  const viewer = element("dialog", { className: "book-viewer" });
  const pane = element("div", { tabIndex: 0 });
  viewer.setAttribute("aria-label", "Enlarged picture");
  pane.setAttribute("role", "group");
  pane.setAttribute("aria-label", "The picture, which the arrow keys move");
  viewer.append(closer(viewer), pane);
  viewer.addEventListener("click", ({ target }) => target.closest("img") || viewer.close());
  // Sphinx takes Escape for its own highlighting.
  viewer.addEventListener("keydown", ({ key }) => key === "Escape" && viewer.close());
  document.body.append(viewer);

  for (const image of document.querySelectorAll("article img:not(a img)")) {
    const picture = image.closest(".picture") ?? image;
    const button = element("button", { type: "button", className: "book-enlarge" });
    button.title = "Enlarge";
    button.setAttribute("aria-haspopup", "dialog");
    picture.replaceWith(button);
    button.append(picture);
    button.addEventListener("click", () => {
      const copy = picture.cloneNode(true);
      // No narrower than it was drawn, so that its lettering can be read.
      const drawn = Number(image.getAttribute("width")) || image.naturalWidth;
      const fitted = Math.min(innerWidth - 32, ((innerHeight - 96) * image.width) / image.height);
      copy.style.width = `${Math.max(drawn, 1.3 * image.width, Math.min(fitted, 2 * drawn))}px`;
      pane.replaceChildren(copy);
      viewer.showModal();
      pane.scrollTo(0, 0);
      pane.focus();
    });
  }
}
