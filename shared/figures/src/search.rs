//! The order in which one figure's grounds are looked for.

use rust_decimal::Decimal;
use tribunal_text::figures::{Fit, Unit};

use crate::beside::{self, Link};
use crate::cited::Citations;
use crate::claim::Claim;
use crate::comparison::{Comparison, Reading, Sign};
use crate::formula::{self, Proposal};
use crate::naming::is_for;
use crate::readings::{Named, readings};
use crate::sentence::{Mention, Role};
use crate::sources::{Held, Spot};

use crate::term::Term;
use crate::tie::{Status, Tie};

pub(crate) struct Search<'a, 's> {
    pub claim: &'s Claim<'s>,
    pub citations: Citations<'a, 's>,
    pub cited: &'s [Spot],
    pub proposals: &'s [Proposal],
}

pub(crate) struct Outcome<'a> {
    pub tie: Tie,
    pub grounds: Vec<Held<'a>>,
    /// Code found it by the claim's own words, and those leave nothing out.
    pub is_plain: bool,
}

impl<'a> Search<'a, '_> {
    pub fn outcome(
        &self,
        mention: &Mention,
        found: &Comparison<'a>,
        is_plain: bool,
    ) -> Outcome<'a> {
        Outcome {
            tie: found.tie(mention, self.claim.text),
            grounds: found.operands(),
            is_plain,
        }
    }

    pub fn tie(&self, mention: &Mention) -> Outcome<'a> {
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
                && !self.is_anothers(mention, found)
                && (!own.is_ambiguous
                    || is_cited(found) && !(own.is_spare && mention.subject.likely.is_some()))
                && (own.is_plain || !is_loose)
        };
        let sure = self
            .sure(&named)
            .filter(|own| !self.may_misread_the_question(mention, own));
        // A looser reading does not undo what the exact one shows.
        if let Some((found, own)) = named
            .iter()
            .filter(holds)
            .find(|own| sure.is_none() || own.1.is_exact)
        {
            return self.outcome(mention, found, own.is_plain && !own.is_ambiguous);
        }
        if let Some(tie) = beside::rows(mention, self.claim.text, sources) {
            return Outcome {
                tie,
                grounds: Vec::new(),
                // Its other words are those of the figure after it.
                is_plain: mention.subject.content().count() == 1
                    || self.citations.mentions.last() != Some(mention)
                        && self
                            .citations
                            .mentions
                            .iter()
                            .filter(|own| *own != mention)
                            .any(|own| {
                                mention
                                    .subject
                                    .content()
                                    .all(|word| own.subject.content().any(|one| one == word))
                            }),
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
            .filter(|own| sure.is_none_or(is_elsewhere) && !self.is_anothers(mention, own));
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
            .or_else(|| beside::listed(mention, self.claim.text, &sentences))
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

    /// Whether the claim or its heading names one of a table's things, such as a region, and `found`
    /// is not that one's.
    fn is_anothers(&self, mention: &Mention, found: &Comparison) -> bool {
        let (sources, subject, operands) =
            (self.citations.sources, &mention.subject, found.operands());
        let things = sources
            .all
            .iter()
            .filter(|own| sources.excerpts[own.excerpt].facts.lists_things);
        let named = |words: &[Term]| {
            let rows = things.clone().map(|own| &own.fact.row.needed);
            Vec::from_iter(
                rows.filter(|own| !own.is_empty() && own.iter().all(|word| words.contains(word)))
                    .map(|own| own[0]),
            )
        };
        let mut names = named(&Vec::from_iter(subject.content()));
        if names.is_empty() && !subject.is_of_the_whole() {
            names = named(&subject.heading);
        }
        let has = |own: &Held| {
            let mut words = own.fact.labels();
            !own.is_cell()
                || words.any(|word| names.contains(&word))
                || sources.topic(own).iter().any(|word| names.contains(word))
        };
        !names.is_empty() && !operands.iter().any(has)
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

    /// A question leaves more unsaid than a sentence does. So a working that is far from the answer
    /// is as likely to be the wrong working.
    fn may_misread_the_question(&self, mention: &Mention, found: &Comparison) -> bool {
        let (claimed, worked) = (mention.quantity.amount.value(), found.value());
        let is_far =
            claimed.saturating_sub(worked).abs() > claimed.abs().max(worked.abs()) / Decimal::TWO;
        self.claim.question.is_some() && found.operands().len() > 1 && is_far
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
            let is_about_it = |held: &&Held| {
                let said = mention.subject.content();
                2 * said
                    .clone()
                    .filter(|word| word.is_among(&held.fact.group.optional))
                    .count()
                    > said.count()
                    || self.cited.len() == 1
            };
            if !own.iter().any(|held| is_about_it(&held)) {
                continue;
            }
            let links = Vec::from_iter(own.iter().map(|held| Link {
                held: *held,
                role: held.fact.role,
            }));
            all.extend(
                links
                    .chunk_by(|one, next| one.held.fact.chain == next.held.fact.chain)
                    .filter_map(|chain| beside::change(mention, chain)),
            );
            if mention.quantity.amount.unit == Unit::Percent && mention.subject.role.is_level() {
                all.extend(beside::shares(
                    self.citations.sources.sentence(own[0].spot()),
                    own,
                ));
            }
            all.extend(beside::total(mention, own));
            all.extend(own.iter().filter_map(|held| beside::rated(mention, held)));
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
