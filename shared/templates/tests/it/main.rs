#![cfg(test)]

mod builtin;
mod custom;
mod exchange;

use std::collections::BTreeMap;

use tribunal_templates::{Submission, Template};

fn draft(content: &str) -> Submission {
    Submission {
        name: "Clinic check".into(),
        agent_id: "z".into(),
        content: content.into(),
        ..Submission::default()
    }
}

fn custom(content: &str) -> Template {
    Template::custom("custom-1", draft(content)).unwrap()
}

fn arguments(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    pairs.iter().map(owned).collect()
}
