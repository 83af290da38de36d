//! Reads a template's file. The built-in ones are such files.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tribunal_core::limits::TEMPLATE_BYTES;
use tribunal_core::refusal::Refusal;

use crate::export::FENCE;
use crate::submission::{Submission, at_most};
use crate::template::{Template, Variable, quoted};

/// Reads a file in either format. The template keeps the file's id, which may be a built-in
/// one, so give it another with [`Template::with_id`] before storing it.
///
/// Without `validate`, unknown fields are ignored, variables are made to match the slots, and a
/// missing name, seat or header is made up for. The limits hold either way.
pub fn import(bytes: &[u8], validate: bool) -> Result<Template, Refusal> {
    at_most("The file", bytes.len(), TEMPLATE_BYTES, "bytes")?;
    let text = str::from_utf8(bytes)
        .map_err(|_| Refusal::invalid("The file is not UTF-8 text. Save it as UTF-8."))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let file = File::read(&text, validate)?;
    if validate && let Some(field) = file.unknown.keys().next() {
        return Err(Refusal::invalid(format!(
            "A template has no field {}. Remove it, or import with validate set to false.",
            quoted(field)
        )));
    }
    let field = |name: &str, value: Option<String>, default: &str| match value {
        None if validate => Err(Refusal::invalid(format!(
            "The template has no {name}. Add one, or import with validate set to false."
        ))),
        value => Ok(value.unwrap_or_else(|| default.to_owned())),
    };
    let mut draft = Submission {
        name: field("name", file.name, "Imported template")?,
        agent_id: field("agent_id", file.agent_id, "all")?,
        content: file.content.unwrap_or_default(),
        category: file.category,
        description: file.description,
        tags: file.tags.unwrap_or_default(),
        version: file.version,
        variables: file.variables.unwrap_or_default(),
    };
    if !validate {
        draft.mend_variables();
    }
    draft.checked(file.template_id.as_deref().unwrap_or("imported"))
}

#[derive(Default, Deserialize)]
struct File {
    template_id: Option<String>,
    name: Option<String>,
    agent_id: Option<String>,
    category: Option<String>,
    version: Option<String>,
    tags: Option<Vec<String>>,
    description: Option<String>,
    variables: Option<Vec<Variable>>,
    content: Option<String>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

impl File {
    fn read(text: &str, validate: bool) -> Result<Self, Refusal> {
        let start = text.trim_start();
        let begins = |prefix: &str| {
            let head = start.get(..prefix.len());
            head.is_some_and(|head| head.eq_ignore_ascii_case(prefix))
        };
        // Plain text may begin with a slot, which is not JSON.
        let after_brace = start.strip_prefix('{').map(str::trim_start);
        if after_brace.is_some_and(|rest| validate || rest.starts_with(['"', '}'])) {
            serde_json::from_str(text).map_err(|error| malformed("JSON", &error.to_string()))
        } else if begins(FENCE) {
            Self::markdown(start)
        } else if begins("<!doctype html") || begins("<html") {
            Err(Refusal::invalid(
                "The file is a web page, not a template. Give the address of the raw file.",
            ))
        } else if validate {
            Err(Refusal::invalid(
                "The file is neither JSON nor Markdown with a header between +++ lines. Export a \
                 template to see the form, or set validate to false to take the file as plain text.",
            ))
        } else {
            let first_line = start.lines().next().unwrap_or_default();
            Ok(Self {
                name: first_line.strip_prefix("# ").map(str::to_owned),
                content: Some(text.to_owned()),
                ..Self::default()
            })
        }
    }

    fn markdown(text: &str) -> Result<Self, Refusal> {
        let mut lines = text.split_inclusive('\n').skip(1);
        let mut is_closed = false;
        let header = lines.by_ref().take_while(|line| {
            is_closed = line.trim_end() == FENCE;
            !is_closed
        });
        let header: String = header.collect();
        if !is_closed {
            return Err(Refusal::invalid(
                "The template's header never ends. Close it with a line of +++.",
            ));
        }
        let file: Self = toml::from_str(&header).map_err(|error| {
            let before = error.span().and_then(|span| header.get(..span.start));
            let line = before.unwrap_or_default().matches('\n').count() + 2;
            malformed("header", &format!("{} at line {line}", error.message()))
        })?;
        if file.content.is_some() {
            return Err(Refusal::invalid(
                "The header has a content field. Move that text below the closing +++.",
            ));
        }
        let content = Some(lines.collect());
        Ok(Self { content, ..file })
    }
}

/// A parser's message can quote the file, at any length.
fn malformed(part: &str, cause: &str) -> Refusal {
    let cause: String = cause
        .chars()
        .filter(|c| !c.is_control())
        .take(200)
        .collect();
    Refusal::invalid(format!(
        "The template's {part} is malformed: {cause}. Correct it, and import it again."
    ))
}
