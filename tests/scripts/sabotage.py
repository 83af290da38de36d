"""Shows that each rule of the fault simulation can fail, by breaking the code that it guards.

It works on a copy of the source. Every break is built in at once, behind a switch of its own.
"""

import argparse
import json
import shutil
import subprocess
from dataclasses import dataclass

from devtools import environment
from devtools.shell import ROOT, Problem, output, run_script, say

SIMULATION = "shared/pipeline/tests/it/faults"
SWITCH = "TRIBUNAL_SABOTAGE"
BATCH = 50
WORK = ROOT / "target" / "sabotage"


@dataclass(frozen=True)
class Break:
    """In `broken`, `ON` is the switch and `SOUND` the code that was there."""

    lie: str
    path: str
    sound: str
    broken: str
    seeds: int = 3_000

    def applied_to(self, source):
        if source.count(self.sound) != 1:
            raise Problem(f"{self.path} should hold `{self.sound}` once, for: {self.lie}")
        switch = f'std::env::var("{SWITCH}").is_ok_and(|lie| lie == "{self.lie}")'
        broken = self.broken.replace("ON", switch).replace("SOUND", self.sound)
        return source.replace(self.sound, broken)


CORE, PIPELINE = "shared/core/src", "shared/pipeline/src"
CONCLUSION, FINISH = f"{CORE}/claim/case/conclusion.rs", f"{PIPELINE}/finish/mod.rs"
RULING, PROBLEMS = f"{CORE}/claim/gate/ruling.rs", f"{CORE}/claim/gate/problems.rs"
MEMORY = "shared/store/src/memory.rs"
SKIPPED, TRUE, FALSE = "if !ON { SOUND }", "(ON || SOUND)", "(!ON && SOUND)"

