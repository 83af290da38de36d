//! The cap on what one run may cost.

use crate::limits::grouped;
use crate::refusal::Refusal;
use crate::settings::Settings;
use crate::stage::StageRecord;

pub const VARIABLE: &str = "TRIBUNAL_MAX_COST";
/// Stands in for a price that is not known. It is about that of a provider's small model.
pub const TOKENS_A_DOLLAR: f64 = 2_500_000.0;

/// In US dollars, and above zero.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, serde::Serialize, serde::Deserialize)]
pub struct Cap(f64);

impl Cap {
    pub fn new(usd: f64) -> Result<Self, Refusal> {
        match usd.is_finite() && usd > 0.0 {
            true => Ok(Self(usd)),
            false => Err(not_an_amount()),
        }
    }

    /// As people type it, such as `$0.50` or `0,5`.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let number = text.trim().trim_matches('$').trim();
        // `1,000` is one dollar or a thousand.
        let is_ambiguous = number.split_once(',').is_some_and(|own| own.1.len() == 3);
        let usd = number
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|_| !is_ambiguous);
        Self::new(usd.ok_or_else(not_an_amount)?)
    }

    /// The operator's.
    pub fn of(settings: &Settings) -> Result<Self, Refusal> {
        let named = |cause: Refusal| Refusal::invalid(format!("{VARIABLE}: {}", cause.message));
        let set = settings.get(VARIABLE).map(Self::parse);
        set.map_or(Ok(Self::default()), |cap| cap.map_err(named))
    }

    pub fn usd(self) -> f64 {
        self.0
    }

    /// Tells how to allow `needed` dollars.
    pub fn remedy(needed: f64) -> String {
        let enough = (needed * 125.0).ceil() / 100.0;
        format!("To allow it, give --max-cost {enough}, or max_cost_usd.")
    }
}

impl Default for Cap {
    fn default() -> Self {
        Self(2.0)
    }
}

/// What counts against a cap, in US dollars.
pub fn charge(tokens: u64, cost_usd: Option<f64>) -> f64 {
    cost_usd.unwrap_or(tokens as f64 / TOKENS_A_DOLLAR)
}

impl StageRecord {
    /// Its [`charge`] in billionths of a dollar, which a store can add up exactly.
    pub fn nanodollars(&self) -> u64 {
        (charge(self.tokens, self.estimated_cost_usd) * 1e9) as u64
    }
}

/// With two digits that tell something, however small it is.
pub fn dollars(usd: f64) -> String {
    match usd {
        1_000.0.. => format!("${}", grouped(usd.round() as usize)),
        _ if usd >= 0.1 || usd <= 0.0 => format!("${usd:.2}"),
        _ => format!("${usd:.*}", (1.0 - usd.log10().floor()) as usize),
    }
}

fn not_an_amount() -> Refusal {
    Refusal::invalid("A cap on cost is a number of US dollars above 0, such as 0.5 or 10.")
}
