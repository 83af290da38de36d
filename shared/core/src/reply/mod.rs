//! What models reply, checked. The form may be loose; the meaning may not.
//!
//! An `Err` says what is wrong in words meant for the model's one repair attempt.

mod fields;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::fields::Fields;
pub use self::fields::{Confidence, Score};
use crate::evidence::search::{Query, SearchTool};
use crate::limits::CLAIM_CHARS;
use crate::result::{ProblemKind, Verdict};

/// More queries than this cost rate limit and add little.
pub const MAX_QUERIES: usize = 4;
const MAX_QUERY_CHARS: usize = 400;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub supporting: Vec<String>,
    pub refuting: Vec<String>,
    pub problems: Vec<RawProblem>,
    pub summary: String,
    pub verdict: Verdict,
    pub confidence: Confidence,
    /// False for an opinion, a prediction or the like.
    pub checkable: bool,
    pub follow_up: Vec<Query>,
}

impl Judgement {
    pub fn parse(reply: &Value, tools: &[SearchTool]) -> Result<Self, String> {
        let fields = Fields::of(reply)?;
        Ok(Self {
            supporting: fields.ids("supporting")?,
            refuting: fields.ids("refuting")?,
            problems: (fields.optional_list("problems")?.iter())
                .map(RawProblem::parse)
                .collect::<Result<_, _>>()?,
            summary: fields.text("summary")?,
            verdict: fields.choice("verdict")?,
            confidence: fields.confidence("confidence")?,
            checkable: fields.flag("checkable").unwrap_or(true),
            follow_up: queries(fields.list("follow_up").unwrap_or_default(), tools),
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

/// Other words for a claim, to find it in the caller's documents. They go to no tool.
pub fn parse_rephrasings(reply: &Value) -> Result<Vec<String>, String> {
    let items = Fields::of(reply)?.list("queries")?.iter();
    let texts = items.filter_map(|item| item.get("query").unwrap_or(item).as_str());
    let usable = texts.filter(|text| (1..=CLAIM_CHARS).contains(&text.trim().chars().count()));
    Ok(usable.take(MAX_QUERIES).map(str::to_owned).collect())
}

/// The search stage's plan: at least one query, each for one of `tools`.
pub fn parse_plan(reply: &Value, tools: &[SearchTool]) -> Result<Vec<Query>, String> {
    let plan = queries(Fields::of(reply)?.list("queries")?, tools);
    if plan.is_empty() {
        return Err("`queries` needs at least one query for one of the listed tools".to_owned());
    }
    Ok(plan)
}

/// A claim as the extract stage's model gives it, with the ids of the sentences that make it.
#[derive(Debug, Clone, PartialEq)]
pub struct RawClaim {
    pub claim: String,
    pub sentences: Vec<String>,
}

pub fn parse_claims(reply: &Value) -> Result<Vec<RawClaim>, String> {
    let claim = |item| {
        let fields = Fields::of(item)?;
        Ok(RawClaim {
            claim: fields.text("claim")?,
            sentences: fields.ids("sentences")?,
        })
    };
    Fields::of(reply)?
        .list("claims")?
        .iter()
        .map(claim)
        .collect()
}

/// The usable queries among `items`. A bare string goes to the first tool.
fn queries(items: &[Value], tools: &[SearchTool]) -> Vec<Query> {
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
        if distinct.len() < MAX_QUERIES && !distinct.contains(&query) {
            distinct.push(query);
        }
    }
    distinct
}
