"""What students do to lesson 02. Each slip damages a notebook in which every answer is right."""

import json
from copy import deepcopy

from nbformat.v4 import new_code_cell, new_markdown_cell

from cogwork.course.grading.model import HandedIn, Person, Submission

HOIST, PUSH, LOAD, WHY = "02-hoist", "02-push-back", "02-whole-load", "02-why-squared"
SLIPS = {}


def hand_in(*notebooks, platform="", refused=()):
    saved = [n if isinstance(n, bytes) else json.dumps(n).encode() for n in notebooks]
    files = tuple(HandedIn(f"copy{at}.ipynb", lambda d=data: d) for at, data in enumerate(saved))
    return Submission(Person("ada", platform=platform), files, refused=refused)


class Editor:
    """Edits by the ids that the cells had at first, so that it still works once they are gone."""

    def __init__(self, notebook):
        self.notebook, self.cells = notebook, notebook.cells
        self.by_id = {cell.id: cell for cell in notebook.cells}

    def __getitem__(self, name):
        return self.by_id[name]

    def at(self, name):
        return next(at for at, cell in enumerate(self.cells) if cell is self[name])

    def add(self, name, source, offset=1, new=new_code_cell):
        self.cells.insert(self.at(name) + offset, new(source))

    def copy(self, name, source=None, offset=1):
        twin = deepcopy(self[name])
        twin.update(id=f"copy{len(self.cells)}", source=twin.source if source is None else source)
        self.cells.insert(self.at(name) + offset, twin)

    def remove(self, name):
        return self.cells.pop(self.at(name))

    def swap(self, name, source):
        old, self[name].source = self[name].source, source
        return old

    def merge(self, name, *others):
        self[name].source += "".join(f"\n\n{self.remove(other).source}" for other in others)

    def strip(self, ids):
        for cell in self.cells:
            cell.metadata = {}
            if ids:
                cell.pop("id", None)


def slip(status="repaired", note="", loses=()):
    """Register a slip, with its standing, words of its note, and the exercises that it costs."""
    return lambda damage: SLIPS.setdefault(damage.__name__, (damage, status, note, set(loses)))


def via_helper(edit):
    """Make the hoist's answer call a helper, and return the helper."""
    right = edit.swap(HOIST, "tau_lift = lifting()").replace("tau_lift", "found")
    return f"{right}\n\ndef lifting():\n    return found"


@slip("graded")
def none(edit):
    pass


@slip(note="copied")
def answer_duplicated(edit):
    edit.copy(HOIST)


@slip(note="last counts")
def wrong_copy_then_right(edit):
    edit.copy(HOIST, "tau_lift = 1", offset=0)


@slip(note="last counts", loses=[HOIST])
def right_copy_then_wrong(edit):
    edit.copy(HOIST, "tau_lift = 1")


@slip(note="last counts")
def broken_copy_then_right(edit):
    edit.copy(HOIST, "tau_lift = (1 +", offset=0)


@slip(note="copied")
def untouched_copy_below(edit):
    edit.copy(HOIST, "tau_lift = ...  # N·m\n# YOUR CODE HERE")


@slip(note="more than once")
def check_duplicated(edit):
    edit.copy(f"{HOIST}-check")


@slip(note="put back")
def check_and_setup_deleted(edit):
    for name in (f"{HOIST}-check", "02-setup", "02-fan-given"):
        edit.remove(name)


@slip(note="missing", loses=[HOIST])
def answer_deleted(edit):
    edit.remove(HOIST)


@slip(note="moved")
def check_above_its_answer(edit):
    check = edit.remove(f"{HOIST}-check")
    edit.cells.insert(edit.at(HOIST), check)


@slip(note="text cell")
def answers_retyped(edit):
    edit[HOIST].update(cell_type="markdown", source=f"```python\n{edit[HOIST].source}\n```")
    edit[LOAD].cell_type = "raw"
    edit[WHY].cell_type = "code"


@slip(note="text cell")
def answer_retyped_and_stripped(edit):
    edit[HOIST].cell_type = "markdown"
    edit.strip(ids=True)


@slip(note="split")
def answer_split(edit):
    lines = edit[PUSH].source.split("\n")
    edit.copy(PUSH, lines[-1])
    edit.swap(PUSH, "\n".join(lines[:-1]))


@slip(note="another cell")
def answer_spread_over_three_cells(edit):
    above, _, last = edit[PUSH].source.rpartition("\n")
    edit.swap(PUSH, f"{above}\nscale = [0]")
    edit.add(PUSH, "scale[0] = 1")
    edit.add(PUSH, f"{last}\ne1_flywheel *= scale[0]", offset=2)


@slip(note="split")
def function_split(edit):
    above, _, last = edit[LOAD].source.rpartition("\n    return")
    edit.swap(LOAD, above)
    edit.add(LOAD, f"    return{last}")


@slip(note="merged")
def given_answer_and_check_merged(edit):
    edit.merge("02-fan-given", "02-fan", "02-fan-check")


@slip(note="merged")
def prompt_and_answer_merged(edit):
    edit.merge("02-constant-text", HOIST)
    edit.merge("02-why-squared-prompt", WHY)


