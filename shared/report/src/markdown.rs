//! The report as CommonMark, with GitHub's tables.

use tribunal_core::evidence::own_output::seal;
use tribunal_core::result::RunResult;
use url::Url;

use crate::safe::line;
use crate::view::words::SEPARATOR;
use crate::view::{
    Block, Claim, Content, FindingCard, Head, Item, Jump, Label, Notice, Problem, Quote, Reference,
    Remark, SeatCard, Section, SourceLine, Table, Tone, View,
};

/// Ends with a line feed.
pub fn markdown(result: &RunResult) -> String {
    of_view(&View::of(result))
}

pub(crate) fn of_view(view: &View) -> String {
    let mut parts: Vec<String> = view.lead.iter().map(notice).collect();
    parts.extend(head(&view.head));
    for block in &view.blocks {
        match block {
            Block::Notice(block) => parts.push(notice(block)),
            Block::Section(block) => parts.extend(section(block)),
        }
    }
    parts.extend(view.tables.iter().map(table));
    parts.push("---".to_owned());
    parts.extend(view.footer.iter().map(|note| escaped(note)));
    parts.retain(|part| !part.is_empty());
    let report = parts.join("\n\n");
    format!("{report}\n\n{}\n", seal(&report))
}

fn head(head: &Head) -> Vec<String> {
    let tallies: Vec<String> = head.tallies.iter().map(label).collect();
    let mut parts = vec![format!("# {}", label(&head.label))];
    let subject = head.subject.as_deref().map(escaped);
    parts.extend(subject.map(|subject| format!("**{}:** {subject}", head.kind)));
    parts.extend([
        joined(&[&head.figures[..], &head.about].concat()),
        tallies.join(SEPARATOR),
    ]);
    parts.extend(head.summary.as_deref().map(escaped));
    parts.push(each_line(&head.caveats, remark));
    parts
}

fn notice(notice: &Notice) -> String {
    let title = label(&Label::new(notice.tone.max(Tone::Mixed), notice.title));
    let items = each_line(&notice.items, |entry| format!("> {}", item(entry)));
    format!("> **{title}**\n>\n{items}")
}

fn section(section: &Section) -> Vec<String> {
    let mut parts = vec![format!("## {}", section.title)];
    parts.extend(section.note.as_deref().map(escaped));
    match &section.content {
        Content::Items(items) => parts.push(each_line(items, item)),
        Content::Jumps(jumps) => parts.push(each_line(jumps, jump)),
        Content::Quotes(quotes) => parts.extend(quotes.iter().map(quote)),
        Content::Problems(problems) => parts.extend(problems.iter().map(problem)),
        Content::Remarks(remarks) => parts.push(each_line(remarks, remark)),
        Content::Claims(claims) => parts.extend(claims.iter().flat_map(claim)),
        Content::References(all) => parts.push(grid(&Reference::COLUMNS, all, reference)),
        Content::Seats(seats) => parts.extend(seats.iter().flat_map(seat)),
        Content::Findings(findings) => parts.extend(findings.iter().flat_map(finding)),
        Content::Sources(list) => parts.push(each_line(list, |s| format!("- {}", source(s)))),
    }
    parts
}

fn item(item: &Item) -> String {
    match &item.detail {
        Some(detail) => format!("- {} {}", escaped(&item.text), escaped(detail)),
        None => format!("- {}", escaped(&item.text)),
    }
}

fn jump(jump: &Jump) -> String {
    let correction = jump
        .correction
        .iter()
        .map(|own| format!(" → “{}”", escaped(own)));
    let claim = jump.number.map(|number| format!("claim {number}"));
    let place = joined(&Vec::from_iter(claim.into_iter().chain(jump.place.clone())));
    let (label, words) = (label(&jump.label), escaped(&jump.words));
    let line = format!("- **{label}:** “{words}”{}", String::from_iter(correction));
    match place.is_empty() {
        true => line,
        false => format!("{line} ({place})"),
    }
}

fn quote(quote: &Quote) -> String {
    let side = quote.side.as_ref().map(|s| format!("**{}:** ", label(s)));
    let (text, source) = (escaped(&quote.text), source(&quote.source));
    format!("> {}“{text}”\n>\n> {source}", side.unwrap_or_default())
}

fn source(source: &SourceLine) -> String {
    let mut parts = vec![escaped(&source.id)];
    parts.extend(source.flag.iter().map(|f| format!("**{}**", label(f))));
    let title = escaped(&source.title);
    match &source.link {
        Some(link) => {
            parts.push(format!("[{title}]({})", destination(link.as_str())));
            parts.extend(link.host_str().map(escaped));
        }
        None => parts.push(title),
    }
    parts.extend(source.facts.iter().map(|fact| escaped(fact)));
    parts.join(SEPARATOR)
}

fn remark(remark: &Remark) -> String {
    format!("- **{}:** {}", label(&remark.label), escaped(&remark.note))
}

