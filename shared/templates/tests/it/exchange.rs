use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tribunal_templates::{Agent, Format, Submission, Template, builtin, import};

use crate::custom;

fn assert_comes_back(template: &Template) {
    for format in [Format::Markdown, Format::Json] {
        let file = template.export(format);
        let from_windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
        for (file, validate) in [(&file, true), (&file, false), (&from_windows, true)] {
            assert_eq!(
                import(file.as_bytes(), validate).as_ref(),
                Ok(template),
                "{file}"
            );
        }
    }
}

/// Text made of whatever could confuse either format.
fn awkward(pieces: usize) -> impl Strategy<Value = String> {
    let syntax = [
        "+++",
        "\n+++\n",
        "---",
        "\n",
        "\r\n",
        "\r",
        "\t",
        " ",
        "\"",
        "'",
        "'''",
        "\"\"\"",
        "\\",
        "{",
        "}",
        "{a}",
        "{b__c_}",
        "{context}",
        "#",
        ",",
        "=",
        "\u{feff}",
        "\u{2028}",
        "İ",
        "Σ",
        "😀",
    ];
    let piece = prop_oneof![
        3 => prop::sample::select(syntax.to_vec()).prop_map(str::to_owned),
        1 => "[a-zA-Z0-9é]{1,3}",
    ];
    prop::collection::vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_export_imports_unchanged(
        (name, content) in (awkward(8), awkward(30)),
        (category, description, version) in (awkward(5), awkward(12), awkward(4)),
        tags in prop::collection::vec(awkward(4), 0..4),
        agent in prop::sample::select(Agent::ALL.to_vec()),
    ) {
        let draft = Submission {
            name: name + "n",
            agent_id: agent.to_string(),
            content: content.clone() + "c" + &content,
            category: Some(category),
            description: Some(description),
            version: Some(version),
            tags,
            variables: Vec::new(),
        };
        assert_comes_back(&Template::custom("custom-1", draft).unwrap());
    }

    #[test]
    fn whatever_imports_also_exports(file in awkward(30)) {
        match import(file.as_bytes(), false) {
            Ok(template) => assert_comes_back(&template),
            Err(refusal) => prop_assert!(refusal.message.ends_with('.')),
        }
    }
}

#[test]
fn built_in_and_very_large_templates_come_back() {
    builtin().iter().for_each(assert_comes_back);
    assert_comes_back(&custom(&"a".repeat(261_000)));
}

#[test]
fn a_malformed_file_is_refused_whatever_validate_says() {
    let nested = format!("{{\"a\": {}", "[".repeat(100_000));
    let nested_header = format!("+++\na = {}\n+++\nText", "[".repeat(100_000));
    let cases: [(&[u8], &str); 10] = [
        (b"\xff\xfe{\0", "not UTF-8"),
        (&[b'a'; 262_145], "262,144"),
        (b"<!DOCTYPE html><p>Sign in", "raw file"),
        (br#"{"name": "A", "#, "JSON is malformed"),
        (nested.as_bytes(), "JSON is malformed"),
        (nested_header.as_bytes(), "header is malformed"),
        (br#"{"name": "A", "agent_id": "X"}"#, "content is blank"),
        (b"+++\nname = \"A\"\nText", "never ends"),
        (b"+++\nname = \"A\"\nagent_id = X\n+++\nText", "at line 3"),
        (b"+++\ncontent = \"A\"\n+++\nText", "below the closing"),
    ];
    for (file, cause) in cases {
        for validate in [true, false] {
            let refusal = import(file, validate).unwrap_err();
            assert!(refusal.message.contains(cause), "{refusal}");
        }
    }
}

#[test]
fn validation_refuses_what_a_lenient_import_mends() {
    let json =
        |rest| format!(r#"{{"name": "A", "agent_id": "X", "content": "{{a}} {{b}}", {rest}}}"#);
    let cases = [
        (json(r#""tgas": []"#), "no field \"tgas\""),
        (json(r#""variables": [{"name": "a"}]"#), "slot {b}"),
        (json(r#""variables": [{"name": "c"}]"#), "\"c\" has no slot"),
        (
            json(r#""variables": [{"name": "a"}, {"name": "a"}]"#),
            "twice",
        ),
        (
            r#"{"name": "A", "content": "{a} {b}"}"#.into(),
            "no agent_id",
        ),
        ("# A\n\n{a} {b}".into(), "neither JSON nor Markdown"),
    ];
    for (file, cause) in cases {
        let refusal = import(file.as_bytes(), true).unwrap_err();
        assert!(refusal.message.contains(cause), "{refusal}");
        let template = import(file.as_bytes(), false).unwrap();
        let names: Vec<&str> = template.variables.iter().map(|v| &*v.name).collect();
        assert_eq!((&*template.name, names), ("A", vec!["a", "b"]));
    }
}

#[test]
fn formats_are_named_as_the_tool_names_them() {
    assert_eq!(Format::named(" MD"), Ok(Format::Markdown));
    assert_eq!(
        Format::named("json").unwrap().content_type(),
        "application/json"
    );
    assert!(
        Format::named("yaml")
            .unwrap_err()
            .message
            .contains("markdown, md or json")
    );
}
