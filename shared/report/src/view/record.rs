//! Where the evidence came from, and how the result was made.

use std::collections::HashSet;

use tribunal_core::evidence::own_output::MARK;
use tribunal_core::evidence::search::{SearchOutcome, SearchRecord};
use tribunal_core::limits::grouped;
use tribunal_core::result::{self, Body};
use tribunal_core::stage::{Stage, StageRecord};
use tribunal_text::document::Locator;

use super::Indexed;
use super::label::Label;
use super::model::{Block, Content, Item, Quote, SourceLine, Table};
use super::words;
use crate::safe::web_address;

/// One sentence, as a result's evidence, problems and findings all give it.
#[derive(Clone, Copy)]
pub(crate) struct Quoted<'a> {
    pub text: &'a str,
    pub source: &'a str,
    pub locator: Option<&'a Locator>,
    pub columns: Option<&'a str>,
}

/// A row is one quotation, whichever of its cells is meant.
impl PartialEq for Quoted<'_> {
    fn eq(&self, other: &Self) -> bool {
        let place = |own: &Self| {
            own.locator.map(|at| Locator {
                cell: None,
                ..at.clone()
            })
        };
        (self.text, self.source, self.columns) == (other.text, other.source, other.columns)
            && place(self) == place(other)
    }
}

impl<'a> From<&'a result::Quotation> for Quoted<'a> {
    fn from(own: &'a result::Quotation) -> Self {
        Self {
            text: &own.quote,
            source: &own.source,
            locator: own.locator.as_ref(),
            columns: own.columns.as_deref(),
        }
    }
}

impl<'a> From<&'a result::Evidence> for Quoted<'a> {
    fn from(own: &'a result::Evidence) -> Self {
        Self {
            text: &own.quote,
            source: &own.source,
            locator: own.locator.as_ref(),
            columns: own.columns.as_deref(),
        }
    }
}

pub(super) fn quote(result: &Indexed, side: Option<Label>, quoted: Quoted<'_>) -> Quote {
    let id = quoted.source;
    let missing = || SourceLine {
        id: id.to_owned(),
        title: "Source not included in this result".to_owned(),
        link: None,
        facts: Vec::new(),
        flag: None,
    };
    let mut source = result.source(id).map_or_else(missing, source);
    if let Some(locator) = quoted.locator {
        source.title = locator.within(&source.title);
    }
    source
        .facts
        .extend(quoted.columns.map(|columns| format!("columns {columns}")));
    let neighbours = result.neighbours.get(&(id, quoted.text));
    let neighbours = neighbours.filter(|_| quoted.columns.is_none());
    let [before, after] = neighbours
        .unwrap_or(&[None; 2])
        .map(Option::<&String>::cloned);
    Quote {
        side,
        text: quoted.text.to_owned(),
        before,
        after,
        source,
    }
}

/// A section for the quoted and the retracted, and the rest, which may run to thousands.
pub(super) fn sources(result: &Indexed) -> (Option<Block>, Vec<SourceLine>) {
    let with_retrieval = |known: &result::Source| {
        let retrieved = &known.origin.retrieved_at;
        let day = retrieved.split('T').next().unwrap_or(retrieved);
        let mut source = source(known);
        source.facts.push(format!("retrieved {day}"));
        source
    };
    let quoted = quoted_sources(&result.body);
    let matters =
        |source: &SourceLine| source.flag.is_some() || quoted.contains(source.id.as_str());
    let sources = result.sources.iter().map(with_retrieval);
    let (listed, others): (Vec<_>, Vec<_>) = sources.partition(matters);
    let note = (!others.is_empty()).then(|| {
        let count = match listed.is_empty() {
            true => words::counted(others.len(), "source was", "sources were"),
            false => words::counted(others.len(), "more source was", "more sources were"),
        };
        format!("{count} retrieved and not quoted.")
    });
    (
        Block::section("Sources", note, Content::Sources(listed)),
        others,
    )
}

fn quoted_sources(body: &Body) -> HashSet<&str> {
    let findings = body.findings();
    let problems = body.verdicts().flat_map(|verdict| &verdict.problems);
    let of_problems = problems.flat_map(|problem| &problem.evidence);
    let quotations = of_problems.chain(findings.iter().flat_map(|finding| &finding.evidence));
    let evidence = body.verdicts().flat_map(|verdict| &verdict.evidence);
    let ids = quotations.map(|quotation| quotation.source.as_str());
    ids.chain(evidence.map(|e| e.source.as_str())).collect()
}

pub(super) fn progress(result: &Indexed) -> Vec<Item> {
    let tally = |stage| {
        // A sitting counts for each of its claims.
        let count = |has_failed: bool| -> usize {
            let records = result.stages.iter();
            let records = records.filter(|r| r.stage == stage && r.error.is_some() == has_failed);
            let further = |r: &StageRecord| Some(r.last_claim?.saturating_sub(r.claim?));
            records.map(|r| 1 + further(r).unwrap_or(0)).sum()
        };
        let counts = [(count(false), "done"), (count(true), "failed")];
        let parts: Vec<String> = counts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        let text = format!("{}: {}", words::stage(stage), parts.join(", "));
        (!parts.is_empty()).then(|| Item::new(text))
    };
    let turn = result
        .stages
        .iter()
        .rfind(|record| record.looked_up.is_some());
    let look_ups = turn.map(|record| Item::new(record.to_string()));
    Stage::ROUTED
        .into_iter()
        .filter_map(tally)
        .chain(look_ups)
        .collect()
}

