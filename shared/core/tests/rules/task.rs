use tribunal_core::refusal::RefusalCode::{self, InputTooLarge, InvalidInput};
use tribunal_core::task::{CallerDocument, Concept, ReviewOptions, Task, VerifyOptions};

fn claim(text: &str, change: impl FnOnce(&mut VerifyOptions)) -> Task {
    let mut options = VerifyOptions::default();
    change(&mut options);
    let claim = text.to_owned();
    Task::Claim { claim, options }
}

fn document(characters: usize, max_claims: usize) -> Task {
    Task::Document {
        text: "é".repeat(characters),
        max_claims,
        options: VerifyOptions::default(),
    }
}

fn concept([name, description, context, prior]: [usize; 4]) -> Task {
    Task::Review {
        concept: Concept {
            name: "é".repeat(name),
            description: "é".repeat(description),
            context: Some("é".repeat(context)),
            prior_reasoning: Some("é".repeat(prior)),
        },
        seat: None,
        options: ReviewOptions::default(),
    }
}

fn evidence(count: usize, bytes: usize) -> Task {
    let text = "a".repeat(bytes);
    let one = CallerDocument {
        text,
        ..CallerDocument::default()
    };
    claim("A claim.", |options| options.documents = vec![one; count])
}

#[test]
fn input_at_a_limit_passes_unchanged() {
    for task in [
        claim(&"é".repeat(2_000), |_| {}),
        claim("  a < b && c\n\tindented ", |_| {}),
        document(2_000_000, 10_000),
        concept([200, 30_000, 30_000, 30_000]),
        evidence(5_000, 1),
        evidence(2, 1024 * 1024),
    ] {
        assert_eq!(task.clone().checked(), Ok(task));
    }
}

#[test]
fn input_past_a_limit_or_blank_is_refused_by_name() {
    let bad_domain = |options: &mut VerifyOptions| options.exclude_domains = vec!["reddit".into()];
    let cases: [(Task, RefusalCode, &str); 14] = [
        (
            claim(" \n\u{200b}", |_| {}),
            InvalidInput,
            "claim_text is blank",
        ),
        (
            claim(&"é".repeat(2_001), |_| {}),
            InputTooLarge,
            "limit is 2,000",
        ),
        (
            claim("A claim.", bad_domain),
            InvalidInput,
            "exclude_domains[0]",
        ),
        (document(2_000_001, 1), InputTooLarge, "limit is 2,000,000"),
        (document(1, 10_001), InputTooLarge, "from 1 to 10000"),
        (document(1, 0), InvalidInput, "max_claims is 0"),
        (concept([0, 1, 0, 0]), InvalidInput, "concept_name is blank"),
        (
            concept([201, 1, 0, 0]),
            InputTooLarge,
            "concept_name has 201",
        ),
        (
            concept([1, 30_001, 0, 0]),
            InputTooLarge,
            "concept_description has",
        ),
        (concept([1, 1, 30_001, 0]), InputTooLarge, "context has"),
        (
            concept([1, 1, 0, 30_001]),
            InputTooLarge,
            "prior_reasoning has",
        ),
        (evidence(1, 0), InvalidInput, "documents[0].text is blank"),
        (evidence(5_001, 1), InputTooLarge, "limit is 5,000"),
        (
            evidence(1, 2 * 1024 * 1024 + 1),
            InputTooLarge,
            "limit is 2,097,152",
        ),
    ];
    for (task, code, words) in cases {
        let refusal = task.checked().unwrap_err();
        assert_eq!(refusal.code, code, "{refusal}");
        assert!(refusal.message.contains(words), "{refusal}");
    }
}
