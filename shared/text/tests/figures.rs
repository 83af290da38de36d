//! Figures as people write them.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tribunal_text::figures::{Amount, Decimal, Fit, Hedge, Unit, declared, read};

fn only(text: &str) -> Amount {
    let found = read(text).quantities;
    assert_eq!(found.len(), 1, "{text}: {found:?}");
    found[0].amount
}

#[test]
fn a_quantity_is_read_with_its_sign_scale_and_unit() {
    let cases = [
        ("$4.7bn", "$4.7 billion"),
        ("US$ 4,663 million", "$4,663 million"),
        ("EUR12m", "€12 million"),
        ("12,5 Mio €", "€12.5 million"),
        ("(347)", "−347"),
        ("a loss of $(347)", "−$347"),
        ("-$5k", "−$5 thousand"),
        ("minus 4 °C", "−4 °C"),
        ("staff (347) left", "347"),
        ("1.234,5", "1,234.5"),
        ("1 234 567,8", "1,234,567.8"),
        ("1'234.50 CHF", "CHF 1,234.50"),
        ("₹12,34,567", "₹1,234,567"),
        ("Rs 2.5 crore", "₹2.5 crore"),
        ("12 per cent", "12%"),
        ("1.5 percentage points", "1.5 percentage points"),
        ("25bps", "25 basis points"),
        ("p < .05", "0.05"),
        ("two hundred and forty-one", "241"),
        ("three thousand two hundred", "3,200"),
        ("two and a half million", "2.5 million"),
        ("half a million", "0.5 million"),
        ("three-quarters of them", "75%"),
        ("one in five", "20%"),
        ("2½ miles", "2.5 miles"),
        ("1 1/2 kg", "1.5 kg"),
        ("4m people", "4 million"),
        ("4m wide", "4 m"),
        ("80 km/h", "80 km/h"),
        ("12 km²", "12 km²"),
        ("35 cents", "$0.35"),
        ("3.2x", "3.2 times"),
        ("$5 has been spent", "$5"),
        ("5 has been spent", "5"),
        ("nearly 2000 warheads", "2,000"),
    ];
    for (text, expected) in cases {
        assert_eq!(only(text).to_string(), expected, "{text}");
    }
}

#[test]
fn dates_ranks_and_names_are_no_quantities() {
    for text in [
        "On 5 May 1832",
        "March 3,2024",
        "2024-03-31",
        "in FY24 and Q3",
        "the nine months ended June 30, 2023",
        "in 2023/24",
        "the 1830s",
        "a third album",
        "the first half of 2020",
        "COVID-19 at 10:30, version 3.2.1",
    ] {
        assert_eq!(read(text).quantities, [], "{text}");
    }
}

#[test]
fn the_parts_of_a_date_make_one_period() {
    for (text, expected) in [
        ("Q3 FY24", (Some(2024), Some(3), None)),
        (
            "the third quarter of fiscal 2024",
            (Some(2024), Some(3), None),
        ),
        ("3Q24", (Some(2024), Some(3), None)),
        ("2023/24", (Some(2024), None, None)),
        (
            "three months ended March 31, 2024",
            (Some(2024), None, Some(3)),
        ),
    ] {
        let [own] = &read(text).periods(text)[..] else {
            panic!("{text}");
        };
        assert_eq!(
            (own.period.year, own.period.quarter, own.period.months),
            expected,
            "{text}"
        );
    }
}

#[test]
fn hedges_and_rounding_say_what_bears_a_figure_out() {
    use Fit::{Agrees, Differs, Possible};
    for (claimed, source, expected) in [
        ("$4.7bn", "$4,663 million", Agrees),
        ("$4,663 million", "$4.7bn", Possible),
        ("$4.6bn", "$4,663 million", Differs),
        ("about 500", "470", Agrees),
        ("800", "836", Differs),
        ("1,200", "1,234", Agrees),
        ("approximately 4,259", "4,100", Differs),
        ("nearly 500", "520", Differs),
        ("more than 30", "40", Agrees),
        ("no more than 30", "40", Differs),
        ("more than 500", "fewer than 500", Differs),
        ("500", "more than 400", Possible),
        ("20%", "20.9%", Differs),
        ("5%", "5 percentage points", Differs),
        ("50 basis points", "0.5 percentage points", Agrees),
        ("€5", "$5", Differs),
        ("A$5", "US$5", Differs),
        ("$5", "US$5", Agrees),
        ("6.2 miles", "10 km", Agrees),
        ("10 kg", "10 km", Differs),
    ] {
        assert_eq!(
            only(claimed).fit(&only(source)),
            expected,
            "{claimed} by {source}"
        );
    }
    let range = read("between 10 and 15 million").quantities;
    assert_eq!(range[0].amount.hedge, Hedge::Range(15_000_000.into()));
    assert!(
        range
            .iter()
            .all(|own| own.amount.fit(&only("12 million")) == Agrees)
    );
}

