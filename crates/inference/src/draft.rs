//! A format in the making, which takes only rules that the samples obey.

use std::collections::BTreeSet;

use judge_format::syntax::{Clause, Commented, Expression, FormatTree, Function, LayoutLine, Property, RuleLine, Term};
use judge_format::{GraphKind, InputFormat, Integer, Relation, Span, Strictness};

use crate::cues::Cue;
use crate::doubt::Suspicion;
use crate::fields::{self, Field};
use crate::layout;
use crate::page::ProblemPage;
use crate::patterns::regex;
use crate::statement::formula::Symbol;
use crate::statement::{Fact, Reading, Section, Sentence};
use crate::structure::{Block, FieldLabel, Observed};
use crate::template::{self, Meaning};

/// So many values of the samples are unlikely to be in order, or a permutation, by chance.
pub const CONVINCING: usize = 9;
/// The sections that say what an input may be.
pub const RULING: &[Section] = &[Section::Input, Section::Limits];
pub const WHOLE_STATEMENT: &[Section] = &[Section::Story, Section::Input, Section::Limits, Section::Output];

pub struct Draft<'a> {
    pub page: &'a ProblemPage<'a>,
    pub reading: &'a Reading,
    pub blocks: Vec<Block>,
    pub fields: Vec<Field<'a>>,
    /// How many rounds a list without a count may have.
    pub open_rounds: Integer,
    /// The name of the rule that is making proposals.
    pub proposer: &'static str,
    /// The proposals that the samples obey, and those that they do not.
    pub rules: Vec<Proposal>,
    pub refused: Vec<Proposal>,
    /// The facts that name no field.
    pub unnamed: Vec<&'a Fact>,
    /// The sentences that have given a rule.
    pub understood: BTreeSet<usize>,
    /// The facts that have become rules.
    pub kept_facts: Vec<Fact>,
    /// The sentences that may restrict the input and were not wholly understood, the likeliest first.
    pub unread: Vec<(Suspicion, usize)>,
    pub subtasks: Vec<DraftSubtask>,
}

pub struct Proposal {
    /// The name of the rule that made it.
    pub proposer: &'static str,
    pub clauses: Vec<Clause>,
    /// The same in three parts, if it is a bound on one field.
    pub bound: Option<FieldBound>,
    pub ground: Ground,
}

/// `N <= 100`
#[derive(Clone)]
pub struct FieldBound {
    pub field: usize,
    pub relation: Relation,
    pub limit: Expression,
}

#[derive(Default)]
pub struct DraftSubtask {
    pub name: String,
    pub clauses: Vec<Clause>,
    /// Its sentences that were not wholly understood.
    pub unread: Vec<String>,
    /// The statement does not describe it, or the rules that were read contradict each other.
    pub lacks_rules: bool,
}

/// Why a rule is believed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// This sentence states it.
    Read(usize),
    /// This sentence suggests it, but does not name the value.
    Hinted(usize),
    /// Nothing but the samples.
    Samples,
    /// The statement sets no bound, so the samples' own is kept.
    Unstated,
}

impl Ground {
    pub fn sentence(self) -> Option<usize> {
        match self {
            Self::Read(sentence) | Self::Hinted(sentence) => Some(sentence),
            Self::Samples | Self::Unstated => None,
        }
    }

    /// For a guess, with the sentence that hints at it if there is one.
    pub fn of_guess(cue: Option<usize>) -> Self {
        cue.map_or(Self::Samples, Self::Hinted)
    }
}

impl<'a> Draft<'a> {
    pub fn new(
        page: &'a ProblemPage<'a>,
        reading: &'a Reading,
        blocks: Vec<Block>,
        labels: Vec<FieldLabel>,
        seen: Observed<'a>,
    ) -> Self {
        let open_rounds = seen.open_rounds.iter().copied().max().unwrap_or(0) as Integer;
        let fields = fields::of(&blocks, labels, seen.tokens);
        Self {
            page,
            reading,
            blocks,
            fields,
            open_rounds,
            proposer: "kinds",
            rules: Vec::new(),
            refused: Vec::new(),
            unnamed: Vec::new(),
            understood: BTreeSet::new(),
            kept_facts: Vec::new(),
            unread: Vec::new(),
            subtasks: Vec::new(),
        }
    }

