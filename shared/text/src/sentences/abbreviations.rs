//! The words that decide whether a full stop ends a sentence.

#[derive(Clone, Copy)]
pub(super) enum Abbreviation {
    /// Always followed by more: "Mr.", "v.", "e.g.".
    Leading,
    /// Ends a sentence only before a word that usually opens one: "Inc.", "U.S.", an initial.
    MayEnd,
    /// An ordinary word unless a number follows: "no.", "art.".
    BeforeNumber,
}

impl Abbreviation {
    /// `word` comes without its final full stop.
    pub(super) fn of(word: &str) -> Option<Self> {
        match word {
            "Mr" | "Mrs" | "Ms" | "Mx" | "Messrs" | "Mme" | "Mlle" | "Prof" | "MR" | "MRS"
            | "mr" | "mrs" | "prof" | "v" | "vs" | "Vs" | "e.g" | "E.g" | "i.e" | "I.e" | "cf"
            | "Cf" | "viz" | "z.B" | "bzw" | "vgl" => Some(Self::Leading),
            // Titles, places, firms and dates.
            "Dr" | "DR" | "dr" | "Drs" | "Sr" | "Sra" | "Jr" | "St" | "Ste" | "Mt" | "Ft"
            | "Rev" | "Fr" | "Hon" | "Rt" | "Pres" | "Gov" | "Sen" | "Rep" | "Reps" | "Sens"
            | "Gen" | "Col" | "Maj" | "Capt" | "Cmdr" | "Lt" | "Sgt" | "Cpl" | "Pvt" | "Adm"
            | "Brig" | "Supt" | "Atty" | "Esq" | "Ave" | "Blvd" | "Rd" | "Inc" | "Ltd" | "Co"
            | "Corp" | "Bros" | "Dept" | "Univ" | "Assn" | "Jan" | "Feb" | "Mar" | "Apr"
            | "Jun" | "Jul" | "Aug" | "Sep" | "Sept" | "Oct" | "Nov" | "Dec" | "etc" | "al"
            | "approx" | "ca" | "incl" | "esp" | "ed" | "eds" | "seq" | "rel" | "subsp" | "spp" => {
                Some(Self::MayEnd)
            }
            // German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages and Polish.
            "Hr" | "Hrn" | "Frl" | "Dipl" | "Ing" | "sog" | "ggf" | "evtl" | "inkl" | "zzgl"
            | "bspw" | "insb" | "geb" | "gem" | "lt" | "d.h" | "MM" | "Mmes" | "Pr" | "env"
            | "apr" | "p.ex" | "c.-à-d" | "Srta" | "Sres" | "Dra" | "Dña" | "Lic" | "Avda"
            | "aprox" | "ej" | "p.ej" | "Sig" | "Sigg" | "Dott" | "dott" | "Avv" | "avv"
            | "sig" | "Exmo" | "Exma" | "Eng" | "Profa" | "Av" | "dhr" | "Dhr" | "mevr"
            | "Mevr" | "drs" | "bijv" | "bv" | "o.a" | "d.w.z" | "m.b.t" | "t.ex" | "bl.a"
            | "f.eks" | "np" | "tzw" | "m.in" | "tj" | "ul" | "im" | "inż" | "mgr" | "św"
            | "ks" | "ул" | "им" | "проф" => Some(Self::Leading),
            "Mio" | "Mrd" | "Tsd" | "usw" | "Jh" | "Str" | "Okt" | "Dez" | "janv" | "févr"
            | "avr" | "juil" | "déc" | "av" | "Ud" | "Uds" | "Vd" | "Cía" | "EE" | "UU" | "ecc"
            | "Lda" | "Ltda" | "enz" | "osv" | "itd" | "itp" | "tys" | "mln" | "mld" | "млн"
            | "млрд" | "тыс" | "руб" => Some(Self::MayEnd),
            "Abs" | "Abb" | "Bsp" | "Kap" | "Rn" | "Ziff" | "rd" | "nr" | "blz" | "ong" | "pág"
            | "págs" | "núm" | "pag" | "cap" | "chap" | "kl" | "ok" | "str" | "стр" | "рис" => {
                Some(Self::BeforeNumber)
            }
            // Courts, reporters, journals and states, as citations shorten them.
            "Ct" | "Cir" | "App" | "Supp" | "Ed" | "Fed" | "Reg" | "Regs" | "Stat" | "Pub"
            | "Cong" | "Sess" | "Res" | "Const" | "Ann" | "Civ" | "Crim" | "Proc" | "Evid"
            | "Dist" | "Div" | "Super" | "Sup" | "Bankr" | "Bd" | "Educ" | "Comm" | "Cmty"
            | "Cnty" | "Sch" | "Ins" | "Mfg" | "Ry" | "Auth" | "Admin" | "Ass'n" | "Dep't"
            | "Int'l" | "Nat'l" | "Comm'n" | "Ass’n" | "Dep’t" | "Int’l" | "Nat’l" | "Comm’n"
            | "Am" | "Soc" | "Sci" | "Natl" | "Acad" | "Med" | "Engl" | "Phys" | "Chem"
            | "Biol" | "Lett" | "Harv" | "Ala" | "Ariz" | "Cal" | "Calif" | "Colo" | "Conn"
            | "Del" | "Fla" | "Ga" | "Ill" | "Ind" | "Kan" | "Ky" | "Md" | "Mass" | "Mich"
            | "Minn" | "Mo" | "Mont" | "Neb" | "Nev" | "Okla" | "Pa" | "Tenn" | "Tex" | "Va"
            | "Vt" | "Wash" | "Wis" | "Wyo" | "Id" | "Ibid" => Some(Self::MayEnd),
            "No" | "no" | "Nos" | "nos" | "Nr" | "Art" | "art" | "Arts" | "Sec" | "sec"
            | "Secs" | "Fig" | "fig" | "Figs" | "figs" | "Eq" | "eq" | "Vol" | "vol" | "Ch"
            | "ch" | "Chap" | "Pt" | "pt" | "Para" | "para" | "paras" | "cl" | "p" | "pp" | "c"
            | "b" | "d" | "n" | "Op" | "op" | "Ref" | "ref" | "Tab" | "Tel" | "ext" | "est"
            | "amend" | "Amend" | "Rs" | "So" => Some(Self::BeforeNumber),
            _ if is_initials(word) => Some(Self::MayEnd),
            _ => None,
        }
    }
}

