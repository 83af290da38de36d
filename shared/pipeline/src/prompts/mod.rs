//! What each stage says to its model. The fixed part comes first, so that providers can cache it.

mod material;
mod schemas;

use chrono::{NaiveDate, Utc};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::search::{ReferenceCheck, SearchTool};
use tribunal_core::review::Seat;
use tribunal_core::review::SeatFinding;
use tribunal_core::task::{Concept, Guidance};
use tribunal_models::{Model, Prompt};
use tribunal_text::tokens;
use tribunal_text::wording::listed;

use self::material::Material;
pub(crate) use self::schemas::Schemas;
use crate::reuse;
use crate::strategy::{self, Strategy};

const DATA: &str = include_str!("../../prompts/data.md");
const SEARCH: &str = include_str!("../../prompts/search.md");
const REVIEW_SEARCH: &str = include_str!("../../prompts/review-search.md");
const REPHRASE: &str = include_str!("../../prompts/rephrase.md");
const SEVERAL: &str = include_str!("../../prompts/several.md");
const RUBRIC: &str = include_str!("../../prompts/rubric.md");
const JUDGE: [&str; 2] = [
    include_str!("../../prompts/judge.md"),
    include_str!("../../prompts/judge-examples.md"),
];
const SITTING: [&str; 2] = [
    include_str!("../../prompts/sitting.md"),
    include_str!("../../prompts/sitting-example.md"),
];
const SEAT: &str = include_str!("../../prompts/seat.md");
const SEAT_AGAIN: &str = include_str!("../../prompts/seat-again.md");
const TODAY: &str = "Today is ";

/// Every system prompt in use, by stage or `stage/strategy`.
pub fn live() -> Vec<(String, String)> {
    let mut prompts = vec![("search/sentences".to_owned(), system(&[SEARCH, SEVERAL]))];
    for Strategy {
        name,
        guidance,
        tools,
    } in strategy::ALL
    {
        if !tools.is_empty() {
            prompts.push((format!("search/{name}"), system(&[SEARCH, guidance])));
        }
        prompts.push((format!("judge/{name}"), judging(JUDGE, guidance)));
        prompts.push((format!("sitting/{name}"), judging(SITTING, guidance)));
    }
    prompts.push(("search/documents".to_owned(), system(&[REPHRASE])));
    prompts.push(("search/review".to_owned(), system(&[REVIEW_SEARCH])));
    prompts.extend(Seat::ALL.map(|seat| (seat.to_string(), system(&[SEAT, rubric(seat)]))));
    prompts
}

/// Equal for the same question to the same route, on whichever day it is put.
pub(crate) fn key(model: &Model, prompt: &Prompt) -> String {
    let undated = prompt
        .user
        .split_once(TODAY)
        .map(|(before, rest)| (before, rest.split_once('.').map(|own| own.1)));
    let user = undated
        .filter(|(before, _)| !before.contains('<'))
        .unwrap_or((&prompt.user, None));
    reuse::key(&(model.route(), &prompt.system, user, &prompt.schema))
}

/// A lone claim, or sentences of a draft, with what the planner and the judge must know.
#[derive(Clone)]
pub(crate) struct Question {
    /// Each with its position.
    pub claims: Vec<(usize, Claim)>,
    pub strategy: &'static Strategy,
    pub as_of: Option<NaiveDate>,
}

/// What a judge reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence<'a> {
    pub passages: &'a [Passage],
    pub references: &'a [ReferenceCheck],
    /// How many of the first passages other sittings are shown too.
    pub shared: usize,
}

impl Question {
    pub fn is_lone(&self) -> bool {
        self.claims.iter().any(|(_, claim)| claim.context.is_none())
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.claims.iter().map(|(_, claim)| claim.text.as_str())
    }

    pub fn with(&self, claims: Vec<(usize, Claim)>) -> Self {
        Self { claims, ..*self }
    }

    fn write(&self, material: &mut Material) {
        material.question(
            self.claims
                .first()
                .and_then(|own| own.1.question.as_deref()),
        );
        material.claims(&self.claims);
    }

