//! The labelled claims and the corpus, both as JSON lines.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use tribunal_core::evidence::retrieval::{Pool, Supplied, Wanted};
use tribunal_core::task::{CallerDocument, Depth, Task, VerifyOptions};

use crate::error::CliError;
use crate::files;
use crate::json_lines::{bad_line, lines, word};

#[derive(Deserialize)]
pub struct Labelled {
    #[serde(deserialize_with = "word")]
    pub id: String,
    pub claim: String,
    pub label: Label,
    #[serde(default)]
    gold_docs: Vec<Id>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Label {
    True,
    False,
    PartiallyTrue,
    NotEnoughEvidence,
}

pub struct Corpus {
    documents: Vec<CallerDocument>,
    positions: HashMap<Id, usize>,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
struct Id(#[serde(deserialize_with = "word")] String);

#[derive(Deserialize)]
struct Row {
    id: Id,
    #[serde(flatten)]
    document: CallerDocument,
}

pub fn claims(path: &Path, corpus: &Corpus, limit: Option<u32>) -> Result<Vec<Labelled>, CliError> {
    let rows: Vec<(usize, Labelled)> = lines(path, &files::verbatim(path)?)?;
    let mut ids = HashSet::new();
    for (line, row) in &rows {
        if !ids.insert(&row.id) {
            return Err(bad_line(
                path,
                *line,
                format!("the id {} is repeated", row.id),
            ));
        }
        if let Some(Id(id)) = row
            .gold_docs
            .iter()
            .find(|id| !corpus.positions.contains_key(id))
        {
            return Err(bad_line(path, *line, format!("{id} is not in the corpus")));
        }
        let task = Task::Claim {
            claim: row.claim.clone(),
            options: VerifyOptions::default(),
        };
        task.checked()
            .map_err(|refusal| bad_line(path, *line, refusal.message))?;
    }
    Ok(sample(
        rows.into_iter().map(|(_, claim)| claim).collect(),
        limit,
    ))
}

/// With a `limit`, evenly spaced rows: the start of a file is rarely typical of it.
pub fn sample<T>(rows: Vec<T>, limit: Option<u32>) -> Vec<T> {
    let total = rows.len();
    let wanted = limit.map_or(total, |limit| total.min(limit as usize));
    let taken = rows
        .into_iter()
        .enumerate()
        .filter(|(at, _)| at * wanted % total < wanted);
    taken.map(|(_, row)| row).collect()
}

impl Corpus {
    pub fn read(path: &Path) -> Result<Self, CliError> {
        let text = files::verbatim(path)?;
        let (mut documents, mut positions) = (Vec::new(), HashMap::new());
        for (line, Row { id, document }) in lines(path, &text)? {
            if positions.insert(id, documents.len()).is_some() {
                return Err(bad_line(path, line, "its id is repeated"));
            }
            documents.push(document);
        }
        Ok(Self {
            documents,
            positions,
        })
    }

    pub fn documents(&self) -> Vec<CallerDocument> {
        self.documents.clone()
    }

    /// For each claim with gold passages, whether one is among those that a judge would be shown.
    pub fn hits_without_model(&self, claims: &[Labelled], depth: Depth) -> Vec<bool> {
        let supplied = Supplied::of_documents(&tribunal_pipeline::texts::read(&self.documents));
        let pool = Pool::new(&supplied, Vec::new(), &[], &[]);
        let hit = |claim: &Labelled| {
            let wanted = Wanted {
                queries: &[&claim.claim],
                ..Wanted::default()
            };
            let chosen = pool.choose(wanted, depth.evidence_tokens());
            let passages = chosen.passages.iter();
            self.holds_gold(
                claim,
                passages.map(|p| (p.origin.url.as_deref(), &*p.sentences)),
            )
        };
        let with_gold = claims.iter().filter(|claim| !claim.gold_docs.is_empty());
        with_gold.filter_map(hit).collect()
    }

    /// Whether a shown passage, given by URL and sentences, is from one of the claim's gold
    /// documents. `None` when the claim has none.
    pub fn holds_gold<'a>(
        &self,
        claim: &Labelled,
        mut shown: impl Iterator<Item = (Option<&'a str>, &'a [String])>,
    ) -> Option<bool> {
        let letters = |text: &str| -> String { text.matches(char::is_alphanumeric).collect() };
        let positions = claim
            .gold_docs
            .iter()
            .filter_map(|id| self.positions.get(id));
        let gold: Vec<&CallerDocument> = positions.map(|&at| &self.documents[at]).collect();
        let is_gold = |(url, sentences): (Option<&str>, &[String])| {
            let text = letters(&sentences.concat());
            let mut same_page = gold.iter().filter(|gold| gold.url.as_deref() == url);
            same_page.any(|gold| letters(&gold.text).contains(&text))
        };
        (!gold.is_empty()).then(|| shown.any(is_gold))
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match word(deserializer)?
            .to_lowercase()
            .replace(' ', "_")
            .as_str()
        {
            "true" => Ok(Self::True),
            "false" => Ok(Self::False),
            "partially_true" => Ok(Self::PartiallyTrue),
            "not_enough_evidence" | "inconclusive" => Ok(Self::NotEnoughEvidence),
            other => Err(D::Error::custom(format!(
                "the label {other} is none of true, false, partially_true and not_enough_evidence"
            ))),
        }
    }
}
