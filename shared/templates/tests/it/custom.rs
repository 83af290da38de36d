use tribunal_core::refusal::RefusalCode::{InputTooLarge, InvalidInput};
use tribunal_core::review::Seat;
use tribunal_templates::{Agent, Submission, Template};

use crate::{arguments, custom, draft};

#[test]
fn a_draft_gets_defaults_and_its_slots_become_variables() {
    let mut draft = draft("\r\n  Check {concept_name} in {context}.\r\nAgain: {concept_name}\n\n");
    draft.tags = vec!["Health, HIPAA".into(), "health".into(), " ".into()];
    let template = Template::custom("custom-1", draft).unwrap();
    assert_eq!(
        template.content,
        "  Check {concept_name} in {context}.\nAgain: {concept_name}"
    );
    assert_eq!(
        (template.agent_id, &*template.category),
        (Agent::Z, "custom")
    );
    assert_eq!(template.tags, ["health", "hipaa"]);
    let variables: Vec<_> = template
        .variables
        .iter()
        .map(|v| (&*v.name, v.required))
        .collect();
    assert_eq!(variables, [("concept_name", true), ("context", false)]);
}

#[test]
fn a_bad_draft_is_refused_with_its_cause() {
    let with = |change: fn(&mut Submission)| {
        let mut draft = draft("Text.");
        change(&mut draft);
        draft
    };
    let slots: String = (0..51).map(|n| format!("{{v{n}}}")).collect();
    let cases = [
        (draft(" \n"), InvalidInput, "content is blank"),
        (draft("a\x1b[2J"), InvalidInput, "U+001B"),
        (draft("a\u{202e}b"), InvalidInput, "U+202E"),
        (draft(&"a".repeat(262_145)), InputTooLarge, "262,144"),
        (draft(&"\"".repeat(140_000)), InputTooLarge, "exported"),
        (draft(&slots), InputTooLarge, "51 different slots"),
        (with(|d| d.name = " ".into()), InvalidInput, "name is blank"),
        (
            with(|d| d.name = "é".repeat(201)),
            InputTooLarge,
            "name has 201",
        ),
        (
            with(|d| d.agent_id = "Q".into()),
            InvalidInput,
            "agent_id is \"Q\"",
        ),
        (
            with(|d| d.tags = vec!["t".into(); 21]),
            InputTooLarge,
            "tags has 21",
        ),
        (
            with(|d| d.category = Some("c".repeat(65))),
            InputTooLarge,
            "category",
        ),
        (
            with(|d| d.description = Some("d".repeat(1_001))),
            InputTooLarge,
            "description",
        ),
    ];
    for (draft, code, cause) in cases {
        let refusal = Template::custom("custom-1", draft).unwrap_err();
        assert_eq!(refusal.code, code, "{refusal}");
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn an_id_is_plain_and_never_a_built_in_one() {
    for id in ["", "a/b", &"a".repeat(65), "security-api-review"] {
        assert!(Template::custom(id, draft("Text.")).is_err(), "{id}");
        assert!(custom("Text.").with_id(id).is_err(), "{id}");
    }
    assert_eq!(custom("Text.").with_id("mine").unwrap().template_id, "mine");
}

#[test]
fn values_stay_text() {
    let template = custom("{a} and {b}");
    let filled = template.render(&arguments(&[("a", "{b} $1 \\n"), ("b", "<i>{a}</i>")]));
    assert_eq!(filled.unwrap(), "{b} $1 \\n and <i>{a}</i>");
}

#[test]
fn braces_in_code_are_not_slots() {
    let code = r#"{"a": 1} {} {2} { x } {{name}} ${HOME} {é} {open"#;
    let template = custom(code);
    assert_eq!(template.variables, []);
    assert_eq!(template.render(&arguments(&[])).unwrap(), code);
    assert_eq!(template.guidance().text, code);
}

#[test]
fn missing_and_unknown_arguments_are_named() {
    let template = custom("{first} {second} {context}");
    let message = |pairs| template.render(&arguments(pairs)).unwrap_err().message;
    assert!(message(&[("first", " ")]).contains(": first, second."));
    assert!(message(&[("first", "1"), ("second", "2"), ("contxt", "3")]).contains("\"contxt\""));
}

#[test]
fn a_repeated_slot_cannot_multiply_a_value_without_limit() {
    let template = custom(&"{a}".repeat(50_000));
    let refusal = template.render(&arguments(&[("a", &"x".repeat(1_000_000))]));
    assert_eq!(refusal.unwrap_err().code, InputTooLarge);
}

#[test]
fn guidance_points_to_the_concept() {
    let guidance = custom("Does {concept_name} suit {age_group}?").guidance();
    assert_eq!(
        (&*guidance.template_id, guidance.seat),
        ("custom-1", Some(Seat::Z))
    );
    assert_eq!(
        guidance.text,
        "Does [the concept under review] suit \
         [age group: as the description or context states, otherwise unknown]?"
    );
}
