"""The runs that are recorded. Each scripts the fakes, and gives its tool and its arguments."""

import urllib.parse

from fakes import Case, Fakes, Handler, judgement

SOURCES = "wikipedia,crossref"
WORKS = {"10.5555/span.2021.4": [], "10.5555/span.2019.7": [{"type": "retraction"}]}


class FakesWithCrossref(Fakes):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = HandlerWithCrossref

    def case_for(self, name):
        """A case whose word is the same in every recording."""
        case = Case("zq" + name.replace("_", "").ljust(14, "x")[-14:])
        self.cases[case.word] = case
        return case

    @property
    def settings(self):
        return super().settings | {"TRIBUNAL_CROSSREF_URL": f"http://127.0.0.1:{self.server_port}"}


class HandlerWithCrossref(Handler):
    def do_GET(self):
        doi = urllib.parse.unquote(urllib.parse.urlsplit(self.path).path).removeprefix("/works/")
        if doi not in WORKS:
            return super().do_GET()
        work = {
            "DOI": doi,
            "title": [f"Footbridge survey {doi[-1]}"],
            "author": [{"given": "Åsa", "family": "Lind"}],
            "issued": {"date-parts": [[int(doi.split(".")[2]), 5]]},
            "abstract": f"Survey {doi[-1]} lists each footbridge that reopened after repairs.",
            "updated-by": WORKS[doi],
        }
        self._send(200, {"message": work})


def claim_true(case):
    return "verify", {"claim_text": case.claim}


def claim_true_with_warnings(case):
    summary = {"summary": "It reopened, as https://invented.example/proof also says."}
    case.script["judge"] = lambda _, usual: (
        usual | summary | {"supporting": [*usual["supporting"], "P9.9"]}
    )
    return claim_true(case)


def claim_false(case):
    case.script["judge"] = lambda _, usual: judgement("false", refuting=usual["supporting"])
    return "verify", {"claim_text": f"The {case.word} footbridge — 歩道橋 — never “reopened”."}


def claim_partially_true(case):
    return _against_a_letter(case, "partially_true")


def claim_true_citing_both_sides(case):
    return _against_a_letter(case, "true")


def claim_conflicting(case):
    return _against_a_letter(case, "inconclusive")


def _against_a_letter(case, verdict):
    text = f"The {case.word} footbridge stayed shut to cyclists until June 2024."
    case.script["judge"] = lambda request, usual: judgement(
        verdict, usual["supporting"], request.citing(text)
    )
    letter = {"title": "A letter", "url": "https://example.org/letter", "text": text}
    return "verify", {"claim_text": case.claim, "documents": [letter], "search": True}


def claim_no_evidence(case):
    case.script["wikipedia"] = lambda *_: None
    return claim_true(case)


def claim_unsupported(case):
    case.script["judge"] = lambda *_: judgement("true", ["P9.9"])
    return claim_true(case)


def claim_not_checkable(case):
    case.script["judge"] = lambda *_: judgement("inconclusive") | {"checkable": False}
    return "verify", {"claim_text": f"The {case.word} footbridge is the loveliest of all."}


def claim_with_references(case):
    dois = ", ".join(f"doi:{doi}" for doi in [*WORKS, "10.5555/span.2020.0"])
    return "verify", {"claim_text": f"{case.claim} See {dois} and arXiv:2101.00001."}


def claim_after_a_follow_up(case):
    early = f"Work on the {case.word} footbridge began in 2023."
    undecided = judgement("inconclusive", follow_up=[f"{case.word} reopening ceremony"])
    case.script["wikipedia"] = lambda request, usual: (
        usual if "ceremony" in request.prompt else early
    )
    case.script["judge"] = lambda request, usual: (
        usual if usual["supporting"] else undecided | {"supporting": request.citing(early)}
    )
    return claim_true(case)


def document(case):
    wrong = f"The {case.word} footbridge was never repaired."
    case.script["judge"] = lambda request, usual: (
        judgement("false", refuting=usual["supporting"]) if wrong == request.claim else usual
    )
    text = f"{case.claim} {wrong}\n\nThe {case.word} footbridge is 40 metres long."
    return "verify_document", {"text": text, "max_claims": 2}


def review(case):
    return "run_full_trinity", case.concept | {"context": "A pilot."}


def review_vetoed_with_evidence(case):
    def critical(request, usual):
        cited = {"severity": "critical", "sentences": list(request.sentences)[:1]}
        return usual | {"findings": [usual["findings"][0] | cited], "security_score": 3}

    veto = {"veto_triggered": True, "veto_reason": "It tracks children."}
    case.script |= {"Z": lambda _, usual: usual | veto, "CS": critical}
    notes = {"title": "Notes", "text": f"Neighbours in {case.word} share one password for the app."}
    guided = {"search": True, "documents": [notes], "template_id": "ethics-privacy-assessment"}
    return "run_full_trinity", case.concept | guided


def document_from_a_file(case):
    def wrong(request, usual):
        ids = usual["supporting"]
        problem = {"words": "2019", "kind": "contradicted", "sentences": ids, "correction": "2024"}
        return (
            judgement("false", refuting=ids, problems=[problem])
            if "2019" in request.claim
            else usual
        )

    case.script["judge"] = wrong
    cited = f"{case.claim[:-1]} (doi:10.5555/span.2021.4)."
    text = f"# Works\n\n{cited}\n\nThe {case.word} footbridge reopened in 2019.\n"
    table = f"Bridge,Lamps\n{case.word},12\n"
    sources = [{"name": "log.txt", "text": case.evidence}, {"name": "lamps.csv", "text": table}]
    draft = {"name": "works.md", "text": text}
    return "verify_document", {"document": draft, "documents": sources, "search": True}


def document_checked_again(case):
    """`since` names an earlier run of the recording."""
    sources = [{"name": "log.txt", "text": case.evidence}]
    again = {"documents": sources, "search": False, "since": document_from_a_file.__name__}
    return "verify_document", {"text": f"{case.claim} It is the {case.word} one [4]."} | again


def references(_case):
    dois = [*WORKS, "10.5555/span.2020.0"]
    entries = (f"@article{{k{n}, doi={{{doi}}}}}" for n, doi in enumerate(dois))
    return "verify_references", {"text": "\n".join(entries)}


SAVED = (
    claim_true,
    claim_true_with_warnings,
    claim_true_citing_both_sides,
    claim_false,
    claim_partially_true,
    claim_conflicting,
    claim_no_evidence,
    claim_unsupported,
    claim_not_checkable,
    claim_with_references,
    claim_after_a_follow_up,
    document,
    review,
    review_vetoed_with_evidence,
    document_from_a_file,
    document_checked_again,
    references,
)
