use std::collections::BTreeSet;

use serde_json::json;
use tribunal_core::review::Seat;
use tribunal_templates::{Filter, Format, builtin, find_builtin, statistics};

use crate::{arguments, custom};

const CONTRACT: [(&str, &str, &str); 6] = [
    (
        "startup",
        "X",
        "startup-concept-validation startup-quick-assessment startup-pivot-analysis",
    ),
    (
        "market",
        "X",
        "market-opportunity-analysis competitive-landscape-analysis market-entry-strategy",
    ),
    (
        "ethics",
        "Z",
        "ethics-comprehensive-review ethics-ai-specific-review ethics-privacy-assessment",
    ),
    (
        "security",
        "CS",
        "security-comprehensive-audit security-api-review security-threat-modeling",
    ),
    (
        "technical",
        "CS",
        "technical-architecture-review technical-code-review technical-database-review",
    ),
    (
        "synthesis",
        "all",
        "trinity-synthesis-standard trinity-conflict-resolution trinity-executive-summary trinity-iteration-feedback",
    ),
];

#[test]
fn the_catalogue_is_the_contracts() {
    for (category, agent, ids) in CONTRACT {
        for id in ids.split(' ') {
            let template = find_builtin(id).unwrap_or_else(|| panic!("{id} did not load"));
            assert_eq!(template.category, category);
            assert_eq!(json!(template)["agent_id"], agent);
            assert_eq!(template.guidance().seat, Seat::named(agent));
        }
    }
    assert_eq!(builtin().len(), 19);
}

#[test]
fn every_file_is_loaded_and_is_its_own_export() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/builtin")).unwrap() {
        let path = entry.unwrap().path();
        let template = find_builtin(path.file_stem().unwrap().to_str().unwrap()).unwrap();
        let file = std::fs::read_to_string(&path)
            .unwrap()
            .replace("\r\n", "\n");
        assert_eq!(template.export(Format::Markdown), file);
    }
}

#[test]
fn guidance_is_short_and_sets_no_format_or_scale() {
    for template in builtin() {
        let (id, text) = (&template.template_id, template.guidance().text);
        let words = text.split_whitespace().count();
        assert!((250..=400).contains(&words), "{id} has {words} words");
        assert!(text.contains("[the concept under review]"), "{id}");
        for banned in [
            "{",
            "json",
            "markdown",
            "score",
            "out of 10",
            "veto",
            "respond with",
        ] {
            assert!(!text.to_lowercase().contains(banned), "{id}: {banned}");
        }
    }
}

#[test]
fn no_two_templates_share_a_line_of_advice() {
    let mut seen = BTreeSet::new();
    for line in builtin().iter().flat_map(|t| t.content.lines()) {
        assert!(
            line.is_empty() || line.contains('{') || seen.insert(line),
            "{line}"
        );
    }
}

#[test]
fn a_name_and_a_description_fill_any_of_them() {
    let given = arguments(&[
        ("concept_name", "Kiln"),
        ("concept_description", "Fires pots."),
    ]);
    for template in builtin() {
        let prompt = template.render(&given).unwrap();
        assert!(prompt.contains("- Concept: Kiln\n- Description: Fires pots.\n"));
        assert!(prompt.contains("(not given)") && !prompt.contains('{'));
    }
}

#[test]
fn filters_combine() {
    let count = |agent, category, tags: &[&str]| {
        let tags: Vec<String> = tags.iter().map(|tag| tag.to_string()).collect();
        let filter = Filter::new(agent, category, &tags).unwrap();
        builtin().iter().filter(|t| filter.matches(t)).count()
    };
    assert_eq!(count(Some(""), Some(" "), &[""]), 19);
    assert_eq!(count(Some("z"), None, &[]), 3 + 4);
    assert_eq!(count(Some("all"), None, &[]), 4);
    assert_eq!(count(Some("CS"), Some("Technical"), &[]), 3);
    assert_eq!(count(Some("X"), Some("security"), &[]), 0);
    assert_eq!(count(None, None, &["owasp"]), 2);
    assert_eq!(count(None, None, &["OWASP, api"]), 1);
    let refusal = Filter::new(Some("Y"), None, &[]).unwrap_err();
    assert!(refusal.message.contains("X, Z, CS or all"));
}

#[test]
fn statistics_count_custom_templates_too() {
    let counts = json!(statistics(&[custom("Look at consent.")]));
    assert_eq!(counts["total_templates"], 20);
    assert_eq!(counts["builtin_templates"], 19);
    assert_eq!(counts["custom_templates"], 1);
    assert_eq!(
        counts["templates_by_agent"],
        json!({"X": 6, "Z": 4, "CS": 6, "all": 4})
    );
    assert_eq!(counts["templates_by_category"]["custom"], 1);
}
