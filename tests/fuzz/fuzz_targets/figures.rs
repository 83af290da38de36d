//! A figure lies within its text, can be written anew, and is tied out without a panic. The first
//! line is a claim, and the rest is its source.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tribunal_figures::{Claim, Excerpt, Facts, Proposal, Spot, inconsistencies, tie_out};
use tribunal_text::document::TableHead;
use tribunal_text::figures;

fuzz_target!(|input: &[u8]| {
    let all = &*String::from_utf8_lossy(input);
    let (text, source) = all.split_once('\n').unwrap_or((all, ""));
    let figures = figures::read(text);
    for own in &figures.quantities {
        assert!(own.bytes.start <= own.digits.start && own.digits.end <= own.bytes.end);
        own.with_number(text, own.amount.rewritten(-own.amount.value()).number);
    }
    assert!(
        figures
            .placings
            .iter()
            .all(|own| text.get(own.bytes.clone()).is_some())
    );

    let sentences = Vec::from_iter(source.lines().map(str::to_owned));
    let head = source.starts_with('|').then(|| TableHead {
        caption: None,
        columns: sentences.first().cloned(),
    });
    let facts = Facts::read(&sentences, head.as_ref(), &[]);
    let excerpts = [Excerpt {
        facts: &facts,
        sentences: &sentences,
        head: head.as_ref(),
        title: "",
        document: 0,
        is_supplied: true,
        follows: true,
        is_last: true,
    }];
    let spot = |sentence| Spot {
        excerpt: 0,
        sentence,
        cell: None,
    };
    let cited = Vec::from_iter((0..sentences.len()).map(spot));
    let (answer, question) = text
        .split_once('?')
        .map_or((text, None), |own| (own.1, Some(own.0)));
    let claim = Claim {
        text: answer,
        figures: &figures::read(answer),
        question,
        under: &[],
        before: &[],
    };
    let proposal = Proposal {
        words: answer.to_owned(),
        formula: sentences.last().cloned().unwrap_or_default(),
        sentences: Vec::new(),
    };
    for tie in tie_out(&claim, &excerpts, &cited, &[proposal]).ties {
        assert!(answer.get(tie.words).is_some());
        assert!(
            tie.faults
                .into_iter()
                .all(|own| answer.get(own.words).is_some())
        );
    }
    inconsistencies(&excerpts, &[(spot(0), claim)]);
});
