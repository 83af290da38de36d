//! The report for a terminal or a pipe.

use std::collections::HashSet;

use textwrap::{Options, WordSplitter};
use tribunal_core::evidence::own_output::seal;
use tribunal_core::result::RunResult;
use url::Url;

use crate::safe::line;
use crate::view::words::SEPARATOR;
use crate::view::{
    Block, Claim, Content, FindingCard, Head, Item, Label, Notice, Problem, Quote, Reference,
    Remark, SeatCard, Section, SourceLine, Tone, View,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Terminal {
    pub colour: bool,
    /// In columns. `None` leaves lines unwrapped, as a pipe wants them.
    pub width: Option<usize>,
    /// Lists what is otherwise only counted, such as the claims that passed.
    pub unfolded: bool,
}

/// Ends with a line feed.
pub fn text(result: &RunResult, terminal: Terminal) -> String {
    of_view(&View::of(result), terminal)
}

pub(crate) fn of_view(view: &View, terminal: Terminal) -> String {
    let mut screen = Screen {
        terminal,
        ..Screen::default()
    };
    if let Some(lead) = &view.lead {
        screen.notice(lead);
    }
    screen.head(&view.head);
    for block in &view.blocks {
        match block {
            Block::Notice(notice) => screen.notice(notice),
            Block::Section(section) => screen.section(section),
        }
    }
    screen.gap();
    for note in &view.footer {
        screen.hang("", 2, &screen.paint(DIM, note));
    }
    // Only what is piped can become a file.
    if terminal.width.is_none() && !terminal.colour {
        screen.out += &(seal(&screen.out) + "\n");
    }
    screen.out
}

/// Longer lines are hard to read, and shorter ones leave no room after an indent.
const WIDTHS: (usize, usize) = (24, 100);
/// More sound references than this are only counted.
const SOUND_LISTED: usize = 10;
const BOLD: &str = "1";
const DIM: &str = "2";

#[derive(Default)]
struct Screen {
    terminal: Terminal,
    out: String,
    /// The ids of the sources that have stood under a quotation.
    quoted: HashSet<String>,
    has_folded: bool,
}

impl Screen {
    fn head(&mut self, head: &Head) {
        self.gap();
        self.headline(&head.label, &head.figures);
        if let Some(subject) = &head.subject {
            self.put(2, &self.paint(BOLD, subject));
        }
        if !head.tallies.is_empty() {
            let tallies: Vec<String> = head.tallies.iter().map(|t| self.label(t)).collect();
            self.put(2, &tallies.join("  "));
        }
        if let Some(summary) = &head.summary {
            self.gap();
            self.put(2, &line(summary));
        }
        if !head.caveats.is_empty() {
            self.gap();
            self.remarks(2, &head.caveats);
        }
    }

    fn headline(&mut self, label: &Label, figures: &[String]) {
        let word = format!("{} {}", label.mark, label.word.to_uppercase());
        let mut text = self.paint(style(label.tone), &word);
        if !figures.is_empty() {
            text += &format!("  {}", self.paint(DIM, &figures.join(SEPARATOR)));
        }
        self.hang("", 2, &text);
    }

    fn notice(&mut self, notice: &Notice) {
        self.gap();
        // What is missing must catch the eye, although a missing value itself is drawn quietly.
        let tone = notice.tone.max(Tone::Mixed);
        self.hang("", 2, &self.label(&Label::new(tone, notice.title)));
        self.items(&notice.items);
    }

    fn section(&mut self, section: &Section) {
        if let Content::Sources(sources) = &section.content {
            return self.unquoted(sources, section.note.as_deref());
        }
        // The problems follow at once, and a terminal has nothing to jump with.
        if matches!(section.content, Content::Jumps(_)) {
            return;
        }
        self.gap();
        if let Some(count) = section.folded.filter(|_| !self.terminal.unfolded) {
            let title = self.paint(BOLD, &format!("{}: {count}", section.title));
            self.has_folded = true;
            return self.put(
                0,
                &format!("{title}  {}", self.paint(DIM, "--all lists them")),
            );
        }
        self.put(0, &self.paint(BOLD, section.title));
        if let Some(note) = &section.note {
            self.put(2, &self.paint(DIM, note));
            self.gap();
        }
        match &section.content {
            Content::Items(items) => self.items(items),
            Content::Quotes(quotes) => self.spaced(quotes, |s, quote| s.quote(2, quote)),
            Content::Problems(all) => self.spaced(all, |s, problem| s.problem(2, problem)),
            Content::Remarks(remarks) => self.remarks(2, remarks),
            Content::Claims(claims) => self.spaced(claims, Self::claim),
            Content::References(all) => self.references(all),
            Content::Seats(seats) => self.spaced(seats, Self::seat),
            Content::Findings(findings) => self.spaced(findings, Self::finding),
            Content::Sources(_) | Content::Jumps(_) => {}
        }
    }

    /// Listing a quoted source again would only push the verdict off the screen.
    fn unquoted(&mut self, sources: &[SourceLine], count: Option<&str>) {
        // What a folded claim quotes is folded with it.
        let is_due = |own: &&SourceLine| {
            !self.quoted.contains(&own.id) && (!self.has_folded || own.flag.is_some())
        };
        let others = sources.iter().filter(is_due);
        let others: Vec<&SourceLine> = others.collect();
        if others.is_empty() && count.is_none() {
            return;
        }
        self.gap();
        self.put(0, &self.paint(BOLD, "Sources not quoted"));
        others.into_iter().for_each(|source| self.source(2, source));
        if let Some(count) = count {
            self.put(2, &self.paint(DIM, count));
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            self.hang("  - ", 4, &line(&item.text));
            if let Some(detail) = &item.detail {
                self.put(4, &line(detail));
            }
        }
    }

    fn quote(&mut self, indent: usize, quote: &Quote) {
        let side = quote.side.as_ref().map(|side| self.label(side) + "  ");
        let text = format!("{}“{}”", side.unwrap_or_default(), line(&quote.text));
        self.hang(&" ".repeat(indent), indent + 2, &text);
        self.source(indent + 2, &quote.source);
        self.quoted.insert(quote.source.id.clone());
    }

    fn source(&mut self, indent: usize, source: &SourceLine) {
        let mut text = self.paint(DIM, &format!("[{}]", source.id));
        if let Some(flag) = &source.flag {
            text += &format!(" {}", self.label(flag));
        }
        text += &format!(" {}", line(&source.title));
        if !source.facts.is_empty() {
            let facts = format!("({})", source.facts.join(", "));
            text += &format!(" {}", self.paint(DIM, &facts));
        }
        self.hang(&" ".repeat(indent), indent + 2, &text);
        self.address(indent + 2, source.link.as_ref());
    }

    /// Never wrapped, or it could no longer be clicked or copied.
    fn address(&mut self, indent: usize, link: Option<&Url>) {
        if let Some(link) = link {
            let address = self.paint(DIM, link.as_str());
            self.out += &format!("{}{address}\n", " ".repeat(indent));
        }
    }

    fn references(&mut self, all: &[Reference]) {
        let (sound, others): (Vec<_>, Vec<_>) = all.iter().partition(|one| one.is_sound);
        self.spaced(&others, |screen, one| screen.reference(one));
        if sound.len() > SOUND_LISTED && !self.terminal.unfolded {
            let count = format!("{} were found as cited. --all lists them.", sound.len());
            return self.put(2, &self.paint(DIM, &count));
        }
        self.spaced(&sound, |screen, one| screen.reference(one));
    }

    fn reference(&mut self, one: &Reference) {
        let place = one.place.iter().map(|place| self.paint(DIM, place));
        let top: Vec<String> = [self.label(&one.label)].into_iter().chain(place).collect();
        self.put(2, &top.join("  "));
        self.put(4, &line(&one.text));
        for difference in &one.differences {
            self.hang("    ", 6, &self.paint(BOLD, difference));
        }
        if let Some(entry) = &one.corrected {
            self.hang("    ", 6, &format!("Corrected: {}", line(entry)));
        }
        self.put(4, &self.paint(DIM, &one.note));
        self.address(4, one.link.as_ref().filter(|_| !one.is_sound));
    }

    fn remarks(&mut self, indent: usize, remarks: &[Remark]) {
        for remark in remarks {
            let text = format!("{}  {}", self.label(&remark.label), line(&remark.note));
            self.hang(&" ".repeat(indent), indent + 2, &text);
        }
    }

    fn problem(&mut self, indent: usize, problem: &Problem) {
        let words = self.paint(BOLD, &format!("“{}”", line(&problem.words)));
        let text = format!("{}  {words}", self.label(&problem.label));
        self.hang(&" ".repeat(indent), indent + 2, &text);
        let indent = indent + 2;
        problem
            .quotes
            .iter()
            .for_each(|one| self.quote(indent, one));
        if let Some(note) = &problem.note {
            self.put(indent, &self.paint(DIM, note));
        }
        if let Some(working) = &problem.working {
            self.hang(
                &" ".repeat(indent),
                indent + 2,
                &format!("Working: {}", line(working)),
            );
        }
        if let Some(correction) = &problem.correction {
            let words = self.paint(BOLD, &format!("“{}”", line(&correction.words)));
            self.put(indent, &format!("{}: {words}", correction.title));
        }
    }

    fn claim(&mut self, claim: &Claim) {
        // At the line's start, where an editor's terminal makes a link of it.
        let place = claim.place.iter().map(|place| self.paint(BOLD, place));
        let word = format!("{} {}", claim.label.mark, claim.label.word.to_uppercase());
        let change = claim.change.iter().map(|change| self.label(change));
        let figures = [&[format!("claim {}", claim.number)], &claim.figures[..]].concat();
        let top = place
            .chain([self.paint(style(claim.label.tone), &word)])
            .chain(change);
        let top: Vec<String> = top
            .chain([self.paint(DIM, &figures.join(SEPARATOR))])
            .collect();
        self.hang("", 5, &top.join("  "));
        self.put(5, &self.paint(BOLD, &claim.claim));
        if let Some(origin) = &claim.origin {
            self.put(5, &self.paint(DIM, origin));
        }
        self.put(5, &line(&claim.summary));
        self.remarks(5, &claim.caveats);
        claim.problems.iter().for_each(|one| self.problem(5, one));
        claim.quotes.iter().for_each(|quote| self.quote(5, quote));
        self.remarks(5, &claim.checks);
    }

    fn seat(&mut self, seat: &SeatCard) {
        let is_narrow = self.terminal.width.is_some_and(|width| width < 50);
        let cells: usize = if is_narrow { 10 } else { 20 };
        let mut text = format!("{:<3}{:<12}", seat.name, seat.subject);
        match &seat.score {
            Some(score) => {
                let full = score.filled(cells);
                text += &self.paint(style(seat.tone), &"█".repeat(full));
                text += &self.paint(DIM, &"░".repeat(cells - full));
                text += &format!(" {}/10", score.figure);
            }
            None => text += &self.paint(BOLD, "withheld"),
        }
        for flag in &seat.flags {
            text += &format!("  {}", self.label(flag));
        }
        self.hang("  ", 5, &text);
        self.put(5, &line(&seat.advice));
        if !seat.facts.is_empty() {
            self.put(5, &self.paint(DIM, &seat.facts.join(SEPARATOR)));
        }
    }

    fn finding(&mut self, finding: &FindingCard) {
        let name = self.paint(DIM, &format!("{}{SEPARATOR}{}", finding.id, finding.kind));
        let labels = [&finding.severity].into_iter().chain(&finding.change);
        let labels: Vec<String> = labels.map(|label| self.label(label)).collect();
        self.put(2, &format!("{}  {name}", labels.join("  ")));
        self.put(4, &line(&finding.text));
        finding.quotes.iter().for_each(|quote| self.quote(4, quote));
    }

    fn spaced<T>(&mut self, entries: &[T], write: impl Fn(&mut Self, &T)) {
        for entry in entries {
            write(self, entry);
            self.gap();
        }
    }

    fn label(&self, label: &Label) -> String {
        self.paint(style(label.tone), &format!("{} {}", label.mark, label.word))
    }

    /// The only source of escape codes, and it cleans the text that it wraps in them.
    fn paint(&self, style: &str, text: &str) -> String {
        match line(text) {
            text if self.terminal.colour && !text.is_empty() => {
                format!("\x1b[{style}m{text}\x1b[0m")
            }
            text => text,
        }
    }

    fn put(&mut self, indent: usize, text: &str) {
        self.hang(&" ".repeat(indent), indent, text);
    }

    /// Writes `text` after `first`, and indents the lines that it wraps onto.
    fn hang(&mut self, first: &str, indent: usize, text: &str) {
        let Some(width) = self.terminal.width else {
            self.out += &format!("{first}{text}\n");
            return;
        };
        let rest = " ".repeat(indent);
        let options = Options::new(width.clamp(WIDTHS.0, WIDTHS.1))
            .word_splitter(WordSplitter::NoHyphenation)
            .initial_indent(first)
            .subsequent_indent(&rest);
        self.out += &textwrap::fill(text, options);
        self.out.push('\n');
    }

    fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }
}

fn style(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "1;32",
        Tone::Mixed => "1;33",
        Tone::Bad => "1;31",
        Tone::Neutral => "1;36",
        Tone::Missing => BOLD,
    }
}
