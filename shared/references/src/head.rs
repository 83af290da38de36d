//! The names that a reference opens with, told by their look alone.

use crate::pattern::Pattern;
use crate::tokens::Tokens;

/// Some papers list hundreds of authors.
const LONGEST_HEAD: usize = 4_000;
/// A head of this strength is seldom anything but a reference's.
pub(crate) const SURE: i32 = 3;

/// Each pattern is over the tokens' shapes, and captures the names.
macro_rules! style {
    ($source:expr) => {
        Pattern::new(|| {
            let source = $source.replace('F', "p*[NC](?:p*[NC]){0,2}");
            let source = source.replace('G', "N[NIip]{0,3}N");
            regex::Regex::new(&source).ok()
        })
    };
}

static STYLES: [(Pattern, i32); 10] = [
    // Lee, B., & Wu, C. J.
    (
        style!(
            r"^(F,(?:I+p*|[iC]I*[,;.(&])(?:[,;]?&?(?:F,?[IiC]+p*[,;.&(:]|F,I+p*))*(?:,?&?[IiC]+F(?:,[IiC]+F)*,?&[IiC]+F|,?&[IiC]+F)?(?:,?E)?)"
        ),
        SURE,
    ),
    // Lee B, Wu CJ
    (
        style!(r"^(F(?:[Ii]+|C)p*(?:(?:[,;]&?|&)F(?:[Ii]+|C)p*)+(?:,?E)?)"),
        SURE,
    ),
    (style!(r"^(F(?:[Ii]+|C)p*(?:,?E)?)[,;.:(Y]"), SURE - 1),
    (style!(r"^(FI+)[Ni][wl]"), 1),
    // B. Lee and C. J. Wu
    (
        style!(r"^([IiC]+F(?:(?:[,;]&?|&)[IiC]+F)*(?:,?E|[,;.:(Y]))"),
        SURE - 1,
    ),
    // Lee, Bo, and Carl Wu
    (
        style!(r"^(F,N[NIip]{0,2}(?:(?:;&?F,N[NIi]{0,2})+|(?:,G)*,?&G|,?E))"),
        SURE,
    ),
    (style!(r"^(F,N[NIip]{0,2}?I|F,N[Nip]{0,2}[.,:])"), 1),
    (style!(r"^(F,N[Nip]{0,2})\(Y[^)]{0,4}\)[.,:]?[NCiq]"), 1),
    // Bo Lee and Carl Wu
    (
        style!(r"^(G(?:,[Ii]*G|,[Ii]+F)*(?:,?&(?:[Ii]*G|[Ii]+F)[,.:(]|,?E|\.)|G[,(]|F,?E)"),
        1,
    ),
    // World Health Organization (2020)
    (style!(r"^([NC][NCIlnp&]{0,11}(?:\(C\))?)[.,]?\(?Y"), 0),
];
/// As in `et al. (LIGO Collaboration)`.
static BODY: Pattern = style!(r"^\([NC&l]+\)");
static DATE: Pattern =
    style!(r"^[,.:]*(?:\(?e\.?\)?[,.]*)?(?:\(Y[^)(]{0,8}\)|Y(?:\(Y\))?[.,:;(Nq])");

pub(crate) struct Head {
    /// The token after the names.
    pub end: usize,
    /// The token after the date, where one follows the names.
    pub date_end: Option<usize>,
    /// How sure it is that a reference begins here. A place or a journal can look like a name.
    pub strength: i32,
}

impl Head {
    pub fn at(tokens: &Tokens<'_>, start: usize) -> Option<Self> {
        if !tokens.is(start, "NCIipD") {
            return None;
        }
        let shapes = &tokens.shapes[start..tokens.end().min(start + LONGEST_HEAD)];
        if tokens.is(start, "D") {
            return Some(Self::new(tokens, start, start + 1, SURE));
        }
        let heads = STYLES.iter().filter_map(|(style, strength)| {
            let end = start + style.first(shapes)?.get(1)?.end();
            let is_stop = |at: &usize| tokens.is(*at, ",;.:(&Y");
            let end = end - (start..end).rev().take_while(is_stop).count();
            Some(Self::new(tokens, start, end, *strength))
        });
        heads.reduce(|best, own| {
            if own.strength > best.strength {
                own
            } else {
                best
            }
        })
    }

    /// Where the title would begin.
    pub fn after(&self) -> usize {
        self.date_end.unwrap_or(self.end)
    }

    fn new(tokens: &Tokens<'_>, start: usize, mut end: usize, mut strength: i32) -> Self {
        end += BODY
            .first(&tokens.shapes[end..])
            .filter(|_| tokens.follows(end, "E"))
            .map_or(0, |own| own[0].len());
        let date = DATE
            .first(&tokens.shapes[end..])
            .map(|found| end + found[0].len() - usize::from(found[0].ends_with(['(', 'N', 'q'])));
        let next = (end..tokens.end()).find(|&at| !tokens.is(at, ",.:;"));
        let next = next.unwrap_or(tokens.end());
        // What ends at its date is a publisher or a journal, and no author.
        let is_followed = date.is_some_and(|end| {
            let next = (end..tokens.end()).find(|&at| !tokens.is(at, ",.:;("));
            next.is_some_and(|at| tokens.is(at, "NCIiwlnq") && !tokens.gap(at).contains("\n\n"))
        });
        strength += i32::from(tokens.count(start..end, "&E") > 0 && strength < SURE);
        strength += match tokens.shape(next) {
            _ if is_followed => 2,
            'q' => 2,
            '9' | ' ' | 'U' => -SURE,
            _ => 0,
        };
        Self {
            end,
            date_end: date,
            strength,
        }
    }
}
