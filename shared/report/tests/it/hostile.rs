//! Other people's text stays text. The browser tests show the same for the page and the App.

use std::mem::discriminant;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Tag};
use tribunal_core::result::{Body, RunResult};
use tribunal_report::{Terminal, app_html, html, markdown, plain, text};

use crate::samples::Sample;
use crate::{PIPE, SAMPLES, markdown_events, markdown_reading, sample};

fn hostile() -> impl Iterator<Item = &'static Sample> {
    SAMPLES
        .iter()
        .filter(|sample| sample.name.starts_with("hostile"))
}

#[test]
fn plain_strips_controls_and_keeps_languages() {
    assert_eq!(
        plain("a\x1b[2Jb\x07\r\u{9b}\u{202e}c\u{2066}\x7f"),
        "a[2Jbc"
    );
    let kept = "line\n\tשלום\u{200f} می\u{200c}خواهم 👩\u{200d}🔬";
    assert_eq!(plain(kept), kept);
}

#[test]
fn no_format_carries_a_control_character_or_a_forged_line() {
    for Sample {
        name,
        result,
        document,
    } in hostile()
    {
        let mut coloured = text(
            result,
            Terminal {
                colour: true,
                width: Some(40),
                unfolded: true,
            },
        );
        for own in ["0", "1", "2", "1;31", "1;32", "1;33", "1;36"] {
            coloured = coloured.replace(&format!("\x1b[{own}m"), "");
        }
        let page = html(result, document.as_deref()).unwrap();
        assert!(
            !page.contains("<script") && !page.contains("<img"),
            "{name}"
        );
        for output in [text(result, PIPE), coloured, markdown(result)] {
            assert!(output.contains("FORGED"), "{name}");
            assert!(!output.contains("\n✓ FORGED"), "{name}");
            let is_active =
                |c: char| (c.is_control() && c != '\n') || "\u{202e}\u{2028}".contains(c);
            assert!(!output.contains(is_active), "{name}");
        }
    }
}

#[test]
fn markdown_links_only_to_web_sources() {
    let mut links = 0;
    for sample in hostile() {
        for event in markdown_events(&markdown(&sample.result)) {
            match event {
                Event::Start(Tag::Link { dest_url, .. }) => {
                    links += 1;
                    let encoded =
                        "https://example.org/a%29b%28%22%3E%3Cimg%20src=x%3E?q=%5C%60%7C%1B[2J";
                    assert!(
                        &*dest_url == encoded || sample.name == "hostile-text",
                        "{dest_url}"
                    );
                }
                Event::Start(Tag::Image { .. }) | Event::Html(_) | Event::InlineHtml(_) => {
                    panic!("{}: {event:?}", sample.name)
                }
                _ => {}
            }
        }
    }
    assert!(links > 0);
}

#[test]
fn bare_addresses_are_broken_for_renderers_that_link_them() {
    let output = markdown(&saying(
        "See https://a.example, WWW.b.example or c@d.example.",
    ));
    assert!(output.contains(r"https\://a.example, WWW\.b.example or c\@d.example."));
}

#[test]
fn the_app_has_one_script_and_parses_no_markup() {
    let app = app_html();
    assert_eq!(
        (
            app.matches("<script").count(),
            app.matches("</script").count()
        ),
        (1, 1)
    );
    for sink in [
        "innerHTML",
        "outerHTML",
        "insertAdjacentHTML",
        "document.write",
        "unsafe-",
    ] {
        assert!(!app.contains(sink), "{sink}");
    }
}

/// A result with `words` in a paragraph, a list item, a quotation, a link and a table cell.
fn saying(words: &str) -> RunResult {
    let mut result = sample("claim-true").result.clone();
    let Body::Claim(claim) = &mut result.body else {
        panic!()
    };
    (claim.summary, claim.evidence[0].quote) = (words.into(), words.into());
    result.warnings = vec![words.into()];
    result.sources[0].origin.title = words.into();
    result.searches[0].query = words.into();
    result
}

fn structure(markdown: &str) -> Vec<String> {
    let events = markdown_events(markdown).filter(|event| !matches!(event, Event::Text(_)));
    let name = |event| match event {
        Event::Start(tag) => format!("{:?}", tag.to_end()),
        other => format!("{:?}", discriminant(&other)),
    };
    events.map(name).collect()
}

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn markdown_renders_any_punctuation_as_itself(words in "([!-/:-@\\[-`{-~]{1,2}|1|a|é|1\\.|__|---|&lt;){1,4}( [!-~]{1,4}){0,2}") {
        let output = markdown(&saying(&words));
        prop_assert_eq!(structure(&output), structure(&markdown(&saying("plain"))));
        let expected = markdown_reading(&markdown(&saying("PLAIN"))).replace("PLAIN", &words);
        let unsealed = |text: &str| text.rsplit_once("Seal ").unwrap().0.to_owned();
        prop_assert_eq!(unsealed(&markdown_reading(&output)), unsealed(&expected));
    }
}
