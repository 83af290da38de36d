//! Statutes, regulations and opinions.

use serde_json::json;
use tribunal_core::evidence::search_limit::SearchLimit;

use crate::fake::*;
use crate::replies::{PROVISION, case, found, granule, introduction};

#[tokio::test]
async fn a_cited_regulation_is_asked_for_by_number_and_read_whole() {
    let fake = Fake::start(found).await;
    let sources = fake.sources("ecfr");
    let retrieved = ask(&sources, "What does 50 C.F.R. § 18.3 say?", options()).await;
    let document = &retrieved.documents[0];
    assert_eq!(document.origin.title, "50 CFR § 18.3 Otters.");
    assert_eq!(document.text(), "(a) Otters hold hands.\nPups | 2");
    let asked = fake.asked();
    assert_eq!(asked[0].parameter("hierarchy[section]"), "18.3");
    assert_eq!(asked[0].parameter("date"), "current");
    assert_eq!(asked[1].parameter("section"), "18.3");

    let too_early = ask(&sources, "otters", as_of("2010-01-01")).await;
    assert!(cause(&too_early).contains("before 2017"));
}

#[tokio::test]
async fn the_us_code_is_read_in_the_last_edition_before_as_of_without_its_notes() {
    let fake = Fake::start(|asked| match asked.path.as_str() {
        "/search" => ok(json!({"results": ([2012, 2021, 2018].map(granule))})),
        _ => found(asked),
    })
    .await;
    let text = "Does 16 USC 1361 protect otters?";
    let retrieved = ask(&fake.sources("govinfo"), text, as_of("2020-01-01")).await;
    let [document] = &retrieved.documents[..] else {
        panic!("{retrieved:?}");
    };
    assert_eq!(document.origin.title, "16 U.S.C. § 1361 Otters");
    assert_eq!(document.origin.published.as_deref(), Some("2018-06-01"));
    assert_eq!(document.text(), "Otters hold hands.");
    let sent = "collection:USCODE usctitlenum:16 uscsectionnum:1361 publishdate:range(,2020-01-01)";
    assert_eq!(fake.asked()[0].body["query"], sent);
}

#[tokio::test]
async fn a_named_act_is_found_by_title_and_its_matching_section_read_as_of_the_day() {
    let fake = Fake::start(found).await;
    let text = "Does the Otters Act 2021 regulate rafts?";
    let retrieved = ask(&fake.sources("legislation"), text, as_of("2022-03-04")).await;
    let asked = fake.asked();
    assert_eq!(asked[0].parameter("title"), "Otters Act 2021");
    assert_eq!(asked[2].parameter("text"), "regulate rafts");
    assert_eq!(asked[3].path, "/ukpga/2021/7/section/2/2022-03-04/data.xml");
    let section = &retrieved.documents[0];
    assert_eq!(
        section.origin.title,
        "Otters Act 2021, section 2 (UK) Rafts"
    );
    assert_eq!(
        section.text(),
        "(1) Otters hold hands when— (a) asleep.\n\n(2) Pups are exempt."
    );
    assert_eq!(retrieved.documents[1].text(), "An Act to protect otters.");
}

#[tokio::test]
async fn a_repealed_section_says_so() {
    let fake = Fake::start(|asked| match asked.path.as_str() {
        "/ukpga/2021/7/section/9A/data.xml" => {
            ok(PROVISION.replace("<Body>", "<Body Status=\"Repealed\">"))
        }
        _ => found(asked),
    })
    .await;
    let text = "Section 9A of the Otters Act 2021 is in force";
    let retrieved = ask(&fake.sources("legislation"), text, options()).await;
    let section = &retrieved.documents[0];
    assert!(section.origin.title.contains("section 9A (UK, repealed)"));
    assert!(
        section
            .text()
            .lines()
            .next()
            .unwrap()
            .ends_with("as repealed.")
    );
}

#[tokio::test]
async fn a_dissent_is_not_passed_off_as_the_holding() {
    let fake = Fake::start(found).await;
    let retrieved = ask(&fake.sources("courtlistener"), "otters", options()).await;
    assert_eq!(retrieved.documents[0].text(), "Otters hold hands.");
    assert_eq!(
        retrieved.documents[0].origin.title,
        "Otter v. Kelp, 999 U.S. 12 (Supreme Court)"
    );
    assert!(retrieved.warnings[0].to_string().contains("overruled"));
    assert_eq!(fake.asked()[0].parameter("highlight"), "on");

    let mut only_dissent = case();
    only_dissent["opinions"][1]["snippet"] = json!("");
    let fake = Fake::always(ok(json!({"results": [only_dissent]}))).await;
    let retrieved = ask(&fake.sources("courtlistener"), "otters", options()).await;
    assert!(
        retrieved.documents[0]
            .origin
            .title
            .ends_with("dissenting opinion")
    );
}