/// Words that are rarely capitalised except at the start of a sentence.
pub(super) fn opens_sentences(word: &str) -> bool {
    matches!(
        word,
        "A" | "An"
            | "The"
            | "This"
            | "That"
            | "These"
            | "Those"
            | "There"
            | "It"
            | "Its"
            | "He"
            | "She"
            | "They"
            | "We"
            | "I"
            | "You"
            | "His"
            | "Her"
            | "Their"
            | "Our"
            | "My"
            | "In"
            | "On"
            | "At"
            | "As"
            | "By"
            | "For"
            | "From"
            | "With"
            | "If"
            | "But"
            | "And"
            | "Yet"
            | "So"
            | "However"
            | "Although"
            | "Though"
            | "While"
            | "When"
            | "Where"
            | "What"
            | "Why"
            | "How"
            | "Who"
            | "After"
            | "Before"
            | "Since"
            | "Because"
            | "Despite"
            | "During"
            | "According"
            | "Today"
            | "Then"
            | "Now"
            | "Later"
            | "Meanwhile"
            | "Many"
            | "Most"
            | "Some"
            | "Both"
            | "Each"
            | "All"
            | "None"
            | "Nobody"
            | "Such"
            | "Other"
            | "See"
            | "Mr."
            | "Mrs."
            | "Ms."
            | "Dr."
    ) || matches!(
        word,
        "Der"
            | "Die"
            | "Das"
            | "Den"
            | "Dem"
            | "Ein"
            | "Eine"
            | "Er"
            | "Sie"
            | "Es"
            | "Wir"
            | "Ich"
            | "Im"
            | "Am"
            | "Dies"
            | "Diese"
            | "Dieser"
            | "Damit"
            | "Dabei"
            | "Danach"
            | "Dann"
            | "Auch"
            | "Aber"
            | "Doch"
            | "Nach"
            | "Seit"
            | "Heute"
            | "Le"
            | "La"
            | "Les"
            | "L"
            | "Un"
            | "Une"
            | "Il"
            | "Elle"
            | "Ils"
            | "Ce"
            | "Cette"
            | "Nous"
            | "En"
            | "Mais"
            | "Dans"
            | "El"
            | "Los"
            | "Las"
            | "Una"
            | "Este"
            | "Esta"
            | "Pero"
            | "Se"
            | "Su"
            | "Lo"
            | "Gli"
            | "Questo"
            | "Questa"
            | "Nel"
            | "Os"
            | "Um"
            | "Uma"
            | "Ele"
            | "Ela"
            | "Em"
            | "Het"
            | "Een"
            | "Hij"
            | "Dit"
            | "Det"
            | "To"
            | "Это"
            | "Он"
            | "Она"
    )
}