pub(super) fn tables(result: &Indexed) -> Vec<Table> {
    let searches = Table {
        title: "Searches",
        columns: &["Source", "Query", "Outcome"],
        rows: result.searches.iter().map(search_row).collect(),
    };
    let stages = Table {
        title: "Stages",
        columns: &["Stage", "Model", "Attempts", "Time", "Tokens", "Outcome"],
        rows: result.stages.iter().map(stage_row).collect(),
    };
    let tables = [searches, stages].into_iter();
    tables.filter(|table| !table.rows.is_empty()).collect()
}

pub(super) fn footer(result: &Indexed) -> Vec<String> {
    let searches = || result.searches.iter();
    let failed = searches().filter(|s| s.outcome == SearchOutcome::Failed);
    let answered = searches().filter(|s| s.outcome != SearchOutcome::Failed);
    let unanswered = |search: &SearchRecord| match &search.cause {
        Some(cause) => format!("{} ({cause})", search.source),
        None => search.source.clone(),
    };
    let calls_models = !matches!(result.body, Body::References(_));
    let mut totals =
        Vec::from_iter(calls_models.then(|| format!("{} tokens", number(result.tokens_used))));
    totals.extend(result.estimated_cost_usd.filter(|_| calls_models).map(cost));
    let is_reply = |own: &&StageRecord| {
        own.reused && own.stage != Stage::Search && own.stage != Stage::Extract
    };
    let claims = |own: &StageRecord| {
        own.last_claim
            .zip(own.claim)
            .map_or(0, |(last, first)| last.saturating_sub(first))
            + 1
    };
    let reused = result.stages.iter().filter(is_reply).map(claims).sum();
    let replies = match result.body {
        Body::Document(_) => words::counted(reused, "ruling", "rulings"),
        _ => words::counted(reused, "reply", "replies"),
    };
    totals.extend((reused > 0).then(|| format!("{replies} reused from the earlier result")));
    // Reports get shared, and an anonymous run's id is all that guards it. A saved run has an owner.
    if result.saved_to_history {
        totals.push(format!("saved to history as {}", result.run_id));
    }
    let lines = [
        distinct("Searched", answered.map(|s| s.source.clone())),
        distinct("Searches that failed", failed.map(unanswered)),
        distinct("Models", result.stages.iter().filter_map(route)),
        (!totals.is_empty()).then(|| totals.join(words::SEPARATOR)),
        Some(MARK.to_owned()),
    ];
    lines.into_iter().flatten().collect()
}

pub(super) fn route(record: &StageRecord) -> Option<String> {
    let (provider, model) = (record.provider.as_ref()?, record.model.as_ref()?);
    Some(format!("{provider}/{model}"))
}

fn source(source: &result::Source) -> SourceLine {
    let origin = &source.origin;
    let link = origin.url.as_deref().and_then(web_address);
    let address = origin.url.clone().filter(|_| link.is_none());
    let published = origin.published.as_ref().map(|d| format!("published {d}"));
    let title = match crate::safe::line(&origin.title) {
        title if title.is_empty() => "Untitled".to_owned(),
        title => title,
    };
    SourceLine {
        id: source.id.clone(),
        title,
        link,
        facts: address.into_iter().chain(published).collect(),
        flag: origin.retracted.then(words::retracted),
    }
}

fn search_row(search: &SearchRecord) -> Vec<String> {
    let outcome = words::search_outcome(search.outcome);
    let outcome = match &search.cause {
        Some(cause) => format!("{outcome}: {cause}"),
        None => outcome.to_owned(),
    };
    vec![search.source.clone(), search.query.clone(), outcome]
}

fn stage_row(record: &StageRecord) -> Vec<String> {
    let mut stage = words::stage(record.stage).to_owned();
    let number_of = |claim: Option<usize>| claim.map(|at| at.saturating_add(1));
    match (number_of(record.claim), number_of(record.last_claim)) {
        (Some(first), Some(last)) => stage += &format!(", claims {first} to {last}"),
        (Some(only), None) => stage += &format!(", claim {only}"),
        (None, _) => {}
    }
    let mut model = route(record).unwrap_or_else(|| "none".to_owned());
    if record.byok {
        model += " (caller's key)";
    }
    for failed in &record.fell_back_from {
        let (provider, name, code) = (&failed.provider, &failed.model, failed.code);
        model += &format!(", after {provider}/{name} gave {code}");
    }
    let outcome = record.error.as_ref().map(|error| error.code.to_string());
    vec![
        stage,
        model,
        record.attempts.to_string(),
        format!("{} ms", number(record.ms)),
        number(record.tokens),
        outcome.unwrap_or_else(|| if record.reused { "reused" } else { "done" }.to_owned()),
    ]
}

fn distinct(title: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let mut seen = Vec::new();
    for name in names {
        if !seen.contains(&name) {
            seen.push(name);
        }
    }
    (!seen.is_empty()).then(|| format!("{title}: {}", seen.join(", ")))
}

/// Rounds up, so that a run that cost something never reads as free.
pub(super) fn cost(dollars: f64) -> String {
    let ten_thousandths = ((dollars * 1e6).round() / 100.0).ceil();
    format!("about ${:.4}", ten_thousandths / 1e4)
}

pub(super) fn number(number: u64) -> String {
    grouped(usize::try_from(number).unwrap_or(usize::MAX))
}
