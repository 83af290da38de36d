//! The shape of each reply. Models write fields in order, so reasons come before conclusions.

use serde_json::{Map, Value, json};
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::{claim_id, sentence_id};
use tribunal_core::evidence::search::SearchTool;
use tribunal_core::reply::{RawProblem, most_queries};
use tribunal_core::result::Verdict;
use tribunal_core::review::Seat;
use tribunal_core::review::{FindingKind, Past, Ruling, Severity};
use tribunal_models::Model;

const MAX_FINDINGS: usize = 8;
const MAX_PROBLEMS: usize = 6;
const MAX_CITATIONS: usize = 6;
/// Well above what the prompts ask for, and still ends a model that repeats itself.
const MAX_PROSE_CHARS: usize = 500;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Schemas {
    /// The same for every call, since hosted providers compile and cache each new schema.
    Stable,
    /// As narrow as a local server's grammar can enforce. Otherwise a small model copies sentences
    /// in place of their ids, leaves the scale, or writes until its output runs out.
    Tight,
}

impl Schemas {
    pub fn suiting(model: &Model) -> Self {
        if model.is_local() {
            Self::Tight
        } else {
            Self::Stable
        }
    }

    pub(super) fn judge(self, passages: &[Passage], tools: &[SearchTool]) -> Value {
        object(self.ruling(passages, tools))
    }

    pub(super) fn sitting(
        self,
        positions: &[usize],
        passages: &[Passage],
        tools: &[SearchTool],
    ) -> Value {
        let ids = Vec::from_iter(positions.iter().map(|&own| claim_id(own)));
        let ruling = |id| {
            object(
                [("sentence", id)]
                    .into_iter()
                    .chain(self.ruling(passages, tools)),
            )
        };
        let rulings = match self {
            Self::Stable => json!({"type": "array", "items": ruling(text())}),
            Self::Tight => {
                let mut rulings = list(ruling(one_of(json!(ids))), ids.len());
                rulings["minItems"] = json!(ids.len());
                rulings
            }
        };
        object([("rulings", rulings)])
    }

    fn ruling(self, passages: &[Passage], tools: &[SearchTool]) -> [(&'static str, Value); 9] {
        use Verdict::{False, Inconclusive, PartiallyTrue, True};
        let verdicts = json!([True, False, PartiallyTrue, Inconclusive]);
        // Providers refuse an empty choice. A query for a tool that the strategy lacks is dropped.
        let tools = if tools.is_empty() {
            &[SearchTool::Web]
        } else {
            tools
        };
        let problem = object([
            ("words", self.prose()),
            ("kind", one_of(json!(RawProblem::KINDS))),
            ("sentences", self.ids(passages)),
            ("correction", self.prose()),
        ]);
        // A small context has no room to list the ids once more.
        let figure = object([
            ("words", self.prose()),
            ("formula", self.prose()),
            ("sentences", Self::Stable.ids(passages)),
        ]);
        [
            ("summary", self.prose()),
            ("supporting", self.ids(passages)),
            ("refuting", self.ids(passages)),
            ("figures", list(figure, MAX_PROBLEMS)),
            ("problems", list(problem, MAX_PROBLEMS)),
            ("verdict", one_of(verdicts)),
            ("confidence", self.confidence()),
            ("checkable", flag()),
            ("follow_up", queries(json!(tools), 2)),
        ]
    }

    pub(super) fn seat(self, seat: Seat, passages: &[Passage], past: &Past) -> Value {
        let is_again = !past.is_empty();
        let finding = [
            ("kind", one_of(json!(FindingKind::of(seat)))),
            ("text", self.prose()),
            ("severity", one_of(json!(Severity::ALL))),
            ("sentences", self.ids(passages)),
        ];
        let finding = object(
            finding
                .into_iter()
                .chain(is_again.then(|| ("earlier_id", self.prose()))),
        );
        let mut findings = list(finding, MAX_FINDINGS);
        findings["minItems"] = json!(1);
        let ruling = object([
            ("id", self.prose()),
            ("reason", self.prose()),
            ("ruling", one_of(json!([Ruling::Kept, Ruling::Withdrawn]))),
        ]);
        // The findings follow from the rulings, so those come first.
        let answers = (!past.pleas.is_empty()).then(|| ("answers", list(ruling, 4 * MAX_FINDINGS)));
        let mut fields = Vec::from_iter(answers);
        fields.push(("findings", findings));
        fields.extend(is_again.then(|| ("fixed", list(self.prose(), 4 * MAX_FINDINGS))));
        fields.extend(match seat {
            Seat::X => vec![
                ("innovation_score", self.score()),
                ("strategic_value", self.score()),
            ],
            Seat::Z => vec![
                ("ethics_score", self.score()),
                ("z_protocol_compliance", flag()),
                ("veto_triggered", flag()),
                ("veto_reason", self.prose()),
            ],
            Seat::Cs => vec![("security_score", self.score())],
        });
        fields.push(("recommendation", self.prose()));
        fields.push(("confidence", self.confidence()));
        object(fields)
    }

    fn ids(self, passages: &[Passage]) -> Value {
        match self {
            Self::Stable => list(text(), MAX_CITATIONS),
            Self::Tight if passages.is_empty() => list(text(), 0),
            Self::Tight => list(one_of(json!(shown(passages))), MAX_CITATIONS),
        }
    }

    fn prose(self) -> Value {
        match self {
            Self::Stable => text(),
            Self::Tight => json!({"type": "string", "maxLength": MAX_PROSE_CHARS}),
        }
    }

    /// Grammars enforce bounds on whole numbers only.
    fn score(self) -> Value {
        match self {
            Self::Stable => json!({"type": "number", "minimum": 0, "maximum": 10}),
            Self::Tight => json!({"type": "integer", "minimum": 0, "maximum": 10}),
        }
    }

    fn confidence(self) -> Value {
        let tenths: Vec<f64> = (0..=10).map(|tenths| f64::from(tenths) / 10.0).collect();
        match self {
            Self::Stable => json!({"type": "number", "minimum": 0, "maximum": 1}),
            Self::Tight => json!({"type": "number", "enum": tenths}),
        }
    }
}

pub(super) fn plan(tools: &[SearchTool], claims: usize) -> Value {
    let mut queries = queries(json!(tools), most_queries(claims));
    queries["minItems"] = json!(1);
    object([("queries", queries)])
}

/// A plan's shape, for the one tool that reads only the caller's documents.
pub(super) fn rephrasings(claims: usize) -> Value {
    object([(
        "queries",
        queries(json!(["search_documents"]), most_queries(claims)),
    )])
}

fn shown(passages: &[Passage]) -> Vec<String> {
    let of_passage =
        |&Passage {
             number,
             ref sentences,
             ..
         }| { (0..sentences.len()).map(move |index| sentence_id(number, index)) };
    passages.iter().flat_map(of_passage).collect()
}

fn queries(tools: Value, at_most: usize) -> Value {
    let query = object([("tool", one_of(tools)), ("query", text())]);
    list(query, at_most)
}

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let named = fields.into_iter().map(|(name, of)| (name.to_owned(), of));
    let properties: Map<String, Value> = named.collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn list(items: Value, at_most: usize) -> Value {
    json!({"type": "array", "items": items, "maxItems": at_most})
}

fn one_of(values: Value) -> Value {
    json!({"type": "string", "enum": values})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn flag() -> Value {
    json!({"type": "boolean"})
}
