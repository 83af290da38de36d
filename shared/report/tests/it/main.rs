#![cfg(test)]

mod content;
mod decisions;
mod findings;
mod hostile;
mod layout;
mod samples;

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use tribunal_core::result::RunResult;
use tribunal_report::{Terminal, html, markdown, text};

use crate::samples::Sample;

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| samples::all().unwrap());

const PIPE: Terminal = Terminal {
    colour: false,
    width: None,
    unfolded: true,
};

fn sample(name: &str) -> &'static Sample {
    SAMPLES.iter().find(|sample| sample.name == name).unwrap()
}

/// What a reader sees of the text, the Markdown and the page, in lower case.
fn readings(result: &RunResult) -> [String; 3] {
    let page = html(result, None).unwrap();
    let body = page.split_once("<body>").unwrap().1;
    let page: Vec<&str> = body
        .split('<')
        .filter_map(|part| Some(part.split_once('>')?.1))
        .collect();
    let readings = [
        text(result, PIPE),
        markdown_reading(&markdown(result)),
        page.join(" "),
    ];
    readings.map(|reading| {
        reading
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase()
    })
}

fn markdown_events(markdown: &str) -> Parser<'_> {
    let extensions = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH
        | Options::ENABLE_GFM;
    Parser::new_ext(markdown, extensions)
}

fn markdown_reading(markdown: &str) -> String {
    let texts = markdown_events(markdown).map(|event| match event {
        Event::Text(text) => text.into_string(),
        _ => " ".to_owned(),
    });
    texts.collect()
}
