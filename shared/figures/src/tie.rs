//! Gives each figure of a claim its status.

use std::ops::Range;

use tribunal_text::figures::{Fit, Unit};
use tribunal_text::words::denies;

use crate::beside::{self, Link};
use crate::cited::Citations;
use crate::claim::Claim;
use crate::comparison::{Comparison, Reading, Sign};
use crate::formula::{self, Proposal};
use crate::lexicon::{self, Class};
use crate::naming::is_for;
use crate::readings::{Named, readings};
use crate::rivals::rivals;
use crate::sentence::{Mention, Role, Sentence, Token, tokens};
use crate::sources::{Excerpt, Held, Sources, Spot};
use crate::trend::{says_a_way, trends};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Stated,
    Derived,
    Differs,
    Untied,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tie {
    /// Bytes of the claim.
    pub words: Range<usize>,
    pub status: Status,
    pub working: Option<String>,
    /// For one that is untied, what came nearest.
    pub evidence: Vec<Spot>,
    /// For one that differs: its own words, or the word for its direction, or both.
    pub faults: Vec<Fault>,
    /// Where another supplied source gives another value.
    pub rivals: Vec<Spot>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub words: Range<usize>,
    pub correction: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TieOut {
    /// In the order of the claim.
    pub ties: Vec<Tie>,
    /// The claim says nothing but these figures, and each holds. No judge need be asked.
    pub is_proof: bool,
    /// Where it goes on to say more, such as a cause: the opening that is proved in that way.
    pub proved: Option<Range<usize>>,
}

impl Status {
    pub fn holds(self) -> bool {
        matches!(self, Self::Stated | Self::Derived)
    }
}

impl Tie {
    pub(crate) fn new(words: Range<usize>, status: Status) -> Self {
        Self {
            words,
            status,
            working: None,
            evidence: Vec::new(),
            faults: Vec::new(),
            rivals: Vec::new(),
        }
    }
}

impl Fault {
    pub(crate) fn for_word(text: &str, words: Range<usize>, other: &str) -> Self {
        let mut correction = other.to_owned();
        if text[words.clone()].starts_with(char::is_uppercase) {
            correction[..1].make_ascii_uppercase();
        }
        Self {
            words,
            correction: Some(correction),
        }
    }
}

/// `cited` are the sentences that a judge rests on. Without any, only what the claim names is used.
pub fn tie_out(
    claim: &Claim,
    excerpts: &[Excerpt],
    cited: &[Spot],
    proposals: &[Proposal],
) -> TieOut {
    let (sentence, sources) = (claim.read(), Sources::new(excerpts));
    let citations = Citations {
        sources: &sources,
        all: sources
            .all
            .iter()
            .filter(|own| own.is_in(cited))
            .copied()
            .collect(),
        mentions: &sentence.mentions,
        said: sentence.content(),
    };
    let tier = Tier {
        claim,
        citations,
        cited,
        proposals,
    };
    let mut found = Vec::from_iter(sentence.mentions.iter().map(|own| tier.tie(own)));
    // A change may follow from the claim's own two levels, once those are borne out.
    for (at, mention) in sentence.mentions.iter().enumerate() {
        let link = |(other, outcome): (&Mention, &Outcome<'_>)| {
            (other.chain == mention.chain && outcome.tie.status == Status::Stated)
                .then_some(other.subject.role)
        };
        let chain = Vec::from_iter(sentence.mentions.iter().zip(&found).filter_map(|own| {
            Some(Link {
                role: link(own)?,
                held: *own.1.grounds.first()?,
                chain: mention.chain,
            })
        }));
        if found[at].tie.status == Status::Untied
            && let Some(own) = beside::change(mention, &chain).and_then(|own| own.compare(mention))
        {
            found[at] = tier.outcome(mention, &own, false);
        }
    }
    for (mention, own) in sentence
        .mentions
        .iter()
        .zip(&mut found)
        .filter(|own| own.1.tie.status.holds())
    {
        own.tie.rivals = rivals(mention, &own.grounds, &sources);
    }
    let mut all = Vec::from_iter(found.into_iter().map(|own| (own.tie, own.is_plain)));
    if !denies(claim.text) && claim.question.is_none() {
        all.extend(trends(claim, &sentence, &sources));
    }
    all.sort_by_key(|own| own.0.words.start);
    let is_proof = !all.is_empty()
        && all
            .iter()
            .all(|(tie, is_plain)| tie.status.holds() && *is_plain);
    let ties = Vec::from_iter(all.into_iter().map(|own| own.0));
    let mut found = TieOut {
        is_proof: is_proof && says_no_more(claim, &sentence, &ties),
        proved: None,
        ties,
    };
    if let Some(end) = sentence
        .rest_start
        .filter(|_| is_proof && !found.is_proof && cited.is_empty() && sentence.is_unqualified)
    {
        let mut figures = claim.figures.clone();
        figures.quantities.retain(|own| own.bytes.end <= end);
        figures.placings.retain(|own| own.bytes.end <= end);
        let opening = Claim {
            text: claim.text[..end].trim_end(),
            figures: &figures,
            ..*claim
        };
        found.proved = tie_out(&opening, excerpts, &[], &[])
            .is_proof
            .then_some(0..opening.text.len());
    }
    found
}

/// Whether every word and date outside the figures' clauses, and every direction, was checked too.
fn says_no_more(claim: &Claim, sentence: &Sentence, ties: &[Tie]) -> bool {
    let is_checked = |bytes: &Range<usize>| {
        let is_its_way = |own: &Mention| {
            let said = own.subject.way.as_ref().and_then(|own| own.1.as_ref());
            (own.subject.is_answer || !own.subject.role.is_level()) && said == Some(bytes)
        };
        ties.iter().any(|own| own.words == *bytes) || sentence.mentions.iter().any(is_its_way)
    };
    let tokens = tokens(claim.text, claim.figures);
    let is_way = |own: &Token| {
        lexicon::movement(own.word())
            .or(lexicon::comparison(own.word()))
            .is_some()
    };
    let mut ways = tokens
        .iter()
        .enumerate()
        .filter(|(at, own)| is_way(own) && says_a_way(&tokens, *at));
    let is_used = |period| {
        sentence.mentions.iter().any(|own| {
            own.subject
                .periods
                .iter()
                .chain(&own.subject.base)
                .any(|used| !used.conflicts(period))
        })
    };
    let is_one_clause = !tokens
        .iter()
        .rev()
        .skip(1)
        .any(|own| own.is("; but while whereas ."));
    ways.all(|own| is_checked(&own.1.bytes))
        && match sentence.mentions.is_empty() {
            true => is_one_clause,
            false => {
                sentence.rest.iter().all(|own| own.class == Class::Light)
                    && tokens.iter().filter_map(|own| own.period()).all(is_used)
            }
        }
}

struct Tier<'a, 's> {
    claim: &'s Claim<'s>,
    citations: Citations<'a, 's>,
    cited: &'s [Spot],
    proposals: &'s [Proposal],
}

struct Outcome<'a> {
    tie: Tie,
    grounds: Vec<Held<'a>>,
    /// Code found it by the claim's own words, and those leave nothing out.
    is_plain: bool,
}

