//! The references under each number. A book numbers its lists anew in each chapter, and a PDF its
//! notes on each page, so a number also has the place where it stands.

use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Labelled(HashMap<String, Vec<(usize, Vec<usize>)>>);

impl Labelled {
    /// Places come in order.
    pub fn add(&mut self, label: &str, at: usize, references: impl IntoIterator<Item = usize>) {
        let all = self.0.entry(label.to_owned()).or_default();
        match all.last_mut().filter(|last| last.0 == at) {
            Some(last) => last.1.extend(references),
            None => all.push((at, Vec::from_iter(references))),
        }
    }

    /// The first after the mark at `at`, or else the last before it.
    pub fn near(&self, label: &str, at: usize) -> Option<&[usize]> {
        Some(&self.place(label, at)?.1)
    }

    /// As [`Labelled::near`], but never from another list than the mark's own.
    pub fn in_list(&self, label: &str, at: usize) -> Option<&[usize]> {
        let (place, references) = self.place(label, at)?;
        let restarts = self.0.get("1").is_some_and(|all| all.len() > 1);
        let is_own = self.place("1", at).is_some_and(|own| own.0 == *place);
        (is_own || !restarts || label.parse::<u32>().is_err()).then_some(references)
    }

    pub fn latest(&self, label: &str) -> Option<&[usize]> {
        Some(&self.0.get(label)?.last()?.1)
    }

    fn place(&self, label: &str, at: usize) -> Option<&(usize, Vec<usize>)> {
        let all = self.0.get(label)?;
        all.get(all.partition_point(|own| own.0 < at))
            .or(all.last())
    }
}