BREAKS = [
    Break(
        "a run that never ends",
        FINISH,
        "let mut result = assemble(&docket, false).await?;",
        "if ON { return Ok(()); } SOUND",
        seeds=4,
    ),
    Break(
        "a result that changes",
        MEMORY,
        "Ok(self.read(run, |work| Some(work.input.clone())))",
        "if ON && let Some(ended) = lock(&self.0).get(run).filter(|run| run.work.is_none()) {"
        " ended.state.send_modify(|state| state.phase = Phase::Cancelled); } SOUND",
    ),
    Break("text that is left behind", MEMORY, "open.work = None;", SKIPPED),
    # Two guards hold each of these two rules, and both have to go.
    Break(
        "a saved gap",
        FINISH,
        "_ if result.status != Status::Complete =>",
        "_ if !ON && result.status != Status::Complete =>",
    ),
    Break("a saved gap", "shared/store/src/history.rs", "result.status != Status::Complete", FALSE),
    Break(
        "a false claim to be saved",
        FINISH,
        "result.saved_to_history = false;",
        "result.saved_to_history = ON;",
    ),
    Break(
        "a false claim to be saved",
        f"{PIPELINE}/runs.rs",
        "matches!(self.saved(watch).await, Ok(None))",
        FALSE,
    ),
    Break(
        "the wrong payer",
        f"{PIPELINE}/stages/ask.rs",
        "self.keys.for_stage(stage, task)",
        "SOUND.filter(|_| !ON)",
    ),
    Break(
        "a key",
        FINISH,
        "if input.save_to_history && !input.request.is_dry_run() {",
        "if ON && let Some(keys) = store.caller_keys(run).await? {"
        " result.cuts.push(String::from_utf8_lossy(&keys).into()); } SOUND",
    ),
    Break(
        "an invented link", f"{CORE}/evidence/citation.rs", "!self.is_known(link.as_str())", FALSE
    ),
    Break(
        "a doubtful pass",
        f"{CORE}/result/finding/mod.rs",
        "own.asks_for_review() || gap.is_some()",
        "!ON && SOUND",
    ),
    Break(
        "a sentence that is not accounted for",
        f"{CORE}/draft/ledger.rs",
        "for (line, own) in self.lines.iter().enumerate() {",
        "SOUND if ON && line == 2 { continue; }",
    ),
    Break(
        "an unread document",
        f"{PIPELINE}/finish/extraction.rs",
        "builder.is_incomplete = true;",
        SKIPPED,
    ),
    Break(
        "a score on facts that were not checked",
        f"{CORE}/review/synthesis/bench.rs",
        "self.facts.as_ref().is_none_or(|own| own.is_complete)",
        TRUE,
    ),
    Break(
        "a wrong fact that holds nothing back",
        f"{CORE}/review/facts.rs",
        "() if is_contradicted =>",
        "() if !ON && is_contradicted =>",
    ),
    Break(
        "a failed seat's words",
        f"{CORE}/review/synthesis/bench.rs",
        "_ => bench.failed.push(seat),",
        "_ => { bench.failed.push(seat); if ON { bench.cs.security_score = Some(0.0); } }",
    ),
    Break(
        "a wrong status",
        f"{PIPELINE}/finish/review.rs",
        "matches!(d, Doubt::SeatsFailed(_))",
        FALSE,
    ),
    Break("a partial score", f"{CORE}/review/synthesis/rules.rs", "!bench.is_complete()", FALSE),
    Break(
        "an invented quotation",
        f"{CORE}/result/source.rs",
        "cited.sentence().to_owned()",
        "if ON { cited.sentence().to_uppercase() } else { SOUND }",
    ),
    Break(
        "a body of the wrong kind",
        FINISH,
        "let ends = [",
        "let body = if ON { Body::Unfinished { next_step: String::new() } } else { body }; SOUND",
    ),
    Break(
        "a failed judge's verdict",
        CONCLUSION,
        'unruled(None, format!("Not checked.',
        'unruled(ON.then_some(Reason::NoEvidence), format!("Not checked.',
    ),
    Break(
        "a lost ruling",
        CONCLUSION,
        "match (standing, &failure)",
        "match (standing.filter(|_| !ON || failure.is_none()), &failure)",
    ),
    Break(
        "a complete run with a gap",
        f"{PIPELINE}/finish/claims.rs",
        "builder.is_incomplete |= !conclusion.is_complete;",
        SKIPPED,
    ),
    Break(
        "a bare verdict",
        RULING,
        "let given = if is_unfounded {",
        "let is_unfounded = is_unfounded && !ON; SOUND",
    ),
    Break(
        "a verdict at odds with its problems",
        RULING,
        "Verdict::True if problems.is_empty() =>",
        "Verdict::True if ON || problems.is_empty() =>",
    ),
    Break(
        "words that the claim lacks",
        PROBLEMS,
        "words.unwrap_or(&claim.text)",
        "if ON { raw.words.clone().unwrap_or_default().leak() } else { SOUND }",
    ),
    Break(
        "an invented correction",
        PROBLEMS,
        "checks::is_borne_out(claim, (at, correction), &evidence, passages)",
        TRUE,
    ),
    Break(
        "a retracted paper's evidence",
        f"{CORE}/claim/case/file.rs",
        "known.mark(&mut passage.origin)",
        SKIPPED,
    ),
    Break("a lost refutation", CONCLUSION, "ruling.keep_refutations(&refutations);", SKIPPED),
    Break(
        "a pass against a refutation",
        RULING,
        "self.doubts.push(Doubt::RefutationDropped);",
        SKIPPED,
    ),
]


def main():
    argparse.ArgumentParser(prog="tests/sabotage", description=__doc__).parse_args()
    simulation = built()
    if (sound := simulated(simulation, "", f"0..{10 * BATCH}")).returncode != 0:
        raise Problem(f"The simulation fails with nothing broken:\n{sound.stdout[-2000:]}")
    missed = 0
    for change in {change.lie: change for change in BREAKS}.values():
        seeds = seeds_until_caught(simulation, change)
        say(f"{change.lie}: " + (f"caught within {seeds} seeds" if seeds else "MISSED"))
        missed += not seeds
    return 1 if missed else 0


def seeds_until_caught(simulation, change):
    for start in range(0, change.seeds, BATCH):
        end = min(start + BATCH, change.seeds)
        if f': {change.lie}"' in simulated(simulation, change.lie, f"{start}..{end}").stdout:
            return end
    return None


def built():
    tree = WORK / "source"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns("target", ".*"))
    for change in BREAKS:
        file = tree / change.path
        file.write_text(change.applied_to(file.read_text()))
    command = ["cargo", "test", "--locked", "--package", "tribunal-pipeline", "--test", "it"]
    command += ["--no-run", "--target-dir", WORK, "--message-format", "json-render-diagnostics"]
    messages = map(json.loads, output(command, cwd=tree).splitlines())
    return next(message["executable"] for message in messages if message.get("executable"))


def simulated(simulation, lie, seeds):
    env = environment.without_accounts() | {SWITCH: lie, "TRIBUNAL_FAULT_SEEDS": seeds}
    return subprocess.run([simulation, "faults::"], env=env, capture_output=True, text=True)


if __name__ == "__main__":
    run_script(main)
