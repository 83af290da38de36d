//! The user message: other people's text, unchanged, inside tags that it cannot close.

use std::fmt::Write;

use serde_json::json;
use tribunal_core::claim::{Claim, Context};
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::{passage_id, sentence_id};
use tribunal_core::review::SeatFinding;
use tribunal_store::digest;
use tribunal_text::scope::domain_of;
use tribunal_text::wording::single_spaced;

const SUFFIX_LETTERS: usize = 6;
const GAP: &str = "(… left out …)";

#[derive(Default)]
pub(super) struct Material(Vec<Part>);

struct Part {
    /// `None` for Tribunal's own words.
    tag: Option<&'static str>,
    text: String,
}

impl Material {
    pub fn line(&mut self, text: String) {
        self.0.push(Part { tag: None, text });
    }

    pub fn text(&mut self, tag: &'static str, text: &str) {
        let (tag, text) = (Some(tag), text.to_owned());
        self.0.push(Part { tag, text });
    }

    /// One line a sentence, so that a line which starts with an id is always Tribunal's own. Each
    /// document has one pair of tags.
    pub fn passages(&mut self, passages: &[Passage]) {
        for document in passages.chunk_by(Passage::shares_document_with) {
            let mut lines = vec![title_line(&document[0])];
            for run in document.chunk_by(|earlier, later| later.follows(earlier)) {
                if run[0].setting.before > 0 {
                    lines.push(GAP.to_owned());
                    lines.extend(run[0].lead().into_iter().map(lead_line));
                }
                for Passage {
                    number, sentences, ..
                } in run
                {
                    let line = |(index, sentence): (usize, &String)| {
                        format!(
                            "[{}] {}",
                            sentence_id(*number, index),
                            single_spaced(sentence)
                        )
                    };
                    lines.extend(sentences.iter().enumerate().map(line));
                }
            }
            let is_cut_short = document.last().is_some_and(|last| last.setting.after > 0);
            lines.extend(is_cut_short.then(|| GAP.to_owned()));
            self.text("passage", &lines.join("\n"));
        }
    }

    /// It has no ids, so it cannot be cited.
    pub fn context(&mut self, Context { before, own, after }: &Context) {
        let parts = [
            ("Before", before),
            ("The claim's sentence", own),
            ("After", after),
        ];
        let present = parts.into_iter().filter(|(_, text)| !text.is_empty());
        let lines = present.map(|(label, text)| format!("{label}: {}", single_spaced(text)));
        self.text("context", &lines.collect::<Vec<_>>().join("\n"));
    }

    pub fn earlier_findings(&mut self, all: &[SeatFinding]) {
        let line = |own: &SeatFinding| {
            json!({"id": own.id, "kind": own.kind, "severity": own.severity, "text": own.text})
                .to_string()
        };
        if !all.is_empty() {
            self.text(
                "earlier-findings",
                &all.iter().map(line).collect::<Vec<_>>().join("\n"),
            );
        }
    }

    pub fn question(&mut self, question: Option<&str>) {
        if let Some(question) = question {
            self.text("question", question);
            self.line("The text answers that question. Read it as that answer; the question is no evidence.".to_owned());
        }
    }

    /// With the text before it, where the claim alone would not say what to look for.
    pub fn claim_to_find(&mut self, claim: &Claim) {
        self.question(claim.question.as_deref());
        if let Some(earlier) = claim.antecedent().filter(|text| !text.is_empty()) {
            self.text("earlier-text", earlier);
        }
        self.text("claim", &claim.text);
    }

    pub fn render(&self) -> String {
        let suffix = self.suffix();
        let mut message = format!("Tags end in -{suffix}.\n");
        for Part { tag, text } in &self.0 {
            let _ = match tag {
                None => writeln!(message, "{text}"),
                Some(tag) => writeln!(message, "<{tag}-{suffix}>\n{text}\n</{tag}-{suffix}>"),
            };
        }
        message
    }

    /// Letters that occur nowhere in the material. They come from its digest, so its author
    /// cannot know them, and equal material has equal tags on any day.
    fn suffix(&self) -> String {
        let tagged = self.0.iter().filter(|part| part.tag.is_some());
        let material: String = tagged.map(|part| part.text.as_str()).collect();
        let material = material.to_ascii_lowercase();
        let mut seed = digest(material.as_bytes());
        loop {
            let letters = seed.bytes().map(|digit| char::from(b'a' + digit % 26));
            let suffix: String = letters.take(SUFFIX_LETTERS).collect();
            if !material.contains(&suffix) {
                return suffix;
            }
            seed = digest(seed.as_bytes());
        }
    }
}

/// Column names stand bare, so that they line up with the rows under them.
fn lead_line((label, text): (&str, String)) -> String {
    match text.starts_with('|') {
        true => format!("{label}: {}", single_spaced(&text)),
        false => format!("{label}: {}", json!(text)),
    }
}

fn title_line(Passage { number, origin, .. }: &Passage) -> String {
    let title = json!(single_spaced(&origin.title));
    let mut line = format!("{}: {title}", passage_id(*number));
    let site = origin.url.as_deref().and_then(domain_of);
    let retracted = origin.retracted.then(|| "RETRACTED".to_owned());
    for label in [&site, &origin.published, &retracted].into_iter().flatten() {
        let _ = write!(line, ", {}", single_spaced(label));
    }
    line
}
