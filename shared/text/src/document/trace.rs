//! The way back from a document's text to the file that it was read from.

use std::ops::Range;

use super::prose::Spot;

/// Its spots are in the order of the text. A reader chooses what their sources count.
#[derive(Debug, Default)]
pub struct Trace(pub(super) Vec<Spot>);

impl Trace {
    /// The source of just these bytes, which may begin or end with the blank beside a word. `None`
    /// where the text was not copied as it stood.
    pub fn exactly(&self, text: Range<usize>) -> Option<Range<usize>> {
        let spots = &self.0;
        let begun = spots[..spots.partition_point(|own| own.text.start <= text.start)].last();
        let ending = spots.get(spots.partition_point(|own| own.text.end < text.end));
        let end = ending?.source_of(text.end)?;
        match text.is_empty() {
            true => Some(end..end),
            false => Some(begun?.source_of(text.start)?..end),
        }
    }

    /// From the first to the last of these bytes that has a source.
    pub fn covering(&self, text: Range<usize>) -> Option<Range<usize>> {
        let from = self.0.partition_point(|own| own.text.end <= text.start);
        let to = self.0.partition_point(|own| own.text.start < text.end);
        let own = self.0.get(from..to)?;
        let (first, last) = own.first().zip(own.last())?;
        let start = first.source_of(text.start).unwrap_or(first.source.start);
        Some(start..last.source_of(text.end).unwrap_or(last.source.end))
    }
}

impl Spot {
    fn source_of(&self, byte: usize) -> Option<usize> {
        let is_copied = self.text.len() == self.source.len() && self.text.contains(&byte);
        match byte {
            _ if byte == self.text.end => Some(self.source.end),
            _ if byte == self.text.start || is_copied => {
                Some(self.source.start + (byte - self.text.start))
            }
            _ => None,
        }
    }
}
