//! The numbers that Word works out for paragraphs, such as "Clause 3." and "(b)".

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::styles::{Listed, Styles};
use crate::xml::Element;

const LEVELS: usize = 9;
/// Word counts no further, and letters grow with the count.
const HIGHEST: usize = 32_767;
const LONGEST_PATTERN: usize = 255;

#[derive(Default)]
pub(super) struct Numbering<'a> {
    lists: HashMap<&'a str, Node<'a, 'a>>,
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// By definition, since the lists that share one go on from each other.
    counts: HashMap<&'a str, [Option<usize>; LEVELS]>,
    /// A list starts a level anew only the first time.
    begun: HashSet<(&'a str, usize)>,
}

pub(super) struct Number {
    pub shown: String,
    /// Whether it has words of its author's, as "Clause 3." does.
    pub is_worded: bool,
}

impl<'a> Numbering<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let by = |name, key| {
            let all = root.parts().filter(|own| own.name() == name);
            all.filter_map(|own| Some((own.get(key)?, own))).collect()
        };
        Self {
            lists: by("num", "numId"),
            definitions: by("abstractNum", "abstractNumId"),
            ..Self::default()
        }
    }

    /// Counts a paragraph. `None` for a bullet.
    pub fn next(&mut self, listed: Listed<'a>, styles: &Styles<'a>) -> Option<Number> {
        let list = *self.lists.get(listed.list)?;
        let own = self.definition(list)?;
        let linked = value(own, "numStyleLink").and_then(|style| styles.list_of(style));
        let linked = linked.and_then(|list| self.definition(*self.lists.get(list)?));
        let definition = linked.unwrap_or(own);
        let nth = |holder: Node<'a, 'a>, depth| {
            holder.parts().find(|own| own.number("ilvl") == Some(depth))
        };
        let level = |depth| {
            let changed = nth(list, depth).and_then(|own| own.part("lvl"));
            changed.or_else(|| nth(definition, depth))
        };
        let is_styled = |&depth: &usize| {
            listed.style.is_some()
                && level(depth).and_then(|own| value(own, "pStyle")) == listed.style
        };
        let depth = listed
            .level
            .or_else(|| (0..LEVELS).find(is_styled))
            .unwrap_or(0);
        let own = level(depth).filter(|_| depth < LEVELS)?;
        let restart = |depth| nth(list, depth).and_then(|own| count(own, "startOverride"));
        let start = |depth| {
            restart(depth)
                .or_else(|| count(level(depth)?, "start"))
                .unwrap_or(0)
        };

        let counts = self
            .counts
            .entry(definition.get("abstractNumId")?)
            .or_default();
        if self.begun.insert((listed.list, depth)) && restart(depth).is_some() {
            counts[depth] = None;
        }
        for (other, so_far) in counts.iter_mut().enumerate() {
            let ends = || {
                level(other)
                    .and_then(|own| count(own, "lvlRestart"))
                    .is_none_or(|after| depth < after)
            };
            *so_far = match other {
                _ if other < depth => so_far.or(Some(start(other))),
                _ if other == depth => Some(so_far.map_or(start(other), |last| last + 1)),
                _ => so_far.filter(|_| !ends()),
            };
        }

        let pattern = value(own, "lvlText").filter(|own| own.len() <= LONGEST_PATTERN)?;
        let (mut shown, mut words) = (pattern.to_owned(), pattern.to_owned());
        for (other, so_far) in counts.iter().enumerate() {
            let format = level(other).and_then(|own| value(own, "numFmt"));
            let format = format
                .filter(|_| own.part("isLgl").is_none())
                .unwrap_or("decimal");
            let place = format!("%{}", other + 1);
            shown = shown.replace(&place, &written(so_far.unwrap_or(start(other)), format));
            words = words.replace(&place, "");
        }
        let is_worded = words.contains(char::is_alphanumeric);
        (value(own, "numFmt") != Some("bullet")).then_some(Number { shown, is_worded })
    }

    fn definition(&self, list: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
        self.definitions.get(value(list, "abstractNumId")?).copied()
    }
}

fn value<'a>(holder: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    holder.part(name)?.get("val")
}

fn count(holder: Node<'_, '_>, name: &str) -> Option<usize> {
    Some(holder.part(name)?.number("val")?.min(HIGHEST))
}

/// Numbers in words, and those of other scripts, are given in digits.
fn written(count: usize, format: &str) -> String {
    match format {
        "none" | "bullet" => String::new(),
        "decimalZero" => format!("{count:02}"),
        "lowerLetter" if count > 0 => letters(count),
        "upperLetter" if count > 0 => letters(count).to_uppercase(),
        "lowerRoman" if count > 0 => roman(count),
        "upperRoman" if count > 0 => roman(count).to_uppercase(),
        _ => count.to_string(),
    }
}

/// After z come aa and bb, and after thirty of each a again.
fn letters(count: usize) -> String {
    let letter = char::from(b'a' + ((count - 1) % 26) as u8);
    letter.to_string().repeat((count - 1) / 26 % 30 + 1)
}

fn roman(mut count: usize) -> String {
    let signs = "m cm d cd c xc l xl x ix v iv i".split(' ');
    let worths = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut all = String::new();
    for (sign, worth) in signs.zip(worths) {
        all += &sign.repeat(count / worth);
        count %= worth;
    }
    all
}
