//! Reads the working that a model proposes. It never does the arithmetic, and brings no figure of
//! its own: each operand is one that its sentences give.

use rust_decimal::Decimal;
use tribunal_text::figures::{self, Quantity, Unit};

use crate::sources::{Held, Spot};
use crate::working::Working;

const LONGEST: usize = 400;
const DEEPEST: usize = 8;
const MOST_YEARS: u32 = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proposal {
    /// The claim's own, for the figure.
    pub words: String,
    pub formula: String,
    pub sentences: Vec<Spot>,
}

#[derive(Clone)]
enum Token {
    Number(Quantity),
    Mark(char),
}

struct Parser<'a, 'g> {
    tokens: Vec<Token>,
    at: usize,
    given: &'g [Held<'a>],
}

/// `None` unless it is arithmetic on at least two of `given`.
pub(crate) fn parse<'a>(formula: &str, given: &[Held<'a>]) -> Option<Working<'a>> {
    let formula = formula
        .split('=')
        .next()
        .filter(|own| own.len() <= LONGEST)?;
    let mut tokens = Vec::new();
    let is_mark = |c: char| "+-−–*×/÷^()[]".contains(c);
    for part in formula.split_inclusive(is_mark) {
        let number = part.trim_end_matches(is_mark).trim();
        if !number.is_empty() {
            // Alone, "2019" would be a year.
            let mut own = figures::read(&format!("{number} items")).quantities;
            tokens.push(Token::Number(own.pop().filter(|_| own.is_empty())?));
        }
        tokens.extend(
            part.chars()
                .next_back()
                .filter(|c| is_mark(*c))
                .map(|mark| match mark {
                    '−' | '–' => Token::Mark('-'),
                    '×' => Token::Mark('*'),
                    '÷' => Token::Mark('/'),
                    '[' => Token::Mark('('),
                    ']' => Token::Mark(')'),
                    mark => Token::Mark(mark),
                }),
        );
    }
    let mut parser = Parser {
        tokens,
        at: 0,
        given,
    };
    let working = parser.sum(0).filter(|_| parser.at == parser.tokens.len())?;
    let operands = working.operands();
    operands
        .iter()
        .any(|own| !own.is(&operands[0]))
        .then_some(working)
}

impl<'a> Parser<'a, '_> {
    fn eat(&mut self, mark: char) -> bool {
        let is_next = matches!(self.tokens.get(self.at), Some(Token::Mark(own)) if *own == mark);
        self.at += usize::from(is_next);
        is_next
    }

    /// Takes the next number, if it is a bare one that `is_wanted`.
    fn constant(&mut self, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let Token::Number(own) = self.tokens.get(self.at)? else {
            return None;
        };
        let is_bare = own.amount.unit == Unit::None && own.amount.number.fract().is_zero();
        let number = u32::try_from(own.amount.value())
            .ok()
            .filter(|own| is_bare && is_wanted(*own))?;
        self.at += 1;
        Some(number)
    }

    fn sum(&mut self, depth: usize) -> Option<Working<'a>> {
        let mut own = self.product(depth)?;
        loop {
            if self.eat('+') {
                let next = self.product(depth)?;
                own = match own {
                    Working::Sum(all) => Working::Sum([all, vec![next]].concat()),
                    first => Working::Sum(vec![first, next]),
                };
            } else if self.eat('-') {
                let is_ratio = own.value()?.is_ratio;
                own = match self.constant(|number| number == 1 && is_ratio) {
                    Some(_) => own.minus(Working::Number(Decimal::ONE)),
                    None => own.minus(self.product(depth)?),
                };
            } else {
                return Some(own);
            }
        }
    }

    fn product(&mut self, depth: usize) -> Option<Working<'a>> {
        let mut own = self.power(depth)?;
        loop {
            let is_division = self.eat('/');
            if !is_division && !self.eat('*') {
                return Some(own);
            }
            let added = if let Working::Sum(all) = &own {
                all.len()
            } else {
                0
            };
            let is_ratio = own.value()?.is_ratio;
            if let Some(count) =
                self.constant(|number| is_division && added > 1 && number as usize == added)
            {
                own = own.over(Working::Number(count.into()));
            // Every figure carries its scale, and a ratio is a percentage wherever one is claimed.
            } else if self
                .constant(|number| number == 100 && is_ratio && !is_division)
                .is_none()
            {
                let next = self.power(depth)?;
                own = if is_division {
                    own.over(next)
                } else {
                    own.times(next)
                };
            }
        }
    }

    fn power(&mut self, depth: usize) -> Option<Working<'a>> {
        let own = self.atom(depth)?;
        if !self.eat('^') {
            return Some(own);
        }
        (self.eat('(') && self.constant(|own| own == 1).is_some() && self.eat('/')).then_some(())?;
        let degree = self.constant(|own| (2..=MOST_YEARS).contains(&own))?;
        let years = Vec::from_iter(own.operands().iter().filter_map(|own| own.fact.period.year));
        let is_span = !matches!(years[..], [last, first] if last.abs_diff(first) != degree);
        (is_span && self.eat(')')).then(|| Working::Root(Box::new(own), degree))
    }

    fn atom(&mut self, depth: usize) -> Option<Working<'a>> {
        if self.eat('(') {
            let own = (depth < DEEPEST).then(|| self.sum(depth + 1))??;
            return self.eat(')').then_some(own);
        }
        let is_negative = self.eat('-');
        let Token::Number(Quantity { amount, .. }) = self.tokens.get(self.at)?.clone() else {
            return None;
        };
        self.at += 1;
        let is_it = |own: &&Held| {
            let (number, value) = (own.amount.number.abs(), own.amount.value().abs());
            (value == amount.value() || number == amount.number && amount.scale == 0)
                && (!is_negative || own.amount.number < Decimal::ZERO)
        };
        let held = *self.given.iter().find(is_it)?;
        Some(if is_negative {
            Working::Figure(held)
        } else {
            Working::Figure(held).size()
        })
    }
}
