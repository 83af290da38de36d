//! The view of a Trinity review, and of one seat's consult.

use std::cmp::{Ordering, Reverse};

use tribunal_core::review::synthesis::VETOED_SCORE_AT_MOST;
use tribunal_core::review::{
    Answered, Consult, ConsultAnalysis, CsAnalysis, Deciding, FindingKind, Review, Severity,
    XAnalysis, ZAnalysis,
};
use tribunal_core::review::{Seat, SeatFinding};
use tribunal_text::wording::listed;

use super::Indexed;
use super::label::{Label, Tone};
use super::model::{Block, Content, FindingCard, Head, Item, Score, SeatCard};
use super::{changes, decided, facts, record, words};

pub(super) fn review(result: &Indexed, review: &Review) -> (Head, Vec<Block>) {
    let synthesis = &review.synthesis;
    let earlier = result
        .since
        .as_ref()
        .and_then(|since| since.scores)
        .unwrap_or_default();
    let score = match synthesis.overall_score {
        Some(score) => format!(
            "score {} of 10{}",
            words::score(score),
            moved(earlier.overall, Some(score)).map_or_else(String::new, |how| format!(", {how}"))
        ),
        None => "score withheld".to_owned(),
    };
    // The veto has a notice of its own, just below.
    let verdict = &synthesis.founder_summary.verdict;
    let veto = synthesis.veto_reason.as_ref();
    let summary = veto.and_then(|reason| verdict.strip_suffix(&format!("Z vetoed: {reason}")));
    let head = Head {
        figures: [score]
            .into_iter()
            .chain(confidence(synthesis.confidence))
            .collect(),
        subject: Some(review.concept_name.clone()),
        summary: Some(summary.unwrap_or(verdict).to_owned()),
        about: vec!["seats: X opportunity, Z ethics, CS security".to_owned()],
        tallies: facts::tallies(review.facts.as_ref()),
        ..Head::new("Review", headline(review))
    };
    let mut seats = vec![
        x_card(result, &review.x_analysis),
        z_card(result, &review.z_analysis),
        cs_card(result, &review.cs_analysis),
    ];
    let now = review.scores();
    let pairs = [
        (earlier.opportunity, now.opportunity),
        (earlier.ethics, now.ethics),
        (earlier.security, now.security),
    ];
    for (card, (before, now)) in seats.iter_mut().zip(pairs) {
        card.flags
            .extend(moved(before, now).map(|how| Label::plain(&how)));
    }
    let mut findings = findings(result, &review.findings, &seats).into_iter();
    let independence = &review.independence;
    let (note, doubts) = match independence.independent {
        true => (Some(independence.summary.clone()), Vec::new()),
        false => (None, vec![Item::new(&independence.summary)]),
    };
    let is_untold = |text: &&String| result.caveats.iter().all(|c| c.message != **text);
    let disagreements = synthesis.disagreements.iter().filter(is_untold);
    let disagreements = disagreements.map(Item::new).collect();
    let deciding = Content::Items(synthesis.deciding.iter().map(deciding).collect());
    let answers = Content::Items(review.answers.iter().map(answered).collect());
    let (faulty, sound) = facts::blocks(result, review.facts.as_ref());
    let leading = [
        veto_notice(synthesis.veto_triggered, veto),
        Block::section("What most decides it", None, deciding),
    ];
    let blocks = [
        findings.next(),
        Block::section("Answered findings", None, answers),
        changes::fixed(result),
        Block::section("Seats", note, Content::Seats(seats)),
        Block::notice(Tone::Neutral, "Independence of the seats", doubts),
        Block::notice(Tone::Mixed, "Disagreements", disagreements),
    ];
    let all = leading
        .into_iter()
        .flatten()
        .chain(faulty)
        .chain(blocks.into_iter().flatten());
    (head, all.chain(findings).chain(sound).collect())
}

fn deciding(own: &Deciding) -> Item {
    Item {
        text: own
            .finding
            .as_ref()
            .map_or_else(|| own.what.clone(), |id| format!("{id}: {}", own.what)),
        detail: Some(format!("What would change it: {}", own.would_change)),
    }
}

/// The finding, the answer and the ruling, together.
fn answered(own: &Answered) -> Item {
    Item {
        text: format!("{} found: {}", own.finding.seat, own.finding.text),
        detail: Some(format!(
            "{} {}",
            decided::answer(&own.answer),
            decided::ruling(own)
        )),
    }
}

