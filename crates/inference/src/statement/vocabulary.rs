//! The words that cannot restrict an input: those of layout and description, and plain nouns. Any other word might.

use std::collections::HashSet;
use std::sync::LazyLock;

use judge_base::text;

use crate::cues::Cue;
use crate::patterns::regex;

/// Each may be followed by particles. Only these may be followed by "to be", as in `N은 개수이다`.
const KOREAN: &str = "수 정수 자연수 양수 숫자 값 정수값 개수 갯수 총개수 횟수 일수 길이 크기 높이 너비 폭 가로 세로 가로길이 세로길이 \
    무게 가격 비용 금액 점수 거리 시간 번호 좌표 위치 범위 절댓값 절대값 정보 원소 수열 배열 문자열 문자 단어 알파벳 영어 영문 글자 \
    입력 표준 표준입력 파일 데이터 형식 테스트 케이스 테스트케이스 줄 라인 행 열 칸 공백 공백문자 빈칸 빈 사이 개 명 쌍 번 번째 째 \
    첫 첫째 첫줄 첫번째 둘째 둘째줄 두번째 셋째 셋째줄 세번째 넷째 다섯째 여섯째 마지막 다음 다음줄 그다음 이후 처음 끝 \
    하나 한 두 세 네 다섯 여섯 일곱 여덟 아홉 여러 각 각각 모든 모두 전체 총 이 그 이것 이들 이때 때 여기 여기서 단 또 또한 그리고 및 \
    먼저 이어 이어서 이어지는 차례 차례대로 순서대로 대한 대해 대해서 대하여 걸쳐 걸쳐서 중 항상 현재 초기 양 즉 시작 출발 도착";

const ENGLISH: &str = "the a an of in on to for with by from at as and each every all its their it this these they there that which \
    where then next following first second third fourth last final only single one two three four five six seven eight nine ten \
    is are be will has have contains contain containing consists consist consisting holds hold follows follow followed given \
    gives give comes come starts begins describes describe describing description descriptions denotes denote denoting \
    represents represent representing indicates indicating specifies specifying respectively inclusive separated space spaces blank \
    per th st nd rd s line lines row rows column columns input standard file data test tests case cases format you your program \
    integer integers number numbers value values element elements array sequence list string strings word words character \
    characters letter letters english latin length size count amount height width weight cost price time whole them here \
    testcase testcases several pair pairs triple correspondingly accordingly initial initially non empty without between ith jth \
    namely spaced delimited provided specified form below above way consisting written read after text dataset datasets set sets \
    also both itself into way information details info note please additional additionally constraint constraints subsequent finally \
    symbol symbols alphabet or either coordinate coordinates index indices position positions strictly natural it's own such being";

pub struct Vocabulary {
    /// No table has every noun, so these are the words that the statement itself treats as nouns.
    nouns: HashSet<String>,
}

