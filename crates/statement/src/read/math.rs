//! Finds the TeX of a formula in HTML.
//!
//! A page that a browser has saved holds each formula up to three times: as TeX, as MathML, and as drawn by MathJax or KaTeX.

use judge_base::caps;
use scraper::ElementRef;

use crate::document::Inline;

/// What an element is to the statement.
pub enum MathElement {
    Formula(Inline),
    /// It draws a formula that another element holds.
    Drawing,
}

/// `None` for an element that has nothing to do with a formula.
pub fn read(element: ElementRef<'_>) -> Option<MathElement> {
    let has_class = |name: &str| element.value().classes().any(|class| class == name);
    let inner = |name: &str| element.descendent_elements().find(|own| own.value().name() == name);
    let formula = |tex: String, is_display: bool| {
        let tex = tex.trim().to_owned();
        match is_display {
            _ if tex.is_empty() => MathElement::Drawing,
            true => MathElement::Formula(Inline::DisplayFormula(tex)),
            false => MathElement::Formula(Inline::Formula(tex)),
        }
    };
    match element.value().name() {
        "math" => Some(formula(tex_of(element), element.attr("display") == Some("block"))),
        "script" => Some(formula(element.text().collect(), script_type(element)?.contains("display"))),
        _ if has_class("MathJax_Preview") || has_class("katex-html") => Some(MathElement::Drawing),
        // BOJ adds the TeX to MathJax's drawing, as text to copy.
        "mjx-container" if element.child_elements().any(|own| own.value().name() == "span") => None,
        _ if element.value().classes().any(|class| class.starts_with("MathJax")) => {
            let has_script = element.next_siblings().find_map(ElementRef::wrap).and_then(script_type).is_some();
            inner("math").filter(|_| !has_script).map_or(Some(MathElement::Drawing), read)
        }
        // Bare TeX that no script has drawn yet.
        "span" if has_class("math") && element.child_elements().next().is_none() => {
            let tex = String::from_iter(element.text());
            let has_delimiters = ["$", r"\(", r"\["].iter().any(|opening| tex.trim_start().starts_with(opening));
            (!has_delimiters).then(|| formula(tex, has_class("math-display")))
        }
        _ => None,
    }
}

fn script_type(element: ElementRef<'_>) -> Option<&str> {
    element.attr("type").filter(|kind| kind.starts_with("math/tex"))
}

/// The TeX that MathML was made from if it says so, or else a translation.
fn tex_of(math: ElementRef<'_>) -> String {
    let annotation = math.descendent_elements().find(|own| own.attr("encoding") == Some("application/x-tex"));
    let source = math.attr("alttext").map(String::from).or(annotation.map(|own| own.text().collect()));
    source.unwrap_or_else(|| translated(math, 0))
}

fn translated(element: ElementRef<'_>, depth: usize) -> String {
    let children = element.child_elements().filter(|_| depth < caps::NESTING);
    let parts = Vec::from_iter(children.map(|child| translated(child, depth + 1)));
    let text = || String::from_iter(element.text());
    match (element.value().name(), &parts[..]) {
        ("annotation" | "annotation-xml", _) => String::new(),
        ("msup" | "mover", [base, upper]) => format!("{{{base}}}^{{{upper}}}"),
        ("msub" | "munder", [base, lower]) => format!("{{{base}}}_{{{lower}}}"),
        ("msubsup" | "munderover", [base, lower, upper]) => format!("{{{base}}}_{{{lower}}}^{{{upper}}}"),
        ("mfrac", [upper, lower]) => format!(r"\frac{{{upper}}}{{{lower}}}"),
        ("mroot", [base, degree]) => format!(r"\sqrt[{degree}]{{{base}}}"),
        ("msqrt", _) => format!(r"\sqrt{{{}}}", parts.concat()),
        ("mtable", _) => format!(r"\begin{{matrix}}{}\end{{matrix}}", parts.join(r" \\ ")),
        ("mtr", _) => parts.join(" & "),
        ("mtext", []) => format!(r"\text{{{}}}", text()),
        (_, []) => text().trim().replace('{', r"\{").replace('}', r"\}"),
        _ => parts.concat(),
    }
}