    /// `prompt`, which speaks of one claim, made fit for these.
    fn suiting(&self, prompt: &'static str) -> Vec<&'static str> {
        [prompt]
            .into_iter()
            .chain((!self.is_lone()).then_some(SEVERAL))
            .collect()
    }
}

pub(crate) fn claim_plan(question: &Question, tools: &[SearchTool]) -> Prompt {
    let mut material = Material::default();
    material.line(dates(question.as_of));
    question.write(&mut material);
    let parts = [question.suiting(SEARCH), vec![question.strategy.guidance]].concat();
    plan(&parts, material, tools, question.claims.len())
}

/// `languages` are those of the caller's documents. None of their text is sent.
pub(crate) fn rephrase(question: &Question, languages: &[&str]) -> Prompt {
    let mut material = Material::default();
    if !languages.is_empty() {
        material.line(format!("The documents are in {}.", listed(languages)));
    }
    question.write(&mut material);
    let schema = ("search", schemas::rephrasings(question.claims.len()));
    let reply_tokens = 200 + 4 * question.texts().map(tokens::estimate).sum::<usize>();
    Prompt {
        is_light: true,
        ..material.prompt(system(&question.suiting(REPHRASE)), schema, reply_tokens)
    }
}

pub(crate) fn review_plan(concept: &Concept, tools: &[SearchTool]) -> Prompt {
    let mut material = Material::default();
    material.line(dates(None));
    material.text("concept-name", &concept.name);
    material.text("description", &concept.description);
    plan(&[REVIEW_SEARCH], material, tools, 1)
}

pub(crate) fn judge(question: &Question, evidence: Evidence, schemas: Schemas) -> Prompt {
    let (
        mut material,
        Strategy {
            guidance, tools, ..
        },
    ) = (Material::default(), question.strategy);
    material.line(dates(question.as_of));
    let (shared, own) = evidence.passages.split_at(evidence.shared);
    if !shared.is_empty() {
        material.passages(shared);
        material.end_shared();
    }
    material.passages(own);
    for reference in evidence.references {
        material.text("reference-look-up", &reference.note);
    }
    question.write(&mut material);
    if question.is_lone() {
        material.line("Judge this claim from the passages above.".to_owned());
        let schema = ("judge", schemas.judge(evidence.passages, tools));
        return material.prompt(judging(JUDGE, guidance), schema, 900);
    }
    material.line("Rule on each of these sentences from the passages above.".to_owned());
    let positions = Vec::from_iter(question.claims.iter().map(|own| own.0));
    let schema = (
        "sitting",
        schemas.sitting(&positions, evidence.passages, tools),
    );
    material.prompt(
        judging(SITTING, guidance),
        schema,
        700 + 200 * positions.len(),
    )
}

pub(crate) fn seat(
    seat: Seat,
    concept: &Concept,
    guidance: Option<&Guidance>,
    earlier: &[SeatFinding],
    passages: &[Passage],
    schemas: Schemas,
) -> Prompt {
    let mut material = Material::default();
    material.line(dates(None));
    if let Some(guidance) = guidance.filter(|g| g.seat.is_none_or(|own| own == seat)) {
        material.text("template-guidance", &guidance.text);
    }
    material.passages(passages);
    material.text("concept-name", &concept.name);
    material.text("description", &concept.description);
    for (name, text) in [
        ("context", &concept.context),
        ("prior-reasoning", &concept.prior_reasoning),
    ] {
        if let Some(text) = text {
            material.text(name, text);
        }
    }
    material.earlier_findings(earlier);
    material.line(format!("Review this concept as seat {seat}."));
    let parts = [SEAT, rubric(seat), SEAT_AGAIN];
    let name = match seat {
        Seat::X => "seat_x",
        Seat::Z => "seat_z",
        Seat::Cs => "seat_cs",
    };
    let schema = (name, schemas.seat(seat, passages, !earlier.is_empty()));
    material.prompt(
        system(&parts[..2 + usize::from(!earlier.is_empty())]),
        schema,
        1_200,
    )
}

fn plan(parts: &[&str], mut material: Material, tools: &[SearchTool], claims: usize) -> Prompt {
    for &tool in tools {
        material.line(format!("The tool {tool} finds {}.", finds(tool)));
    }
    let schema = ("search", schemas::plan(tools, claims));
    Prompt {
        is_light: true,
        ..material.prompt(system(parts), schema, 220 + 80 * claims)
    }
}

fn judging([opening, examples]: [&str; 2], guidance: &str) -> String {
    system(&[opening, &[RUBRIC, examples].concat(), guidance])
}

fn system(parts: &[&str]) -> String {
    [parts, &[DATA]].concat().join("\n")
}

fn rubric(seat: Seat) -> &'static str {
    match seat {
        Seat::X => include_str!("../../prompts/seat-x.md"),
        Seat::Z => include_str!("../../prompts/seat-z.md"),
        Seat::Cs => include_str!("../../prompts/seat-cs.md"),
    }
}

fn finds(tool: SearchTool) -> &'static str {
    match tool {
        SearchTool::Web => "web pages and encyclopaedia articles",
        SearchTool::News => "recent news and published fact-checks",
        SearchTool::Statutes => "statutes and regulations of the US and the UK",
        SearchTool::CaseLaw => "opinions of US courts",
        SearchTool::Papers => "abstracts of published papers",
        SearchTool::Arxiv => "preprints in physics, mathematics and computing",
    }
}

fn dates(as_of: Option<NaiveDate>) -> String {
    let today = Utc::now().date_naive();
    match as_of {
        None => format!("{TODAY}{today}."),
        Some(day) => format!("{TODAY}{today}. Take the claim as made on {day}."),
    }
}
