"""A sound draft passes. With any one figure changed it does not, however the judge slips."""

import json
import os
import re

import pytest

from drafts import FORMATS, Draft
from fakes import NO_CLAIM, judgement

SEED = os.environ.get("TRIBUNAL_TEST_SEED", "0")


def faultless(facts):
    def judge(request, _usual):
        named = [name for name in facts if name in request.claim]
        figures = set(re.findall(r"\d{6}", request.claim))
        cited = [id for name in facts if facts[name] in figures for id in request.citing(name)]
        if figures - set(facts.values()):
            refuting = [id for name in named for id in request.citing(name)]
            return judgement("false" if refuting else "inconclusive", refuting=refuting)
        return judgement("true", cited) if cited else NO_CLAIM

    return judge


def slipping(slip):
    """`slip` gives what stands in place of the ruling on a sentence that does not hold."""

    def mangle(request, reply):
        sound = judgement("true", [min(request.sentences)])
        rulings = (
            [own]
            if own["verdict"] == "true" or not own["checkable"]
            else slip(own["sentence"], sound)
            for own in reply["rulings"]
        )
        return {"rulings": [own for some in rulings for own in some]}

    return mangle


def before(id):
    return f"D{int(id[1:]) - 1}"


SLIPS = {
    "skips": lambda id, sound: [],
    "merges": lambda id, sound: [sound | {"sentence": f"{before(id)}, {id}"}],
    "shifts": lambda id, sound: [sound | {"sentence": before(id)}],
    "mislabels": lambda id, sound: [sound | {"sentence": id}],
    "waves through": lambda id, sound: [NO_CLAIM | {"sentence": id}],
}


@pytest.mark.parametrize("ending", FORMATS)
def test_no_changed_figure_passes(terminal, counting, ending):
    draft = Draft(SEED, ending, terminal.folder)
    terminal.write("survey.txt", draft.source())
    counting.script["judge"] = faultless(draft.facts)

    def check(content):
        (terminal.folder / f"a.{ending}").write_bytes(content)
        words = ["--document", f"a.{ending}", "--evidence", "survey.txt", "--no-search", "--json"]
        with terminal.start("verify", *words) as running:
            out, err = running.communicate()
        assert out, err
        result = json.loads(out)
        total, *standings = result["coverage"].values()
        assert total == sum(standings)
        return result

    sound = check(draft.bytes)
    doubted = [
        own
        for own in sound["claims"]
        if own["reason"] != "not_checkable" and own["verdict"] != "true"
    ]
    assert sound["passed"], (sound["warnings"], doubted)
    for name in draft.facts:
        changed, slip = draft.changed(name), draft.dice.choice(list(SLIPS))
        counting.script.pop("sitting", None)
        assert changed != draft.bytes and not check(changed)["passed"], name
        counting.script["sitting"] = slipping(SLIPS[slip])
        assert not check(changed)["passed"], (name, slip)
