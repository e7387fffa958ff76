// node compile.mjs NODE_MODULES FOLDER: turns the Python in each of the folder's zips into
// bytecode. Only the page's own version of Python can write what it will read.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [modules, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(modules, "pyodide", "pyodide.mjs")));
const pyodide = await loadPyodide();
pyodide.runPython(readFileSync(new URL("compiling.py", import.meta.url), "utf8"));
for (const name of readdirSync(folder)) {
  pyodide.FS.writeFile("/in.zip", readFileSync(join(folder, name)));
  pyodide.globals.get("compile_zip")(name.replace(".zip", ""), "/in.zip", "/out.zip");
  writeFileSync(join(folder, name), pyodide.FS.readFile("/out.zip"));
}
