//! What each stage says to its model. The fixed part comes first, so that providers can cache it.

mod material;
mod schemas;
mod seats;
mod system;

use chrono::NaiveDate;
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::search::{ReferenceCheck, SearchTool};
use tribunal_core::review::Seat;
use tribunal_core::task::Concept;
use tribunal_models::{Model, Prompt};
use tribunal_text::tokens;
use tribunal_text::wording::listed;

use self::material::Material;
pub(crate) use self::schemas::Schemas;
pub(crate) use self::seats::{Hearing, checked_facts, seat};
use self::system::{TODAY, dates, system};
use crate::reuse;
use crate::strategy::{self, Strategy};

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
const FACTS_SEARCH: &str = include_str!("../../prompts/facts-search.md");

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
    prompts.push(("search/facts".to_owned(), system(&[FACTS_SEARCH])));
    prompts.push((
        "sitting/facts".to_owned(),
        judging(SITTING, strategy::CONCEPT.guidance),
    ));
    prompts.extend(Seat::ALL.map(|seat| (seat.to_string(), system(&seats::rubric(seat)))));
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

    /// Whether these are sentences of a review's description.
    pub fn is_of_concept(&self) -> bool {
        self.strategy.name == strategy::CONCEPT.name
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
    if question.is_of_concept() {
        let mut prompt = plan(&[FACTS_SEARCH], material, tools, question.claims.len());
        prompt.schema["properties"]["queries"]["minItems"] = 0.into();
        return prompt;
    }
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
