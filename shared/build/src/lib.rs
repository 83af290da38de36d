//! The commit that a binary was built from.
//!
//! Only binaries may depend on this crate, so that a new commit rebuilds no library.

/// A release looks for this in each binary. The brackets part it from the linker's next string.
const MARK: &str = concat!("<build ", env!("TRIBUNAL_BUILD"), ">");

/// Call this first in `main`. The libraries then find it in `tribunal_core::run::build::current`.
pub fn identify() {
    // The optimiser must not keep only the part that is used.
    let mark = std::hint::black_box(MARK);
    tribunal_core::run::build::identify(mark.trim_start_matches("<build ").trim_end_matches('>'));
}
