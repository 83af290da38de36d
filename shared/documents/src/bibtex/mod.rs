//! BibTeX and BibLaTeX. Each entry is parsed by itself, so that a broken one costs only itself.

pub(crate) mod corrected;

use std::collections::HashMap;
use std::ops::Range;

use biblatex::{Bibliography, ChunksExt, Entry, Person, RawBibliography, RawChunk};
use tribunal_text::document::{Builder, Form, Kind, Label, Prose, Work, write_plain, year_in};
use tribunal_text::wording::single_spaced;

use crate::{entry, excerpt_to_text};

/// The others, such as `abstract`, are where stray characters break a parser.
const FIELDS: &str = "title subtitle author year date journal journaltitle booktitle doi url \
    eprint eprinttype archiveprefix pmid note howpublished file crossref volume number pages publisher isbn";
/// They set their words apart, and are no words themselves.
const STYLES: [&str; 5] = [
    "\\mkbibquote",
    "\\mkbibemph",
    "\\mkbibitalic",
    "\\mkbibbold",
    "\\enquote",
];
const PARENT: &str = "parent";
const LONGEST_SHOWN: usize = 400;
const LONGEST_ABBREVIATION: usize = 1_000;

pub(crate) fn has_entry(text: &str) -> bool {
    text.lines().any(|line| opening(line).is_some())
}

pub(crate) fn write(builder: &mut Builder<'_>, text: &str) {
    let parts = parts(text);
    let of_kind = |part: &Range<usize>| opening(&text[part.clone()]).map(|(kind, _)| kind);
    let mut abbreviations = HashMap::new();
    for part in parts
        .iter()
        .filter(|p| of_kind(p).as_deref() == Some("string"))
    {
        learn(&text[part.clone()], &mut abbreviations);
    }
    let parsed = |part: &Range<usize>| parse(&text[part.clone()], &abbreviations);
    let entries: Vec<Option<Entry>> = parts.iter().map(parsed).collect();
    let keyed = entries.iter().flatten().map(|one| (&*one.key, one));
    let by_key: HashMap<&str, &Entry> = keyed.collect();
    for (part, own) in parts.into_iter().zip(&entries) {
        match (own, opening(&text[part.clone()])) {
            _ if builder.is_full() => return,
            (Some(own), _) => {
                let parent = by_key.get(&*field(own, PARENT)).copied();
                entry::write(
                    builder,
                    (&own.key, part),
                    work(own, parent),
                    &addresses(own),
                );
            }
            (None, Some((kind, _))) if matches!(&*kind, "string" | "comment" | "preamble") => {}
            (None, Some((_, key))) => {
                let raw = &text[part.clone()];
                let mut prose = Prose::from(&raw[..raw.floor_char_boundary(LONGEST_SHOWN)]);
                prose.label(Label {
                    work: Some(Box::default()),
                    ..Label::named(key)
                });
                builder.block(Kind::Entry, prose.traced(part));
            }
            (None, None) => write_plain(builder, text, part),
        }
    }
}

/// Turns LaTeX's accents and braces into the letters that they stand for.
pub(crate) fn letters_of(latex: &str) -> Option<String> {
    let entry = parse(&format!("@misc{{a,title={{{latex}}}}}"), &HashMap::new())?;
    Some(entry.get("title")?.format_verbatim())
}

/// The kind of the entry that `text` begins with, in lower case, and its key.
fn opening(text: &str) -> Option<(String, &str)> {
    let rest = text.trim_start().strip_prefix('@')?;
    let (kind, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic())?);
    let rest = rest.trim_start().strip_prefix(['{', '('])?;
    let key = rest.trim_start().split([',', '\n', '}']).next()?;
    (!kind.is_empty()).then(|| (kind.to_ascii_lowercase(), key.trim()))
}

fn opens_entry(line: &str) -> bool {
    line.trim_start_matches([' ', '\t']).starts_with('@') && opening(line).is_some()
}

/// Each entry, and each stretch of other text that is no comment. An entry ends where its braces
/// close, or else at the next line that opens one.
fn parts(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut at) = (Vec::<Range<usize>>::new(), 0);
    let mut is_in_prose = false;
    while at < text.len() {
        let rest = &text[at..];
        let indent = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        if opens_entry(rest) {
            let end = at + entry_length(rest);
            parts.push(at + indent..end);
            (at, is_in_prose) = (end, false);
            continue;
        }
        let line = rest.split_inclusive('\n').next().unwrap_or(rest);
        let was_in_prose = is_in_prose;
        is_in_prose = !line.trim_start().starts_with(['%', '`', ',', '}'])
            && (was_in_prose || !line.trim().is_empty());
        match parts.last_mut() {
            Some(last) if is_in_prose && was_in_prose => last.end += line.len(),
            _ if is_in_prose => parts.push(at..at + line.len()),
            _ => {}
        }
        at += line.len();
    }
    parts
}

fn entry_length(text: &str) -> usize {
    let has_braces = text.chars().find(|c| matches!(c, '{' | '(')) == Some('{');
    let (mut depth, mut previous) = (0, ' ');
    for (at, character) in text.char_indices() {
        match character {
            _ if previous == '\\' => {}
            '{' => depth += 1,
            '}' if depth <= 1 && has_braces => return at + 1,
            '}' => depth -= 1,
            '\n' if opens_entry(&text[at + 1..]) => return at,
            _ => {}
        }
        previous = character;
    }
    text.len()
}

