use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{MAX_CHARS, clean, split};

/// `¦` marks each place where a sentence ends.
fn check(cases: &[&str]) {
    for marked in cases {
        let text = marked.replace('¦', "");
        let found: Vec<_> = split(&text).into_iter().map(|at| &text[at]).collect();
        assert_eq!(found, marked.split('¦').map(str::trim).collect::<Vec<_>>());
    }
}

#[test]
fn abbreviations_and_initials_stay_inside_their_sentence() {
    check(&[
        "Dr. Okafor met Mr. J. R. Hale at 5 p.m. on Jan. 3.¦ They spoke for an hour.",
        "She moved to the U.S.¦ The U.S. Senate confirmed her.",
        "It was bought by Acme Inc.¦ In 2020 Acme Inc. CEO Ann Lee left.",
        "Some birds, e.g. Emus, cannot fly (see Fig. 2 and Lee et al. 2019).¦ Others can.",
        "The answer was no.¦ Bill No. 5 failed.",
        "J. A. Smith studied E. coli in St. Louis.¦ He holds a Ph.D. in it.",
        "Die Feier ist am 3. Oktober.¦ Alle kommen.",
        "А. С. Пушкин родился в 1799 г. в Москве.¦ Он поэт.",
    ]);
}

#[test]
fn legal_citations_are_not_cut() {
    check(&[
        "Roe v. Wade, 410 U.S. 113 (1973), was overruled.¦ See 17 U.S.C. § 107.¦ Fair use is there.",
        "See Ames v. Bd. of Educ., 98 F. Supp. 2d 797, 799 (D. Kan. 1951).¦ It was appealed.",
        "Pub. L. No. 111-148, 124 Stat. 119, amended it.¦ Fed. R. Civ. P. 12(b)(6) applies.",
        "It cites 142 S. Ct. 2228 and U.S. Const. art. III, § 2.¦ Nothing else.",
    ]);
}

#[test]
fn numbers_addresses_and_quotations() {
    check(&[
        "It is 330.5 m.¦ Tickets cost $1,200.50.¦ 20 people came in 1889.¦ 30 came later.",
        "Go to example.com/a?b=C.¦ Write to a.b@example.com.¦ Version 2.0.1 is out.",
        "\"Is it safe?\" she asked.¦ \"It is.\"¦ Really?!¦ Yes… mostly.",
        "It opened in 1889.[1][citation needed]¦ It is iron.²¦ iPhones came later.",
        "The court held . . . Congress had erred.¦ It had.",
        "the tower is tall.¦ dr. lee said so.¦ is it?",
    ]);
}

#[test]
fn other_scripts() {
    check(&[
        "东京塔高333米。¦它建于1958年！¦真的吗？¦“是的。”¦他说。",
        "高さは３．５ｍです。¦「高い。」と彼は言った。",
        "यह मीनार ऊँची है।¦ यह लोहे की है।",
        "هل البرج طويل؟¦ نعم.¦ هو من حديد.",
        "탑은 높다.¦ 철로 만들었다.",
    ]);
}

#[test]
fn wrapped_lines_join_while_headings_and_items_stand_alone() {
    check(&[
        "The tower that stands beside the Seine was built by Gustave\r\nEiffel and his firm, and it was opened to the public in March\r\n1889.¦ It is iron.",
        "The number of steps that a visitor must climb comes to\n674.¦ Lifts run too.",
        "Early history¦\nThe tower was built for a fair and was meant to stand for twenty years.",
        "# 1. History¦\nwork began in 1887¦\n\nIt ended¦\n \nin 1889",
        "It has:¦\n- three floors¦\n- a mast that was\n  added later¦\n• lifts",
        "Steps:¦\n1. Dig the pits.¦\n2. Raise the legs¦\n(a) north¦\n(b) south",
        "| Year | Height |¦\n| 1889 | 312 |",
        "Paris¦\nLyon¦\nNice",
    ]);
}

#[test]
fn an_overlong_run_is_cut_at_a_clause_or_else_a_word() {
    let clauses = "the wall is 1,200 m long, ".repeat(60);
    let ranges = split(&clauses);
    assert_eq!(ranges.len(), 3);
    assert!(ranges.into_iter().all(|at| clauses[at].ends_with("long,")));
    let words = "seventeen ".repeat(130);
    let ranges = split(&words);
    assert_eq!(ranges.len(), 3);
    assert!(ranges.into_iter().all(|at| words[at].ends_with("teen")));
}

#[test]
fn cleaning_changes_no_word() {
    assert_eq!(
        clean("\u{feff}The\u{a0}to\u{ad}wer\n is\u{202e} 10²\0 m\u{e0041} 👩\u{200d}🎨 "),
        "The tower is 10² m 👩\u{200d}🎨"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ranges_are_trimmed_ordered_bounded_and_complete(
        pieces in prop::collection::vec(("[aZ1é東 \n\r.!?。…\"\\[\\]#\u{a0}\u{301}\u{2028}-]{1,6}|\\PC|Dr\\. ", prop_oneof![9 => Just(1), 1 => 1..700usize]), 0..25)
    ) {
        let text: String = pieces.iter().map(|(piece, times)| piece.repeat(*times)).collect();
        let mut covered = 0;
        for range in split(&text) {
            let sentence = &text[range.clone()];
            prop_assert!(text[covered..range.start].trim().is_empty());
            prop_assert!(!sentence.is_empty() && sentence == sentence.trim());
            prop_assert!(sentence.chars().count() <= MAX_CHARS);
            covered = range.end;
        }
        prop_assert!(text[covered..].trim().is_empty());
    }
}

#[test]
fn the_main_european_languages_split_rightly() {
    for sentences in [
        [
            "Am 3. April zahlte Hr. Weber ca. 5 Mio. Euro, z. B. für Abs. 2.",
            "Im 19. Jahrhundert war das viel.",
        ],
        [
            "Er sagte: „Sie kam 1932.“",
            "Sie wurde zum 2. Mal gewählt und erhielt 3 Mrd.",
        ],
        [
            "M. Dupont a dit : « Il est né en 52 av. J.-C. »",
            "Mme Roy, env. 40 ans, le nie.",
        ],
        [
            "La Sra. Díaz vive en EE. UU. desde 1999, según la pág. 4.",
            "¿Es cierto?",
        ],
        [
            "Il dott. Rossi e il sig. Bianchi sono a pag. 3.",
            "Lo dice l'art. 5.",
        ],
        [
            "O Exmo. Sr. Silva mora na Av. Paulista.",
            "Ele nasceu em 1950.",
        ],
        [
            "Dhr. Jansen woont o.a. Utrecht en bijv. Leiden.",
            "Hij is 40.",
        ],
        ["Mieszka przy ul. Długiej, m.in. Kraków zna.", "To prawda."],
    ] {
        let text = sentences.join(" ");
        let found: Vec<&str> = super::split(&text)
            .into_iter()
            .map(|at| &text[at])
            .collect();
        assert_eq!(found, sentences);
    }
}