#[tokio::test]
async fn a_token_adds_the_top_opinion_and_without_one_the_excerpts_are_called_that() {
    let fake = Fake::start(|asked| match asked.path.as_str() {
        "/api/rest/v4/opinions/1/" => ok(json!({"plain_text": "We\n  affirm.\n\nSo ordered."})),
        _ => found(asked),
    })
    .await;
    let thin = ask(&fake.sources("courtlistener"), "otters", keyless()).await;
    assert!(thin.warnings.contains(&SearchLimit::OpinionsInExcerpts));
    let retrieved = ask(&fake.sources("courtlistener"), "otters", options()).await;
    assert!(
        !retrieved
            .warnings
            .contains(&SearchLimit::OpinionsInExcerpts)
    );
    assert_eq!(
        retrieved.documents[0].text(),
        "Otters hold hands.\nWe affirm.\nSo ordered."
    );
}

#[tokio::test]
async fn a_named_act_is_never_replaced_by_an_instrument_that_bears_its_name() {
    let later = r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>The Otters Act 2021 (Fees) Order 2024</title>
        <id>http://www.legislation.gov.uk/id/uksi/2024/9</id></entry></feed>"#;
    let several = r#"<ul><li><a href="/id/uksi/2024/9">The Otters Act 2021 (Fees) Order 2024</a></li>
        <li><a href="/id/ukpga/2021/7">Otters Act 2021</a></li></ul>"#;
    let fake = Fake::start(
        move |asked| match (asked.path.as_str(), asked.parameter("title")) {
            ("/id", "Otters Act 2021" | "Otters Act") => status(300, several),
            ("/id", _) => status(301, "").header("location", "/legislation/id/uksi/2024/9"),
            ("/uksi/2024/9/introduction/data.xml", _) => {
                ok(introduction("The Sea Otters Act 2021 (Fees) Order 2024"))
            }
            ("/all/data.feed", _) => ok(later),
            _ => found(asked),
        },
    )
    .await;
    let missed = |retrieved: &tribunal_sources::Retrieved| {
        format!("{:?}", retrieved.warnings).contains("CitedNotFound")
    };
    for text in [
        "section 2 of the Otters Act 2021",
        "The Otters Act, section 2",
    ] {
        let retrieved = ask(&fake.sources("legislation"), text, options()).await;
        assert!(
            retrieved.documents[0]
                .origin
                .title
                .starts_with("Otters Act 2021, section 2")
        );
        assert!(!missed(&retrieved));
    }
    let retrieved = ask(
        &fake.sources("legislation"),
        "rafts in the Sea Otters Act 2021",
        options(),
    )
    .await;
    assert!(
        missed(&retrieved)
            && retrieved
                .documents
                .iter()
                .all(|d| !d.origin.title.contains("Order"))
    );
}

#[tokio::test]
async fn a_version_other_than_the_one_asked_for_is_never_cited_under_that_date() {
    let redirecting = async |version: &'static str| {
        let fake = Fake::start(move |asked| match asked.path.as_str() {
            "/ukpga/2021/7/section/2/2022-03-04/data.xml" => status(307, "").header(
                "location",
                &format!("/legislation/ukpga/2021/7/section/2/{version}/data.xml"),
            ),
            _ => found(asked),
        })
        .await;
        let text = "section 2 of the Otters Act 2021";
        ask(&fake.sources("legislation"), text, as_of("2022-03-04")).await
    };
    let original = &redirecting("enacted").await.documents[0];
    assert!(
        original
            .origin
            .url
            .as_ref()
            .unwrap()
            .ends_with("/section/2/enacted")
    );
    assert!(
        original
            .origin
            .title
            .contains("without any later amendment")
    );
    let later = redirecting("2023-02-01").await;
    assert!(
        later
            .documents
            .iter()
            .all(|d| !d.origin.title.contains("section 2"))
    );
    assert!(
        later.warnings[0]
            .to_string()
            .contains("no version of the provision")
    );
}

#[tokio::test]
async fn a_section_of_the_code_that_is_not_found_is_not_silently_replaced() {
    let fake = Fake::start(found).await;
    let retrieved = ask(&fake.sources("govinfo"), "42 U.S.C. 1983", options()).await;
    let source = "govinfo".to_owned();
    assert!(
        retrieved
            .warnings
            .contains(&SearchLimit::CitedNotFound { source })
    );
}