/// Spells the value out now, so that no chain of abbreviations can loop or multiply.
fn learn(definition: &str, abbreviations: &mut HashMap<String, String>) {
    let raw = RawBibliography::parse(definition).into_iter();
    for pair in raw.flat_map(|raw| raw.abbreviations) {
        let chunks = pair
            .value
            .v
            .iter()
            .map(|chunk| spelt(&chunk.v, abbreviations));
        let value: String = chunks.collect();
        if value.len() <= LONGEST_ABBREVIATION {
            abbreviations.insert(pair.key.v.to_lowercase(), value);
        }
    }
}

/// An unknown abbreviation, such as `jmlr`, stands for itself.
fn spelt<'a>(chunk: &RawChunk<'a>, abbreviations: &'a HashMap<String, String>) -> &'a str {
    match *chunk {
        RawChunk::Normal(words) => words,
        RawChunk::Abbreviation(name) => abbreviations.get(&name.to_lowercase()).map_or(name, |v| v),
    }
}

fn parse(text: &str, abbreviations: &HashMap<String, String>) -> Option<Entry> {
    let (name, body) = text.trim().split_once(['{', '('])?;
    let body = body.strip_suffix(['}', ')'])?;
    let text = format!("{name}{{{body}}}");
    let mut raw = RawBibliography::parse(&text).ok()?;
    let fields = &mut raw.entries.first_mut()?.v.fields;
    let is_wanted = |name: &str| FIELDS.split(' ').any(|own| own.eq_ignore_ascii_case(name));
    fields.retain(|pair| is_wanted(pair.key.v));
    for chunk in fields.iter_mut().flat_map(|pair| &mut pair.value.v) {
        chunk.v = RawChunk::Normal(spelt(&chunk.v, abbreviations));
    }
    // The library would look for the parent in this one entry.
    let is_parent = |pair: &&mut biblatex::Pair<'_>| pair.key.v.eq_ignore_ascii_case("crossref");
    fields
        .iter_mut()
        .filter(is_parent)
        .for_each(|pair| pair.key.v = PARENT);
    Bibliography::from_raw(raw).ok()?.into_vec().pop()
}

fn work(entry: &Entry, parent: Option<&Entry>) -> Work {
    let first = |entry: &Entry, names: &[&str]| {
        let mut values = names.iter().map(|name| field(entry, name));
        values.find(|value| !value.is_empty())
    };
    let inherited = |names: &[&str]| parent.and_then(|parent| first(parent, names));
    let people: Vec<Person> = entry.author().unwrap_or_default();
    let mut authors: Vec<String> = people.iter().map(name_of).collect();
    authors.retain(|name| !name.is_empty());
    let last = authors
        .last()
        .map(|last| last.to_lowercase())
        .unwrap_or_default();
    let has_more_authors = last == "others"
        || last.trim_end_matches('.').ends_with("et al")
        || last.starts_with("al.,");
    if has_more_authors && let Some(last) = authors.pop() {
        let named = last
            .replace("et al.", "")
            .replace("et al", "")
            .replace("al., ", "");
        let named = named.trim_end_matches(" et").trim_matches([' ', ',']);
        authors.extend((!matches!(named, "" | "others" | "et")).then(|| named.to_owned()));
    }
    let subtitle = first(entry, &["subtitle"]).map(|subtitle| format!(": {subtitle}"));
    let venue = first(entry, &["journal", "journaltitle", "booktitle"]);
    let date = first(entry, &["year", "date"]).or_else(|| inherited(&["year", "date"]));
    // Any type is used for a paper, and a preprint's is `misc`.
    let form = match Form::named(&entry.entry_type.to_string()) {
        Form::Other if venue.is_some() || entry.get("eprint").is_some() => Form::Article,
        form => form,
    };
    Work {
        title: field(entry, "title") + &subtitle.unwrap_or_default(),
        authors,
        has_more_authors,
        year: date.as_deref().and_then(year_in),
        venue: venue
            .or_else(|| inherited(&["booktitle", "title"]))
            .unwrap_or_default(),
        form,
        volume: field(entry, "volume"),
        issue: field(entry, "number"),
        pages: field(entry, "pages").replace("--", "–"),
        publisher: field(entry, "publisher"),
        doi: String::new(),
    }
}

fn name_of(person: &Person) -> String {
    let family = format!("{} {}", person.prefix, person.name);
    let name = format!("{family}, {}", person.given_name);
    plain(name.trim_matches([' ', ',']))
}

fn addresses(entry: &Entry) -> Vec<String> {
    let own = |name: &str| field(entry, name).replace(['\\', '{', '}'], "");
    let archive = (own("eprinttype") + &own("archiveprefix")).to_lowercase();
    let eprint = if archive == "pubmed" {
        "PMID: "
    } else {
        "arXiv:"
    };
    let marked = [
        ("doi", "doi:"),
        ("eprint", eprint),
        ("pmid", "PMID: "),
        ("isbn", "ISBN "),
        ("url", ""),
    ];
    let marked = marked.into_iter().filter(|(name, _)| !own(name).is_empty());
    let mut all: Vec<String> = marked
        .map(|(name, mark)| mark.to_owned() + &own(name))
        .collect();
    let remarks = ["howpublished", "note", "file"].map(|name| own(name).replace("urlhttp", "http"));
    all.extend(remarks.into_iter().filter(|remark| !remark.is_empty()));
    all
}

fn field(entry: &Entry, name: &str) -> String {
    plain(
        &entry
            .get(name)
            .map(ChunksExt::format_verbatim)
            .unwrap_or_default(),
    )
}

/// Exports from the web leave entities such as `&amp;` in their fields.
fn plain(value: &str) -> String {
    let value = &STYLES
        .iter()
        .fold(value.to_owned(), |own, style| own.replace(style, ""));
    match value.contains('&') && value.contains(';') {
        true => single_spaced(&excerpt_to_text(value)),
        false => single_spaced(value),
    }
}