/// A high finding has to be solved before launch, so good news must not stand above it alone.
fn headline(review: &Review) -> Label {
    let label = words::recommendation(review.synthesis.recommendation);
    let is_grave = |own: &&SeatFinding| own.kind.is_problem() && own.severity >= Severity::High;
    match review.findings.iter().filter(is_grave).count() {
        count @ 1.. if label.tone == Tone::Good => {
            let grave = words::counted(count, "grave problem", "grave problems");
            Label::new(
                Tone::Mixed,
                format!("{}, with {grave} to solve", label.word),
            )
        }
        _ => label,
    }
}

fn moved(before: Option<f64>, now: Option<f64>) -> Option<String> {
    let (before, now) = before.zip(now)?;
    Some(match now.total_cmp(&before) {
        Ordering::Greater => format!("up from {}", words::score(before)),
        Ordering::Less => format!("down from {}", words::score(before)),
        Ordering::Equal => "as before".to_owned(),
    })
}

pub(super) fn consult(result: &Indexed, consult: &Consult) -> (Head, Vec<Block>) {
    let (card, veto) = match &consult.analysis {
        ConsultAnalysis::X { analysis, .. } => (x_card(result, analysis), None),
        ConsultAnalysis::Cs { analysis, .. } => (cs_card(result, analysis), None),
        ConsultAnalysis::Z { analysis, .. } => (
            z_card(result, analysis),
            veto_notice(analysis.veto_triggered, analysis.veto_reason.as_ref()),
        ),
    };
    let label = match card.score.as_ref().map(|score| &score.figure) {
        _ if veto.is_some() => Label::new(Tone::Bad, "Vetoed"),
        Some(score) => Label::new(card.tone, format!("{} {score} of 10", card.subject)),
        None => Label::new(Tone::Missing, format!("{} withheld", card.subject)),
    };
    let head = Head {
        subject: Some(consult.concept.clone()),
        summary: Some("Only one seat was asked, so this is not a full review.".to_owned()),
        ..Head::new("Consult", label)
    };
    let seats = vec![card];
    let findings = findings(result, &consult.findings, &seats);
    let blocks = [veto, Block::section("Seat", None, Content::Seats(seats))];
    (head, blocks.into_iter().flatten().chain(findings).collect())
}

fn veto_notice(triggered: Option<bool>, reason: Option<&String>) -> Option<Block> {
    let reason = reason.map_or("Z gave no reason.", String::as_str);
    let effect = format!(
        "A veto rejects a concept whatever the other seats say, and caps a review's score at {}.",
        words::score(VETOED_SCORE_AT_MOST)
    );
    let item = Item {
        detail: Some(effect),
        ..Item::new(reason)
    };
    let notice = Block::notice(Tone::Bad, "Vetoed by seat Z (ethics)", vec![item]);
    notice.filter(|_| triggered == Some(true))
}

fn x_card(result: &Indexed, x: &XAnalysis) -> SeatCard {
    let both = x.innovation_score.zip(x.strategic_value);
    let mean = both.map(|(innovation, value)| (innovation + value) / 2.0);
    let facts = both.map(|(innovation, value)| {
        let [innovation, value] = [innovation, value].map(words::score);
        format!("innovation {innovation}, strategic value {value}")
    });
    let facts = facts.into_iter().chain(confidence(x.confidence));
    card(result, Seat::X, mean, x.recommendation.as_deref(), facts)
}

fn z_card(result: &Indexed, z: &ZAnalysis) -> SeatCard {
    let (advice, facts) = (z.recommendation.as_deref(), confidence(z.confidence));
    let mut card = card(result, Seat::Z, z.ethics_score, advice, facts);
    if z.z_protocol_compliance == Some(false) {
        card.tone = card.tone.max(Tone::Mixed);
        card.flags.push(Label::new(Tone::Mixed, "Not compliant"));
    }
    match z.veto_triggered {
        Some(true) => {
            card.tone = card.score.as_ref().map_or(Tone::Missing, |_| Tone::Bad);
            card.flags.insert(0, Label::new(Tone::Bad, "Veto"));
        }
        Some(false) => {}
        None => card.flags.push(Label::new(Tone::Missing, "Veto unknown")),
    }
    card
}

