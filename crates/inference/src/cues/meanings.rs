//! The words for what a statement says of its input and its answer, and for the roles of its clauses.

use super::table::cues;

cues! {
    Cue:

    // The text itself.
    SubtaskHeading { ko: r"^(?:서브태스크|부분 ?문제) ?(\d+)\s*(?:\(.*\))?$", en: r"^subtask ?(\d+)\s*(?:\(.*\))?$" }
    OtherHeading {
        ko: "^(?:예제|힌트|노트|서브태스크)(?: .{0,20})?$",
        en: "^(?:sample|example|explanation|hint|note|scoring|subtasks)(?:s| .{0,20})?$"
    }
    // Its groups are the subtask's number and its limits. Its points stand between them.
    SubtaskRow { signs: r"^\|\s*(\d+)\s*\|\s*[\d.]+\s*(?:점|points?)?\s*\|(.*)\|$" }
    // A remark in brackets after a full stop belongs to the sentence before it.
    SentenceBreak { signs: r"([다요음함됨]\.|[.!?]\s|\.\s*\([^()]*\)\s)\s*([^\s(a-z]|[a-z][^a-z.])" }
    TwoEquations {
        signs: r"([A-Za-z][A-Za-z_()]*) ?= ?(-?[0-9]+),? (?:or|또는) (?:[A-Za-z_()]+ ?= ?)?(-?[0-9]+)(\)|\.?$)"
    }
    WithUnit { ko: "([0-9]) ?(?:k?g|[ckm]m|ml)( ?[가-힣])" }
    // Its groups are the digits, the powers with digits or without, and what follows.
    KoreanNumeral {
        ko: "(?:([0-9]+) ?([십백천]*[만억조]|천)|(?:^| )일?([십백천]+[만억]))( ?(?:보다|이하|이상|미만|이내|개|을|를|까지|자|글자|줄|명|이다|의|[≤<)]))"
    }
    EnglishNumeral { en: r"(?-i:(?:one|a|ten|([0-9]+)) (?:hundred|thousand|million|billion))\b" }
    EnglishZero { en: r"(?-i:zero)\b" }
    // What follows a letter that is a name, and not the word `a` or `I`.
    AfterName { en: r"^ (?:and|is|to|or|are|lines|integers|denot\w+|where|will)\b" }
    ShortWord { en: "^(?-i:In|It|If|No|On|To|As|At|An|We|Of|So|By|He|ID)$" }
    Word { ko: "[가-힣]{2,}", en: "[a-z]{3,}" }
    // Stems that say no more than that something is a number, or a list.
    CommonStem {
        ko: "^(?:정수|자연|주어|모든|모두|입력|첫째|둘째|셋째|번째|다음|줄에|줄부|개의|공백|빈칸|사이|각각|하나|나타|의미|이하|이상|보다|작거|크거|양의|여기|이때|그리|항상|개수|길이|크기|숫자|수는|수가|수의|수와|값은|값이|값의|절댓|범위|최대|있는|이는|이것|순서|차례)$",
        en: "^(?:integ|numbe|line|lines|each|the|and|are|conta|given|input|first|secon|next|follo|which|that|with|posit|value|lengt|will|all)$"
    }
    ListStem { ko: "^(?:배열|원소|수열)$" }
    NameAsTopic { ko: "‹n›[은는] ", en: "‹n› (?:is|are) " }
    Conjunction { ko: "[고며],? ", en: " and " }
    Alternative { ko: "또는|거나", en: " or " }

    // The answer.
    AnyOutput {
        ko: "아무[ 거것][^.]{0,20}출력(?:하면|한다|해도|하라|합니다)",
        en: r"(?:output|print|find|choose|give|describe|return) (?:\w+ ){0,2}any\b|any (?:one )?of (?:them|these|those)|(?:print|output) [^.]{0,30}one of (?:the )?(?:possible|them)|i\.e\.,? any|any (?:way|valid|correct|suitable|possible|optimal|such|answer|solution)|in (?:any|(?:an )?arbitrary) order|any [^.]{0,30}(?:will be|is|are) (?:accept|considered|regarded|judged)"
    }
    AsksForAny { en: r"(?:output|print|find|construct) any\b" }
    IfItExists {
        en: r"(?:if|whether) [^.]{0,50}(?:possible|exists?|no (?:\w+ )?(?:way|solution|answer|such))|guaranteed that [^.]{0,40}exists?"
    }
    PrintsList {
        en: r"(?:print|output|then|and)\b[^.]*‹f› (?:[\w-]+ ){0,3}(?:integers|numbers|roads|edges|commands|steps)|pairs of integers|(?:print|output) (?:the|an?|such an?) (?:[a-z]+ )?(?:array|sequence|permutation|matrix|program|tree)\b"
    }
    PicksOne { en: "lexicograph|unique|(?:in|de)creasing order|(?:as|de)s?cending order|quer(?:y|ies)" }
    Restores {
        ko: "복원|복구|네 ?번째 점",
        en: r"(?:restore|recover|reconstruct)\b|missing|(?:fourth|last) (?:point|vertex)"
    }
    Nothing {
        ko: "아무 ?것도",
        en: r"(?:not|n't) (?:output|print) any|any (?:case|register)|(?:not|n't|never|without) (?:\w+ ){0,2}any"
    }
    Answer { ko: "정답|(?:^| )답|결과|경우의 수|방법의 수|출력", en: "answer|result|output" }
    Assurance {
        ko: r"항상|보장|입력만|경우만|(?:같|작|않는|이하이|이내이|정수이|자연수이)다\.?$",
        en: "guarantee|will|always|never",
        signs: "≤"
    }
    Bits32 { ko: "32[- ]?비트|int ?[형범]", en: r"32[- ]?bit|int\b" }
    Bits64 { ko: "64[- ]?비트", en: "64[- ]?bit|long long" }
    MayExceed { ko: "넘을 수|벗어날 수|클 수", en: "(?:may|might|can) " }
    Negative { ko: "[가-힣] -1|음수|빼", en: "negative|subtract|[a-z]{2,} -1", signs: r"(?:^|[^\w)] ?)-1|[A-Z] ?- ?[A-Z]" }
    Zero { signs: "(?:^|[^0-9])0[을를 .]" }
    Tolerance { ko: "오차", en: "error|considered correct" }
    PrintsThing {
        ko: "(?:번호|이름|위치|좌표|경로|방법|순서|수열|문자열|단어|것|번째[^.]{0,6}인지)[을를와과][^.의]{0,24}출력",
        en: "(?:print|output) (?:the|its|their) (?:index|indices|name|position|path|sequence)"
    }
    Best { ko: "가장|제일|최[대소댓솟단장적고저]", en: "[a-z]{3}est|m(?:ax|in)im|most|best" }
    TieRule {
        ko: "여러|여럿|둘 이상|아무|사전 ?순|같[으은다]",
        en: "several|multiple|more than one|any of|tie|lexicograph"
    }
    Task { ko: "출력|작성|구[하해]|찾", en: "print|output|find|determine" }
    OnOutput { ko: "[^.]*출력[^.]*", en: "(?:print|output)[^.]*" }
    Impossible { ko: "없|불가능", en: "impossible|no such|cannot", signs: "-1" }

    // What the input is made of.
    TestCases { ko: "테스트 ?케이스", en: "test ?cases|data ?sets|number of cases|each case" }
    SeveralCases { en: "(?:multiple|several) (?:test ?)?cases" }
    Tests { ko: "테스트", en: "test|cases" }
    EndOfFile { ko: "파일의? ?끝|입력의 끝까지|여러 (?:개의 테스트|줄)", en: "EOF|end of (?:the )?(?:file|input)" }
    End { ko: "마지막|끝|종료", en: "terminat|last|end" }
    Terminator { ko: "수열의 (?:마지막|끝)", en: "terminated by" }
    Queries { ko: "쿼리|명령|연산|질의", en: "quer|command|operation" }
    KindsOfLine {
        ko: "쿼리|명령|연산|질[의문]|종류|형[식태]|작업|경우|하나",
        en: "quer|command|operation|type|either|one of"
    }
    Size { ko: "[개갯 ]수|크기|길이|세로|가로", en: "number|size|length|count" }
    Board { ko: "보드|게임판|격자|행렬|지도|맵|미로", en: "board|grid|matrix|maze" }
    TextWithBlanks { ko: "공백(?:으로|만으로)? (?:이루어|구성)[^.]{0,4}(?:문자열|문장)", en: "letters,? and spaces" }
    SeveralLines { ko: "줄 ?부터|줄에 걸쳐|각 줄|줄마다|줄에 (?:하나|한 ?[가-힣])씩", en: "each line|lines|per line" }
    Sequence { ko: "수열|차례|순서대로", signs: "…" }
    KnownLanguage { ko: "[가-힣]", en: r"(?:the|lines?|integers?|input)\b" }

    // What a bound is about.
    Sum { ko: "합(?:$|[ 은이])", en: r"(?:sums?|total)\b" }
    Absolute { ko: "절[댓대]값", en: "absolute" }
    Length { ko: "길이", en: "length" }
    NumberOf { ko: "[개갯]수", en: "number of" }
    AllNumbers {
        ko: "(?:모든|각각의) (?:입력|수|정수|숫자|값|배열|원소)|(?:입력|주어지)[^,.]{0,12}(?:수|값|숫자|입력)(?:들|$)|^입력$",
        en: "(?:all|every) .{0,12}(?:numbers?|integers?|values?)"
    }
    Always { ko: "항상|언제나", en: "always" }
    NoFurtherRule { ko: "추가|원래|제[약한][^.]{0,8}없", en: "no (?:add|furth|other)|none|original" }
    Characters { ko: "글자|문자", en: "char|letter" }
    SizedText { ko: "문자열|단어|크기", en: "string|word" }
    Digits { ko: "자리|자 이하의 숫자", en: "digits" }
    DigitsOf { ko: "자리의? 숫자들", en: "the digits of|contains [a-z] digits" }

    // Kinds of values.
    Integer { en: r"integers?\b" }
    Text { ko: "문자열", en: "string" }
    TextOrWord { ko: "문자열|단어", en: "string|word" }
    SizeOfText {
        ko: r"문자열(?: [A-Z])?의 (?:길이|총? ?개수)(?: \w|[가를])",
        en: "(?:length|number) of (?:the )?strings?"
    }
    Letters { ko: "길이|[대소]문자|알파벳", en: "length|letters" }
    LeadingZero { ko: "0으로 시작하(?:지|는 [^.]{0,8}없)", en: "leading zero" }
    Binary { ko: "[2이]진수", en: "binary (?:number|integer)" }
    Octal { ko: "[8팔]진수", en: "octal" }
    AnySign { ko: "특수 ?(?:문자|기호)|아스키", en: "ASCII|printable" }
    Digit { ko: "숫자", en: "digit|alphanumeric" }
    Blanks { ko: "공백|띄어쓰기|빈 ?칸", en: "spaces|blanks" }
    Lowercase { ko: "소문자|a.{0,4}부터.{0,3}z", en: "lower[- ]?case|small (?:english |latin )?letters", signs: r"\ba.{0,4}(?:~|-|to).{0,3}z" }
    Uppercase {
        ko: "대소?문자|A.{0,4}부터.{0,3}Z",
        en: "upper[- ]?case|capital|large (?:english |latin )?letters",
        signs: "A.{0,4}(?:~|-|to).{0,3}Z"
    }
    BinaryText { ko: "이진 문자열", en: "binary strings?|zeroe?s (?:and|or|and/or) ones|bit ?strings?" }
    MadeOf { ko: "[로에]만|이루어|구성|중 하나|문자|또는", en: "consist|only|character|letter|symbol|either|made " }
    Grammar {
        ko: "수식|괄호|주소|태그|명령|규칙|형식|올바른",
        en: "expression|bracket|parenthes|address|tag|format|valid|correct"
    }
    OfDigits { ko: "숫자로만?|숫자 0|[과와] 숫자", en: "(?:and|or|of) digits|decimal digits|[a-z0-9] digits" }
    // Its group is a character without quotes, in a list of them.
    BareCharacter {
        signs: r"(?:^|[ (])([!-~])'*(?:[,)]|\.?$| (?:and|or|또는)|[와과이가은는을를로으의])|(?:and|or) ([!-~])[ ,.']"
    }
    // Its group is a code whose meaning is given.
    Code {
        ko: "(?:^|[ (])(-?[0-9])(?:이?라?면 |인 경우|으?로(?:,| 표시| 나타)|이?라고 표시|[은는] )|[가-힣][면은는이] ([0-9])(?:,|이고)",
        en: "(?:^|[ (])(-?[0-9]) (?:for|if|means) "
    }
    Name { ko: "이름", en: "name" }

    // Numbers.
    DecimalPlaces {
        ko: "소수점 (?:아래|이하) ?(?:최대 )?[1-9] ?(?:번째 )?자리",
        en: "(?:[1-9]|one|two|three|four|five|six) (?:digits? after|decimal (?:digit|place))"
    }
    Even { ko: "짝수", en: r"even\b" }
    Topic {
        ko: "‹n›(?:(?:, |[와과] )‹n›)*[은는] (?:항상 )?$",
        signs: "‹n›(?:(?:, | and )‹n›)* (?:is|are) (?:always |an? |pairwise )*$"
    }
    EvenLength { ko: "길이[는가] (?:항상 )?짝수|짝수 길이", en: r"(?:length (?:of \S+ )?is (?:always )?even|even length)\b" }
    Odd { ko: "홀수", en: r"odd\b" }
    Prime { ko: "소수(?:[^점]|$)", en: r"prime\b" }
    TwoDigits { ko: "두 ?자리", en: "two-digit" }
    ThreeDigits { ko: "세 ?자리", en: "three-digit" }
    FourDigits { ko: "네 ?자리", en: "four-digit" }
    MultipleOf { ko: "‹f›의 배수", en: "(?:multiple of|divisible by) ‹f›" }
    Coprime { ko: "서로 ?소|기약 ?분수", en: "coprime|relatively prime|lowest terms" }
    DivisorAndMultiple { ko: "약수.*배수", en: "divisor.*multiple" }

    // Indexes and places.
    Index {
        ko: "번호|[0-9a-zA-Z]번|정점|노드|도시|간선|위치|좌표|[행열][과의,]|구간|쿼리|질[문의]|관계|연결|순열|부모|출발|도착|시작|는 칸",
        en: "vert|node|index|indices|cit(?:y|ies)|edge|road|numbered|position|row|column|quer|parent|permutation|connect"
    }
    Numbering { ko: "번호", en: "index" }
    FromZero { ko: "(?:^|[^0-9])0번?(?:부터|에서) ?.{0,8}- ?1", en: "(?:from|numbered) 0" }
    EndsInAmount {
        ko: r"(?:비용|가격|무게|가치|점수|거리|시간|의 수|개수)(?:[이가] .*| ?[A-Za-z]\w*)? ?$",
        en: r"(?:cost|weight|price|length|time)(?: ?[a-z]\w*)? ?$"
    }
    Coordinate { ko: "좌표", en: "coordinate" }
    Position { ko: "위치|좌표", en: "position|coordinate" }
    Range {
        ko: "구간|부터[^.]{0,20}까지의|번째[^.]{0,4}부터 .{1,3}번째 [^줄]|시작[^.]{0,20}(?:끝|종료)|왼쪽[^.]{0,30}오른쪽|직사각형|최[소솟][^.]{0,20}최[대댓]",
        en: "interval|range|segment|start[^.]{0,30}end|left[^.]{0,30}right|rectangle"
    }
    Adjacent { ko: "거리[는가] (?:항상 )?1|인접|이웃", en: "adjacent|neighbou?r" }
    AlongAxis { ko: "평행|수[평직]", en: "parallel|horizontal|vertical" }
    RangesApart {
        ko: "(?:구간|시간)[^.]{0,20}(?:겹치|만나|맞닿)[^.]{0,12}(?:경우[는도] 없|않)",
        en: "(?:intervals|segments|ranges) (?:do not|don.t|never) (?:intersect|overlap|touch)(?: or (?:intersect|overlap|touch))?|no two (?:intervals|segments|ranges) (?:intersect|overlap|touch)(?: or (?:intersect|overlap|touch))?"
    }
    MatrixChain { ko: "순서대로 곱셈?을? ?할 수 있", en: "can be multiplied in (?:the given |this )?order" }
    Segment { ko: "선분", en: "segment" }

    // Order and difference.
    Sorted {
        ko: "[오내][름림]차순|증가|감소|정렬|(?:작은|가벼운|가까운)[^.]{0,12}(?:부터|순)|[큰른은] 순|왼쪽부터|왼쪽에서|시간 ?순",
        en: r"sorted|(?:non-?)?(?:[ia][ns]c[re]|de[cs])\w+ing|chronolog",
        signs: r"_\(?i\)? ?[<≤>≥] ?\w+_\(i ?\+ ?1"
    }
    AnyOrder { ko: "순서|차례|부터", en: r"order|from (?:\w+ ){1,2}to [a-z]{3}" }
    LooselySorted { ko: "비[내오]", en: "non-?[di]", signs: "≤ …" }
    StrictlySorted { en: "strictly|i,(?:in|de)creasing", signs: r"_\(?i\)? ?[<>] ?\w+_\(i ?\+ ?1" }
    Distinct {
        ko: "[는은] 다르[다며고]|서로 다[른르]|모두 다[른르]|다르게|중복|겹[치쳐]|같지 않|(?:같은|동일한|두 번|둘 이상|두 개 이상)[^.]{0,40}(?:없|않)|하나씩만|한 번씩|유일|고유한|순열|집합",
        en: "distinct|unique|different|no two|permutation|at most once|exactly once|not? [^.]{0,30}(?:same|twice|more than once|coincid)",
        signs: r"_\(?i\)?\)? ?≠ ?\(?\w+_\(?j"
    }
    DistinctInStory {
        ko: "모두 다[른르]|서로 다르|중복되지|(?:같은|동일한)[^.]{0,30}(?:는|은) 없|순열|서로 다른 [A-Za-z] ?개|[A-Za-z] ?개의 서로 다른",
        en: "distinct|no two|permutation"
    }
    Different {
        ko: "서로 다[른르]|다르[다고며게]|같지 않|같을 수 없|같은 경우는",
        en: "distinct|different (?:int|num|val|from)|(?:are|all) different"
    }
    // What is computed from a list may be distinct while its values are not.
    Derived {
        ko: "(?:합|차이|[의간] 차|곱|거리|나머지|평균)들?[은는이가] [^,.]{0,8}다[른르]",
        en: r"(?:sums|differences|products|distances|remainders|averages|ratios|xors|substrings|prefixes|suffixes)\b[^,.]*(?:are|be) (?:\w+ ){0,2}(?:distinct|different|unique)"
    }
    AllDifferent { ko: "서로 다|모두 다", en: "distinct" }
    MayBeEqual { ko: "같을 수도? 있", en: "(?:may|can) be (?:equal|the same)" }
    NotNecessarily { ko: "수도? 있", en: "not necessarily|may be|can be" }
    PowerOf { ko: "([2-9])의 ?(?:거듭 ?)?제곱", en: "power of ([2-9]|two)", signs: r"(?:= ?|^|[^≤<] )([2-9])\^\(?[a-zA-Z]" }
    SameLength { ko: "같은 길이|길이[는가] (?:모두 |서로 |항상 )?(?:같|동일)", en: "(?:same|equal) length" }

    // Graphs.
    Tree { ko: "트리", en: "tree" }
    Rooted { en: "rooted" }
    ParentOrChild { ko: "부모|자식|상사", en: "parent|child" }
    Parent { ko: "부모|상사", en: "parent|boss|supervisor" }
    OneParent { ko: "부모[는가] (?:최대|많아야)", en: "at most one parent" }
    Edges {
        ko: "간선|도로|[ 된]길[이을의에]|연결|친구|관계|그래프|노선|다리|통로|이동|먼저|비교",
        en: "edge|road|connect|friend|graph|path|link|highway|route|street|bridge|cable|flight|corridor|tunnel"
    }
    Vertices { ko: "정점|노드|도시|도로|간선", en: "vert|node|cit(?:y|ies)|edge|road" }
    NoEdges { ko: "쿼리|질[의문]|구간|좌표|위치", en: "quer|interval|coordinate" }
    RepeatedEdges {
        ko: "여러 ?개[^.]{0,20}(?:수도? 있|존재할)|하나가 아닐 수|(?:중복|두 번 이상|여러 번)[^.]{0,20}수도? 있",
        en: "(?:may|can|might) be (?:multiple|more than one|several)"
    }
    SimpleGraph {
        ko: "중복|두 번 (?:이상|주어)|(?:최대|많아야) (?:한|하나|1)|개 이하|유일|둘 이상",
        en: "at most (?:one|once)|no two|simple|no (?:more than one|multi|(?:self[- ]?)?loops)|(?:not|n't) (?:contain|have) (?:self[- ]?)?(?:loops|multi)"
    }
    OrderedEnds { ko: "번호보다 (?:항상 )?[크작]" }
    Ring {
        ko: "하나의 (?:[사싸]이클|고리|원)[을를] 이[루룬]",
        en: "forms? (?:exactly )?(?:one|a|a single) (?:simple )?(?:cycle|ring)|connected [^.]{0,30}in (?:a|the) ring"
    }
    Acyclic {
        ko: "[사싸]이클|순환|선[행수]|모순|무겁|가볍|비교|순위|(?:먼저|앞에)[^.]{0,20}야 |위상|돌아올 (?:수|방법이) 없",
        en: "a?cycl|DAG|must [^.]{0,20}before|prerequisite"
    }
    Connected {
        ko: "연결 ?그래프|항상[^.]{0,30}(?:연결|경로|이동|도달|갈 수)|(?:임의의|모든)[^.]{0,30}(?:연결되어|경로가|갈 수 있)|갈 수 있는 경우만",
        en: r"(?:is|are|be) connected|connected (?:\w+ ){0,2}graph|reach|(?:get|travel|go) from (?:any|each|every)"
    }
    MayBeApart {
        ko: "연결 ?그래프가 아닐 수|연결되어 있지 않을 수",
        en: "not necessarily connected|may (?:not be |be dis)connected"
    }

    // Grids.
    Matrix { ko: "인접|행렬|비용|거리|연결|i번", en: "matrix|distance|cost" }
    Border { ko: "가장자리|테두리|둘러|바깥|외[곽벽]|경계|첫 번째 행", en: "border|surround|boundary|edges? of" }
    NothingFloats {
        ko: "(?:공중에 )?떠 ?있[^.]{0,12}(?:없|않)|아래에 빈 ?칸이 있는 경우는 없",
        en: r"no(?:thing| \w+) (?:floats|is floating|hangs)(?: in the air)?"
    }
    LowerLeft { ko: "(?:왼쪽|좌측) ?(?:아[래랫]|하단)", en: "(?:bottom|lower)[- ]left" }
    UpperLeft {
        ko: "(?:왼쪽|좌측) ?(?:위|상단)|(?:위|윗줄)[^.]{0,4}왼쪽",
        en: "(?:top|upper)[- ]left",
        signs: r"\(1, ?1\)|\(0, ?0\)"
    }
    Start {
        ko: "출발|시작|항상|있다|위치|[은는] (?:모두 )?'?[0-9]'?이다",
        en: "start|initial|begin|stand|located|guarantee|always|(?:is|are) (?:free|empty)"
    }
    AtLeast { ko: "적어도|최소한?|하나 이상|개 이상|항상", en: "at least" }
    Pair { ko: "두 개|2개|두 마리", en: "exactly two" }

    // What a format cannot state.
    Traversal { ko: "(?:[전중후]위|프리|포스트|인) ?(?:순회|오더)", en: "(?:pre|post|in)-?order " }
    Polygon {
        ko: "시계 ?방향[^.]{0,40}(?:꼭[지짓]점|좌표)|(?:꼭[지짓]점|다각형)[^.]{0,40}(?:시계 ?방향|순서대로)",
        en: "(?:vertices|polygon)[^.]{0,60}clockwise"
    }
    ChainOfMultiples { ko: r"_\(i ?[-+] ?1\)의 [배약]수" }
    RomanNumerals { ko: "로마 숫자", en: "roman numeral" }
    Sudoku { ko: "스도쿠", en: "sudoku" }
    Neighbours { ko: "인접한 [^.]{0,8}번호", en: "adjacent to|neighbou?rs of" }
    ShapesApart {
        ko: "(?:교차|맞닿|접하|일직선|한 직선)[^.]{0,24}(?:경우[는도] (?:없|주어지지)|지 않는다)|(?:구간|선분|사각형)[^.]{0,20}겹치[^.]{0,12}(?:경우[는도] 없|않는다)",
        en: "no two [^.]{0,30} (?:intersect|overlap|touch)|(?:not|never) (?:intersect|overlap|touch)|no three[^.]{0,40}(?:collinear|line)"
    }
    Assumption { ko: "경우[는도] 없", en: "assume" }
    NeverGiven { ko: "(?:경우|입력)[는은] (?:입력으로 )?(?:들어오지|주어지지) 않" }

    // The words for a rule, which are left out of a sentence once it has given that rule.
    SaysDistinct {
        ko: "(?:서로|모두) 다(?:른|르|릅)|[는은] 다르|(?:같은|동일한|중복|겹치|두 번|여러 번|둘 이상|두 개 이상)[^,.]{0,30}?(?:없|않)|같지 않",
        en: r"(?:pairwise )?(?:distinct|different)|unique\b|no two [^,.]{0,50}(?:same \w+|coincide|equal)"
    }
    SaysPermutation { ko: "순열|한 번씩만? (?:등장|사용|나타|나온|주어)[가-힣]+", en: r"(?:appears|occurs) (?:\w+ ){0,3}exactly once|permutations?(?: of (?:\w+ ){0,2}(?:✓|‹f›(?:, ‹f›, …, ‹f›)?))?" }
    SaysSorted {
        ko: "(?:비?[오내][름림]차순으로|증가하는 순서로)(?: 정렬되어(?: 있다)?)?",
        en: "(?:sorted )?in (?:the )?(?:strictly )?(?:non-?)?[a-z]+ing order|(?:non-?|strictly )?(?:in|de)creasing|sorted"
    }
    SaysTree {
        ko: "(?:올바른 )?트리(?:[를] (?:구성|이[루룬]))?|(?:모든|임의의|어느)[^.]{0,30}(?:이동할|갈|도달할) 수 있",
        en: r"(?:forms? |makes? |represents? )?(?:an? )?(?:valid |correct |rooted )?trees?\b"
    }
    SaysGraph { ko: "(?:무?방향 ?)?그래프|서로 다른 두 (?:정점|도시|노드)", en: r"graph\b" }
    SaysSimple {
        ko: "(?:중복 간선|(?:간선|도로|길)[은는이가의] [^,.]{0,12}(?:두 번|여러 번|중복))[^,.]{0,16}?(?:없|않)|(?:간선|도로|길)[은는이가의] [^,.]{0,8}(?:최대|많아야) (?:한 개|하나)|같은 (?:간선|도로)[은는] 한 번만",
        en: r"(?:at most|no more than) (?:one \w+|once)|(?:no |(?:does |do )?not (?:contain|have) |doesn['’]t (?:contain|have) |without )(?:any )?(?:(?:self[- ]?)?loops|multi(?:ple |-)\w+)(?:,? (?:and|or|nor) (?:no )?(?:(?:self[- ]?)?loops|multi(?:ple |-)\w+))?|simple\b"
    }
    SaysConnected {
        ko: "연결 ?그래프|(?:서로 |모두 )?연결되어 있음이 보장",
        en: r"connected\b|(?:possible to|can) (?:travel|get|go|reach) (?:between|from) (?:any|each|every)[a-z ]*"
    }
    SaysRange { ko: "구간", en: r"(?:interval|segment|range)s?\b" }
    SaysAlphabet {
        ko: r#"(?:[대소]문자|알파벳|숫자|문자|['’"”]|‹f›)으?로만|[2이]진수|‹n›자리"#,
        en: r"(?:consist\w*|compos\w+|made) (?:only of|of only)|contains? only|only (?:contains?|consists? of)|binary\b|digits\b|consists? of (?:the )?(?:letters|characters|lower|upper)"
    }
    SaysKinds { ko: "^문제에 나와 ?있지 않은 명령이 주어지는 경우는 없다" }
    SaysCorners { ko: r"\(‹c›, ?‹c›\)[과와] \(‹n›, ?‹n›\)[은는] (?:항상 )?‹c›이(?:다|라고 가정하자)" }
    SaysSum { ko: "총?합(?:[은이]|$)", en: r"(?:sum|total)\b", signs: "Σ" }

    // Signs that a sentence restricts the input, or that it does not.
    Promise {
        ko: "보장[^이]|(?:경우|입력|것|데이터|크기)만 |경우[는가] (?:없|주어지지|입력)|주어지지 않|(?:항상|반드시|언제나) (?:존재|가능)",
        en: "guarantee|(?:you (?:may|can)|safe to) assume|always (?:exists|possible)"
    }
    StatesBound {
        ko: "(?:이하|이상|자연수|정수|미만)이[다며고]|넘지 않(?:는다|으며)|[작크]거나 같다|보다 [작크]다",
        en: "(?:not|never) exceed|(?:is|are) at (?:most|least)",
        signs: "[≤<≥>≠]"
    }
    PromiseOnNumbers {
        ko: "유일|[소홀짝]수 ?‹n›|입력은|(?:비트|int)[^.]*(?:않는|이내|안에|내에|들어)|(?:모든|임의의|어느)[^.]{0,30}(?:이동할|갈|도달할) 수 있",
        en: r"(?:fits? (?:in|into)|is unique\b|always (?:an? )?(?:exist|unique|integer))|^all (?:the )?(?:numbers|values|elements)[^.]*(?:different|distinct)"
    }
    PromiseOnLists {
        ko: "(?:서로|모두) 다[른르]|[는은가이] 다르[다며고]|중복|겹[치쳐]|같은[^.]*(?:없|않)|순열|정렬[된되]|[오내][름림]차순(?:이|으로 [주놓])|순으로 |트리|하나씩[^.]*있[다고]|정확히|반드시|항상|언제나|가정|고유|두 번|한 번씩|하나의 (?:원|고리)|(?:부터|순서대로|차례로)[^.]{0,12}(?:세웠|놓|서 있)|존재하지 않는다|[은는도] 없[다으고]",
        en: r"distinct|(?:are|all|pairwise) different|no two|permutation|sorted|[a-z]+ing order|tree|exactly (?:one|once|two)|never|at least one|overlap|unique|twice|(?:appears?|occurs?) [a-z ]*once|in pairs|one \w+ for each|of its own"
    }
    PromiseOnStructures {
        ko: "[은는도] 없[다으고]|있지 않[는다으]|적어도|최소한|(?:하나|한 [개칸명]|[개칸] 이상)[^.]{0,6}(?:있|존재|이다)|뿐|오직|[로에]만 |임의의|비어|가장자리|처음에[^.]*있[다고]",
        en: r"(?:only one|at most one|no (?:cycle|loop|more)|border|surrounded|is connected|reach\w*|regular|balanced|valid|correct)\b|halves|equal length"
    }
    Given { ko: "^.*주어[졌질지진]", en: r"(?:(?:are|is|been|were) given|given you|you have an?\b|^given)[^,]*" }
    Hypothetical {
        signs: r";.*[;}]|\) ?\{|<-",
        ko: r"예[를로] |예시|그림|안 ?된다|(?:야만?|려고) ?(?:한다|하고|하며)|^(?:만약|따라서|그러므로|즉|위의|이 경우)|때문에|(?:라고?|[어여아해]야만?|려고?) ?(?:한다|하자|합니다|부른다|했다)\.?$|정의|작성|출력|싶|수도? 있[다습]|(?:[면게도] ?된다|시오|하라|여라|보자|세요|말한다|의미한다|[?!])\.?$|(?:이동|사용|방문|선택|구매|판매)(?:할|한다|합니다)|움직일|만들 수",
        en: r"(?:for|another) (?:example|instance)|e\. ?g\.|(?:called|calls?|said to|considered|defined?|wants?|wonder\w*|asks?|your task|how many|whether|iff?|must|should|ha(?:ve|s) to|needs?|may|would|will|operations?|chooses?|choosing|allowed to|(?:each|one) (?:turn|move|step))\b|(?:you|we|he|she|they|player) can\b|^(?:find|help|print|output|determine|choose|select|pick|let|recall|note|calculate|count|compute|what|for all|formally|more formally|in other words|that is)\b|^an? [^.,]{1,40} (?:is|are) (?:an?|such) |^(?:swap|for each)"
    }
    Boilerplate {
        en: r"lld\b|I64d|cin, cout|long long integer|64-bit integer type|in hacks|Pretest [0-9]|have subproblems|points for the correct|is to read from standard input|is illustrated in|All measurements are|for hacks"
    }
    Theorem {
        ko: "증명할 수 있",
        en: "can (?:be )?(?:show|prove)|a proof|under (?:the|these) (?:given )?constraints|for any possible input"
    }
    EndsInput {
        ko: "(?:처리|계산|포함)[하되]지 않|^(?:입력의 )?마지막 줄은 ‹c›|파일의 끝에서|입력[을이] 종료|입력의 (?:마지막|끝)을",
        en: "not (?:to )?be processed|(?:is|be) (?:terminated|ignored)|not part of|input (?:will end|ends) with"
    }
    Condition { ko: "^만약", en: "^if " }

    // The clauses of a sentence, and their roles. In these, ✓ stands for words that have become a rule.
    Filler {
        ko: "(?:다음과|아래와|아래의? 예와|지문과) 같[은이다]?|같은 (?:방식|형식|형태|줄)|(?:공백|빈 ?칸|띄어쓰기)(?:[이은] | )?없(?:이|는)|(?:하나|한 개) 이상의 (?:공백|빈)|빈 (?:문자열|칸)이 아니[다며고]|(?:불필요한 )?‹c›으로 시작하지 않[가-힣]+|(?:‹n›|값)의? 순서로|그리고|[을를] ?(?:사이에 )?두고|가지고|표준 ?입력을 사용한다|[^,]*사이에는 (?:공백|빈 ?칸)이 하나 이상 있다|단위는 [가-힣]+이다|‹c›진[수법]|다음 조건을 만족한다|수 (?:있|없)는",
        en: r"(?:it is|it's|it’s) (?:also )?guaranteed,? that|^(?:also )?guaranteed that|(?:you (?:may|can) )?assume that|(?:(?:do|does)(?: not|n't) (?:contain|have)|without|no) (?:any )?(?:leading zeroe?s|spaces)|(?:is|are) not empty|non-?empty|(?:in )?(?:this|that|the following|the same|any|arbitrary) (?:order|format|way)|in (?:the )?order (?:of (?:their )?appearance|they)|exactly (?:one|two) (?:integer|number|line|space)|one or more|(?:first )?and only|only (?:one )?input line|(?:your program must )?read from standard input|in base ‹c›|exactly ‹c› integers?|data ?sets?|sets? of (?:input|test)|only (?:one |a single )?(?:integer|number|line|string)|(?:the|an) only\b"
    }
    EndsClause { ko: "(?:[이하되지있없않가오같작크르타내갖]고|며|[지있되오]는데|지만|으나|다\\.),? ", signs: "; " }
    StartsClause {
        signs: r" ?—| - |,? (?:where|which|denoting|representing|indicating|describing|meaning|signifying)\b|, (?:and|but|so) | (?:and|but) (?:the|it|they|no|each|all|there|that|has|have|is|are)\b|, (?:showing|the) "
    }
    Verb {
        ko: "[가-힣✓](?:다|고|며|는데|지만|으나|음|함|됨|요)$",
        en: r"(?:is|are|was|were|will|has|have|do|does|can|cannot|must|exists?|occurs?|appears?|forms?|lies?|holds?|equals?)\b|[a-z]{3,}s ‹n›$|^where "
    }
    Allows {
        ko: "(?:수도|(?:있을|주어질|같을|아닐|존재할|나올|포함될|중복될|겹칠) 수) 있[가-힣]{1,3}(?: [유주]의[가-힣]+)?$|일 수 있[가-힣]{1,3}$",
        en: "not necessarily|not guaranteed|(?:may|can|might|could) (?:also )?(?:be (?:equal|the same|multiple|more than|several|empty)|contain|have|coincide|start with|repeat|appear)|it is possible that|^Note that .*(?:may|might|can) be|it is allowed|(?:is|are) allowed$"
    }
    Explains {
        ko: r#"^(?:정수 )?(?:‹c›|['‘"“]..?['’"”]) ?[은는:] |(?:‹c›|['’"”]) ?(?:이?라?면|[인일] (?:경우|때)에?는?) "#,
        en: r"if\b[^,]*(?:‹c›|['’\x22”])|otherwise\b",
        signs: r"^(?:‹c›|['‘\x22“]..?['’\x22”]) (?:[a-z]+ )?(?:denot|represent|indicat|mean|stand|describ)"
    }
    Describes {
        ko: "(?:[개갯횟]수|의 [수값양]|길이|크기|번호|시간|비용|가격|무게|좌표|위치|거리|높이|점수|이름|정보|용량|원소|도시|방향|칸)(?:이?다|이?고|이?며|입니다)$|(?:뜻|의미|는 것)(?:이|입|한|하|합)[가-힣]{1,2}$|(?:나타[내낸냅]|표현[하한]|표시[하한되된])[가-힣]{1,2}$|번호가 (?:매겨|붙)[^,]{0,12}$|번호는 ‹c›부터 시작한다$|(?:공백|빈 ?칸)[이은][^,]{0,8} 있[가-힣]{1,2}$|‹n› ?번.*(?:[은는이가]|의 수) ‹n› ?[가-힣]?(?:이다|이고|이며|입니다)$|(?:[음짐]을|것을) 말한다$|^‹n› ?[은는] .*‹n› ?번.*(?:이다|이고|이며)$",
        en: r"th [a-z -]*(?:is|will be) ‹n›$|^the (?:number|amount|length|size) (?:of|you)|^where [^a-z]*(?:(?:and|is|are|equal to) [^a-z]*)+the\b|^(?:which|describing|showing)\b|(?:denot|represent|indicat|mean|signify|correspond)(?:e|es|s|ing)?\b|stands? for\b|(?:is|are) (?:equal to )?(?:the|its) (?:desired )?(?:number|amount|length|size|cost|price|weight|index|value|coordinates?|position|location|height|volume|limit|time)(?: of|$)|(?:is|are) (?:numbered|indexed|labell?ed|enumerated)|^where ‹f›(?:$| (?:is|equals) [a-z ]{0,16}(?:number|cost|length|size|weight|price)\b)",
        signs: "^[—-]"
    }
    Cell { signs: "^‹c›, ?‹c›$" }
    AmountOf { ko: "[^,✓]*[개갯횟]수(?: |를 나타내는 정수 )‹n›|[가-힣]+의 (?:[개갯]?수|높이)|사각형의? (?:두 )?변의", en: r"numbers? of (?:\w+ )?[a-z]+s\b" }
    Measures {
        en: "^(?:[—-] ?|and )?the (?:(?:m(?:ax|in)imum|desired|allowed|total|upper|lower) )*(?:number|amount|length|size|limit|bound) o[fn] "
    }
    NextAmount { en: r"^(?:and )?the (?:[a-z]+ ){0,2}(?:numbers?|amount|length|size|cost|limit|bound|time)\b" }
    LaysOut {
        ko: "(?:주[어아][지진집질져짐]|입력[되된됩받한으]|들어[온오옵]|들어 ?있|나[온오옵]|이루어[지져진집졌]|(?:구성|구분|분리|제시|포함)[되된됩하한]|나누어져|적혀|쓰여|되어 ?있|[줄행]에[^,]{0,40} 있|읽어)[가-힣]{0,4}(?: (?:있|된)[가-힣]{1,3})?$|(?:(?:^|[수값표력]들?[은는] |‹n›[은는] |✓[가-힣]* ?|의 |항상 |모두 )(?:정수|자연수)|문자열|줄)(?:이?다|이?고|이?며|입니다)$|나타난다$|만족한다$|(?:['’] ?중 하나|또는 '.')(?:이다|이고|이며)$|알려준다$",
        en: r"(?:lines?|input|tests?|cases?|quer(?:y|ies)|file|rows?)\b.*\b(?:contain|consist|follow|given|describ|separated|give|come|begin|start)|(?:contains?|containing|consists?|consisting|comprised|composed|follow|followed|given)\b.*(?:description|integer|number|line|character|letter|symbol|string|word|‹f›)|(?:is|are|be) (?:given|described|separated|written|listed)\b|follows?$|^lines? |(?:lines?|input|cases?)\b.*\b(?:has|have|holds?|is|are|be)\b.*(?:integer|number|line|string|word|character)|(?:is|are) integers?$|(?:line|test ?case)s?\b.*integers?\b|^for each (?:test|quer)|there (?:are|is|will be) .*(?:cases|lines)|(?:is|are) (?:also )?(?:space-)?separated|^for each (?:test )?case$|(?:is|are) denoted (?:as|by)|is either ['\x22]|(?:is|are|be) (?:either |an? )?(?:'.' or|(?:lower|upper)case)|line (?:has|holds) ‹n›"
    }
    EndsAsKept {
        signs: r"✓(?: ?(?:[가-힣]{0,4}|정수[가-힣]*|inclusive|'.'|and|for (?:any|all|each|every) ‹n›|of ‹f›|holds?|,|(?:an? )?(?:integers?|numbers?|elements)|[a-zA-Z ]*(?:characters|letters|symbols|alphabet)(?: '.'| and| or|,)*|(?:in|by) (?:its |their )?absolute values?|in the input|(?:over|across|for) all [a-z ]+))*$"
    }
    Insists {
        ko: "항상 [^✓정]|언제나|반드시 [^✓]|적어도|최소한|정확히|오직|뿐|[가-힣]만 (?:주어|입력|있|존재|들어)|경우[는가도] 없|유일|한 번|단 ?(?:한|하나)|최대 [한두세]|(?:면|경우) ‹n›[은는] ‹c›",
        en: r"(?:always [a-z]+|never|exactly (?:one|once|two|twice)|at (?:most|least)|such that|no two|guaranteed|exists?)\b|only (?:once|twice)|no more than|then ‹n› (?:is|=|equals) (?:‹c›|also)"
    }
    Restricts {
        ko: "없[다고으습음는]|않|아[니닌닙]|못[하한]|[로에]만 |서로 다|모두 다|다르|같[은다고으아습지]|동일|보다|이[상하내](?:[^나는]|$)|미만|초과|중복|겹[치쳐]|순으로|[는은른한된] 순서로|것부터|[오내][름림]차|정렬[된되]|증가|감소|합[은이] |가정|나누어 ?떨어",
        en: r"(?:not?|n['’]t|only|distinct|unique|different|same|sorted|[a-z]+(?:creasing|scending)|clockwise|counter-?clockwise|valid|correct|divisible|consecutive|adjacent|than|sum|strongly|remains|differences|parity|divides|exceeds|from (?:west|east|north|south|left|right|smallest|largest|oldest) to|in the order|chronolog\w+)\b"
    }
    // Its group is the adjective.
    Qualified { en: r"(?:an?|two|‹f›) ([a-z-]+) (?:number|integer|string|array|sequence|word|grid)s?\b" }
    PlainAdjective { en: "^(?:single|only|more|integer|whole|[a-z-]*separated|are|and)$" }
    Structure {
        ko: "순열|트리|그래프|부모|순위|등수|집합|[소실분홀짝배약진]수|제곱|자리|확률|날짜|구간|선분|[다삼사]각형|꼭[지짓]점|괄호|수식|팰린드롬|회문",
        en: r"(?:permutation|tree|graph|parent|ancestor|boss|rank|set|prime|real|decimal|fraction|binary|odd|even|multiple of|divisor|power of (?:two|‹c›)|digit|probability|date|interval|segment|polygon|triangle|rectangle|bracket|expression|palindrome|tour|traversal|bipartite|planar|forest|cactus|perfect|roman)s?\b"
    }

    // What a number or a name in such a clause does.
    AfterOrdinal { ko: "^ ?(?:번|째|행|열|줄 ?(?:까지|부터)|초|분|일|[a-z]*당)", signs: r"^ ?-?(?:th|st|nd|rd|based|indexed)\b|^:" }
    AfterCount { ko: "^ ?(?:개|줄|명)", signs: "^ (?:[a-z-]+ ){0,2}(?:lines|rows|integers|numbers)" }
    RangeOfNumbers { ko: "^‹f›[번일]? ?부터 ‹f›(?:번까지|일?까지의? ?(?:번호|순서대로|차례|하나씩))" }
    Numbered { en: "(?:numbered|indexed|labell?ed|enumerated|in order)(?: [a-z]+){0,6} $" }
    PlainNoun { en: "^(?:and|the|of|numbers?|values?|length|size|count|height|width|weight|cost|price|time|index)$" }
}
