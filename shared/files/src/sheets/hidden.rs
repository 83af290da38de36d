//! Tells the rows or columns that an author hid from those that a filter or a closed group folds
//! away, which are live data. Excel marks both alike.

use std::ops::Range;

const DEEPEST_GROUP: u8 = 7;

/// A sheet's rows, or its columns, counted from 0.
#[derive(Default)]
pub(crate) struct Lines {
    marked: Vec<Line>,
    /// Where a filter with conditions is in force.
    pub filtered: Vec<Range<u32>>,
    /// Where there is a filter, and the file does not say what it hides.
    pub maybe_filtered: Vec<Range<u32>>,
}

struct Line {
    own: Range<u32>,
    is_hidden: bool,
    /// In how many groups it is.
    level: u8,
}

/// What is left out.
pub(super) struct Hidden {
    all: Ranges,
    unclear: Ranges,
}

/// In order, and apart.
struct Ranges(Vec<Range<u32>>);

impl Lines {
    pub fn mark(&mut self, own: Range<u32>, is_hidden: bool, level: u8) {
        if is_hidden || level > 0 {
            self.marked.push(Line {
                own,
                is_hidden,
                level,
            });
        }
    }

    pub(super) fn hidden(mut self) -> Hidden {
        self.marked.sort_by_key(|line| line.own.start);
        let mut live = self.filtered;
        for level in 1..=DEEPEST_GROUP {
            let is_one_group =
                |a: &Line, b: &Line| a.own.end == b.own.start && a.level.min(b.level) >= level;
            let is_closed =
                |group: &&[Line]| group.iter().all(|own| own.is_hidden && own.level >= level);
            let closed = self.marked.chunk_by(is_one_group).filter(is_closed);
            live.extend(closed.flatten().map(|line| line.own.clone()));
        }
        let (live, mut unclear) = (Ranges::new(live), self.maybe_filtered);
        self.marked
            .retain(|line| line.is_hidden && !live.holds(line.own.start));
        // A group that is partly open may have been closed, and then had a line shown again.
        let grouped = self.marked.iter().filter(|line| line.level > 0);
        unclear.extend(grouped.map(|line| line.own.clone()));
        Hidden {
            all: Ranges::new(self.marked.into_iter().map(|line| line.own).collect()),
            unclear: Ranges::new(unclear),
        }
    }
}

impl Hidden {
    pub fn holds(&self, line: u32) -> bool {
        self.all.holds(line)
    }

    /// Whether it is left out, and yet may be live.
    pub fn doubts(&self, line: u32) -> bool {
        self.holds(line) && self.unclear.holds(line)
    }
}

impl Ranges {
    fn new(mut all: Vec<Range<u32>>) -> Self {
        all.retain(|own| !own.is_empty());
        all.sort_by_key(|own| own.start);
        all.dedup_by(|later, earlier| {
            let joins = later.start <= earlier.end;
            if joins {
                earlier.end = earlier.end.max(later.end);
            }
            joins
        });
        Self(all)
    }

    fn holds(&self, line: u32) -> bool {
        let next = self.0.get(self.0.partition_point(|own| own.end <= line));
        next.is_some_and(|own| own.contains(&line))
    }
}
