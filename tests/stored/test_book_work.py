"""What a live book of format 1 left in a browser's storage, which is never regenerated."""

import json
import subprocess
from pathlib import Path

from cogwork.course import book

STORED = json.loads(Path(__file__).with_name("book_format_1.json").read_bytes())
READ = """
const [store, entries] = process.argv.slice(1);
Object.assign(globalThis, {
  document: { documentElement: { dataset: { content_root: "../" } } },
  location: { href: "http://127.0.0.1/course/docs/students.html" },
  addEventListener() {},
});
const storage = { getItem: (key) => JSON.parse(entries)[key] ?? null };
Object.defineProperty(globalThis, "localStorage", { value: storage });
const { read } = await import(store);
console.log(JSON.stringify(["00-energy", "00-climb"].map((id) => read("00_start_here", id))));
"""


def test_answers_are_found_under_their_keys_and_read(program):
    store = Path(book.__file__).parent / "web" / "store.js"
    entries = {f"cogwork:/course/:00_start_here:{name}": text for name, text in STORED.items()}
    command = [program("node"), "--input-type=module", "-e", READ, store.as_uri()]
    energy, climb = json.loads(subprocess.check_output([*command, json.dumps(entries)]))
    assert (energy["source"], climb["source"]) == ('print("hi")\nT_ride = 1929', "Gravity.")
    assert (energy["previous"], energy["verdict"]["status"]) == ("T_ride = 25000", "passed")