fn cs_card(result: &Indexed, cs: &CsAnalysis) -> SeatCard {
    let count = cs.vulnerability_count.map(|count| match count {
        0 => "no vulnerability identified, which does not mean that none exists".to_owned(),
        _ => words::counted(count, "vulnerability", "vulnerabilities") + " identified",
    });
    let facts = count.into_iter().chain(confidence(cs.confidence));
    let advice = cs.recommendation.as_deref();
    card(result, Seat::Cs, cs.security_score, advice, facts)
}

fn card(
    result: &Indexed,
    seat: Seat,
    score: Option<f64>,
    advice: Option<&str>,
    facts: impl IntoIterator<Item = String>,
) -> SeatCard {
    let record = result.stages.iter().find(|r| r.stage == seat.into());
    let withheld = "This seat gave no valid reply, so its score and findings are withheld.";
    SeatCard {
        name: seat.to_string(),
        subject: words::subject(seat),
        score: score.map(|score| Score {
            figure: words::score(score),
            percent: (score.clamp(0.0, 10.0) * 10.0).round() as u8,
        }),
        tone: match score {
            None => Tone::Missing,
            Some(7.5..) => Tone::Good,
            Some(4.0..) => Tone::Mixed,
            Some(_) => Tone::Bad,
        },
        flags: Vec::new(),
        advice: advice.unwrap_or(withheld).to_owned(),
        facts: facts
            .into_iter()
            .chain(record.and_then(record::route))
            .collect(),
    }
}

fn confidence(share: Option<f64>) -> Option<String> {
    share.map(|share| format!("confidence {}", words::percent(share)))
}

fn findings(result: &Indexed, findings: &[SeatFinding], seats: &[SeatCard]) -> Vec<Block> {
    let mut sorted: Vec<&SeatFinding> = findings.iter().collect();
    sorted.sort_by_key(|finding| Reverse(finding.severity));
    let section = |title| {
        let members = sorted
            .iter()
            .filter(|f| words::finding_group(f.kind) == title);
        let list: Vec<FindingCard> = members.map(|f| finding(result, f)).collect();
        let is_problems = title == words::FINDING_GROUPS[0];
        let note = is_problems.then(|| problems_note(result, &list, seats));
        Block::section(title, note, Content::Findings(list))
    };
    let groups = words::FINDING_GROUPS.into_iter();
    groups.filter_map(section).collect()
}

/// Says what the list of problems cannot show, above all when it is empty.
fn problems_note(result: &Indexed, problems: &[FindingCard], seats: &[SeatCard]) -> String {
    let names = |answered: bool| {
        let seats = seats.iter().filter(|s| s.score.is_some() == answered);
        listed(&seats.map(|s| s.name.clone()).collect::<Vec<_>>())
    };
    let (answered, failed) = (names(true), names(false));
    let withheld = (!failed.is_empty()).then(|| format!("Findings from {failed} are withheld."));
    let rest = (!answered.is_empty()).then(|| match problems {
        [] if result.cuts.is_empty() => {
            format!("None identified by {answered}. That does not mean that none exists.")
        }
        [] => {
            "None is listed in this shortened result. That does not mean that none exists.".into()
        }
        _ => "Others may exist. A finding that quotes no outside source is the model's judgement alone.".into(),
    });
    let sentences: Vec<String> = withheld.into_iter().chain(rest).collect();
    sentences.join(" ")
}

fn finding(result: &Indexed, finding: &SeatFinding) -> FindingCard {
    let mut severity = words::severity(finding.severity);
    // A great opportunity is no alarm.
    if finding.kind == FindingKind::Opportunity {
        severity.tone = Tone::Neutral;
    }
    let quotes = finding.evidence.iter();
    FindingCard {
        id: finding.id.clone(),
        severity,
        change: changes::label(finding.change).filter(|_| finding.kind.is_problem()),
        kind: match (finding.seat.subject(), words::finding_kind(finding.kind)) {
            (subject, kind) if subject == kind => kind.to_owned(),
            (subject, kind) => format!("{subject}{}{kind}", words::SEPARATOR),
        },
        text: finding.text.clone(),
        quotes: quotes
            .map(|q| record::quote(result, None, q.into()))
            .collect(),
    }
}