    /// Whether the layout is the one that the statement draws.
    pub fn is_drawn(&self) -> bool {
        self.fields.iter().any(|field| field.label.is_drawn)
    }

    pub fn layout(&self) -> Vec<Commented<LayoutLine>> {
        layout::lines(&self.blocks, &self.fields, self.open_rounds)
    }

    /// The format so far, with some more clauses on a line of their own. `None` if it has a mistake.
    pub fn format_with(&self, more: &[Clause]) -> Option<InputFormat> {
        self.format_for(None, more)
    }

    /// The same, where those clauses are only for a subtask.
    pub fn format_for(&self, subtask: Option<&str>, more: &[Clause]) -> Option<InputFormat> {
        let lines = self.rules.iter().map(|rule| RuleLine { subtask: None, clauses: rule.clauses.clone() });
        let last = RuleLine { subtask: subtask.map(String::from), clauses: more.into() };
        let rules = lines.chain([last]).map(Commented::from).collect();
        let tree = FormatTree { layout: self.layout(), rules, ..FormatTree::default() };
        InputFormat::resolve(&tree, judge_format::FILE).ok()
    }

    /// The first clause of each rule, which shows what the rule is mainly about.
    pub fn main_clauses(&self) -> impl Iterator<Item = &Clause> {
        self.rules.iter().filter_map(|rule| rule.clauses.first())
    }

    pub fn has_rule(&self, clause: &Clause) -> bool {
        self.rules.iter().any(|rule| rule.clauses == std::slice::from_ref(clause))
    }

    pub fn has_graph(&self) -> bool {
        self.main_clauses().flat_map(Clause::properties).any(|property| matches!(property, Property::Graph(_)))
    }

    pub fn has_tree(&self) -> bool {
        let is_tree = |own: &Property| matches!(own, Property::Graph(GraphKind::Tree | GraphKind::RootedTree));
        self.main_clauses().flat_map(Clause::properties).any(is_tree)
    }

    /// Whether it has a tree as each vertex's parent.
    pub fn has_parents(&self) -> bool {
        let mut parts = self.main_clauses().flat_map(Clause::expressions);
        parts.any(|part| matches!(part.term.value, Term::Call(Function::Index, _)))
    }

    /// Whether the samples obey the rules so far, and some more.
    pub fn is_obeyed(&self, more: &[Clause]) -> bool {
        let Some(format) = self.format_with(more) else { return false };
        let Ok(constraints) = format.constraints(None) else { return false };
        let is_valid = |input: &&str| matches!(constraints.rejection(input.as_bytes(), Strictness::Lines), Ok(None));
        self.page.inputs.iter().all(is_valid)
    }

    /// Whether a list is a permutation in the samples, and they are long enough for that to be no chance.
    pub fn is_ranking(&self, id: usize) -> bool {
        let field = &self.fields[id];
        field.tokens.len() > CONVINCING / 2 && self.is_obeyed(&[Clause::is(&field.name, Property::Permutation)])
    }

    /// Adds a rule if the samples obey it, and returns whether they do.
    pub fn offer(&mut self, clause: Clause, ground: Ground) -> bool {
        self.offer_together(vec![clause], ground)
    }

    /// Adds all of these clauses, or none.
    pub fn offer_together(&mut self, clauses: Vec<Clause>, ground: Ground) -> bool {
        self.offer_rule(Proposal { proposer: self.proposer, clauses, bound: None, ground })
    }

    /// Adds the first of some rules that the samples obey.
    pub fn offer_first(&mut self, clauses: impl IntoIterator<Item = Clause>, ground: Ground) -> bool {
        clauses.into_iter().any(|clause| self.offer(clause, ground))
    }