impl Vocabulary {
    pub fn of<'a>(coded_sentences: impl Iterator<Item = &'a str>) -> Self {
        let declined = regex!("([가-힣]+?)들?(?:의|[를가와과]|에[서는게]?|으로)(?:[ ,]|$)|([가-힣]{2,}?)들?[을이][ ,]");
        let after_article = regex!(
            r"(?:\b(?i:the|an?|each|every|of)|‹f›|-th) ([A-Za-z]+)(?: ?[.,:;()]| ‹f›| (?:of|in|on|is|are|and|to|that|has|have)\b|$)"
        );
        let found =
            coded_sentences.flat_map(|coded| declined.captures_iter(coded).chain(after_article.captures_iter(coded)));
        Self { nouns: found.filter_map(|noun| Some(noun.get(1).or(noun.get(2))?.as_str().to_lowercase())).collect() }
    }

    /// Whether a coded text does no more than lay values out and describe them.
    pub fn is_harmless(&self, coded: &str) -> bool {
        let phrases = regex!(
            "(?:주어[지진집질져]|입력[되된됩받한]|들어[온오옵]|이루어[지져진집]|(?:구성|구분|분리|표시|포함)[되된됩하한해]|적[혀힌]|쓰[여인]|이루[는고]|가지고)",
            "(?:어져|어서|어|져|서|게 된)?(?:는데|[다고며는]|으며|니다)?(?: ?있(?:[다고는]|으며|습니다))?|",
            "(?:나타[내낸냅난]|의미[하한합]|뜻[하한합]|(?:다음 조건을 )?만족[하한합])(?:[다고며는]|니다)?|사이[에로] 두고|[을를] 두고|(?:다음과|아래와) 같[이은다]|",
            "(?:공백|빈 ?칸) ?없[이는]|(?:공백|빈 ?칸)이 (?:하나씩? )?있다|번호가 (?:매겨[져진]|붙어) ?있?다|표준 ?입력을 사용한다|읽어온다|",
            "(?:문제에서 |앞에서 )?설명한|하나가 된다"
        );
        let rest = phrases.replace_all(coded, " ");
        let rest = regex!(
            r"(?i:multiple (?:independent )?(?:test|quer|line)|(?:in )?(?:this|that|the following|the same) order|exactly (?:‹f›|one|two) (?:integer|number|line|character|space)s?|",
            r"(?:(?:do|does)(?: not|n't) (?:contain|have)|without|no) leading zeroe?s|(?:is|are) not empty|['’]s\b|",
            r"(?:it is|it's|it’s) (?:also )?guaranteed,? that|you (?:may|can) assume that)"
        )
        .replace_all(&rest, " ");
        let (rest, description) = parted(&rest);
        let undescribed = without_descriptions(rest);
        let mut words =
            regex!(r#"[가-힣]+|[A-Za-z]+|[^\s\x{E000}-\x{EBFF},.:;()'"‘’“”`…—\-≤<≥>≠=]"#).find_iter(&undescribed);
        !is_loaded(if rest.contains(text::is_hangul) { rest } else { &undescribed })
            && !Cue::Structured.is_in(&without_descriptions(description))
            && words.all(|word| self.knows(&word.as_str().to_lowercase()))
    }

    fn knows(&self, word: &str) -> bool {
        let other_number = word.strip_suffix('s').map_or(format!("{word}s"), String::from);
        if word.is_ascii() && self.nouns.contains(&other_number) {
            return true;
        }
        let particles = regex!("^(?:[들이가은는을를의와과도엔씩째]|에서?|에게|으?로|부터|까지|마다)*$");
        let to_be = regex!("^들?(?:이?다|이?고|이?며|입니다|인)$");
        let mut splits = word.char_indices().map(|(at, _)| word.split_at(at)).chain([(word, "")]);
        splits.any(|(stem, ending)| {
            // With no stem, the ending is that of a formula.
            let is_listed = stem.is_empty() || is_listed(stem);
            (is_listed && to_be.is_match(ending))
                || ((is_listed || self.nouns.contains(stem)) && particles.is_match(ending))
        })
    }
}

pub fn is_listed(word: &str) -> bool {
    static LISTED: LazyLock<HashSet<&str>> =
        LazyLock::new(|| KOREAN.split_whitespace().chain(ENGLISH.split_whitespace()).collect());
    LISTED.contains(word)
}

/// An English sentence up to where it starts to say what its values mean, as with a dash or `denoting`, and the rest.
pub fn parted(coded: &str) -> (&str, &str) {
    let turn = regex!(
        r" ?—| - |,? where\b|(?:\)|‹f›),? (?:the|which|that|meaning|showing|an?) |‹n› (?:is|are) (?:the|an?|equal to the) |",
        r"^(?:In particular, )?[Tt]he ‹f›-th (?:character|symbol|of them)|",
        r",? (?:denot|represent|indicat|describ|correspond|mean|stand)(?:e|es|s|ing)?\b"
    );
    let is_english = !coded.contains(text::is_hangul);
    let found = turn.find(coded).filter(|_| is_english);
    found.map_or((coded, ""), |found| {
        coded.split_at(found.start() + coded[found.start()..].chars().next().map_or(0, char::len_utf8))
    })
}

/// What an amount is an amount of may be told in any words, as in `the number of crates that she has sold`.
fn without_descriptions(coded: &str) -> String {
    // The Korean one reaches back from its noun to the end of the previous clause, or to a topic.
    let korean = regex!(
        r"(?:(?:[^\s,.()]*[^\s,.()다고며만면서나]|[^\s,.()]*(?:려고|에서)) )+",
        "(?:개수|횟수|일수|길이|크기|비용|시간|무게|가격|금액|점수|높이|거리)[가이을를와과은는]?(?:[ ,]|‹n›)|",
        r"(?:(?:[^\s,.()]*[^\s,.()다고며만면서나]|[^\s,.()]*(?:려고|에서)) )*[가-힣]+의 [수양][가이을를와과은는]?(?:[ ,]|‹n›)"
    );
    let english = regex!(
        r"(?:^|[,—-]|‹n›|\bis|ing|s|and) ?(?:the )?(?:number|amount|length|size|height|width|area|weight|cost|price) of [^,.()]*?",
        r"(?:[,.()]|$| (?:and|but) )"
    );
    english.replace_all(&korean.replace_all(coded, " "), " ").into()
}

/// Whether a text has a word that makes a promise by itself, even as a noun: not every list is "a permutation".
pub fn is_loaded(text: &str) -> bool {
    Cue::Loaded.is_in(text)
}
