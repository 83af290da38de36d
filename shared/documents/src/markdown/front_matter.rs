//! The YAML or TOML that opens a file. Its title, its abstract and any other prose are shown.
//!
//! A parser would give no ranges, and nothing at all for a file with one mistake, so this goes by lines.

use std::collections::HashSet;
use std::ops::Range;

use tribunal_text::document::{Kind, is_wordy, reads_as_prose};

use crate::flow::Flow;

/// A key that ends in one of these is shown, however short its value.
const SHOWN: &str = "title abstract description summary excerpt headline tagline teaser caption";
/// These have several words or a figure, and seldom state anything.
const SETTINGS: &str = "author authors date lastmod updated modified published tags keywords \
    categories geometry mainfont sansfont monofont header-includes bibliography csl institute";

struct Field<'a> {
    /// Of the outermost field that it is in, or its own.
    root: &'a str,
    key: Option<Range<usize>>,
    /// The value's, without its quotation marks.
    lines: Vec<Range<usize>>,
}

/// Writes what is shown of the front matter, and gives the byte at which the body begins.
pub(super) fn write(flow: &mut Flow<'_>, source: &str) -> usize {
    let Some((lines, body)) = matter(source) else {
        return 0;
    };
    let inserted = inserted(&source[body..]);
    for Field { root, key, lines } in fields(source, &lines) {
        let name = key.clone().map_or(root, |key| &source[key]);
        let names = [name, root].map(str::to_ascii_lowercase);
        let words = Vec::from_iter(lines.iter().map(|line| &source[line.clone()])).join(" ");
        let is_named = |own| names.iter().any(|name| name.ends_with(own));
        let is_shown =
            SHOWN.split(' ').any(is_named) && !matches!(&*words, "true" | "false" | "null");
        let is_prose = match SETTINGS
            .split(' ')
            .any(|own| names.iter().any(|name| name == own))
        {
            true => is_wordy(&words) && states(&words),
            false => reads_as_prose(&words),
        };
        if !(is_shown || is_prose || inserted.contains(name)) || words.trim().is_empty() {
            continue;
        }
        let is_title = name == root && name.eq_ignore_ascii_case("title");
        let kind = if is_title {
            Kind::Heading(0)
        } else {
            Kind::Paragraph
        };
        flow.begin(kind);
        // A few words say nothing without their key.
        if let Some(key) = key.filter(|_| !is_shown && !is_wordy(&words)) {
            flow.prose().push_from(name, source, key);
            flow.prose().push(": ");
        }
        for line in lines {
            let own = source[line.clone()]
                .replace("\\\"", "\"")
                .replace("''", "'");
            match own.is_empty() {
                true => flow.begin(kind),
                false => flow.prose().push_from(&own, source, line),
            }
            flow.prose().space();
        }
        flow.begin(Kind::Paragraph);
    }
    body
}

/// Whether a setting's words are more than names or options.
fn states(words: &str) -> bool {
    words.ends_with(['.', '!', '。']) || words.contains(char::is_numeric) && !words.contains('=')
}

/// The lines between the fences, and the byte after them. Prose between two rules looks much like
/// YAML, so there every line has to look like a setting.
fn matter(source: &str) -> Option<(Vec<&str>, usize)> {
    let mut all = source.split('\n');
    let fence = all.next()?.trim_end();
    let closers: &[&str] = match fence {
        "---" => &["---", "..."],
        "+++" => &["+++"],
        _ => return None,
    };
    let mut lines = Vec::new();
    let closer = loop {
        match all.next()? {
            line if closers.contains(&line.trim_end()) => break line,
            line => lines.push(line),
        }
    };
    let continues = |line: &str| line.trim().is_empty() || line.starts_with([' ', '-', '#', '[']);
    let is_setting = |line: &&str| keyed(line).is_some();
    let is_matter = match fence {
        "+++" => lines.iter().any(is_setting),
        _ => {
            is_setting(lines.first()?) && lines.iter().all(|own| is_setting(own) || continues(own))
        }
    };
    is_matter.then(|| (lines, place(source, closer).end))
}

fn fields<'a>(source: &'a str, lines: &[&'a str]) -> Vec<Field<'a>> {
    let (mut fields, mut root) = (Vec::new(), "");
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = lines.iter().copied().peekable();
    while let Some(line) = lines.next() {
        let mut own = line.trim();
        let mut column = indent(line);
        let is_item = own.starts_with("- ");
        own = own.trim_start_matches("- ").trim_start();
        if own.is_empty() || own.starts_with('#') {
            continue;
        }
        let (key, value) = keyed(own).map_or((None, own), |(key, value)| (Some(key), value));
        match key {
            Some(key) if column == 0 && !is_item => root = key,
            Some(_) if is_item => column += "- ".len(),
            _ => {}
        }
        let is_block = value.starts_with(['|', '>']) && value.len() <= 3;
        let mut parts = Vec::from_iter((!is_block).then_some(value));
        let quote = ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|own| value.starts_with(own));
        if let Some(quote) = quote.filter(|quote| quote.len() > 1) {
            let mut is_closed = value[quote.len()..].contains(quote);
            while let Some(next) = lines.next_if(|_| !is_closed) {
                is_closed = next.contains(quote);
                parts.push(next.trim());
            }
        } else if !(value.is_empty() || key.is_some() && value == "[") {
            // Under a key, a value may begin on a line of its own and go on at that depth.
            let is_bare = key.is_none() && !is_item && quote.is_none() && column > 0;
            let goes_on = |next: &&str| {
                next.trim().is_empty() || indent(next) + usize::from(is_bare) > column
            };
            let is_toml = key.is_some_and(|key| own[key.len()..].trim_start().starts_with('='));
            parts.extend(
                std::iter::from_fn(|| lines.next_if(|next| !is_toml && goes_on(next)))
                    .map(str::trim),
            );
        }
        while parts.pop_if(|last| last.is_empty()).is_some() {}
        if !is_block {
            unquote(&mut parts, quote);
        }
        fields.push(Field {
            root,
            key: key.map(|key| place(source, key)),
            lines: parts.into_iter().map(|own| place(source, own)).collect(),
        });
    }
    fields
}

/// Takes the marks from both ends of a value, and any comment after it.
fn unquote(parts: &mut [&str], quote: Option<&str>) {
    let quote = quote.unwrap_or_default();
    if let Some(first) = parts.first_mut() {
        *first = &first[quote.len()..];
    }
    if let Some(last) = parts.last_mut() {
        *last = match last.split_once(&format!("{quote} # ")) {
            Some((value, _)) => value,
            None if quote.is_empty() => last,
            None => last
                .trim_end_matches(',')
                .strip_suffix(quote)
                .unwrap_or(last),
        };
    }
}

/// The key and the value of a line that has both.
fn keyed(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    let key = key.trim_end();
    (!key.contains(' ') && !value.starts_with("//")).then_some((key, value.trim()))
}

/// The names in the body's templates, such as `{{ page.cost }}`, which show a field's value.
fn inserted(body: &str) -> HashSet<&str> {
    let templates = body.split("{{").skip(1);
    let insides = templates.filter_map(|rest| Some(rest.split_once("}}")?.0));
    let is_apart = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
    insides.flat_map(|own| own.split(is_apart)).collect()
}

/// Where `part`, which is a slice of `source`, stands in it.
fn place(source: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - source.as_ptr().addr();
    start..start + part.len()
}