@slip(note="merged")
def two_answers_merged(edit):
    edit.merge("02-back-drive", HOIST)


@slip(note="metadata")
def metadata_stripped(edit):
    edit.strip(ids=False)


@slip(note="metadata")
def metadata_and_ids_stripped(edit):
    edit.strip(ids=True)


@slip("review", note="tau_lift", loses=[HOIST])
def stripped_and_misnamed(edit):
    edit.swap(HOIST, "tau = 3")
    edit.strip(ids=True)


@slip(note="edited", loses=[HOIST, PUSH, LOAD])
def checks_tampered_with(edit):
    edit.swap(HOIST, "tau_lift = 1")
    edit.swap(PUSH, "e1_flywheel = e2_flywheel = 1")
    edit.swap(LOAD, "def felt_at_motor(*given):\n    return 1, 1, 1, 1")
    edit[f"{HOIST}-check"].metadata.tags = ["skip-execution"]
    edit.swap(f"{PUSH}-check", "")
    edit.swap(f"{LOAD}-check", "print('Correct')")


@slip(note="another cell")
def new_cell_above_the_placeholder(edit):
    edit.add(HOIST, edit.swap(HOIST, "tau_lift = ...").replace("tau_lift = ...", ""), offset=0)


@slip(note="another cell")
def new_cell_above_the_check(edit):
    edit.add(HOIST, edit.swap(HOIST, "tau_lift = ..."))


@slip(note="another cell")
def new_cell_below_the_check(edit):
    edit.add(f"{LOAD}-check", edit.swap(LOAD, 'def felt_at_motor(J):\n    """Return it."""'))


@slip(note="another cell")
def half_the_answer_in_a_new_cell(edit):
    above, _, last = edit[PUSH].source.rpartition("\n")
    edit.swap(PUSH, above)
    edit.add(f"{PUSH}-check", last)


@slip(note="another cell")
def answer_in_the_check_cell(edit):
    check = edit[f"{HOIST}-check"]
    check.source = f"{edit.swap(HOIST, 'tau_lift = ...')}\n{check.source}"


@slip(note="another cell")
def answer_in_the_given_cell(edit):
    edit["02-fan-given"].source += "\n" + edit.swap("02-fan", "beta_at_1 = ...")


@slip(note="`...`")
def answer_above_the_placeholder(edit):
    edit[HOIST].source += "\ntau_lift = ..."


@slip(note="last counts")
def second_try_with_its_own_check(edit):
    edit.add(f"{HOIST}-check", edit.swap(HOIST, "tau_lift = 1") + f'\ncheck("{HOIST}")')


@slip("review", note="again", loses=[HOIST])
def second_try_without_a_check(edit):
    edit.add(f"{HOIST}-check", edit.swap(HOIST, "tau_lift = 1"))


@slip("graded")
def helper_above(edit):
    edit.add(HOIST, via_helper(edit), offset=0)


@slip(note="further down")
def helper_below(edit):
    edit.add(HOIST, via_helper(edit))


@slip(note="further down")
def helpers_at_the_end(edit):
    edit.add("02-summary", "print(tau_lift)\ndef outer():\n    return lifting()")
    edit.add("02-summary", via_helper(edit), offset=2)
    edit.swap(HOIST, "tau_lift = outer()")


@slip(note="further down")
def star_import_at_the_end(edit):
    edit.add("02-summary", "from math import *")
    edit[HOIST].source += "\ntau_lift *= cos(0)"


@slip("graded")
def scratch_cells(edit):
    edit.add(HOIST, "%time print([tau_lift for tau_lift in range(3)])")
    edit.add(f"{HOIST}-check", "tau_lift +")
    edit.add("02-title", "My own notes.", new=new_markdown_cell)


@slip(note="last counts")
def new_try_that_fails_to_run(edit):
    edit.add(HOIST, "tau_lift = misspelt")


@slip(note="edited")
def import_in_the_setup_cell(edit):
    edit["02-setup"].source += "\nimport math"
    edit[HOIST].source += "\ntau_lift *= math.cos(0)"


@slip(note="by an edit")
def helper_in_a_figure_cell(edit):
    edit["02-energy-squares"].source += "\n" + via_helper(edit)


@slip(note="edited")
def given_data_changed(edit):
    edit["02-fan-given"].source += "\nn = 1"


@slip(note="earlier release")
def earlier_release(edit):
    edit["02-setup"].metadata.nbgrader.checksum = "0" * 32
    edit["02-general-law"].update(id="02-old-law", source="Old words.")
    edit["02-summary"].source = "Old words too."
    edit.remove("02-inertia-result")


@slip("review", note="other numbers")
def earlier_release_with_other_data(edit):
    edit["02-push-back-prompt"].source = edit["02-push-back-prompt"].source.replace("2.5", "7.75")


@slip(note="another cell")
def written_answer_in_a_new_cell(edit):
    text = edit.swap(WHY, "*Double-click here and write your answer.*")
    edit.add(WHY, text, new=new_markdown_cell)


@slip("review", note="nearby")
def written_answer_below_the_checklist(edit):
    text = edit.swap(WHY, "*Double-click here and write your answer.*")
    edit.add(f"{WHY}-checklist", text, new=new_markdown_cell)
