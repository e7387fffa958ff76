// Loads Pyodide, and passes each request to cogwork.inpage.answer.
// The build puts its list of files in place of MANIFEST: see runtime.py.
import importing from "./importing.py";

const { loader, engine, packs, lessons } = MANIFEST;
const AT_ONCE = ["wasm", "stdlib", "numpy", "cogwork"];
const TITLES = { sympy: "SymPy", mpmath: "SymPy", pint: "units" };
const PIECE_TIMEOUT = 120_000; // milliseconds
const RETRY = "Check the connection and try again.";
const RELOAD = "The book may have been updated: reload the page.";

const address = (path) => new URL(path, import.meta.url).href;
const report = (text, fraction) => postMessage({ progress: [text, fraction] });
const sizeOf = (pieces) => pieces.reduce((sum, piece) => sum + piece.size, 0);
const notLoaded = (message) => Object.assign(new Error(message), { name: "NotLoaded" });

function requestFor(piece, waiting, afresh) {
  const request = new XMLHttpRequest();
  request.open("GET", address(piece.file), !waiting);
  request.responseType = "arraybuffer";
  request.timeout = PIECE_TIMEOUT;
  // The browser may have kept a damaged copy.
  if (afresh) request.setRequestHeader("Cache-Control", "no-cache");
  return request;
}

const isWhole = (piece, { status, response }) =>
  status === 200 && response?.byteLength === piece.size;
const failureOf = ({ status }) =>
  notLoaded(`Part of Python could not be downloaded. ${status === 404 ? RELOAD : RETRY}`);

async function download(piece, afresh = false) {
  const request = requestFor(piece, false, afresh);
  await new Promise((ended) => {
    request.onloadend = ended;
    request.send();
  });
  if (isWhole(piece, request)) return request.response;
  if (afresh) throw failureOf(request);
  return download(piece, true);
}

// An `import` cannot await, and a request that blocks reports no progress: hence the pieces.
function downloadNow(piece, afresh = false) {
  const request = requestFor(piece, true, afresh);
  try {
    request.send();
  } catch {
    // The status says so too.
  }
  if (isWhole(piece, request)) return request.response;
  if (afresh) throw failureOf(request);
  return downloadNow(piece, true);
}

function joined(buffers) {
  const bytes = new Uint8Array(buffers.reduce((sum, each) => sum + each.byteLength, 0));
  buffers.reduce((at, each) => (bytes.set(new Uint8Array(each), at), at + each.byteLength), 0);
  return bytes;
}

// Python may catch the error of a failed import, so it is kept here to spoil the reply.
let failedImport = null;

function packForImport(name) {
  const text = `Loading ${TITLES[name] ?? "a library"}`;
  try {
    if (failedImport) return undefined;
    const buffers = packs[name].map((piece, index) => {
      report(text, index / (packs[name].length + 1));
      return downloadNow(piece);
    });
    report(text, buffers.length / (buffers.length + 1));
    return joined(buffers);
  } catch (error) {
    failedImport = error;
  }
}

// Pyodide would fetch its own files, and wait for ever if one failed or did not compile.
async function startPyodide(wasm, stdlib) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    [loader, engine].map((file) => import(address(file))),
  ).catch(() => {
    throw notLoaded(`Part of Python could not be downloaded. ${RETRY} ${RELOAD}`);
  });
  const unzipped = new Blob([await wasm]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "Content-Type": "application/wasm" };
  const given = { wasm: new Response(unzipped, { headers }), zip: new Response(await stdlib) };
  const { fetch } = self;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      self.fetch = async (url) => given[String(url).split(".").pop()];
      WebAssembly.instantiateStreaming = (...parts) => {
        const started = instantiateStreaming(...parts);
        started.catch(reject);
        return started;
      };
      const lockFileContents = MANIFEST.lock;
      const [indexURL, packageBaseUrl] = [address("."), address(".")];
      const settings = { indexURL, packageBaseUrl, lockFileContents, createPyodideModule };
      loadPyodide(settings).then(resolve, reject);
    });
  } finally {
    self.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

async function start() {
  const total = sizeOf(AT_ONCE.flatMap((name) => packs[name]));
  let arrived = 0;
  const [wasm, stdlib, ...libraries] = AT_ONCE.map(async (name) => {
    const buffers = [];
    for (const piece of packs[name]) {
      buffers.push(await download(piece));
      arrived += piece.size;
      // The last fifth of the bar is for starting.
      report(arrived < total ? "Loading Python" : "Starting Python", (0.8 * arrived) / total);
    }
    return joined(buffers);
  });
  const [pyodide, , , ...archives] = await Promise.all([
    startPyodide(wasm, stdlib),
    wasm,
    stdlib,
    ...libraries,
  ]);
  report("Starting Python", 0.9);
  const scope = pyodide.toPy({ __name__: "importing" });
  pyodide.runPython(importing, { globals: scope, filename: "<importing>" });
  const unpack = scope.get("unpack");
  for (const archive of archives) unpack(archive);
  const later = Object.keys(packs).filter((name) => !AT_ONCE.includes(name));
  scope.get("fetch_on_import")(later, packForImport);
  return { unpack, answer: pyodide.pyimport("cogwork.inpage").answer };
}

async function downloadLesson(name) {
  // The digest refuses a lesson of another edition than this worker's, cached or not.
  const integrity = lessons[name] ?? "";
  const url = address(`../lessons/${name}/lesson.zip?v=${encodeURIComponent(integrity)}`);
  for (const cache of ["default", "reload"]) {
    try {
      const response = await fetch(url, { integrity, cache });
      if (response.ok) return new Uint8Array(await response.arrayBuffer());
    } catch {
      // Said below.
    }
  }
  throw notLoaded(`This lesson's checks could not be downloaded. ${RETRY} ${RELOAD}`);
}

let python = null;
const unpacked = new Set();

async function reply(lesson, request) {
  python ??= start().catch((error) => {
    if (error.name === "NotLoaded") throw error;
    const advice = "Close other tabs and try again, or use a newer browser.";
    throw notLoaded(`Python could not start. ${advice} (${error.message})`);
  });
  const [{ unpack, answer }, archive] = await Promise.all([
    python,
    unpacked.has(lesson) ? null : downloadLesson(lesson),
  ]);
  const folder = `/lessons/${lesson}`;
  if (archive) unpack(archive, folder);
  unpacked.add(lesson);
  return JSON.parse(answer(folder, request));
}

async function handle({ id, lesson, request }) {
  try {
    const answer = await reply(lesson, request);
    if (failedImport) throw failedImport;
    report("", 1);
    postMessage({ id, reply: answer });
  } catch (thrown) {
    const cause = failedImport ?? thrown;
    // Only an exception of Python's own has a type, and leaves Python fit to go on.
    const fatal = !cause.type;
    const lastLine = String(cause.message).trim().split("\n").pop();
    const message = fatal
      ? `Python broke down, perhaps for want of memory. It starts afresh next time. (${lastLine})`
      : `Python could not finish: ${lastLine}`;
    const error = cause.name === "NotLoaded" ? cause : { name: "PythonError", message };
    if (!fatal) console.warn(cause.message);
    report("", 1);
    postMessage({ id, fatal, error: { name: error.name, message: error.message } });
  }
}

let queue = Promise.resolve();
onmessage = ({ data }) => {
  queue = queue.then(() => handle(data));
};
