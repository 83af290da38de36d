//! Tells a level from a change by the words next to the figure.

use std::ops::Range;

use super::subject::{Mention, Role};
use super::tokens::Token;
use crate::lexicon::{self, Class, Cue, Direction, Way};

pub(crate) const PLANS: &str = "budget budgeted plan planned forecast target";
const HEDGES: &str = "about around roughly approximately approx nearly almost some just slightly \
    over under more less than at least only a an further another estimated";

type Said = Option<(Way, Option<Range<usize>>)>;

fn said(token: &Token) -> Said {
    let way = lexicon::movement(token.word()).or(lexicon::comparison(token.word()))?;
    Some((way, Some(token.bytes.clone())))
}

fn moves(token: &Token) -> bool {
    token.class() == Class::Cue(Cue::Change)
}

/// `lead` and `tail` are its clause, and `earlier` the figure before it in the sentence.
pub(super) fn role(lead: &[Token], tail: &[Token], earlier: Option<&Mention>) -> (Role, Said) {
    let mut before = lead.iter().rev().skip_while(|own| own.is(HEDGES));
    let (last, second) = (before.next(), before.next());
    let is = |own: Option<&Token>, list| own.is_some_and(|own| own.is(list));
    let mut after = tail
        .iter()
        .filter(|own| !own.is("- year on over annual yearly"));
    let (next, then) = (after.next(), after.next());
    let moved = lead.iter().rev().find(|own| moves(own));
    let running = earlier.filter(|_| lead.iter().all(|own| own.class() != Class::Content));
    let way = moved
        .and_then(said)
        .or(running.and_then(|own| own.subject.way.clone()));
    let has_moved = moved.is_some() || running.is_some_and(|own| own.subject.role != Role::Level);

    // "6% under budget" sets what was spent against it.
    if let Some(word) = next
        .filter(|own| own.is("under"))
        .or(tail.first().filter(|own| own.is("over")))
        && tail.iter().any(|own| own.is(PLANS))
    {
        let way = if word.is("over") {
            (Direction::Up, "under")
        } else {
            (Direction::Down, "over")
        };
        return (Role::Difference, Some((way, Some(word.bytes.clone()))));
    }
    // "40 more staff than South" has the noun between.
    let compares = next.filter(|own| lexicon::comparison(own.word()).is_some());
    let compares = compares.or(then.filter(|own| {
        lexicon::comparison(own.word()).is_some()
            && next.is_some_and(|own| own.class() == Class::Content)
    }));
    if let Some(word) = compares {
        let against = tail.iter().skip_while(|own| !own.is("than above below"));
        let is_thing = against.into_iter().any(|own| own.class() == Class::Content);
        return (
            if is_thing {
                Role::Difference
            } else {
                Role::Change
            },
            said(word),
        );
    }
    if is(last, "from")
        || is(last, "versus vs against")
        || is(second, "compared") && is(last, "to with")
    {
        return (Role::From, way);
    }
    if is(last, "to") && has_moved && !(is(second, "up") && moved == second) {
        return (Role::To, way);
    }
    if let Some(word) = next.filter(|own| {
        moves(own)
            && !own.is("up down")
            && !own.word().ends_with("ing")
            && !own.word().ends_with("ed")
    }) {
        return (Role::Change, said(word));
    }
    if let Some(own) = running.filter(|_| is(last, "or ( and") || is(last, ",") && lead.len() == 1)
        && !own.subject.role.is_level()
        && !is(next, "of")
    {
        return (own.subject.role, way);
    }
    let is_noun =
        |own: &Token| own.is("increase decrease growth change rise fall decline drop reduction");
    let differs = lead
        .iter()
        .any(|own| own.is("difference gap exceeded exceeds beat trailed"));
    match moved {
        _ if differs
            && is(last, "by of was is")
            && lead.iter().any(|own| own.class() == Class::Content) =>
        {
            (
                Role::Difference,
                lead.iter()
                    .filter(|own| own.is("exceeded beat trailed"))
                    .find_map(said),
            )
        }
        Some(_) if last.is_some_and(moves) || is(last, "by") => (Role::Change, way),
        Some(word) if is_noun(word) && (is(last, "of was is were :") || last.is_none()) => {
            (Role::Change, way)
        }
        None if is(last, "by") && has_moved => (Role::Change, way),
        _ => (Role::Level, None),
    }
}
