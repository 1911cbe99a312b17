//! What a reader is shown of a request's revocation or amendment, or of the request that it revokes or amends.

use huiqian_api::{FieldEdit, Linked, Open};
use huiqian_domain::{
    engine::{self, Facts},
    fields::Fields,
    instance::LinkKind,
};
use serde_json::Value;
use strum::IntoEnumIterator;

use super::Reading;

impl Reading<'_> {
    pub(super) fn original(&self) -> Option<Linked> {
        self.instance.link.as_ref().map(|link| Linked { id: link.original.to_string(), kind: link.kind.into() })
    }

    /// In the form's order. The original's values are hidden as this request's own are.
    pub(super) fn differences(&self) -> Vec<FieldEdit> {
        let Some(link) = &self.instance.link else { return Vec::new() };
        let (declared, form) = (&self.flow.form, &self.instance.form);
        let is_known = |name: &&str| declared.keeps_extra || declared.fields.contains_key(*name);
        let mut names: Vec<_> = link.differences(form).filter(is_known).collect();
        names.sort_by_key(|name| declared.fields.get_index_of(*name).unwrap_or(usize::MAX));
        let shown = |form: &Fields, name| self.secrets.shown(name, form.get(name).cloned().unwrap_or(Value::Null));
        let edit =
            |name| Some(FieldEdit { from: shown(&link.form, name)?, to: shown(form, name)?, field: name.into() });
        // Only rows that are hidden may differ.
        names.into_iter().filter_map(edit).filter(|edit| edit.from != edit.to).collect()
    }

    pub(super) fn may_start(&self, facts: &Facts<'_>) -> Vec<Open<LinkKind>> {
        let is_allowed = |kind: &LinkKind| engine::link_to(self.instance, *kind, self.caller.user(), facts).is_ok();
        LinkKind::iter().filter(|_| self.instance.status.is_final()).filter(is_allowed).map(Into::into).collect()
    }
}
