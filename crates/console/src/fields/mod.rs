//! A flow's form on a page: showing values, asking for them, and reading the answers.
//!
//! Inputs are named as the engine names fields, such as `form.items[2].price`, so a refusal finds its place by name.
//! The form's rules are the engine's alone: `findings` has what it made of them, for `input` and `live` to show.

mod controls;
mod entered;
mod faults;
mod findings;
mod input;
mod live;
mod show;

pub use entered::Entered;
pub use findings::Findings;
use huiqian_api::{FieldView, Problem, Verbatim};
use huiqian_app::fault;
pub use input::{Groups, Inputs};
pub use show::{change, differing, grouped, named_request, plain, value, words};

use super::{params::Params, session::Visitor};

/// What was typed for a field of an existing form, if that differs from what the page offered.
pub fn edit(field: &FieldView, params: &Params) -> Option<Entered> {
    let offered = params.get(&format!("was.{}", field.name))?;
    Some(Entered::sent(field, &format!("form.{}", field.name), params)).filter(|it| it.fingerprint() != offered)
}

/// The values of `fields`, with null for those left blank.
pub fn read(v: &Visitor, fields: &[FieldView], root: &str, params: &Params) -> Result<Option<Verbatim>, Problem> {
    let entry =
        |it: &FieldView| (it.name.clone(), Entered::sent(it, &format!("{root}.{}", it.name), params).value(v, it));
    let values: serde_json::Map<_, _> = fields.iter().map(entry).collect();
    (!values.is_empty()).then(|| serde_json::value::to_raw_value(&values).map_err(fault::internal)).transpose()
}

/// The values of those `fields` that were filled in.
pub fn filled(v: &Visitor, fields: &[FieldView], root: &str, params: &Params) -> Result<Option<Verbatim>, Problem> {
    let is_filled = |field: &&FieldView| !Entered::sent(field, &format!("{root}.{}", field.name), params).is_blank();
    read(v, &fields.iter().filter(is_filled).cloned().collect::<Vec<_>>(), root, params)
}
