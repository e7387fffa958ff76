"""A drive train in words, for those who cannot see its schematic, and the schematic's caption."""

from collections.abc import Sequence

from cogwork.figures.lettering import spelled
from cogwork.figures.train_layout import hangs
from cogwork.figures.train_tree import SCREWS, End, Link, Node, walk

_WORDS = {
    "external mesh": "external gear pair",
    "internal mesh": "internal gear pair",
    "same-side lever": "lever with both rods on one side of its pivot",
    "opposite-side lever": "lever with its pivot between the rods",
}


def described(starts: Sequence[Node]) -> str:
    """Each link, in the order drawn, and then what each part carries."""
    nodes = [node for start in starts for node in walk(start)]
    sentences = [_link(link) for node in nodes for link in node.links]
    sentences += [f"{_name(start)} is joined to nothing" for start in starts if not start.links]
    sentences += [_part(node) for node in nodes if not node.is_repeat]
    body = " ".join(f"{text[0].upper()}{text[1:]}." for text in sentences if text)
    return f"Schematic of a drive train. {body} {' '.join(caption(starts).splitlines())}"


def caption(starts: Sequence[Node]) -> str:
    """What the arrows mean."""
    nodes = [node for start in starts for node in walk(start)]
    lines = ["Coloured arrows show the positive directions."]
    if any(node.kind == "shaft" for node in nodes):
        lines.append("Every shaft is positive counter-clockwise, seen from the left.")
    if any(link.kind in SCREWS and hangs(link) for node in nodes for link in node.links):
        lines.append("The bend before an upright screw is only in the drawing.")
    if any(node.sense < 0 for node in nodes):
        lines.append("A black arrow is a load that acts the other way.")
    return "\n".join(lines)


def _link(link: Link) -> str:
    kind = _WORDS.get(link.kind, link.kind)
    subject = f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}{_aside(link.label)}"
    first, *others = map(_end, link.ends)
    sentence = f"{subject} joins {first} to {_listed(others)}"
    if hangs(link):
        moves = "hangs from it" if link.kind == "drum" else "moves vertically"
        return f"{sentence}, which {moves} and is positive upwards"
    return sentence + ", and its ratio is taken the other way round" * (link.ends[0].role == "2")


def _end(end: End) -> str:
    # A problem may number the ports in its own way, so a transformer's numbers go unsaid.
    notes = ["" if end.role.isdigit() or end.role == end.node.name else end.role, end.label]
    return _name(end.node) + _aside(", ".join(filter(None, notes)))


def _part(node: Node) -> str:
    has = {
        "inertia": "inertia" if node.kind == "shaft" else "mass",
        "stiffness": "a spring to ground",
        "damping": "a damper to ground",
    }
    carried = [words for name, words in has.items() if name in node.has]
    if node.sense:
        effort = "torque" if node.kind == "shaft" else "force"
        way = "positive" if node.sense > 0 else "negative"
        carried.append(f"a {effort} in the {way} direction{_aside(node.effort)}")
    facts = ["is held"] * node.is_held + ["is a motor's"] * node.is_motor
    facts += [f"has {_listed(carried)}"] if carried else []
    if node.label.strip() and node.label != node.name:
        facts.append(f"is labelled “{spelled(node.label)}”")
    return f"{_name(node)} {_listed(facts)}" if facts else ""


def _name(node: Node) -> str:
    return f"the {node.kind} “{node.name}”" if node.name else f"an intermediate {node.kind}"


def _aside(label: str) -> str:
    return f" ({spelled(label)})" if label.strip() else ""


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
