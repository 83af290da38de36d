//! Which sources the settings enable. No test here searches.

use tribunal_core::evidence::search::SearchTool;
use tribunal_core::refusal::Refusal;
use tribunal_sources::Sources;

fn build(settings: &[(&str, &str)]) -> Result<Sources, Refusal> {
    Sources::new(&settings.iter().copied().collect())
}

fn names(settings: &[(&str, &str)]) -> String {
    let enabled = build(settings).unwrap().enabled();
    Vec::from_iter(enabled.iter().map(|source| source.name)).join(" ")
}

#[test]
fn with_no_settings_every_tool_has_a_keyless_source() {
    let expected = "tavily wikipedia ecfr legislation courtlistener openalex europepmc crossref arxiv doi openlibrary wayback";
    assert_eq!(names(&[]), expected);
    let sources = build(&[]).unwrap();
    assert!(
        SearchTool::ALL
            .iter()
            .all(|tool| sources.serves(*tool, true))
    );
}

#[test]
fn a_key_enables_its_source_ahead_of_the_keyless_pool() {
    let brave = ("BRAVE_API_KEY", "secret");
    assert!(names(&[brave]).starts_with("brave tavily wikipedia"));
    assert!(names(&[brave, ("TAVILY_API_KEY", "k")]).starts_with("tavily brave"));
    let only = build(&[brave, ("TRIBUNAL_SOURCES", "brave")]).unwrap();
    assert!(only.serves(SearchTool::News, false) && !only.serves(SearchTool::News, true));
    assert!(only.enabled()[0].uses_key && !format!("{only:?}").contains("secret"));
}

#[test]
fn a_list_gives_the_sources_and_their_order() {
    assert_eq!(
        names(&[("TRIBUNAL_SOURCES", "Wikipedia, tavily,wikipedia,")]),
        "wikipedia tavily"
    );
    assert_eq!(
        names(&[("TRIBUNAL_SOURCES", "none"), ("BRAVE_API_KEY", "k")]),
        ""
    );
}

#[test]
fn a_bad_setting_is_refused_with_its_remedy_and_without_a_secret() {
    for (name, value, words) in [
        ("TRIBUNAL_SOURCES", "bing", "Choose from tavily, brave"),
        ("TRIBUNAL_SOURCES", "none,arxiv", "none alone"),
        ("TRIBUNAL_SOURCES", "brave", "needs BRAVE_API_KEY"),
        ("TRIBUNAL_SOURCES", "searxng", "needs TRIBUNAL_SEARXNG_URL"),
        (
            "TRIBUNAL_SEARXNG_URL",
            "search.example:8080",
            "http or https origin",
        ),
        (
            "TRIBUNAL_SEARXNG_URL",
            "https://me:secret@search.example",
            "without a password",
        ),
        ("TAVILY_API_KEY", "secret\nkey", "TAVILY_API_KEY holds"),
        (
            "TRIBUNAL_CONTACT",
            "me@example.org\r\nX: y",
            "TRIBUNAL_CONTACT must",
        ),
        ("TRIBUNAL_ARXIV_PER_MINUTE", "0", "1 or more"),
    ] {
        let message = build(&[(name, value)]).unwrap_err().message;
        assert!(
            message.contains(words) && !message.contains("secret"),
            "{message}"
        );
    }
}