impl<'a> Tier<'a, '_> {
    fn outcome(&self, mention: &Mention, found: &Comparison<'a>, is_plain: bool) -> Outcome<'a> {
        Outcome {
            tie: found.tie(mention, self.claim.text),
            grounds: found.operands(),
            is_plain,
        }
    }

    fn tie(&self, mention: &Mention) -> Outcome<'a> {
        let (sources, citations) = (self.citations.sources, &self.citations);
        let compared = |all: Vec<Named<'a>>| {
            Vec::from_iter(
                all.into_iter()
                    .filter_map(|own| Some((own.reading.compare(mention)?, own))),
            )
        };
        let is_cited = |own: &Comparison| own.operands().iter().all(|own| own.is_in(self.cited));
        let mut named = compared(readings(mention, sources, |own| own.is_cell()));
        named.sort_by_key(|own| (!is_cited(&own.0), !own.1.is_plain));
        let holds = |(found, own): &&(Comparison, Named)| {
            let is_loose = mention.quantity.amount.hedge.is_open()
                || found.operands().len() == 1 && !is_cited(found);
            found.fit == Fit::Agrees
                && (!own.is_ambiguous || is_cited(found))
                && (own.is_plain || !is_loose)
        };
        let sure = self.sure(&named);
        // A looser reading does not undo what the exact one shows.
        if let Some((found, own)) = named
            .iter()
            .filter(holds)
            .find(|own| sure.is_none() || own.1.is_exact)
        {
            return self.outcome(mention, found, own.is_plain && !own.is_ambiguous);
        }
        if let Some(tie) = beside::rows(mention, sources) {
            return Outcome {
                tie,
                grounds: Vec::new(),
                is_plain: mention.subject.content().count() == 1,
            };
        }
        if let Some(found) = citations.in_a_sentence(mention) {
            return self.outcome(mention, &found, false);
        }
        let in_prose = compared(readings(mention, sources, |own| !own.is_cell()));
        if let Some((found, own)) = in_prose
            .iter()
            .filter(holds)
            .find(|own| own.1.is_plain || is_cited(&own.0))
        {
            return self.outcome(mention, found, own.is_plain);
        }
        let is_elsewhere = |found: &Comparison| {
            !citations
                .all
                .iter()
                .any(|own| own.table == found.operands()[0].table)
        };
        let in_a_row = citations
            .in_a_row(mention)
            .filter(|_| sure.is_none_or(is_elsewhere));
        if let Some(found) = in_a_row.as_ref().or(sure) {
            return self.outcome(mention, found, false);
        }
        let beside = self.beside(mention);
        let proposed = self.proposed(mention);
        if let Some(found) = beside
            .iter()
            .chain(&proposed)
            .find(|own| own.fit == Fit::Agrees)
        {
            return self.outcome(mention, found, false);
        }
        let sentences = Vec::from_iter(self.cited.iter().map(|own| (*own, sources.sentence(*own))));
        let rival = citations.rival(mention);
        let is_given = rival.as_ref().is_some_and(|own| own.fit == Fit::Differs);
        let counted = beside::span(mention, self.claim.text, &sentences)
            .or_else(|| beside::listed(mention, &sentences))
            .filter(|_| !is_given);
        let moved = beside
            .first()
            .filter(|_| mention.subject.role == Role::Change && beside.len() == 1);
        let (tie, grounds) = match (counted, proposed.as_ref().or(rival.as_ref()).or(moved)) {
            (Some(tie), _) => (tie, Vec::new()),
            (None, Some(found)) => (found.tie(mention, self.claim.text), found.operands()),
            (None, None) => {
                let mut tie = Tie::new(mention.quantity.bytes.clone(), Status::Untied);
                if let Some((nearest, _)) = named
                    .iter()
                    .find(|own| own.1.is_plain && !own.1.is_ambiguous)
                {
                    (tie.working, tie.evidence) = (
                        nearest.tie(mention, self.claim.text).working,
                        nearest.spots(),
                    );
                }
                (tie, Vec::new())
            }
        };
        Outcome {
            tie,
            grounds,
            is_plain: false,
        }
    }

    /// The value that the claim's words name beyond doubt, when that is not the claimed one.
    fn sure<'n>(&self, named: &'n [(Comparison<'a>, Named<'a>)]) -> Option<&'n Comparison<'a>> {
        let is_cited = |own: &Comparison| own.operands().iter().any(|own| own.is_in(self.cited));
        let exact = || named.iter().filter(|own| own.1.is_exact);
        let main = || exact().filter(|own| !own.1.is_spare);
        let (first, _) = main().next()?;
        // A judge's citation says which of several tables is meant.
        let mut peers = main().filter(|own| is_cited(&own.0) || !is_cited(first));
        let is_sole = peers.all(|own| !own.1.is_ambiguous && own.0.value() == first.value());
        (is_sole && exact().all(|own| own.0.fit == Fit::Differs)).then_some(first)
    }

    /// What the figures of one cited sentence give together.
    fn beside(&self, mention: &Mention) -> Vec<Comparison<'a>> {
        let prose = Vec::from_iter(
            self.citations
                .all
                .iter()
                .filter(|own| !own.is_cell() && !own.fact.is_idiom)
                .copied(),
        );
        let mut all: Vec<Reading> = Vec::new();
        for own in prose.chunk_by(|one, next| one.shares_sentence_with(next)) {
            let links = Vec::from_iter(own.iter().map(|held| Link {
                held: *held,
                role: held.fact.role,
                chain: held.fact.chain,
            }));
            all.extend(
                links
                    .chunk_by(|one, next| one.chain == next.chain)
                    .filter_map(|chain| beside::change(mention, chain)),
            );
            if mention.quantity.amount.unit == Unit::Percent && mention.subject.role.is_level() {
                all.extend(beside::shares(
                    self.citations.sources.sentence(own[0].spot()),
                    own,
                ));
            }
            all.extend(beside::total(mention, own));
        }
        all.iter().filter_map(|own| own.compare(mention)).collect()
    }

    fn proposed(&self, mention: &Mention) -> Option<Comparison<'a>> {
        let (own, subject) = (
            &self.claim.text[mention.quantity.bytes.clone()],
            &mention.subject,
        );
        let is_for_it = |proposal: &&Proposal| {
            proposal.words.contains(own)
                || !proposal.words.is_empty() && own.starts_with(proposal.words.trim())
        };
        let proposal = self.proposals.iter().find(is_for_it)?;
        let said = Vec::from_iter(subject.periods.iter().chain(&subject.base).copied());
        let is_said = |held: &Held| said.iter().any(|own| is_for(*own, held.fact.period));
        let mut given = Vec::from_iter(
            self.citations
                .sources
                .all
                .iter()
                .filter(|own| own.is_in(&proposal.sentences) || own.is_in(self.cited))
                .copied(),
        );
        given.sort_by_key(|own| !is_said(own));
        let sign = if subject.role.is_level() {
            Sign::Level
        } else {
            Sign::Change
        };
        let working = formula::parse(&proposal.formula, &given)?;
        let operands = working.operands();
        // Its operands are for the periods that the claim names, and a rise runs forwards in time.
        let is_dated = operands.iter().all(|own| own.fact.period.year.is_some());
        let is_then = said
            .iter()
            .all(|own| operands.iter().any(|held| !own.conflicts(held.fact.period)));
        let is_backwards = subject.role == Role::Change
            && is_dated
            && operands[0].fact.period < operands[1].fact.period;
        let working = match working {
            own if is_backwards => own.turned()?,
            own => own,
        };
        Reading { working, sign }
            .compare(mention)
            .filter(|_| is_then || !is_dated)
    }
}
