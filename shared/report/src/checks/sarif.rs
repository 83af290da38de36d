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

pub fn sarif(
    artifact: Option<&Artifact>,
    checks: impl Iterator<Item = Check>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let uri = artifact.map(|own| utf8_percent_encode(own.path, IN_A_PATH).to_string());
    let line_starts = artifact.and_then(|own| own.text).map(line_starts);
    let (mut rules, mut is_whole) = (BTreeSet::new(), true);
    write!(
        out,
        r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"results":["#
    )?;
    for check in checks {
        let uri =
            artifact.map(|own| utf8_percent_encode(&check.path(own.path), IN_A_PATH).to_string());
        is_whole &= check.standing != Standing::Unchecked;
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
            write!(out, "{}\n{result}", if rules.is_empty() { "" } else { "," })?;
            rules.insert(note.rule.clone());
        }
    }
    let rule = |id: &String| json!({"id": id, "shortDescription": {"text": id.replace('_', " ")}});
    let tool = json!({"driver": {"name": "Tribunal", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules.iter().map(rule))}});
    // Code scanning takes several files from one tool only when each has a category of its own.
    let category = json!({"id": format!("tribunal/{}/", uri.as_deref().unwrap_or("text"))});
    writeln!(
        out,
        r#"],"tool":{tool},"automationDetails":{category},"columnKind":"unicodeCodePoints","invocations":[{{"executionSuccessful":{is_whole}}}]}}]}}"#
    )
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
