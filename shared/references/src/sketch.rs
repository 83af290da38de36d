//! A guess at what a written reference describes, for the indexes that must be told a title, and for
//! the marks that cite it. Nothing is ever said to differ from a record by this guess.

use tribunal_text::document::{Form, Work};

use crate::head::Head;
use crate::tokens::{Span, Tokens};
use crate::words::among;

const ABBREVIATIONS: &str = "vs st dr mr mrs no sp spp";
const FEWEST_WORDS: usize = 3;
/// What only one kind of work has outside its title, from the surest sign down.
const SIGNS: [(Form, &str); 8] = [
    (
        Form::Unpublished,
        "unpublished inpress inpreparation inprep toappear forthcoming submitted manuscript mimeo \
         communication interview lecture presentation poster",
    ),
    (Form::Patent, "patent"),
    (
        Form::Thesis,
        "thesis dissertation diss these habilitation dphil phd",
    ),
    (
        Form::Standard,
        "iso iec ansi astm rfc din bsi standard std fips",
    ),
    (
        Form::News,
        "times guardian telegraph post tribune herald reuters bloomberg bbc cnn economist forbes \
         independent gazette newspaper magazine blog podcast observer",
    ),
    (
        Form::Software,
        "software manual documentation version package github dataset",
    ),
    (
        Form::Report,
        "report rep memorandum working department ministry office commission agency bureau \
         administration committee government hmso organization organisation",
    ),
    (
        Form::Book,
        "press up university publishers publisher publishing publications books verlag editions \
         edition edn isbn springer wiley elsevier routledge penguin macmillan palgrave blackwell \
         sage norton knopf harpercollins harper mcgrawhill prentice addisonwesley oreilly pearson \
         oup cup faber bloomsbury vintage verso polity gallimard suhrkamp kluwer academic company \
         sons house crc benjamins gruyter brill hart dover",
    ),
];
const MEETINGS: &str = "proceedings proc conference conf symposium symp workshop congress meeting";
const PERIODICALS: &str =
    "journal transactions trans letters review arxiv biorxiv medrxiv ssrn corr";

/// Its `authors` are the names as one stretch, and its `venue` is all that follows the title.
pub(crate) fn of(tokens: &Tokens<'_>) -> Work {
    let head = Head::at(tokens, 0);
    let title = title(tokens, head.as_ref());
    let source = title
        .as_ref()
        .map_or(head.as_ref().map_or(0, Head::after), |own| own.end)..tokens.end();
    let dates = (0..head.as_ref().map_or(0, Head::after)).chain(source.clone());
    let mut years = dates.chain(tokens.all()).filter_map(|at| tokens.year(at));
    let is_described = head.is_some() || tokens.shapes.contains(['Y', 'q']);
    let title = title.filter(|own| {
        head.is_some()
            || tokens.follows(own.start, "q")
            || is_described && tokens.words(own.clone()).count() >= FEWEST_WORDS
    });
    let is_body = head.as_ref().is_some_and(|own| {
        tokens.count(0..own.end, "IiCE,D") == 0 && own.date_end.is_some() && own.end > 2
    });
    Work {
        form: form(
            tokens,
            head.as_ref().map_or(0, Head::after),
            source.clone(),
            is_body,
        ),
        title: title.map_or("", |own| tokens.written(own)).to_owned(),
        authors: Vec::from_iter(head.map(|own| tokens.written(0..own.end).to_owned())),
        year: years.next(),
        venue: tokens.written(tokens.trimmed(source)).to_owned(),
        ..Work::default()
    }
}

