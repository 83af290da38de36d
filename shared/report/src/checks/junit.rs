//! Checks as JUnit's XML, with one test case each.

use std::io::{self, Write};

use maud::html;

use super::{Check, Note, Standing};
use crate::safe::line;

/// `checks` is called twice, since the counts come first and the checks may be too many to hold.
pub fn junit<I: Iterator<Item = Check>>(
    suite: &str,
    mut checks: impl FnMut() -> I,
    out: &mut dyn Write,
) -> io::Result<()> {
    let [mut tests, mut failures, mut errors, mut skipped] = [0_usize; 4];
    for check in checks() {
        tests += 1;
        failures += usize::from(check.standing == Standing::Failed);
        errors += usize::from(check.standing == Standing::Unchecked);
        skipped += usize::from(check.standing == Standing::Skipped);
    }
    let suite = xml(suite);
    let name = html! { (suite) }.into_string();
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="Tribunal" {counts}>"#)?;
    writeln!(
        out,
        r#"<testsuite name="{name}" {counts} skipped="{skipped}">"#
    )?;
    for check in checks() {
        let file = xml(&check.path(&suite));
        let Check {
            name,
            line,
            standing,
            notes,
            ..
        } = check;
        let message = |note: &Note| match &note.dismissal {
            Some(why) => xml(&format!("{why} {}", note.message)),
            None => xml(&note.message),
        };
        let messages: Vec<String> = notes.iter().map(message).collect();
        let (first, rule, all) = (
            messages.first(),
            notes.first().map(|note| &note.rule),
            messages.join("\n"),
        );
        let case = html! {
            testcase classname=(suite) name=(xml(&name)) file=[line.map(|_| &file)] line=[line] {
                @match standing {
                    Standing::Passed => {}
                    Standing::Failed => { failure type=[rule] message=[first] { (all) } }
                    Standing::Unchecked => { error type=[rule] message=[first] { (all) } }
                    Standing::Skipped => { skipped message=[first] { @if messages.len() > 1 { (all) } } }
                }
            }
        };
        writeln!(out, "{}", case.into_string())?;
    }
    writeln!(out, "</testsuite>\n</testsuites>")
}

/// XML has no way to write these two, even escaped.
fn xml(text: &str) -> String {
    line(text).replace(['\u{fffe}', '\u{ffff}'], "")
}