/// Words that no heading or list item ends on.
pub(super) fn expects_more(word: &str) -> bool {
    matches!(
        word,
        "a" | "an"
            | "the"
            | "of"
            | "in"
            | "on"
            | "at"
            | "to"
            | "by"
            | "for"
            | "from"
            | "with"
            | "and"
            | "or"
            | "than"
            | "that"
            | "as"
            | "is"
            | "are"
            | "was"
            | "were"
            | "has"
            | "have"
            | "had"
            | "not"
            | "about"
            | "between"
            | "§"
            | "§§"
            | "&"
    )
}

/// German, and the languages north and east of it, write an ordinal with a full stop: "3. Oktober",
/// "im 19. Jahrhundert". Only German gives the next word a capital.
pub(super) fn is_ordinal(before: &str, number: &str, next: &str) -> bool {
    let is_counted = matches!(
        next,
        "Januar"
            | "Jänner"
            | "Februar"
            | "März"
            | "Mai"
            | "Juni"
            | "Juli"
            | "Oktober"
            | "Dezember"
            | "Okt"
            | "Dez"
            | "Jahrhundert"
            | "Jahrhunderts"
            | "Jh"
            | "Quartal"
            | "Halbjahr"
            | "Auflage"
            | "Platz"
            | "Weltkrieg"
    );
    let follows_article = matches!(
        &*before.to_lowercase(),
        "der"
            | "die"
            | "das"
            | "dem"
            | "den"
            | "des"
            | "im"
            | "am"
            | "vom"
            | "zum"
            | "zur"
            | "beim"
            | "bis"
            | "ab"
            | "seinem"
            | "seinen"
            | "ihrem"
            | "ihren"
            | "sein"
            | "ihr"
            | "jeder"
            | "jede"
            | "jeden"
    );
    (1..=3).contains(&number.len())
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && (is_counted || follows_article && !opens_sentences(next))
}

/// "J", "U.S.C", "a.m", "Ph.D" or "F.Supp", but not "example.com" or "3.5".
fn is_initials(word: &str) -> bool {
    let is_letter = |part: &str| {
        let mut characters = part.chars();
        let is_cased = |c: char| c.is_uppercase() || c.is_lowercase();
        characters.next().is_some_and(is_cased) && characters.next().is_none()
    };
    if !word.contains('.') {
        // A small Latin letter is more often a unit, as in "330 m."; a Cyrillic one is a short form.
        return is_letter(word) && !word.starts_with(|c: char| c.is_ascii_lowercase());
    }
    let is_short = |part: &str| part.len() <= 4 && part.starts_with(char::is_uppercase);
    word.split('.')
        .all(|part| is_letter(part) || is_short(part))
}
