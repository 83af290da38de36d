use textwrap::core::display_width;
use tribunal_core::result::Body;
use tribunal_report::{RenderError, Terminal, html, text};

use crate::{PIPE, SAMPLES, sample};

#[test]
fn a_piped_verdict_reads_like_this() {
    let expected = "\
✓ TRUE  judge's confidence 92%
  The main span of Harwick Bridge is 412 metres long.
  ✓ Passed

  The bridge's history gives the same length.

Evidence
  ✓ Supports  “Its main span is 412 metres long.”
    [S1] Harwick Bridge: a short history (published 2024-03-18)
      https://history.example.org/harwick-bridge
";
    let output = text(&sample("claim-true").result, PIPE);
    assert!(output.starts_with(expected), "{output}");
}

#[test]
fn wrapping_fits_the_width_and_loses_nothing() {
    let mut wide = sample("claim-true").result.clone();
    wide.warnings.push("橋は一九三二年に開通した。".repeat(12));
    for result in SAMPLES.iter().map(|sample| &sample.result).chain([&wide]) {
        let piped = text(result, PIPE);
        let unsealed = piped.rsplit_once("Seal ").unwrap().0;
        let unwrapped: String = unsealed.split_whitespace().collect();
        for (width, colour) in [(0, false), (30, true), (60, false), (80, true)] {
            let output = text(
                result,
                Terminal {
                    colour,
                    width: Some(width),
                    unfolded: true,
                },
            );
            assert_eq!(output.contains('\x1b'), colour);
            for line in output.lines().filter(|line| !line.contains("https://")) {
                assert!(display_width(line) <= width.max(24), "{width}: {line}");
            }
            if width == 60 {
                assert_eq!(output.split_whitespace().collect::<String>(), unwrapped);
            }
        }
    }
}

#[test]
fn marks_count_characters_and_the_gravest_wins_an_overlap() {
    let sample = sample("document");
    let page = html(&sample.result, sample.document.as_deref()).unwrap();
    assert!(page.contains(
        "estuary. <mark class=\"bad\">The bridge opened in </mark>\
         <mark class=\"bad wrong\">1925</mark><mark class=\"bad\">, and </mark>\
         <mark class=\"bad\">its main span is 412 metres long.</mark><a class=\"tag bad\""
    ));
    assert!(page.contains("café. <mark class=\"mixed\">Crossing has been free since 1998.</mark>"));
}

#[test]
fn another_text_is_never_marked() {
    let sample = sample("document");
    let document = sample.document.as_deref().unwrap();
    for other in [
        "",
        &document.replace("1925", "1932"),
        &format!("Preface. {document}"),
    ] {
        let error = html(&sample.result, Some(other)).unwrap_err();
        assert!(matches!(error, RenderError::DocumentMismatch { .. }));
    }
}

#[test]
fn a_cut_passage_still_finds_its_place() {
    let sample = sample("document");
    let mut result = sample.result.clone();
    let Body::Document(verdicts) = &mut result.body else {
        panic!()
    };
    verdicts.claims[0].place.passage = "The bridge opened in 1925, a… [cut]".into();
    let document = sample.document.as_deref();
    assert_eq!(html(&result, document), html(&sample.result, document));
}

#[test]
fn any_placing_of_claims_keeps_all_the_text_and_every_card() {
    let document = format!("{}\n\n{}", "é word ".repeat(300), "🌉 more ".repeat(20));
    let characters: Vec<char> = document.chars().collect();
    let length = characters.len();
    let placings = [
        [(0, length), (0, length), (5, 9), (length - 1, length)],
        [(2_000, 2_110), (700, 720), (710, 730), (0, 1)],
        [(0, 0), (length, length), (2_100, 2_102), (1_000, 1_000)],
    ];
    for placing in placings {
        let mut result = sample("document").result.clone();
        let Body::Document(verdicts) = &mut result.body else {
            panic!()
        };
        for (claim, (start, end)) in verdicts.claims.iter_mut().zip(placing) {
            (claim.place.start, claim.place.end) = (start, end);
            claim.place.passage = characters[start..end].iter().collect();
        }
        let page = html(&result, Some(&document)).unwrap();
        assert_eq!(page.matches("<article").count(), 4);
        assert_eq!(
            (page.matches('é').count(), page.matches('🌉').count()),
            (300, 20)
        );
    }
}

#[test]
fn a_text_runs_the_way_that_most_of_its_letters_do() {
    let mut result = sample("claim-false").result.clone();
    assert!(!html(&result, None).unwrap().contains("\" dir="));
    let Body::Claim(verdict) = &mut result.body else {
        panic!()
    };
    verdict.claim = "NASA أطلقت المركبة إلى القمر".into();
    assert!(
        html(&result, None)
            .unwrap()
            .contains("<p class=\"subject\" dir=\"rtl\">NASA")
    );
}
