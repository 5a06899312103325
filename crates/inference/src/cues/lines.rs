//! The words with which a statement lays its input out in lines.

use super::table::cues;

cues! {
    LineCue:

    // Which line is meant.
    Line { ko: "줄|라인|(?:째|[첫한] ?|‹f› ?개의? ?)행", en: r"(?:lines?|rows?)\b" }
    First { ko: "첫 ?(?:번 ?)?째? ?(?:줄|행|라인)", en: "first line" }
    Placed {
        ko: "(?:째|첫|다음|마지막) ?(?:줄|행|라인)",
        en: "(?:first|second|third|fourth|next|following|last|final) line"
    }
    // A line that is shown as its bare names.
    Drawn { signs: "(?m:^‹n›(?: ‹n›)*$)" }
    Numbered { ko: r"‹f›\)? ?번째 줄", en: "line ‹f›" }
    Single { ko: "한 ?(?:줄|행)(?:로|으로)", en: "(?:a|one|single) line" }
    Only {
        ko: "첫 ?(?:번 ?)?째? ?(?:줄|행|라인)|(?:한|하나의) ?(?:줄|행|라인)",
        en: r"first line|(?:single|only|one|a)(?: input)? line\b"
    }
    TwoLines { ko: "째 줄과 [가-힣 ]+째 줄에|다음 두 줄", en: "(?:next|following) two lines" }
    // Without one of these, a test case has no second line.
    Further {
        ko: "(?:둘|두 ?번|셋|세 ?번)째|다음|이어|그 ?[후뒤]|이후|(?:[두세네섯]|개의?|‹f›) ?(?:줄|행)|각 ?줄",
        en: r"second|next|follow|then\b|after|lines|rows"
    }
    UpToLine { ko: "줄 ?까지" }
    Several {
        ko: "각 ?줄|줄 ?(?:부터|마다|씩|당)|한 ?줄은|줄에 (?:걸쳐|하나씩|한 ?개씩)|(?:격자|행렬|지도|보드)[이가] 주어",
        en: "each line",
        signs: "EOF"
    }
    Irregular { ko: "빈 ?줄|공백 ?줄", en: "(?:blank|empty) line", signs: r"\. \.|⋮" }

    // Where the statement turns to another line.
    Turn {
        ko: r"(?:첫|둘|두|셋|세|넷|네|다섯|여섯|일곱|마지막|다음|‹c›|\(?‹f›\)?) ?번?째? ?(?:줄|행|라인)|‹f› ?개의? ?(?:각 )?(?:줄|행|라인)|(?:그 ?다음|다음|마지막)(?:에는|으로|부터)|각 ?테스트 ?(?:케이스|데이터)[는의에마]|테스트 ?케이스마다",
        en: r"(?:first|second|third|fourth|fifth|next|following|last|final|subsequent|remaining|‹f›) (?:‹f› |\w+ )?(?:lines?|rows)\b|lines? ‹f›|then\b|followed by a line|each (?:test ?)?case|only line|description of each|^the (?:second|third|next|last) (?:one )?(?:has|contains|holds)"
    }
    Onward {
        ko: "이어서|이어지|이어져|그 ?다음|그 ?후|이후|그 ?뒤|다음(?:에|으로|부터)|아래",
        en: r"(?:then|after|next)\b|follow"
    }
    // These speak of the lines that are being described, or of no line at all.
    Aside { ko: "^‹n› ?번째", en: "^(?-i:Line) ‹f› (?:descr|cont)" }
    BeforeAside { ko: "(?:경우|입력은|입력은 총|즉,|[이그] ?중 [^가-힣]*) ?$", signs: "[≤<] ?$" }
    Gives {
        ko: "주어|입력[된되으]|있[고다으]|나[타온]|[가-힣],",
        en: "(?-i:contain|given|has |with |consist|hold)",
        signs: "‹n›[,(]|: "
    }
    IsGiven { ko: "주어[지진집]|입력[된되됩]", en: r"(?:contains?|consists?|given)\b" }

    // Test cases.
    Cases { ko: "테스트|케이스", en: r"test ?case|(?:tests|cases)\b|data ?set|each (?:test|case)" }
    OneCase { ko: "하나의 테스트", en: "(?:single|one) test" }
    EachCase { ko: "각각?의? ?(?:테스트|케이스)|케이스(?:마다| ?별)", en: "each (?:test|case|data)" }
    NumberOfCases {
        ko: "(?:케이스|테스트|데이터|세트)(?:들?의)? ?(?:총 )?(?:개수|갯수|수|숫자)",
        en: r"number of (?:\w+ ){0,2}(?:cases|tests|sets|datasets|testcases)"
    }

    // Counts.
    CountOfLines {
        ko: r"‹f› ?(?:개의? ?(?:각 )?)?(?:줄|행|라인)|‹f›\)? ?번?째? ?줄 ?까지",
        en: r"‹f› (?:\w+ )?(?:lines|rows)|(?-i:Lines) ‹f› ?(?:\.\.|…|to) ?‹f›"
    }
    CountOfValues {
        ko: "‹f› ?(?:개|명)(?:[^의 ]|의? ?[^줄행라각의 ])|길이[가는] ‹f›|(?:^|[^의] )길이 ‹f›",
        en: r"‹f› (?:[\w-]+ ){0,3}?(?:integers|numbers|characters|values)"
    }
    // Its group is a number, in digits or as a word.
    Width {
        ko: "(?:^| )(하나의|한|두|세|네|다섯|여섯|‹c›) ?(?:개의 )?(?:양의 )?(?:정수|자연수|수[가는 ]|숫자|개씩)",
        en: "(?:^| )(?-i:(‹c›|one|single|two|three|four|five|six) ?(?:[a-z-]+ ){0,2}?(?:integers?|numbers?))"
    }
    CountsItself { ko: "개수|[의는] 수[가는와 ]", en: "number of" }
    OnePerLine { ko: "하나씩|한 ?개씩|각 ?줄|줄마다|문자", en: "each line|per line" }
    TwoValues { ko: "좌표|(?:^| )두 |쌍", en: r"two\b|pair|coordinates" }
    ThreeValues { ko: "(?:^| )세 ", en: r"three\b" }
    FourValues { ko: "(?:^| )네 ", en: r"four\b" }

    // What a line holds.
    Text { ko: "문자|붙[어여]|공백 ?없", en: "string|character|letter" }
    Sentence { ko: "문장|공백을 포함", en: "sentence" }
    Blank { ko: "공백|빈 ?칸", en: r"\w*space" }
    Spaced { ko: "각|공백|빈 ?칸", en: r"\w*space", signs: "_" }
    SeveralValues { ko: "공백|빈 ?칸|문자열|문장|개의", en: r"\w*space|string|sentence|integers|numbers" }
    Kinds {
        ko: "쿼리|명령|연산|질[의문]|종류|중 하나|끝[난나에]",
        en: "quer|command|operation|type|either|one of|ends? with|terminat"
    }
    Or { ko: "또는|혹은" }
    // The name whose value decides what a line means, and one such value.
    Decider { ko: r"([A-Za-z]\w*?)[가이] [0-9]", en: r"([a-z]\w*?) is [0-9]", signs: r"([A-Za-z]\w*?) ?= ?[0-9]" }
    Case { ko: "(?:^|[ =])([0-9])(?: ?[인일] ?(?:경우|때)| ?이?라?면)", en: "(?:is|equals) ([0-9]),", signs: "= ([0-9])," }

    // Names.
    Length { ko: "길이 ‹n›", en: "lengths? (?:of (?:the )?(?:[a-z]+ )?)?‹n›|‹n› (?:is|be) the length|its length" }
    // A name that is only used here, as a count or an ordinal.
    Use {
        ko: "‹n› ?(?:개|줄|명|번|행|열)|길이가 ‹n›|‹n›이면|(?:‹n›, ?)*‹n›의 (?:길이|크기|양|각)",
        en: r"‹n› ?(?:-?th\b|lines|rows|[\w-]+ lines|(?:[\w-]+ )?(?:integers|numbers))|(?:length|size) of (?:the )?(?:[a-z]+ )?‹n›|(?-i:Lines?) ‹f›(?: ?\.\. ?‹f›)?",
        signs: r"‹n›''|['‘\x22“]‹n›['’\x22”]"
    }
    LeadIn { ko: "^.*(?:줄|라인)(?:에는|에|은|마다|부터|까지)?(?: 걸쳐서?)?,? ", signs: r"\([^()]*\)" }
    And { ko: ",? 그리고 |[와과],? ", en: ",? and ", signs: ", ?" }
    EmptyPhrase { ko: r"^\s*그리고\s*$", signs: r"^\s*$" }
}