    /// The same for templates, with their names replaced.
    pub fn offer_templates(&mut self, templates: &[&str], meanings: &[Meaning], ground: Ground) -> bool {
        templates.iter().any(|own| self.offer_together(template::filled(own, meanings), ground))
    }

    pub fn offer_bound(&mut self, id: usize, relation: Relation, limit: impl Into<Expression>, ground: Ground) -> bool {
        let bound = FieldBound { field: id, relation, limit: limit.into() };
        let clauses = vec![self.clause_of(&bound)];
        self.offer_rule(Proposal { proposer: self.proposer, clauses, bound: Some(bound), ground })
    }

    pub fn clause_of(&self, bound: &FieldBound) -> Clause {
        self.fields[bound.field].measured().compared(bound.relation, bound.limit.clone())
    }

    fn offer_rule(&mut self, rule: Proposal) -> bool {
        let is_known = self.rules.iter().any(|known| known.clauses == rule.clauses);
        if !is_known && !self.is_obeyed(&rule.clauses) {
            self.refused.push(rule);
            return false;
        }
        self.understood.extend(rule.ground.sentence());
        self.rules.extend((!is_known).then_some(rule));
        true
    }

    /// The range of each field under the rules so far, and some more.
    pub fn ranges_with(&self, more: &[Clause]) -> Vec<Span> {
        let ranges = self.format_with(more).and_then(|format| Some(format.constraints(None).ok()?.ranges()));
        ranges.unwrap_or_else(|| vec![Span::ALL; self.fields.len()])
    }

    pub fn range(&self, id: usize) -> Span {
        self.ranges_with(&[])[id]
    }

    /// A field's own bounds on one side.
    pub fn bounds(&self, id: usize, side: Relation) -> impl Iterator<Item = (&Expression, Ground)> {
        self.rules.iter().filter_map(move |rule| {
            let FieldBound { field, relation, limit } = rule.bound.as_ref()?;
            (*field == id && relation.bounds_on(side)).then_some((limit, rule.ground))
        })
    }

    /// Whether another field is itself a bound of this one, as `N` is in `u <= N`.
    pub fn is_bounded_by(&self, id: usize, side: Relation, other: usize) -> bool {
        self.bounds(id, side).any(|(limit, _)| limit.as_name() == Some(&self.fields[other].name))
    }

    /// Whether the statement gives a field's upper bound by its name.
    pub fn has_read_bound(&self, id: usize) -> bool {
        self.bounds(id, Relation::AtMost).any(|(_, ground)| matches!(ground, Ground::Read(_)))
    }

    pub fn has_upper_bound_from(&self, id: usize, ground: Ground) -> bool {
        self.bounds(id, Relation::AtMost).any(|(_, own)| own == ground)
    }

    /// Whether a field counts test cases, even if each is a single line.
    pub fn counts_tests(&self, id: usize) -> bool {
        self.fields[id].counts_cases || (self.fields[id].is_count && Cue::Tests.is_in(&self.words(id)))
    }

    /// The single values before a field that could bound it or count it.
    pub fn sizes_before(&self, id: usize) -> Vec<usize> {
        let is_size = |field: &Field<'_>| field.is_whole() && !field.is_listed() && !field.counts_cases;
        (0..id).filter(|&earlier| is_size(&self.fields[earlier])).collect()
    }

    /// The fields on the same line as this one, which is among them.
    pub fn line(&self, id: usize) -> Vec<usize> {
        (0..self.fields.len()).filter(|&other| self.fields[other].row == self.fields[id].row).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.fields.iter().map(|field| field.name.clone()).collect()
    }

