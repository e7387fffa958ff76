"""Schematics of drive trains and cascades, drawn from the model."""

from collections.abc import Mapping, Sequence

from cogwork.drives import Train, Transformer, cascade
from cogwork.drives._scalars import require
from cogwork.figures.schematic import Schematic
from cogwork.figures.train_alt import caption, described
from cogwork.figures.train_layout import lay_out
from cogwork.figures.train_tree import (
    RACK,
    Label,
    Labels,
    Link,
    Node,
    chain,
    grow,
    links_of,
    node_of,
    relabel,
)


def draw_train(
    train: Train,
    labels: Labels | None = None,
    efforts: Mapping[str, str] | None = None,
    *,
    motor: str | Sequence[str] = (),
    hanging: str | Sequence[str] = (),
    racks: str | Sequence[str] = (),
) -> Schematic:
    r"""A schematic of any train, from left to right, with its positive directions.

    Without `labels`, it shows the model's names and numbers. With them it shows no number of the
    model's, and so gives no answer away: a part that has no label shows only its name.

    `labels` maps a part's name to text, in which `J_{L}` and `\tau_{m}` are typeset and a newline
    starts a line. A tuple of names stands for the coupling or spring that joins those parts. Its
    label is one text, or a tuple with one for each part named, such as each gear's teeth.
    `efforts` maps a part's name to the label of an arrow in its positive direction. If the part has
    a constant effort, it labels that one's arrow, which points the way that the effort acts.
    `motor` names the shaft, or shafts, to draw as a motor. `hanging` names the slider, or sliders,
    to draw moving vertically on a drum, rack or screw, positive upwards, if nothing lies beyond it.
    `racks` names the slider, or sliders, whose `drum` is to be drawn as a rack and pinion.

    >>> from cogwork.drives import Mesh, Shaft, gears
    >>> parts = [Shaft("rotor", 1), Shaft("fan", 9)]
    >>> train = Train(parts, [Mesh("rotor", "fan", gears(20, 60))], coordinates=["rotor"])
    >>> labels = {"fan": "fan, J_{L}", ("rotor", "fan"): ("N_{1}", "N_{2}")}
    >>> draw_train(train, labels, {"rotor": r"\tau_{m}"}, motor="rotor").alt.split(". ")[1]
    'An external gear pair joins the shaft “rotor” (N_1) to the shaft “fan” (N_2)'
    """
    require("train", train, Train)
    efforts = train._mapping("efforts", efforts, train.names)
    for name, text in efforts.items():
        require(f"efforts[{name!r}]", text, str)
    if labels is not None:
        _check_labels(train, labels)
    motors = train._known("motor", [motor] if isinstance(motor, str) else motor)
    weights = train._known("hanging", [hanging] if isinstance(hanging, str) else hanging)
    racked = train._known("racks", [racks] if isinstance(racks, str) else racks)
    nodes = {part.name: node_of(part, labels, efforts) for part in train.parts}
    for name, node in nodes.items():
        node.is_held, node.is_motor = name in train.held, name in motors
        node.is_hanging = name in weights and node.kind == "slider"
    joints = [*train.couplings, *train.springs]
    links = [link for joint in joints for link in links_of(joint, nodes, labels)]
    for link in links:
        sliders = (end.node.name for end in link.ends if end.node.kind == "slider")
        if link.kind == "drum" and next(sliders) in racked:
            link.kind = RACK
    return _drawn(list(nodes.values()), links)


def draw_cascade(
    *stages: Transformer,
    labels: Sequence[Label] | None = None,
    ends: tuple[str, str] = ("input", "output"),
) -> Schematic:
    """A schematic of transformers in a row, starting at the motor, or of one made by `cascade`.

    Without `labels`, it shows each device's sizes. Otherwise it shows no number of the model's, and
    `labels` has an entry for each device: one text, or a pair with one for each of its ports.
    `ends` labels the first port and the last.

    >>> from cogwork.drives import belt, screw
    >>> draw_cascade(belt(0.02, 0.04), screw(0.005), labels=["", "lead p"]).alt.split(". ")[2]
    'A right-hand screw (lead p) joins an intermediate shaft to the slider “output”'
    """
    whole = cascade(*stages)
    _check_label("ends", ends, 2, may_be_one=False)
    first, last = (
        Node(kind, name, label)
        for kind, name, label in zip(whole.ports, ("input", "output"), ends, strict=True)
    )
    links = chain(whole, first, last)
    if labels is not None:
        if isinstance(labels, str | Mapping) or len(labels) != len(links):
            raise ValueError(f"labels is {labels!r}: give a list of {len(links)}, one a device")
        for at, (link, label) in enumerate(zip(links, labels, strict=True)):
            _check_label(f"labels[{at}]", label, 2)
            relabel([link], {tuple(end.node for end in link.ends): label})
    return _drawn([first, last], links)


def _drawn(nodes: Sequence[Node], links: Sequence[Link]) -> Schematic:
    starts = grow(nodes, links)
    return lay_out(starts).framed(described(starts), caption(starts))


def _check_labels(train: Train, labels: Labels) -> None:
    if not isinstance(labels, Mapping):
        raise TypeError(f"labels is {labels!r}: give a dict, such as {{{train.names[0]!r}: 'J'}}")
    joined = [set(coupling._ports()) for coupling in train.couplings]
    joined += [{spring.first, spring.second} for spring in train.springs]
    for key, label in labels.items():
        names = train._known("labels", key if isinstance(key, tuple) else [key])
        if not isinstance(key, tuple):
            require(f"labels[{key!r}]", label, str)
        elif any(set(names) <= parts for parts in joined):
            _check_label(f"labels[{key!r}]", label, len(key))
        else:
            raise ValueError(f"labels has {key!r}, but no coupling or spring joins those parts")


def _check_label(where: str, label: object, count: int, may_be_one: bool = True) -> None:
    if may_be_one and isinstance(label, str):
        return
    is_row = isinstance(label, tuple | list) and all(isinstance(text, str) for text in label)
    if not is_row or len(label) != count:  # type: ignore[arg-type]
        raise TypeError(f"{where} is {label!r}: give {'one text, or ' * may_be_one}{count} texts")
