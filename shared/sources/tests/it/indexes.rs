//! What the indexes are asked about a written reference, and how their replies are read.

use serde_json::json;
use tribunal_core::evidence::search::ReferenceStatus::{
    self, Differs, Found, NotChecked, NotFound,
};
use tribunal_references::{Answers, Bibliography};
use tribunal_sources::LookUps;
use tribunal_text::document::Document;

use crate::fake::*;
use crate::replies::{case, found};

async fn statuses(fake: &Fake, sources: &str, entries: &[&str]) -> Vec<ReferenceStatus> {
    let list = (1..)
        .zip(entries)
        .map(|(n, own): (u8, _)| format!("[{n}] {own}\n\n"));
    let text = format!("References\n\n{}", list.collect::<String>());
    let all = Bibliography::of_list(&Document::plain(&text), &[]).references;
    let look_ups = LookUps {
        wanted: all
            .iter()
            .enumerate()
            .map(|(at, own)| (at, own, false))
            .collect(),
        known: &Answers::new(),
        keeps_abstracts: false,
        patience: None,
    };
    let turn = fake
        .sources(sources)
        .look_up(look_ups, &keyless_unless(sources))
        .await;
    turn.findings.values().map(|own| own.status).collect()
}

fn keyless_unless(sources: &str) -> tribunal_sources::SearchOptions {
    if sources.contains("govinfo") {
        options()
    } else {
        keyless()
    }
}

#[tokio::test]
async fn a_statute_goes_to_the_service_that_holds_it() {
    let entries = [
        "Marine Mammal Protection Act, 16 U.S.C. § 1361 (2018).",
        "16 U.S.C. § 99999.",
        "50 C.F.R. § 18.3 (2024).",
        "50 C.F.R. § 18.999.",
        "Otters Act 2021, s 2.",
        "Beavers Act 2021.",
    ];
    let all = statuses(
        &Fake::start(found).await,
        "govinfo,ecfr,legislation",
        &entries,
    )
    .await;
    assert_eq!(all, [Found, NotFound, Found, NotFound, Found, NotChecked]);
}

#[tokio::test]
async fn a_book_is_asked_for_by_its_isbn_or_by_its_title_and_author() {
    let book = json!({"key": "/works/OL1W", "title": "On otters", "author_name": ["Ann Lutra"],
        "first_publish_year": 1990, "publish_year": [1990, 2021]});
    let fake = Fake::always(ok(json!({"docs": [book]}))).await;
    let entry = "Lutra, Ann. On Otters: A Life in Kelp. Leeds: Mill Press, 2021.";
    let entries = [entry, &format!("{entry} ISBN 0-306-40615-2")];
    assert_eq!(
        statuses(&fake, "openlibrary", &entries).await,
        [Found, Found]
    );
    // The two are asked at once, and either may come first.
    let mut asked = fake.asked();
    asked.sort_by_key(|own| own.parameter("q").is_empty());
    assert_eq!(
        [asked[0].parameter("q"), asked[1].parameter("isbn")],
        ["on otters lutra", "0306406152"]
    );
}

#[tokio::test]
async fn a_preprint_goes_by_any_versions_year_and_by_the_venue_that_took_it() {
    let feed = |comment: &str| {
        ok(format!(
            "<feed><totalResults>1</totalResults><entry><id>http://arxiv.org/abs/1706.00001v7</id>\
             <title>On otters</title><author><name>Ann Lutra</name></author><comment>{comment}</comment>\
             <published>2017-06-12</published><updated>2023-08-02</updated></entry></feed>"
        ))
    };
    let at_meeting = "Lutra, A. (2018). On otters. In International Conference on Learning Representations. arXiv:1706.00001";
    for (comment, entry, expected) in [
        ("", "Lutra, A. (2023). On otters. arXiv:1706.00001", Found),
        ("", "Lutra, A. (2026). On otters. arXiv:1706.00001", Differs),
        (
            "9 pages. Published as a conference paper at ICLR 2018",
            at_meeting,
            Found,
        ),
        ("Submitted to ICLR 2018", at_meeting, NotChecked),
    ] {
        let fake = Fake::always(feed(comment)).await;
        assert_eq!(
            statuses(&fake, "arxiv", &[entry]).await,
            [expected],
            "{comment} {entry}"
        );
    }
}

#[tokio::test]
async fn a_case_is_known_by_its_full_name_and_sought_by_its_parties() {
    let mut own = case();
    own["caseNameFull"] = json!("Ann Lutra and Otter v. Kelp");
    let fake = Fake::always(ok(json!({"results": [own]}))).await;
    let entries = [
        "Lutra v. Kelp, 999 U.S. 12.",
        "Otter v. Kelp, 888 S. Ct. 1.",
    ];
    assert_eq!(
        statuses(&fake, "courtlistener", &entries).await,
        [Found, NotChecked]
    );
    assert_eq!(fake.asked()[2].parameter("q"), "caseName:(otter v kelp)");
}