    /// The fields that a name of the statement stands for. `A_i` may be written `Ai`, and `x` may stand for `x1` and `x2`.
    pub fn called(&self, symbol: &Symbol) -> Vec<usize> {
        let base = |name: &str| regex!("(.)(?:[0-9]+|[ijk]|ij)$").replace(name, "$1").into_owned();
        let has_number = |name: &str| name.ends_with(char::is_numeric);
        let likenesses: [&dyn Fn(&str) -> bool; 3] = [
            &|name| name == symbol.name,
            &|name| base(name) == base(&symbol.name) && !(has_number(name) && has_number(&symbol.name)),
            &|name| name.eq_ignore_ascii_case(&symbol.name),
        ];
        let matching = |is_like: &dyn Fn(&str) -> bool| {
            Vec::from_iter(
                (0..self.fields.len()).filter(|&id| self.fields[id].label.name.as_deref().is_some_and(is_like)),
            )
        };
        // `m_i` is not the single value M.
        let is_possible = |id: &usize| {
            !symbol.is_indexed
                || self.fields[*id].is_listed()
                || self.fields[*id].label.name.as_ref().is_some_and(|name| name.starts_with(&base(&symbol.name)))
        };
        let mut found =
            likenesses.into_iter().map(|is_like| Vec::from_iter(matching(is_like).into_iter().filter(is_possible)));
        found.find(|ids| !ids.is_empty()).unwrap_or_default()
    }

    /// The number of the first sentence in some sections that has a cue.
    pub fn cue(&self, sections: &'static [Section], cue: Cue) -> Option<usize> {
        self.reading.within(sections).find(|(_, sentence)| cue.is_in(&sentence.text)).map(|(number, _)| number)
    }

    /// The same, among the sentences that may be about a field: those on its line, those that name it, and those that name no other.
    pub fn cue_on(&self, id: usize, cue: Cue) -> Option<usize> {
        self.cue_near(id, cue, true)
    }

    /// The same, without those that name no field and are about another line.
    pub fn cue_beside(&self, id: usize, cue: Cue) -> Option<usize> {
        self.cue_near(id, cue, false)
    }

    /// The first sentence of the story that has a cue right after a field's name, as in `N is odd`.
    pub fn cue_naming(&self, id: usize, cue: Cue) -> Option<usize> {
        let mut found = self.reading.within(&[Section::Story]).filter(|(_, sentence)| {
            !Cue::Hypothetical.is_in(&sentence.coded) && self.topic(sentence, cue).is_some_and(|ids| ids.contains(&id))
        });
        found.next().map(|(number, _)| number)
    }

    /// The fields that a cue is said of, if the sentence names them just before it.
    fn topic(&self, sentence: &Sentence, cue: Cue) -> Option<Vec<usize>> {
        let before = &sentence.coded[..cue.pattern().find(&sentence.coded)?.start()];
        let names = sentence.formulas_in(Cue::Topic.pattern().find(before)?.as_str());
        Some(names.into_iter().flat_map(|formula| &formula.names).flat_map(|symbol| self.called(symbol)).collect())
    }

    fn cue_near(&self, id: usize, cue: Cue, takes_any: bool) -> Option<usize> {
        let passage = &self.fields[id].label.passage;
        let mut found = self.reading.within(RULING).filter(|(number, sentence)| {
            let named = Vec::from_iter(sentence.symbols().flat_map(|symbol| self.called(symbol)));
            let is_on_line = (passage.start.0..=passage.end.0).contains(number);
            cue.is_in(&sentence.text)
                && self.topic(sentence, cue).is_none_or(|ids| ids.contains(&id))
                && (is_on_line
                    || named.contains(&id)
                    || (named.is_empty() && (takes_any || sentence.section == Section::Limits)))
        });
        found.next().map(|(number, _)| number)
    }

    /// What the statement says of a field's line.
    pub fn passage(&self, id: usize) -> String {
        self.reading.text(&self.fields[id].label.passage)
    }

    /// The words for a field alone, or else those for its line.
    pub fn words(&self, id: usize) -> String {
        self.fields[id].label.phrase.clone().unwrap_or_else(|| self.passage(id))
    }
}
