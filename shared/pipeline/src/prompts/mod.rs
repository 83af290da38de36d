//! What each stage says to its model. The fixed part comes first, so that providers can cache it.

mod material;
mod schemas;

use chrono::{NaiveDate, Utc};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::retrieval;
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
const EXTRACT: &str = include_str!("../../prompts/extract.md");
const SEARCH: &str = include_str!("../../prompts/search.md");
const REVIEW_SEARCH: &str = include_str!("../../prompts/review-search.md");
const REPHRASE: &str = include_str!("../../prompts/rephrase.md");
const JUDGE: &str = include_str!("../../prompts/judge.md");
const SEAT: &str = include_str!("../../prompts/seat.md");
const SEAT_AGAIN: &str = include_str!("../../prompts/seat-again.md");
const TODAY: &str = "Today is ";

/// Every system prompt in use, by stage or `stage/strategy`.
pub fn live() -> Vec<(String, String)> {
    let mut prompts = vec![("extract".to_owned(), system(&[EXTRACT]))];
    for Strategy {
        name,
        guidance,
        tools,
    } in strategy::ALL
    {
        if !tools.is_empty() {
            prompts.push((format!("search/{name}"), system(&[SEARCH, guidance])));
        }
        prompts.push((format!("judge/{name}"), system(&[JUDGE, guidance])));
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

/// A claim, with what the planner and the judge must know about it.
#[derive(Clone)]
pub(crate) struct Question {
    pub claim: Claim,
    pub strategy: &'static Strategy,
    pub as_of: Option<NaiveDate>,
}

pub(crate) fn extract(
    question: Option<&str>,
    earlier: &str,
    part: &Passage,
    schemas: Schemas,
) -> Prompt {
    let mut material = Material::default();
    material.question(question);
    if !earlier.is_empty() {
        material.text("earlier-text", earlier);
    }
    let part = std::slice::from_ref(part);
    material.passages(part);
    Prompt {
        system: system(&[EXTRACT]),
        user: material.render(),
        schema_name: "extract",
        schema: schemas.extract(part),
        // Claims repeat the text with its pronouns spelled out, and JSON adds to that.
        reply_tokens: 300 + 2 * retrieval::cost(part) as u32,
        shared_bytes: 0,
        is_light: false,
    }
}

pub(crate) fn claim_plan(question: &Question, tools: &[SearchTool]) -> Prompt {
    let mut material = Material::default();
    material.line(dates(question.as_of));
    material.claim_to_find(&question.claim);
    plan(&[SEARCH, question.strategy.guidance], material, tools)
}

/// `languages` are those of the caller's documents. None of their text is sent.
pub(crate) fn rephrase(question: &Question, languages: &[&str]) -> Prompt {
    let mut material = Material::default();
    if !languages.is_empty() {
        material.line(format!("The documents are in {}.", listed(languages)));
    }
    material.claim_to_find(&question.claim);
    Prompt {
        system: system(&[REPHRASE]),
        user: material.render(),
        schema_name: "search",
        schema: schemas::rephrasings(),
        reply_tokens: 200 + 4 * tokens::estimate(&question.claim.text) as u32,
        shared_bytes: 0,
        is_light: false,
    }
}

pub(crate) fn review_plan(concept: &Concept, tools: &[SearchTool]) -> Prompt {
    let mut material = Material::default();
    material.line(dates(None));
    material.text("concept-name", &concept.name);
    material.text("description", &concept.description);
    plan(&[REVIEW_SEARCH], material, tools)
}

pub(crate) fn judge(
    question: &Question,
    passages: &[Passage],
    references: &[ReferenceCheck],
    schemas: Schemas,
) -> Prompt {
    let mut material = Material::default();
    material.line(dates(question.as_of));
    material.passages(passages);
    for reference in references {
        material.text("reference-look-up", &reference.note);
    }
    material.question(question.claim.question.as_deref());
    if let Some(context) = &question.claim.context {
        material.context(context);
    }
    material.text("claim", &question.claim.text);
    material.line("Judge this claim from the passages above.".to_owned());
    Prompt {
        system: system(&[JUDGE, question.strategy.guidance]),
        user: material.render(),
        schema_name: "judge",
        schema: schemas.judge(passages, question.strategy.tools),
        reply_tokens: 900,
        shared_bytes: 0,
        is_light: false,
    }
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
    Prompt {
        system: system(&parts[..2 + usize::from(!earlier.is_empty())]),
        user: material.render(),
        schema_name: match seat {
            Seat::X => "seat_x",
            Seat::Z => "seat_z",
            Seat::Cs => "seat_cs",
        },
        schema: schemas.seat(seat, passages, !earlier.is_empty()),
        reply_tokens: 1_200,
        shared_bytes: 0,
        is_light: false,
    }
}

fn plan(parts: &[&str], mut material: Material, tools: &[SearchTool]) -> Prompt {
    for &tool in tools {
        material.line(format!("The tool {tool} finds {}.", finds(tool)));
    }
    Prompt {
        system: system(parts),
        user: material.render(),
        schema_name: "search",
        schema: schemas::plan(tools),
        reply_tokens: 300,
        shared_bytes: 0,
        is_light: false,
    }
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
