//! The user message: other people's text, unchanged, inside tags that it cannot close.

use std::fmt::Write;

use serde_json::{Value, json};
use tribunal_core::claim::Claim;
use tribunal_core::evidence::Passage;
use tribunal_core::evidence::citation::{claim_id, passage_id, sentence_id};
use tribunal_models::Prompt;
use tribunal_store::digest;
use tribunal_text::scope::domain_of;
use tribunal_text::wording::single_spaced;

const SUFFIX_LETTERS: usize = 6;
const GAP: &str = "(… left out …)";

#[derive(Default)]
pub(super) struct Material {
    parts: Vec<Part>,
    shared: usize,
}

struct Part {
    /// `None` for Tribunal's own words.
    tag: Option<&'static str>,
    text: String,
}

impl Material {
    pub fn line(&mut self, text: String) {
        self.parts.push(Part { tag: None, text });
    }

    pub fn text(&mut self, tag: &'static str, text: &str) {
        let (tag, text) = (Some(tag), text.to_owned());
        self.parts.push(Part { tag, text });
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

    /// All that it holds so far is the same in other prompts.
    pub fn end_shared(&mut self) {
        self.shared = self.parts.len();
    }

    /// A lone claim, or a draft's sentences after what stands around them.
    pub fn claims(&mut self, claims: &[(usize, Claim)]) {
        let (mut around, mut lines) = (Vec::new(), Vec::new());
        for (at, (position, Claim { text, context, .. })) in claims.iter().enumerate() {
            let Some(context) = context else {
                return self.text("claim", text);
            };
            let id = claim_id(*position);
            let neighbour = |at: Option<usize>, position: Option<usize>| {
                claims
                    .get(at?)
                    .filter(|own| Some(own.0) == position)?
                    .1
                    .context
                    .as_ref()
            };
            let previous = neighbour(at.checked_sub(1), position.checked_sub(1));
            if !context.under.is_empty() && previous.is_none_or(|own| own.under != context.under) {
                around.push(format!(
                    "From {id} on, under: {}",
                    context.under.join(" > ")
                ));
            }
            if previous.is_none() && !context.frame.is_empty() {
                around.push(format!(
                    "{id} may fall under: {}",
                    context.frame.join(" / ")
                ));
            }
            if previous.is_none() && !context.before.is_empty() {
                around.push(format!("Before {id}: {}", context.before.join(" ")));
            }
            around.extend(context.is_heading.then(|| format!("{id} is a heading.")));
            if neighbour(Some(at + 1), Some(position + 1)).is_none() {
                around.extend(
                    context
                        .after
                        .iter()
                        .map(|after| format!("After {id}: {after}")),
                );
            }
            lines.push(format!("[{id}] {}", single_spaced(text)));
        }
        if !around.is_empty() {
            self.text("context", &around.join("\n"));
        }
        self.text("sentences", &lines.join("\n"));
    }

    pub fn question(&mut self, question: Option<&str>) {
        if let Some(question) = question {
            self.text("question", question);
            self.line("The text answers that question. Read it as that answer; the question is no evidence.".to_owned());
        }
    }

    pub fn prompt(
        &self,
        system: String,
        schema: (&'static str, Value),
        reply_tokens: usize,
    ) -> Prompt {
        let suffix = self.suffix();
        let (mut user, mut shared_bytes) = (format!("Tags end in -{suffix}.\n"), 0);
        for (count, Part { tag, text }) in (1..).zip(&self.parts) {
            let _ = match tag {
                None => writeln!(user, "{text}"),
                Some(tag) => writeln!(user, "<{tag}-{suffix}>\n{text}\n</{tag}-{suffix}>"),
            };
            if count == self.shared {
                shared_bytes = user.len();
            }
        }
        Prompt {
            system,
            user,
            schema_name: schema.0,
            schema: schema.1,
            reply_tokens: u32::try_from(reply_tokens).unwrap_or(u32::MAX),
            shared_bytes,
            is_light: false,
        }
    }

    /// Letters that occur nowhere in the material. They come from a digest of what is shared, or
    /// else of all, so equal evidence has equal tags in any sitting and on any day.
    fn suffix(&self) -> String {
        let tagged = |parts: &[Part]| {
            let tagged = parts.iter().filter(|part| part.tag.is_some());
            String::from_iter(tagged.map(|part| part.text.as_str())).to_ascii_lowercase()
        };
        let (shared, rest) = self.parts.split_at(self.shared);
        let (shared, rest) = (tagged(shared), tagged(rest));
        let mut seed = digest(if shared.is_empty() { &rest } else { &shared }.as_bytes());
        loop {
            let letters = seed.bytes().map(|digit| char::from(b'a' + digit % 26));
            let suffix: String = letters.take(SUFFIX_LETTERS).collect();
            if !shared.contains(&suffix) && !rest.contains(&suffix) {
                return suffix;
            }
            // Whoever has the evidence can work the first one out, but not one that their text is in.
            seed = digest((seed + &rest).as_bytes());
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