/// One entry of a list, so that its quotations cannot be taken for the evidence that follows.
fn problem(problem: &Problem) -> String {
    let (kind, words) = (label(&problem.label), escaped(&problem.words));
    let mut parts = vec![format!("- **{kind}:** “{words}”")];
    parts.extend(problem.quotes.iter().map(quote));
    parts.extend(problem.note.as_deref().map(escaped));
    parts.extend(
        problem
            .working
            .iter()
            .map(|own| format!("**Working:** {}", escaped(own))),
    );
    let correction = problem.correction.iter();
    parts.extend(correction.map(|c| format!("**{}:** “{}”", c.title, escaped(&c.words))));
    let parts: Vec<String> = parts.iter().map(|p| p.replace('\n', "\n  ")).collect();
    parts.join("\n\n  ")
}

fn claim(claim: &Claim) -> Vec<String> {
    let mut parts = vec![
        format!("### {}. {}", claim.number, label(&claim.label)),
        format!("**Claim:** {}", escaped(&claim.claim)),
    ];
    parts.extend(claim.origin.as_deref().map(escaped));
    let change = claim.change.iter().map(|own| own.word.clone());
    let figures = change
        .chain(claim.place.clone())
        .chain(claim.figures.clone());
    parts.extend([joined(&Vec::from_iter(figures)), escaped(&claim.summary)]);
    parts.push(each_line(&claim.caveats, remark));
    parts.extend(claim.problems.iter().map(problem));
    parts.extend(claim.quotes.iter().map(quote));
    parts.push(each_line(&claim.checks, remark));
    parts
}

fn seat(seat: &SeatCard) -> [String; 4] {
    let mut standing = vec![match &seat.score {
        Some(score) => {
            let full = score.filled(20);
            let bar = "█".repeat(full) + &"░".repeat(20 - full);
            format!("`{bar}` **{} of 10**", score.figure)
        }
        None => "**Withheld**".to_owned(),
    }];
    standing.extend(seat.flags.iter().map(label));
    [
        format!("### {}: {}", seat.name, seat.subject),
        standing.join(SEPARATOR),
        escaped(&seat.advice),
        joined(&seat.facts),
    ]
}

fn finding(finding: &FindingCard) -> Vec<String> {
    let (severity, id) = (&finding.severity.word, escaped(&finding.id));
    let text = escaped(&finding.text);
    let change = String::from_iter(
        finding
            .change
            .iter()
            .map(|own| format!(", {}", own.word.to_lowercase())),
    );
    let mut parts = vec![format!(
        "**{severity}** ({id}, {}{change}): {text}",
        finding.kind
    )];
    parts.extend(finding.quotes.iter().map(quote));
    parts
}

fn reference(one: &Reference) -> Vec<String> {
    let mut finding: Vec<String> = one
        .differences
        .iter()
        .map(|own| format!("**{}.**", escaped(own)))
        .collect();
    finding.extend(
        one.corrected
            .iter()
            .map(|own| format!("Corrected: “{}”", escaped(own))),
    );
    finding.push(escaped(&one.note));
    let host = |link: &Url| escaped(link.host_str().unwrap_or_default());
    finding.extend(
        one.link
            .iter()
            .map(|link| format!("[{}]({})", host(link), destination(link.as_str()))),
    );
    let place = one
        .place
        .iter()
        .map(|place| format!(" ({})", escaped(place)));
    vec![
        label(&one.label),
        escaped(&one.text) + &place.collect::<String>(),
        finding.join(" "),
    ]
}

fn table(table: &Table) -> String {
    let cells = |row: &Vec<String>| row.iter().map(|cell| escaped(cell)).collect();
    format!(
        "## {}\n\n{}",
        table.title,
        grid(table.columns, &table.rows, cells)
    )
}

fn grid<T>(columns: &[&str], rows: &[T], cells: impl Fn(&T) -> Vec<String>) -> String {
    let rows = each_line(rows, |row| format!("| {} |", cells(row).join(" | ")));
    format!(
        "| {} |\n|{}\n{rows}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    )
}

fn label(label: &Label) -> String {
    format!("{} {}", label.mark, label.word)
}

fn joined(texts: &[String]) -> String {
    escaped(&texts.join(SEPARATOR))
}

fn each_line<T>(entries: &[T], write: impl Fn(&T) -> String) -> String {
    entries.iter().map(write).collect::<Vec<_>>().join("\n")
}

/// One line that renders as exactly these characters. Harmless punctuation is left alone, so that
/// the file also reads well unrendered.
fn escaped(text: &str) -> String {
    let text = line(text);
    let mut out = String::with_capacity(text.len());
    let after_number = text.find(|c: char| !c.is_ascii_digit());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '#' | '$' | '{' | '}' | '@' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '-' | '+' | '=' => at == 0,
            // These begin a numbered list, or an address that GitHub would turn into a link.
            '.' | ')' if at > 0 && after_number == Some(at) => {
                after.is_empty() || after.starts_with(' ')
            }
            '.' => before
                .get(at.saturating_sub(3)..)
                .is_some_and(|end| end.eq_ignore_ascii_case("www")),
            ':' => after.starts_with("//"),
            _ => false,
        };
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if is_markup => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

/// Encodes the characters that a URL may hold and that would end a link.
fn destination(address: &str) -> String {
    let encoded = |c: char| match c {
        '(' | ')' | '\\' | '|' | '`' => format!("%{:02X}", u32::from(c)),
        _ => c.to_string(),
    };
    address.chars().map(encoded).collect()
}
