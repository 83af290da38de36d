//! Any query or reference, and whatever a search service answers, give bounded documents.
//!
//! The first line is a source's name and the query.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tribunal_core::evidence::search::Query;
use tribunal_core::settings::Settings;
use tribunal_fuzz::{ORIGIN, answering, deadline, headed, today};
use tribunal_sources::{SearchOptions, Sources};

fuzz_target!(|input: &[u8]| {
    let known = "tavily brave searxng wikipedia factcheck ecfr govinfo legislation courtlistener \
                 openalex europepmc crossref arxiv";
    let Some((head, answers)) = headed(input) else {
        return;
    };
    let (name, text) = head.split_once(' ').unwrap_or_default();
    if !known.split(' ').any(|known| known == name) {
        return;
    }
    let mut settings = Settings::from_iter([("TRIBUNAL_SOURCES", name)]);
    let upper = name.to_uppercase();
    settings.set(format!("TRIBUNAL_{upper}_URL"), &*ORIGIN);
    settings.set(format!("{upper}_API_KEY"), "key");
    let sources = Sources::new(&settings).unwrap();
    let tools = &sources.enabled()[0].tools;
    let query = Query {
        tool: tools[text.len() % tools.len()],
        query: text.to_owned(),
    };
    let options = || SearchOptions {
        keyless_only: false,
        as_of: text.ends_with('?').then(today),
        exclude_domains: Vec::new(),
        // Pages are at addresses that the fuzzer chose, and nothing may dial those.
        read_pages: false,
        deadline: deadline(),
    };
    let found = answering(answers, async {
        sources.search(&[query], &options()).await
    });
    let checked = answering(answers, async {
        sources.check_references(text, &options()).await
    });
    for document in found.documents.iter().chain(&checked.documents) {
        assert!((1..=200_000).contains(&document.text().len()));
    }
});
