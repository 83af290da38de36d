//! The English words that say what is done with a figure, and those that say nothing about it.

use std::collections::HashMap;
use std::sync::LazyLock;

use tribunal_text::wording::among;

/// What a word asks to have worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Change,
    Difference,
    Share,
    Mean,
    Sum,
    Ratio,
    Compound,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// It names nothing.
    Glue,
    /// It may tell two labels apart, but nothing is lost without it.
    Light,
    Cue(Cue),
    Content,
}

/// Each pair is one word's two directions, in one form.
const MOVES: &str = "rose/fell risen/fallen rise/fall rises/falls rising/falling up/down \
    increased/decreased increase/decrease increases/decreases increasing/decreasing grew/declined \
    grown/declined grow/decline grows/declines growing/declining growth/decline climbed/dropped \
    jumped/slipped surged/plunged expanded/shrank widened/narrowed rose/dipped rose/slid \
    rise/drop jump/drop increase/reduction raised/reduced raised/lowered raised/cut \
    lifted/trimmed boosted/slashed soared/tumbled advanced/sank gained/lost added/shed";
const COMPARISONS: &str = "more/less more/fewer higher/lower larger/smaller greater/smaller bigger/smaller above/below \
    exceeded/trailed beat/trailed";
const EXTREMES: &str = "highest/lowest largest/smallest biggest/smallest most/fewest most/least \
    greatest/smallest peak/low peaked/bottomed record/low";

const GLUE: &str = "a an the of in on at for to by from and or as is are was were be been being has \
    have had it its their our we they this that these those with s what how much many did does do \
    which while whereas but than then there also both into during between across among \
    amongst compared comparison versus vs against respectively about around roughly approximately \
    approx nearly almost some just slightly over out since through terms expressed only still";
const LIGHT: &str = "net consolidated amount amounts value values number figure figures level year \
    years yearly annual annually quarter quarters month months period periods fiscal \
    financial fy full ended ending end company group firm business reported reports recorded \
    posted reached reaching stood stands came comes amounted amounting generated earned made \
    making brought accounted accounting accounts represented representing represents contributed \
    constituted comprised equal equalled equaled equivalent delivered achieved hit saw overall actual earlier prior previous last ago same dollars dollar usd thousand \
    thousands million millions billion billions unaudited restated note notes all under per yoy past pct numbered estimated";
const CUES: [(Cue, &str); 7] = [
    (
        Cue::Change,
        "change changes changed movement variance improved worsened deteriorated slowed eased \
         accelerated deepened",
    ),
    (Cue::Difference, "difference gap exceed exceeds"),
    (
        Cue::Share,
        "percentage percent proportion share constitution portion fraction",
    ),
    (Cue::Mean, "average averaged averaging mean"),
    (
        Cue::Sum,
        "total totals totalled totaled totalling totaling sum together combined altogether aggregate",
    ),
    (Cue::Ratio, "ratio"),
    (Cue::Compound, "compound compounded cagr"),
];
/// Words that stand for each other in a label.
pub(crate) const KIN: [&str; 5] = [
    "revenue revenues sales turnover",
    "income profit profits earnings",
    "staff employees employee headcount workers workforce people employs employed employ",
    "expense expenses cost costs expenditure expenditures spending spent spend",
    "beginning opening start",
];
/// A table puts these in brackets, where a sentence gives them no sign.
pub(crate) const OUTGOINGS: &str = "loss lost deficit deficiency used outflow expense cost charge paid payment \
    less allowance depreciation amortization amortisation repurchase purchase dividend liabilities \
    impairment tax provision forfeited cancelled exercised vested expenditure spent repayment \
    burned";
/// What one side names is not what the other does, though the rest of the name is the same.
pub(crate) const CONTRASTS: [[&str; 2]; 9] = [
    ["mean average", "median"],
    ["adjusted underlying", "reported statutory"],
    ["gross", "net"],
    ["profit", "loss"],
    ["profit", "revenue"],
    ["budget forecast", "actual"],
    ["opened", "closed"],
    ["cash", "debt"],
    ["full", "part"],
];

static CLASSES: LazyLock<HashMap<&str, Class>> = LazyLock::new(|| {
    let moves = [(Cue::Change, MOVES), (Cue::Difference, COMPARISONS)];
    let cues = CUES
        .into_iter()
        .chain(moves)
        .map(|(cue, list)| (Class::Cue(cue), list));
    let all = [(Class::Glue, GLUE), (Class::Light, LIGHT)]
        .into_iter()
        .chain(cues);
    all.flat_map(|(class, list)| list.split([' ', '/']).map(move |word| (word, class)))
        .collect()
});

pub(crate) fn class(word: &str) -> Class {
    CLASSES.get(word).copied().unwrap_or(Class::Content)
}

/// A word's direction, and the word for the other.
pub(crate) type Way = (Direction, &'static str);

fn way(pairs: &'static str, word: &str) -> Option<Way> {
    pairs
        .split(' ')
        .find_map(|pair| match pair.split_once('/')? {
            (up, down) if up == word => Some((Direction::Up, down)),
            (up, down) if down == word => Some((Direction::Down, up)),
            _ => None,
        })
}

pub(crate) fn movement(word: &str) -> Option<Way> {
    (class(word) == Class::Cue(Cue::Change)).then(|| way(MOVES, word))?
}

pub(crate) fn comparison(word: &str) -> Option<Way> {
    (class(word) == Class::Cue(Cue::Difference)).then(|| way(COMPARISONS, word))?
}

pub(crate) fn extreme(word: &str) -> Option<Way> {
    (word.ends_with("st") || among("peak peaked bottomed record", word))
        .then(|| way(EXTREMES, word))?
}
