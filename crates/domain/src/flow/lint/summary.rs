//! The fields that stand for a request in lists and messages.

use super::Linter;
use crate::{flow::file::File, form::FieldType, limits};

impl Linter {
    /// After the steps, which say what is hidden.
    pub(super) fn summary(&mut self, file: &File) {
        use FieldType::*;
        self.hide_what_follows();
        self.title(file);
        let names = file.summary.as_deref().unwrap_or_default();
        let in_messages = file.summary_in_messages.as_ref().filter(|is_on| is_on.value);
        if let Some(in_messages) = in_messages.filter(|_| names.is_empty()) {
            self.error(in_messages.place.problem("`summary_in_messages` needs a `summary`"));
        }
        if let Some(surplus) = names.get(limits::SUMMARY_FIELDS) {
            self.error(surplus.place.problem(format!("a summary has {} fields at most", limits::SUMMARY_FIELDS)));
        }
        for (index, name) in names.iter().enumerate().take(limits::SUMMARY_FIELDS) {
            if names[..index].iter().any(|earlier| earlier.value == name.value) {
                self.error(name.place.problem(format!("`{}` is in the summary twice", name.value)));
            }
            if let Some(kind @ (Users | File | Files | List | Table | Any)) =
                self.field(name, name.place).map(|it| it.kind)
            {
                self.error(name.place.problem(format!("a field of type `{kind}` does not fit on a line of a list")));
            }
            if in_messages.is_some() && self.hidden.contains(name.as_str()) {
                let problem = name.place.problem(format!("a step hides `{}`, and messages would show it", name.value));
                self.error(problem.help("take it out of the summary, or drop `summary_in_messages`"));
            }
        }
    }
}
