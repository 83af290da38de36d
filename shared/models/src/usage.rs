//! What one reply spent.

/// Token counts that do not overlap. Reasoning is part of the output.
#[derive(Debug, Clone, Copy, Default)]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
    /// US dollars, where the provider says what it charged.
    pub charged: Option<f64>,
}

impl Usage {
    pub fn prompt(&self) -> u64 {
        self.total().saturating_sub(self.output)
    }

    pub fn total(&self) -> u64 {
        let parts = [self.input, self.cache_read, self.cache_write, self.output];
        parts.into_iter().fold(0, u64::saturating_add)
    }
}
