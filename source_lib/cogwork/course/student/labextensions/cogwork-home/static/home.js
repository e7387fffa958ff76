// The Home tab. The server makes the page; this shows it, and opens the lessons that it links to.
// JupyterLab loads this file as it stands: there is nothing to build.
(() => {
  let libraries; // JupyterLab's own, by name and version

  async function library(name) {
    const factory = await Object.values(libraries[name])[0].get();
    return factory();
  }

  async function plugin() {
    const { Widget } = await library("@lumino/widgets");
    const { PageConfig } = await library("@jupyterlab/coreutils");
    const { IDocumentManager } = await library("@jupyterlab/docmanager");
    const { ServerConnection } = await library("@jupyterlab/services");
    const { homeIcon } = await library("@jupyterlab/ui-components");

    function activate(app, documents) {
      const server = app.serviceManager.serverSettings;
      const askedForFile = PageConfig.getOption("treePath");
      const home = new Widget();
      home.id = "cogwork-home";
      Object.assign(home.title, { label: "Home", icon: homeIcon, closable: false });
      home.node.tabIndex = -1;
      home.node.style.overflow = "auto";

      let latest = 0;
      let shown;
      async function refresh() {
        const mine = ++latest;
        const page = await ServerConnection.makeRequest(`${server.baseUrl}cogwork/home`, {}, server)
          .then((reply) => (reply.ok ? reply.text() : Promise.reject()))
          .catch(() => "<p>The lessons cannot be listed. Is <code>cogwork lab</code> running?</p>");
        if (mine === latest && page !== shown) home.node.innerHTML = shown = page;
      }

      // The page reads saved notebooks, so do now what autosave would do within two minutes.
      function saveNotebooks() {
        for (const widget of app.shell.widgets("main")) {
          const context = documents.contextForWidget(widget);
          if (context?.path.endsWith(".ipynb") && context.model.dirty) {
            context.save().catch(() => {}); // JupyterLab has shown the reason.
          }
        }
      }

      home.onAfterShow = () => {
        if (documents.autosave) saveNotebooks();
        refresh();
      };
      home.onActivateRequest = () => home.node.focus();
      app.serviceManager.contents.fileChanged.connect(() => home.isVisible && refresh());
      window.addEventListener("focus", () => home.isVisible && refresh());

      home.node.addEventListener("click", async (event) => {
        const link = event.target.closest("a[data-path]");
        if (!link) return;
        event.preventDefault();
        const { path, cell } = link.dataset;
        const notebook = await app.commands.execute("docmanager:open", { path });
        await notebook.revealed;
        if (cell) notebook.setFragment(`#cell-id=${cell}`);
      });

      app.restored.then(() => {
        const [first] = app.shell.widgets("main");
        const place = first ? { mode: "tab-before", ref: first.id } : {};
        app.shell.add(home, "main", { ...place, activate: !askedForFile });
        refresh();
      });
    }

    return { id: "cogwork-home:plugin", autoStart: true, requires: [IDocumentManager], activate };
  }

  // What JupyterLab expects of an extension: a container, in the sense of Module Federation.
  (window._JUPYTERLAB ??= {})["cogwork-home"] = {
    init: (shared) => void (libraries = shared),
    get: () => plugin().then((made) => () => ({ __esModule: true, default: made })),
  };
})();
