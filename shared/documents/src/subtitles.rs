//! SRT and WebVTT. Cues break wherever the screen is full, so they are joined into running text.

use tribunal_text::document::Kind;

use crate::flow::Flow;
use crate::html::html_to_text;

pub(crate) fn is_subtitles(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next().unwrap_or_default();
    let is_header = first.split_whitespace().next() == Some("WEBVTT");
    is_header || is_timing(first) || is_counter(first) && lines.next().is_some_and(is_timing)
}

pub(crate) fn write(flow: &mut Flow<'_>, source: &str) {
    let is_vtt = source.trim_start().starts_with("WEBVTT");
    // Automatic captions time each word, and repeat each line as it scrolls up.
    let is_rolling = source.contains("><c>");
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let mut in_cue = false;
    let mut previous = String::new();
    let mut speaker = "";
    for (number, &line) in lines.iter().enumerate() {
        let follows_blank = number == 0 || lines[number - 1].is_empty();
        let precedes_timing = lines.get(number + 1).is_some_and(|next| is_timing(next));
        let keyword = line.split_whitespace().next().unwrap_or_default();
        if is_timing(line) {
            in_cue = true;
            continue;
        }
        if is_vtt && follows_blank && matches!(keyword, "NOTE" | "STYLE" | "REGION") {
            in_cue = false;
        }
        let is_identifier = precedes_timing && (is_counter(line) || is_vtt && follows_blank);
        let spoken = without_tags(line);
        if !in_cue || is_identifier || spoken.is_empty() || is_rolling && spoken == previous {
            continue;
        }
        // Who speaks matters to a claim that says "I".
        if let Some(voice) = voice(line).filter(|&voice| voice != speaker) {
            speaker = voice;
            flow.begin(Kind::Paragraph);
            flow.prose().push(&format!("{voice}: "));
        }
        let turn = ["- ", ">> ", "&gt;&gt; "]
            .iter()
            .find_map(|mark| spoken.strip_prefix(mark));
        if turn.is_some() {
            flow.begin(Kind::Paragraph);
        }
        let words = html_to_text(turn.unwrap_or(&spoken));
        let (lead, length) = line
            .find(&words)
            .map_or((0, line.len()), |at| (at, words.len()));
        let start = line.as_ptr().addr() - source.as_ptr().addr() + lead;
        flow.prose().space();
        flow.prose()
            .push_from(&words, source, start..start + length);
        previous = spoken;
    }
}

fn is_counter(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_timing(line: &str) -> bool {
    line.split_once("-->")
        .is_some_and(|(start, _)| is_time(start.trim()))
}

fn is_time(text: &str) -> bool {
    text.contains(':')
        && text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b":,.".contains(&byte))
}

/// The name in `<v Name>` or `<v.class Name>`.
fn voice(line: &str) -> Option<&str> {
    let (tag, _) = line.strip_prefix("<v")?.split_once('>')?;
    tag.starts_with([' ', '.'])
        .then_some(tag.split_once(' ')?.1.trim())
}

/// Drops styling such as `<i>` and `{\an8}`, and escapes any other `<`, which is the speaker's own.
fn without_tags(line: &str) -> String {
    let is_tag = |tag: &str| {
        let name = tag
            .trim_start_matches('/')
            .split([' ', '.'])
            .next()
            .unwrap_or_default();
        let name = name.to_ascii_lowercase();
        is_time(tag)
            || matches!(
                name.as_str(),
                "b" | "c" | "i" | "u" | "v" | "font" | "lang" | "ruby" | "rt"
            )
    };
    let mut parts = line.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('>') {
            Some((tag, rest)) if is_tag(tag) => text += rest,
            _ => text.extend(["&lt;", part]),
        }
    }
    let mut parts = text.split("{\\");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
    let text: String = std::iter::once(first).chain(rest).collect();
    text.trim().to_owned()
}
