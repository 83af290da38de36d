//! What models reply, checked. The form may be loose; the meaning may not.
//!
//! An `Err` says what is wrong in words meant for the model's one repair attempt.

mod fields;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::fields::Fields;
pub use self::fields::{Confidence, Score};
use crate::evidence::citation::claim_id;
use crate::evidence::search::{Query, SearchTool};
use crate::limits::CLAIM_CHARS;
use crate::result::{ProblemKind, Verdict};

/// For one claim. More cost rate limit and add little.
const MAX_QUERIES: usize = 4;
const MAX_QUERY_CHARS: usize = 400;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub supporting: Vec<String>,
    pub refuting: Vec<String>,
    pub problems: Vec<RawProblem>,
    #[serde(default)]
    pub figures: Vec<RawFigure>,
    pub summary: String,
    pub verdict: Verdict,
    pub confidence: Confidence,
    /// False for an opinion, a prediction or the like.
    pub checkable: bool,
    pub follow_up: Vec<Query>,
    #[serde(default)]
    pub basis: Basis,
}

/// What a verdict rests on. A chat model's reply cannot choose it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    #[default]
    Model,
    /// No model was asked, since code bore all of the claim out.
    Code,
    /// It is inconclusive, and the model leans to the sentences in `supporting`.
    Leaning,
}

impl Judgement {
    pub fn parse(reply: &Value, tools: &[SearchTool]) -> Result<Self, String> {
        let fields = Fields::of(reply)?;
        Self::read(&fields, fields.text("summary")?, tools)
    }

    /// One for each of the claims at `positions`, or `None` where it has no sure ruling of its own.
    pub fn parse_rulings(
        reply: &Value,
        positions: &[usize],
        tools: &[SearchTool],
    ) -> Result<Vec<Option<Self>>, String> {
        let ids = Vec::from_iter(positions.iter().map(|&own| claim_id(own)));
        let mut given = vec![Vec::new(); ids.len()];
        for item in Fields::of(reply)?.list("rulings")? {
            let Ok(fields) = Fields::of(item) else {
                continue;
            };
            let named = fields.text("sentence").unwrap_or_default();
            let named = named.trim_matches(['[', ']']);
            if let Some(at) = ids.iter().position(|id| id.eq_ignore_ascii_case(named)) {
                given[at].push(Self::read(
                    &fields,
                    fields.text("summary").unwrap_or_default(),
                    tools,
                ));
            }
        }
        let fault = given.iter().flatten().find_map(|own| own.clone().err());
        // Of two rulings that differ, one was meant for another sentence.
        let sure = |mut own: Vec<Result<Self, String>>| {
            own.dedup();
            own.pop().filter(|_| own.is_empty())?.ok()
        };
        let rulings = Vec::from_iter(given.into_iter().map(sure));
        match rulings.iter().any(Option::is_some) {
            true => Ok(rulings),
            false => Err(fault.unwrap_or_else(|| {
                format!(
                    "`rulings` needs one entry for each of {}, with that id as its `sentence`",
                    ids.join(", ")
                )
            })),
        }
    }

    fn read(fields: &Fields, summary: String, tools: &[SearchTool]) -> Result<Self, String> {
        Ok(Self {
            supporting: fields.ids("supporting")?,
            refuting: fields.ids("refuting")?,
            problems: (fields.optional_list("problems")?.iter())
                .map(RawProblem::parse)
                .collect::<Result<_, _>>()?,
            figures: (fields.list("figures").unwrap_or_default().iter())
                .filter_map(RawFigure::parse)
                .collect(),
            basis: Basis::Model,
            summary,
            verdict: fields.choice("verdict")?,
            confidence: fields.confidence("confidence")?,
            checkable: fields.flag("checkable").unwrap_or(true),
            follow_up: queries(
                fields.list("follow_up").unwrap_or_default(),
                tools,
                MAX_QUERIES,
            ),
        })
    }
}

/// A problem whose words and sentence ids have not been looked up yet.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RawProblem {
    pub words: Option<String>,
    pub kind: ProblemKind,
    pub sentences: Vec<String>,
    pub correction: Option<String>,
}

impl RawProblem {
    /// The other kinds are code's to find.
    pub const KINDS: [ProblemKind; 2] = [ProblemKind::Contradicted, ProblemKind::Unconfirmed];

    /// One that cannot be read makes the reply invalid. Skipping it could leave a plain `true`.
    fn parse(problem: &Value) -> Result<Self, String> {
        let fields = Fields::of(problem).map_err(|_| "each of `problems` must be an object")?;
        let kind = fields
            .choice("kind")
            .ok()
            .filter(|k| Self::KINDS.contains(k));
        Ok(Self {
            words: fields.text("words").ok(),
            kind: kind.ok_or("a problem's `kind` must be contradicted or unconfirmed")?,
            sentences: fields.ids("sentences")?,
            correction: fields.text("correction").ok(),
        })
    }
}

/// The working that a model proposes for a figure.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RawFigure {
    pub words: String,
    pub formula: String,
    pub sentences: Vec<String>,
}

impl RawFigure {
    /// Without it the figure is tied by code or not at all, so one that cannot be read is left out.
    fn parse(figure: &Value) -> Option<Self> {
        let fields = Fields::of(figure).ok()?;
        Some(Self {
            words: fields.text("words").ok()?,
            formula: fields.text("formula").ok()?,
            sentences: fields.ids("sentences").ok()?,
        })
    }
}

/// How many queries may serve this many claims together.
pub fn most_queries(claims: usize) -> usize {
    MAX_QUERIES.max(2 * claims)
}

/// Other words for a claim, to find it in the caller's documents. They go to no tool.
pub fn parse_rephrasings(reply: &Value, most: usize) -> Result<Vec<String>, String> {
    let items = Fields::of(reply)?.list("queries")?.iter();
    let texts = items.filter_map(|item| item.get("query").unwrap_or(item).as_str());
    let usable = texts.filter(|text| (1..=CLAIM_CHARS).contains(&text.trim().chars().count()));
    Ok(usable.take(most).map(str::to_owned).collect())
}

/// The search stage's plan: at least one query, each for one of `tools`.
pub fn parse_plan(reply: &Value, tools: &[SearchTool], most: usize) -> Result<Vec<Query>, String> {
    let plan = queries(Fields::of(reply)?.list("queries")?, tools, most);
    if plan.is_empty() {
        return Err("`queries` needs at least one query for one of the listed tools".to_owned());
    }
    Ok(plan)
}

/// The usable queries among `items`. A bare string goes to the first tool.
fn queries(items: &[Value], tools: &[SearchTool], most: usize) -> Vec<Query> {
    let read = |item: &Value| {
        let (tool, query) = match item {
            Value::String(query) => (*tools.first()?, query.trim().to_owned()),
            _ => {
                let fields = Fields::of(item).ok()?;
                (fields.choice("tool").ok()?, fields.text("query").ok()?)
            }
        };
        let is_usable = (1..=MAX_QUERY_CHARS).contains(&query.chars().count());
        (is_usable && tools.contains(&tool)).then_some(Query { tool, query })
    };
    let mut distinct = Vec::new();
    for query in items.iter().filter_map(read) {
        if distinct.len() < most && !distinct.contains(&query) {
            distinct.push(query);
        }
    }
    distinct
}
