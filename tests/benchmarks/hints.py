"""Show what the checks say to wrong answers that a model wrote from the prompts alone.

python tests/benchmarks/hints.py > verdicts.jsonl

Each line has the slip that was made and the verdict. Whether the one fits the other is for a
reader to say.
"""

import json
import sys
from itertools import groupby
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "checks"))


def main():
    from seat import seated

    _, *answers = map(json.loads, (HERE / "wrong_answers.jsonl").read_text("utf-8").splitlines())
    for lesson, group in groupby(answers, lambda answer: answer["exercise"][:2]):
        with seated(lesson) as seat:
            verdicts = [a | seat.attempt(a["exercise"], a["source"]) for a in group]
        print(*map(json.dumps, verdicts), sep="\n")


if __name__ == "__main__":
    main()
