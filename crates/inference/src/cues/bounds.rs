//! The words for a bound, and for what it is about. The groups of an entry hold its limits, or its names.

use super::table::cues;

/// A Korean limit, which may have a counter after it.
macro_rules! counted {
    ($($rest:expr),+) => {
        concat!("(‹f›) ?(?:개|자리|자|글자|명|줄|번|원|쌍|장|회|초|분|일|층|칸|점|마리|가지|권|대|미터)? ?", $($rest),+)
    };
}

/// `a, b and c`
macro_rules! names {
    ($before:literal, $after:literal) => {
        concat!($before, "(‹n›(?:(?:, ?|[와과] ?| and |, and )‹n›)*)", $after)
    };
}

cues! {
    BoundCue:

    // Relations.
    Chain {
        signs: r"(?:‹f›(?: ?, ?‹f›)* ?)?(?:(?:[≤<≥>] ?(?:‹n›의 )?[가-힣A-Za-z][^≤<≥>=≠,.()]{0,30}?[≤<≥>]|[≤<≥>≠=]) ?‹f›(?: ?, ?‹f›)* ?)+"
    }
    AtMost {
        ko: counted!("(?:보다는? ?(?:[작적]거나(?: ?같)?|같거나 작|크지 않|많지 않)|이하|이내|[을를은는]? ?(?:넘지|초과하지) ?않)|최대 ?(?:(?:길이|크기|개수)[은는] )?(‹f›)|많아야 (‹f›) ?글?자"),
        en: r"(?:at most|up to|\w*not? (?:be )?(?:more|greater|larger|longer|bigger) than|\w*(?:not|never|n't) exceed(?:ing|s)?|(?:less|smaller) than or equal to|maximum of|nor exceeds?) (‹f›)"
    }
    Less { ko: counted!("(?:보다는? ?(?:작[은다고으습]|적[은다고으])|미만)"), en: "(?:less|smaller|fewer) than (‹f›)" }
    AtLeast {
        ko: counted!("(?:보다는? ?(?:[크많]거나(?: ?같)?|같거나 [크큰]|작지 않)|이상)|최소 ?(‹f›)|적어도 (‹f›) ?글?자"),
        en: r"(?:at least|\w*not? (?:be )?(?:less|smaller|fewer) than|(?:greater|larger) than or equal to) (‹f›)"
    }
    Greater { ko: counted!("보다는? ?(?:큰|크[고다며])"), en: "(?:greater|larger) than (‹f›)" }
    Equal { ko: "항상 (‹c›)(?:이다|입니다)" }
    Unequal {
        ko: "(‹c›)[이가] (?:아니[다고며]|아닙|아닌 (?:. (?:개의 )?)?(?:정수|수))",
        en: r"\w*not (?:be |equal to )?(‹c›)[.,]"
    }
    Range {
        ko: counted!("(?:부터|에서|[과와]) ?", counted!("(?:까지|사이)")),
        en: r"(?:between|from|range) (‹f›) (?:and|to|through) (‹f›)|(?:range|interval) ?(?:\[(‹f›), ?(‹f›)\]|(‹f›) ?… ?(‹f›))",
        signs: r"(‹f›)(?:글?자)? ?(?:~|\.\.) ?(‹f›)|∈ ?\[(‹f›), ?(‹f›)\]"
    }
    // With a group, it allows zero.
    Positive {
        ko: "(자연수 ?(?:또는|이거나|혹은) ?‹c›|‹c› ?(?:또는|혹은) ?(?:자연수|양의 정수)|음이 아닌|음수가 아닌)|자연수|양의 ?정수|양수",
        en: "(non-?negative)|positive"
    }
    Options {
        ko: "‹c›(?: ?, ?‹c›)* ?(?:또는|혹은|이나) ?‹c›|‹c›(?: ?, ?‹c›)+ ?중(?:의|에)? ?하나",
        en: "‹c›(?: ?, ?‹c›)* ?or ?‹c›",
        signs: r"∈ ?\{‹c›(?: ?, ?‹c›)+\}"
    }
    InWords { ko: r"\([^()]*(?:이하|이상)[^()]*\)|‹f› ?(?:보다|이하|이상|까지)", signs: r"\([^()]*[≤<≥>≠=][^()]*\)|(?:‹f›, ?)*‹f› ?[≤<≥>≠=] ?" }

    // What makes it no bound.
    Negation { en: r"\w*not? (?:be )?$" }
    BeforeCondition { ko: "만약[^,]*$", en: r"(?:if|when)\b[^,]*$" }
    AfterCondition { ko: "^ ?(?:이?라?면|[인일] ?(?:경우|때))" }
    BeforeLineNumber { en: "(?-i:Lines?) $" }
    AfterLineNumber { ko: "^ ?(?:번째|째|줄)" }

    // Its subject.
    Adjective { ko: "수$", en: r"\w*tive$" }
    NumberNoun { ko: "^[^,.()]{0,14}?수", en: "^[^,.()]{0,14}?(?:integer|number)" }
    DescribedNames {
        signs: names!(r"^(?:[^,.()]{0,14}?(?:정수|자연수|수|integers?|numbers?))? ?", "(?:[^개번줄보이 ]|이[^하상]| [^이보개]|$)")
    }
    LastNames {
        signs: names!("", r"(?:의 ?(?:길이|크기|합|총합|값|범위|절[댓대]값|(?:각 )?원소))*(?: (?:is|are|will|does|do|must|can|over)\b.*)? ?$")
    }
    BracketOwner { signs: r"(‹n›|[가-힣A-Za-z]+(?: [가-힣A-Za-z]+)?) ?\([^()]*$" }
    Topic { ko: r"((?:‹n›(?:, ?|[와과] ?))*(?:[^,.()\s]+ ){0,3}?[^,.()\s]+?) ?(?:은|는)[ ,]" }
    NoNoun { ko: "(?:에|에서|부터|하|되|있|없|지|내|가|오|같|작|않|다)$" }
    NounAnd { ko: "[가-힣][와과] " }

    // Which quantity of the subject is meant.
    BeforeSum { en: "sum of(?: all| the)?[^,.]{0,12}$", signs: "Σ[^,.]{0,12}$" }
    Summed { en: "(?:sum|total length) of (?:[a-z]+ ){0,4}(‹f›(?:(?:,| and)(?: the sum of)? ‹f›)*)[^,.]*$" }
    WithLength { ko: "‹f› ?(?:자|글자)|길이" }
    BeforeLength { ko: "길이[가는]? $", en: "length(?: of| is)? $" }
    AfterLength { ko: "^ ?(?:자|글자)(?:[^연]|$)|^(?: ‹f› 이하)?의 (?:알파벳 )?[대소]문자", en: "^ ?(?:[a-z]+ ){0,2}(?:characters|letters|digits)" }
    WithCount { ko: "‹f› ?(?:개|명|줄)" }
    AfterCount { ko: "^ ?(?:개|명)", en: "^ ?(?:lines|test|cases)" }
    BeforeAbsolute { ko: "절[댓대]값이? ?$" }
    InAbsoluteValue { en: "absolute value" }
    // `상자의 수` is how many there are, while `이 수` and `쓰여 있는 수` are values.
    HowMany { ko: "들의 수| 수 ?$" }
    ThisNumber { ko: "(?:(?:^| )(?:[이그각두세]|모든)|[는진된힌할]) 수 ?$" }
}
