//! An expression as the people who fill in its form would read it: `form.amount <= 0` is "Amount ≤ 0".

use std::sync::LazyLock;

use huiqian_domain::{flow::Flow, form::Form};
use maud::{Markup, html};
use regex::{Captures, Regex};

use crate::{text::t, view_settings::ViewSettings};

/// Quoted text comes first, so that nothing in it is taken for a name.
static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    let parts = r#"'[^']*'|"[^"]*"|`[^`]*`|[=!]=\s*null\b|[<>=!]=|not\s+in\b|[\w#]+(?:\.\w+|\['[^']*'\]|\["[^"]*"\])*"#;
    Regex::new(parts).expect("it is well formed")
});

/// Its source shows when it is pointed at.
pub fn condition(v: &ViewSettings, flow: &Flow, source: &str) -> Markup {
    html! { span title=(source) { (in_words(v, flow, source)) } }
}

pub fn in_words(v: &ViewSettings, flow: &Flow, source: &str) -> String {
    // The one that was named last, whose row `#` stands for.
    let mut table = &flow.form;
    let reword = |part: &Captures<'_>| {
        let part = &part[0];
        let mut path = part.split(['.', '[', ']', '\'', '"']).filter(|name| !name.is_empty());
        match part.split_whitespace().collect::<String>().as_str() {
            _ if part.starts_with(['\'', '"']) => t!(v, "quoted", text = &part[1..part.len() - 1]),
            "==null" => t!(v, "condition-empty"),
            "!=null" => t!(v, "condition-filled"),
            "==" => "=".into(),
            "!=" => "≠".into(),
            "<=" => "≤".into(),
            ">=" => "≥".into(),
            "and" => t!(v, "condition-and"),
            "or" => t!(v, "condition-or"),
            "not" => t!(v, "condition-not"),
            "in" => t!(v, "condition-in"),
            "notin" => t!(v, "condition-not-in"),
            "true" => t!(v, "yes"),
            "false" => t!(v, "no"),
            _ => match (path.next(), path.collect::<Vec<_>>().as_slice()) {
                (Some("form"), names @ [first, ..]) => {
                    let columns = flow.form.fields.get(*first).map(|field| &field.columns);
                    table = columns.filter(|columns| !columns.fields.is_empty()).unwrap_or(table);
                    labels(&flow.form, names)
                }
                (Some("#" | "row"), names @ [_, ..]) => labels(table, names),
                (Some("variables"), names @ [_, ..]) => labels(&flow.variables, names),
                (Some("initiator"), [what, rest @ ..]) => {
                    t!(v, "condition-requester", what = *what, name = rest.join("."))
                }
                (Some("approver"), [what, rest @ ..]) => {
                    t!(v, "condition-approver", what = *what, name = rest.join("."))
                }
                (Some("group"), [what]) => {
                    let grouped = flow.steps.iter().find_map(|step| flow.form.fields.get(&step.per()?.table));
                    table = grouped.map_or(table, |grouped| &grouped.columns);
                    t!(v, "condition-group", what = *what)
                }
                (Some("original"), names @ [_, ..]) => t!(v, "condition-original", name = labels(&flow.form, names)),
                (Some("request"), ["kind"]) => t!(v, "condition-kind"),
                (Some("request"), [_]) => t!(v, "condition-submitted"),
                (Some("tables"), names @ [_, ..]) => names.join("."),
                _ => part.into(),
            },
        }
    };
    PARTS.replace_all(source, reword).into()
}

pub(super) fn labels(form: &Form, names: &[&str]) -> String {
    let mut form = Some(form);
    let label = |name: &&str| {
        let field = form.and_then(|form| form.fields.get(*name));
        form = field.map(|field| &field.columns);
        field.and_then(|field| field.label.clone()).unwrap_or_else(|| (*name).into())
    };
    names.iter().map(label).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_labels_and_quoted_text_stays() {
        let form = "{amount: {type: decimal, label: Amount}, note: {type: text},
                     items: {type: table, label: Items, columns: {price: {type: decimal, label: Price}}}}";
        let flow = Flow::parse(&format!("flow: f\nform: {form}\nsteps: [approve: {{id: s, by: [ann]}}]")).unwrap().flow;
        let v = ViewSettings::of(&axum::http::Request::new(()).into_parts().0, None);
        for (source, words) in [
            ("form.amount <= 0.5", "Amount ≤ 0.5"),
            (
                "form['amount'] != null and form.note == 'form.amount or 1'",
                "Amount is filled in and note = “form.amount or 1”",
            ),
            ("some(form.items, #.price >= form.amount)", "some(Items, Price ≥ Amount)"),
            ("approver.attributes.limit >= tables.rates[form.note].usd", "their limit ≥ rates[note].usd"),
            ("initiator.department not in ['it']", "the requester's department is not among [“it”]"),
        ] {
            assert_eq!(in_words(&v, &flow, source), words);
        }
    }
}
