//! Checks as SARIF 2.1.0, which code scanning shows on the lines of a pull request.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tribunal_core::result::Change;

use super::{Check, Note, Standing};
use crate::safe::line;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// The file that was checked.
pub struct Artifact<'a> {
    /// With forward slashes, from the repository's root.
    pub path: &'a str,
    /// For a text file, whose problems then get columns.
    pub text: Option<&'a str>,
}

/// One run, however many files it is about: an upload may hold only twenty.
pub struct Sarif<'a> {
    out: &'a mut dyn Write,
    rules: BTreeSet<String>,
    gave_something: bool,
}

/// The log of one file, in a category of its own, so that code scanning takes several from one job.
pub fn sarif(
    artifact: Option<&Artifact>,
    checks: impl Iterator<Item = Check>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut log = Sarif::begin(out)?;
    log.add(artifact, checks)?;
    let name = utf8_percent_encode(artifact.map_or("text", |own| own.path), IN_A_PATH);
    log.end(Some(format!("tribunal/{name}/")))
}

impl<'a> Sarif<'a> {
    pub fn begin(out: &'a mut dyn Write) -> io::Result<Self> {
        write!(
            out,
            r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#
        )?;
        Ok(Self {
            out,
            rules: BTreeSet::new(),
            gave_something: false,
        })
    }

    pub fn add(
        &mut self,
        artifact: Option<&Artifact>,
        checks: impl Iterator<Item = Check>,
    ) -> io::Result<()> {
        let line_starts = artifact.and_then(|own| own.text).map(line_starts);
        for check in checks {
            let uri = artifact
                .map(|own| utf8_percent_encode(&check.path(own.path), IN_A_PATH).to_string());
            self.gave_something |= check.standing != Standing::Unchecked;
            for note in &check.notes {
                let mut result = result(note);
                if let Some(uri) = &uri {
                    let region = region(&check, note, line_starts.as_deref());
                    if let Some(edit) = note.edit.as_ref().filter(|_| line_starts.is_some()) {
                        let replacement =
                            json!({"deletedRegion": region, "insertedContent": {"text": edit.new}});
                        result["fixes"] = json!([{"artifactChanges": [{"artifactLocation": {"uri": uri}, "replacements": [replacement]}]}]);
                    }
                    result["locations"] = json!([{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}]);
                }
                let comma = if self.rules.is_empty() { "" } else { "," };
                write!(self.out, "{comma}\n{result}")?;
                self.rules.insert(note.rule.clone());
            }
        }
        Ok(())
    }

    /// Without a `category`, the upload chooses one.
    pub fn end(self, category: Option<String>) -> io::Result<()> {
        let rule =
            |id: &String| json!({"id": id, "shortDescription": {"text": id.replace('_', " ")}});
        let tool = json!({"driver": {"name": "Tribunal", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(self.rules.iter().map(rule))}});
        write!(self.out, r#"],"tool":{tool},"#)?;
        if let Some(id) = category {
            write!(self.out, r#""automationDetails":{},"#, json!({"id": id}))?;
        }
        // Code scanning drops every result of a run that failed. What was not checked is a result.
        let invocation = json!({"executionSuccessful": self.gave_something});
        writeln!(
            self.out,
            r#""columnKind":"unicodeCodePoints","invocations":[{invocation}]}}]}}"#
        )
    }
}

fn result(note: &Note) -> Value {
    // Brackets would make a link of it, and braces a placeholder.
    let mut text = String::new();
    for character in line(&note.message).chars() {
        match character {
            '[' | ']' | '\\' => text.extend(['\\', character]),
            '{' | '}' => text.extend([character; 2]),
            _ => text.push(character),
        }
    }
    let mut result = json!({"ruleId": note.rule, "level": note.level, "message": {"text": text}});
    if let Some(id) = &note.id {
        result["partialFingerprints"] = json!({"finding/v1": id});
    }
    if let Some(why) = &note.dismissal {
        // Not every reader knows a suppression, and none should raise an alarm for this.
        result["level"] = json!("note");
        result["suppressions"] =
            json!([{"kind": "external", "status": "accepted", "justification": line(why)}]);
    }
    if let Some(change) = note.change {
        result["baselineState"] = json!(if change == Change::New {
            "new"
        } else {
            "unchanged"
        });
    }
    result
}

/// Code scanning shows nothing that has no line, so what has none goes on the first.
fn region(check: &Check, note: &Note, line_starts: Option<&[usize]>) -> Value {
    let Some((span, starts)) = note.span.as_ref().zip(line_starts) else {
        return json!({"startLine": check.line.unwrap_or(1)});
    };
    let [(first, from), (last, to)] = [span.start, span.end].map(|at| {
        let line = starts.partition_point(|start| *start <= at);
        (line, at - starts[line - 1] + 1)
    });
    json!({"startLine": first, "startColumn": from, "endLine": last, "endColumn": to})
}

/// In characters.
fn line_starts(text: &str) -> Vec<usize> {
    let later = text
        .chars()
        .zip(1..)
        .filter(|(own, _)| *own == '\n')
        .map(|(_, next)| next);
    [0].into_iter().chain(later).collect()
}
