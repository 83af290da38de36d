//! The word lists. Each takes a folded word.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::wording::among;

type List = LazyLock<HashSet<&'static str>>;

static STOP_WORDS: List = LazyLock::new(|| {
    list(
        "a about above after again against all also am an and any are as at be because been \
         before being below between both but by can cannot could did do does doing down during \
         each few for from further had has have having he her here hers herself him himself his \
         how i i'm i've if in into is it its itself just me might more most must my myself no \
         nor not of off on once only or other our ours ourselves out over own s same shall she \
         should so some such than that the their theirs them themselves then there these they \
         they're they've this those through to too under until up very was we we're we've were \
         what when where whether which while who whom whose why will with would you you're your \
         yours yourself",
    )
});
static NEGATIONS: List = LazyLock::new(|| {
    list(
        "no not never none nor neither nobody nothing nowhere cannot without non hardly \
         scarcely barely rarely seldom nicht kein keine keinen nie ne pas jamais aucun nunca \
         nao ni sin sans niet geen inte ikke не нет ни δεν لا لم لن ليس לא नहीं ไม",
    )
});
static NUMBER_WORDS: List = LazyLock::new(|| {
    list(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
         fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy \
         eighty ninety hundred hundreds thousand thousands million millions billion billions \
         trillion dozen half quarter twice double triple first second third fourth fifth sixth \
         seventh eighth ninth tenth ii iii iv vi vii viii january february march april may june \
         july august september october november december",
    )
});
static OPPOSITES: List = LazyLock::new(|| {
    list(
        "true false more less fewer most least higher lower above below before after rose fell \
         increase increased increases decrease decreased decreases won lost confirmed denied \
         approved rejected upheld overturned failed",
    )
});

/// English function words. "May" and "us" are left out for the month and the country.
pub fn is_stop_word(folded: &str) -> bool {
    folded.ends_with("n't") || STOP_WORDS.contains(folded)
}

pub fn is_pronoun(word: &str) -> bool {
    "he she it they him her them his its their this these there"
        .split(' ')
        .any(|pronoun| pronoun == word)
}

/// It joins a sentence to the last, and says nothing itself.
pub fn is_connective(word: &str) -> bool {
    among(
        "additionally also alternatively finally furthermore however lastly meanwhile moreover overall",
        word,
    )
}

pub fn is_negation(word: &str) -> bool {
    word.ends_with("n't")
        || !word.is_ascii() && word.contains(|c| "不没沒未无無非否なせず않없안못".contains(c))
        || NEGATIONS.contains(word)
}

pub fn is_number_word(word: &str) -> bool {
    !word.is_ascii() && word.contains(|c| "〇零一二两三四五六七八九十百千万萬亿億".contains(c))
        || NUMBER_WORDS.contains(word)
}

pub fn has_opposite(word: &str) -> bool {
    OPPOSITES.contains(word)
}

fn list(words: &'static str) -> HashSet<&'static str> {
    words.split(' ').collect()
}
