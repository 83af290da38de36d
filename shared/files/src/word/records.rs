//! The records that reference managers embed with each citation.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use roxmltree::Node;
use serde_json::Value;
use tribunal_text::document::{Form, Work, year_in};

use crate::package::{Links, Package};
use crate::xml::{self, Element};

const MENDELEY_TAG: &str = "MENDELEY_CITATION_v3_";

/// Word's own sources, by their tags. One that cannot be read leaves only its visible text to go by.
#[derive(Default)]
pub(super) struct Sources(HashMap<String, Work>);

impl Sources {
    pub fn new(package: &Package<'_>, links: &Links) -> Self {
        let mut all = HashMap::new();
        let parts = links.values().filter(|link| link.kind == "customXml");
        for text in parts.filter_map(|link| package.text(&link.target).ok()) {
            let tree = xml::parse(&text, "");
            let sources = tree.iter().flat_map(|own| own.root_element().parts());
            all.extend(sources.map(|own| (text_at(own, &["Tag"]), of_word(own))));
        }
        Self(all)
    }

    /// The works that a field cites. `data` is what EndNote keeps beside a long instruction.
    pub fn in_field(&self, instruction: &str, data: &str) -> Vec<Work> {
        let words = Vec::from_iter(instruction.split_whitespace());
        let from = |mark: char| instruction.find(mark).map_or("", |at| &instruction[at..]);
        match words[..] {
            ["CITATION", ..] => {
                let tags = words
                    .windows(2)
                    .filter(|pair| matches!(pair[0], "CITATION" | "\\m"));
                tags.filter_map(|pair| self.0.get(pair[1]))
                    .cloned()
                    .collect()
            }
            ["ADDIN", "EN.CITE"] => of_endnote(&decoded(data)),
            ["ADDIN", "EN.CITE", ..] => of_endnote(from('<')),
            ["ADDIN", "CSL_CITATION" | "ZOTERO_ITEM", ..] => of_csl(from('{')),
            _ => Vec::new(),
        }
    }
}

/// The works that a content control with this tag cites.
pub(super) fn in_control(tag: &str) -> Vec<Work> {
    of_csl(
        &tag.strip_prefix(MENDELEY_TAG)
            .map(decoded)
            .unwrap_or_default(),
    )
}

fn decoded(base64: &str) -> String {
    let bytes = BASE64_STANDARD.decode(base64.replace(char::is_whitespace, ""));
    String::from_utf8_lossy(&bytes.unwrap_or_default()).replace('\0', "")
}

fn of_csl(json: &str) -> Vec<Work> {
    // Zotero may put a random word after it.
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
    let citation = values.next().and_then(Result::ok).unwrap_or_default();
    let text = |value: &Value| match value {
        Value::Number(number) => number.to_string(),
        _ => value.as_str().unwrap_or_default().to_owned(),
    };
    let name = |own: &Value| {
        let family = ["non-dropping-particle", "family", "literal"].map(|part| text(&own[part]));
        named(family.join(" ").trim(), &text(&own["given"]))
    };
    let work = |item: &Value| Work {
        form: Form::named(&text(&item["type"])),
        title: tribunal_documents::excerpt_to_text(&text(&item["title"])),
        authors: item["author"]
            .as_array()
            .into_iter()
            .flatten()
            .map(name)
            .collect(),
        has_more_authors: false,
        year: year_in(&text(&item["issued"]["date-parts"][0][0])),
        venue: text(&item["container-title"]),
        volume: text(&item["volume"]),
        issue: text(&item["issue"]),
        pages: text(&item["page"]),
        publisher: text(&item["publisher"]),
        doi: text(&item["DOI"]),
    };
    let items = citation["citationItems"].as_array().into_iter().flatten();
    items
        .filter_map(|own| own.get("itemData"))
        .map(work)
        .collect()
}

fn of_endnote(text: &str) -> Vec<Work> {
    let work = |own: Node<'_, '_>| {
        let authors = own.at(&["contributors", "authors"]).into_iter();
        let kind = own.part("ref-type").and_then(|own| own.get("name"));
        Work {
            form: Form::named(kind.unwrap_or_default()),
            title: text_at(own, &["titles", "title"]),
            authors: (authors
                .flat_map(Element::parts)
                .map(|own| text_at(own, &[])))
            .collect(),
            has_more_authors: false,
            year: year_in(&text_at(own, &["dates", "year"])),
            venue: text_at(own, &["titles", "secondary-title"]),
            volume: text_at(own, &["volume"]),
            issue: text_at(own, &["number"]),
            pages: text_at(own, &["pages"]),
            publisher: text_at(own, &["publisher"]),
            doi: text_at(own, &["electronic-resource-num"]),
        }
    };
    let tree = xml::parse(text.trim(), "");
    let cites = tree.iter().flat_map(|own| own.root_element().parts());
    cites
        .filter_map(|own| own.part("record"))
        .map(work)
        .collect()
}

fn of_word(source: Node<'_, '_>) -> Work {
    let text = |name: &str| text_at(source, &[name]);
    let people = source.at(&["Author", "Author", "NameList"]).into_iter();
    let name = |own| named(&text_at(own, &["Last"]), &text_at(own, &["First"]));
    let body =
        Some(text_at(source, &["Author", "Author", "Corporate"])).filter(|own| !own.is_empty());
    let venues = [
        "JournalName",
        "PeriodicalTitle",
        "ConferenceName",
        "BookTitle",
    ]
    .map(text);
    Work {
        form: Form::named(&text("SourceType")),
        title: text("Title"),
        authors: people
            .flat_map(Element::parts)
            .map(name)
            .chain(body)
            .collect(),
        has_more_authors: false,
        year: year_in(&text("Year")),
        venue: venues
            .into_iter()
            .find(|own| !own.is_empty())
            .unwrap_or_default(),
        volume: text("Volume"),
        issue: text("Issue"),
        pages: text("Pages"),
        publisher: text("Publisher"),
        doi: text("DOI"),
    }
}

fn named(family: &str, given: &str) -> String {
    format!("{family}, {given}")
        .trim_matches([',', ' '])
        .to_owned()
}

fn text_at(node: Node<'_, '_>, path: &[&str]) -> String {
    let inside = node.at(path).into_iter().flat_map(|own| own.descendants());
    let texts = inside.filter(Node::is_text).filter_map(|own| own.text());
    texts.collect::<String>().trim().to_owned()
}
