//! An edit that is tried and not sent, as far as its editor may know what it would do.
//!
//! The engine leaves hidden values out. But whether a field is shown, required or at fault can tell of one too, and
//! trials can be repeated unseen until they have found it.

use huiqian_api::Problem;
use huiqian_domain::{
    command::Command,
    engine::{self, Facts},
    fields::Object,
    form::{Field, Filled},
    refusal::Code,
};

use super::Reading;

impl Reading<'_> {
    pub fn try_edit(&self, command: &Command, facts: &Facts<'_>) -> Result<Filled, Problem> {
        let edits: Object =
            command.form.as_deref().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        let tried = engine::try_edit(self.instance, command, facts).map_err(Problem::from);
        // That does not depend on any value, and the editor should hear of it before they have typed much.
        if tried.as_ref().is_err_and(|problem| problem.argument("cause") == Some("withheld")) {
            return tried;
        }
        if self.would_tell_a_condition(&edits) {
            return Err(Problem::forbidden(
                "This edit depends on something that is hidden from you, so it has no trial.",
            ));
        }
        let may_know = |path: &String| self.may_know_of(path, &edits);
        match tried {
            Ok(mut filled) => {
                filled.faults.retain(|fault| may_know(&fault.path));
                filled.not_shown.retain(may_know);
                filled.required.retain(may_know);
                Ok(filled)
            }
            Err(mut problem)
                if [Code::InvalidForm, Code::LimitExceeded].iter().any(|it| problem.code == (*it).into()) =>
            {
                let path = |argument: &str| argument.split_once("form.").map_or("", |(_, path)| path).to_owned();
                problem.arguments.retain(|argument, _| may_know(&path(argument)));
                Err(Problem { detail: "The form cannot be taken as it is.".into(), field: None, ..problem })
            }
            Err(problem) => Err(problem),
        }
    }

    /// Of a table that is partly hidden, only the rows that were given. Any other is counted among the hidden ones.
    fn may_know_of(&self, path: &str, edits: &Object) -> bool {
        let name = path.split(['.', '[']).next().unwrap_or(path);
        let is_given_row = edits.contains_key(name) && path[name.len()..].starts_with('[');
        (!self.secrets.has_field(name) || is_given_row)
            && !self.flow.form.fields.get(name).is_some_and(|field| self.has_secret_condition(field))
    }

    /// Whether a field would keep or lose a new value by what is hidden.
    pub(super) fn would_tell_a_condition(&self, edits: &Object) -> bool {
        let may_change = |name: &str, field: &Field| {
            edits.contains_key(name) || field.with_columns().iter().any(|it| it.rules.formulas().next().is_some())
        };
        let mut shown = self.flow.form.ruled().filter(|(name, _)| !self.secrets.has_whole_field(name));
        !edits.is_empty() && shown.any(|(name, field)| self.has_secret_condition(field) && may_change(name, field))
    }

    fn has_secret_condition(&self, field: &Field) -> bool {
        let mut conditions = field.with_columns().into_iter().flat_map(|it| it.rules.conditions());
        conditions.any(|condition| self.secrets.is_read_by(condition))
    }
}