/// `None` where a journal follows the names at once, as physicists cite.
pub(crate) fn title(tokens: &Tokens<'_>, head: Option<&Head>) -> Option<Span> {
    let from = head.map_or(0, Head::after);
    let start = (from..tokens.end()).find(|&at| !tokens.is(at, ",.:;()*e"))?;
    let opening = match head {
        Some(_) => Some(start).filter(|&at| tokens.is(at, "q")),
        None => tokens.find(start..tokens.end(), "q"),
    };
    if let Some(opening) = opening {
        let is_closing = |&at: &usize| {
            tokens.is(at, "Q") && (tokens.follows(at, ",.") || tokens.is(at + 1, ",.( n9"))
        };
        if let Some(closing) = (opening..tokens.end()).find(is_closing) {
            return Some(tokens.trimmed(opening + 1..closing)).filter(|own| !own.is_empty());
        }
    }
    let by_commas = tokens.follows(start, ",")
        && head.is_some_and(|own| own.date_end.is_some() || !tokens.follows(own.end, "IiC"));
    let is_end = |&at: &usize| match tokens.shape(at) {
        '.' => {
            !tokens.gap(at + 1).is_empty() && !among(ABBREVIATIONS, tokens.word(at - 1))
                || at + 1 == tokens.end()
        }
        ',' => by_commas && !tokens.is(at + 1, "wl&") || tokens.is(at + 1, "Y"),
        '(' => {
            tokens.written(at..at + 1) == "["
                || (at..tokens.end())
                    .take_while(|&own| !tokens.is(own, ")"))
                    .any(|own| tokens.is(own, "Y9e"))
        }
        'I' => tokens.follows(at, "w"),
        // A page, as in `Law's Empire 225 (1986)`.
        '9' => {
            tokens.shapes[at..].starts_with("9(Y)")
                && tokens.follows(at, "NC")
                && tokens.count(at..tokens.end(), "9") == 1
        }
        shape => shape == 'U',
    };
    let end = (start + 1..tokens.end())
        .find(is_end)
        .unwrap_or(tokens.end());
    let title = tokens.trimmed(start..end + usize::from(tokens.is(end, "I")));
    let number = tokens
        .find(start..tokens.end(), "9")
        .unwrap_or(tokens.end());
    let is_journal = number < tokens.end()
        && tokens.words(start..number).count() <= 6
        && tokens.count(start..number, "w") == 0
        && tokens.count(number..tokens.end(), "9") > 1
        && !tokens.is(number + 1, "NCIw")
        && tokens
            .words(number..number + 1)
            .all(|word| !word.ends_with(['d', 'h', 't']))
        && (tokens.words(title.end..number).all(|word| word.len() <= 6)
            && tokens.words(title.clone()).count() <= 2
            || title.end + 1 >= number);
    Some(title).filter(|own| !own.is_empty() && !is_journal && !tokens.is(own.start, "n"))
}

/// For a sentence that names a book: the words in capitals before its imprint.
pub(crate) fn title_in_prose(tokens: &Tokens<'_>) -> Option<Span> {
    let date = tokens.shapes.find("Y)")?;
    let imprint = (0..date).rfind(|&at| tokens.is(at, "("))?;
    let start = (0..imprint).rfind(|&at| {
        tokens.is(at, "wnqQ(;") && !among("trans ed", tokens.word(at))
            || tokens.written(at..at + 1).ends_with("’s") && tokens.word(at + 1) == "the"
    });
    let start = start.map_or(0, |at| at + 1);
    let end = tokens.find(start..imprint, ",").unwrap_or(imprint);
    Some(tokens.trimmed(start..end)).filter(|own| !own.is_empty())
}

/// Whether it gives a volume and a page, by which a paper is known without its title.
pub(crate) fn is_placed(tokens: &Tokens<'_>) -> bool {
    tokens.count(tokens.all(), "9") > 1 && tokens.shapes.contains('Y')
}

fn form(tokens: &Tokens<'_>, head_end: usize, source: Span, is_body: bool) -> Form {
    let own = || tokens.words(source.clone());
    let has = |list: &str| own().any(|word| among(list, word));
    let shapes = &tokens.shapes[source.clone()];
    let dated = || {
        (0..head_end)
            .filter(|&at| tokens.is(at, "Y"))
            .map(|at| tokens.word(at))
    };
    let has_volume = ["9(9)", "9:9", "9,9", ";9", "9(Y)", "Y)9N"]
        .iter()
        .any(|own| shapes.contains(own))
        || has("vol volume") && tokens.count(source.clone(), "9") > 1;
    // As in `Leeds: Mill`.
    let has_publisher = ["N:N", "C:N", "N:C", "N.:N", "I:N", "N:I"]
        .iter()
        .any(|own| shapes.contains(own));
    let is_contained = tokens
        .find(source.start..source.end.min(source.start + 4), "n")
        .is_some_and(|at| tokens.word(at) != "by");
    let sign = SIGNS
        .iter()
        .find(|(_, list)| own().chain(dated()).any(|word| among(list, word)));
    match sign.map(|own| own.0) {
        Some(Form::Unpublished) if !has_volume => Form::Unpublished,
        _ if has(MEETINGS) => Form::Conference,
        sign if is_contained && (sign.is_some() || has_publisher || shapes.contains('e')) => {
            Form::Chapter
        }
        _ if is_contained => Form::Conference,
        Some(sign @ (Form::Patent | Form::Standard))
            if sign == Form::Patent || !shapes.contains("9-9") || is_body =>
        {
            sign
        }
        _ if has_volume && !(has_publisher && has("press")) => Form::Article,
        _ if tokens.text.contains("Wall Street Journal") => Form::News,
        Some(sign @ (Form::Thesis | Form::News)) => sign,
        _ if has(PERIODICALS) => Form::Article,
        Some(Form::Book) | None if is_body => Form::Report,
        Some(sign) => sign,
        None if has_publisher || tokens.shapes[..head_end].contains('e') => Form::Book,
        None if own().all(|word| word.starts_with(char::is_numeric)) => Form::Other,
        None => Form::Article,
    }
}