#[test]
fn a_header_declares_its_scale_and_unit() {
    for (text, scale, is_money) in [
        ("(in millions)", Some(6), false),
        ("£000", Some(3), true),
        ("$’000", Some(3), true),
        ("RMB’Million", Some(6), true),
        ("2019 $m", Some(6), true),
        ("Shares (1,000)", Some(3), false),
        ("Notes of $5 million", None, true),
    ] {
        let own = declared(text);
        assert_eq!(
            (own.scale, matches!(own.unit, Unit::Money(_))),
            (scale, is_money),
            "{text}"
        );
    }
}

#[test]
fn a_correction_keeps_the_format_of_what_it_replaces() {
    for (text, value, expected) in [
        ("$4.3bn", 4_033_000_000_i64, "$4.0bn"),
        ("$4 billion", 4_663_000_000, "$4.7 billion"),
        ("1.234,5 Mio €", 2_345_600_000, "2.345,6 Mio €"),
        ("12 345 km", 23_456, "23 456 km"),
        ("USD 12500", 13_500, "USD 13500"),
        ("$(347)", -374, "$(374)"),
        ("$(347)", 374, "$374"),
        ("Forty", 14, "Fourteen"),
        ("nine", 140, "140"),
    ] {
        let own = &read(text).quantities[0];
        assert_eq!(
            own.with_number(text, own.amount.rewritten(value.into()).number),
            expected
        );
    }
}

/// `value` dollars, rounded to `decimals` at a scale, in one of several formats.
fn written(value: i64, (scale, decimals, format): (usize, u32, usize)) -> String {
    let (power, name, short) = [
        (0, "", ""),
        (3, " thousand", "k"),
        (5, " lakh", " lakh"),
        (6, " million", "m"),
        (9, " billion", "bn"),
    ][scale];
    let number = Decimal::new(value, power).round_dp(decimals);
    let grouped = tribunal_text::figures::grouped(number);
    let continental: String = grouped
        .chars()
        .map(|c| match c {
            ',' => '\u{a0}',
            '.' => ',',
            c => c,
        })
        .collect();
    match format {
        0 => format!("${grouped}{name}"),
        1 => format!("US${number}{short}"),
        2 => format!("{grouped}{name} dollars"),
        3 => format!("USD {number}{name}"),
        _ => format!("{continental}{name} $"),
    }
}

fn style() -> impl Strategy<Value = (usize, u32, usize)> {
    (0..5_usize, 0..3_u32, 0..5_usize)
}

proptest! {
    #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_quantity_that_is_restated_in_another_scale_or_format_ties_out(
        value in 1_000_000_000..1_000_000_000_000_i64, style in style(), format in 0..5_usize,
    ) {
        let (claimed, source) = (written(value, style), written(value, (0, 0, format)));
        prop_assert_eq!(only(&claimed).fit(&only(&source)), Fit::Agrees, "{} by {}", claimed, source);
    }

    /// A round number, such as 4,000, is taken as rounded to its last digit that is not a zero.
    #[test]
    fn one_that_is_changed_beyond_its_rounding_never_does(
        value in 1_000_000_000..1_000_000_000_000_i64, style in style(), steps in 1..50_i64, is_lower: bool,
    ) {
        let claimed = only(&written(value, style));
        let digits = claimed.number.mantissa().to_string();
        let zeros = if claimed.number.scale() == 0 { digits.len() - digits.trim_end_matches('0').len() } else { 0 };
        let step = claimed.rounding() * Decimal::from(2 * 10_i64.pow(zeros as u32));
        let moved = step * Decimal::from(if is_lower { -steps } else { steps });
        let source = Amount { number: claimed.value() + moved, scale: 0, ..claimed };
        prop_assert_ne!(claimed.fit(&source), Fit::Agrees);
    }
}
