//! The checks of what a flow says about revocations and amendments.

use super::Linter;
use crate::{
    document::{At, Place, Problem},
    expression::{Expression, Root},
    flow::{
        People, RequestKind, Subject,
        file::{Entry, File, Step},
    },
};

impl Linter {
    pub(super) fn allowed_kinds(&mut self, file: &File) {
        let lists = [
            (RequestKind::Revocation, "revoked_by", &file.revoked_by),
            (RequestKind::Amendment, "amended_by", &file.amended_by),
        ];
        for (kind, key, list) in lists {
            let Some(list) = list else { continue };
            self.kinds.push(kind);
            self.changers(list, key);
        }
    }

    fn changers(&mut self, list: &At<Vec<At<Entry>>>, key: &str) {
        for entry in list.iter() {
            let is_plain = matches!(
                entry.base(&self.form),
                People::User(_) | People::Role { within: None, .. } | People::Named(Subject::Initiator)
            );
            if !is_plain || entry.condition().is_some() {
                self.error(entry.place.problem(format!("`{key}` takes users' IDs, roles and `{{initiator: true}}`")));
            }
        }
        if list.is_empty() {
            self.error(list.place.problem(format!("`{key}` names nobody")).help("leave it out"));
        }
    }

    /// Checks a step's `runs_for`, and says whether some kind of request that the flow allows passes it by.
    pub(super) fn is_for_some_only(&mut self, step: &Step, place: Place) -> bool {
        let kinds = step.runs_for();
        let is_passed_by = self.kinds.iter().any(|kind| !kinds.contains(kind));
        match step.stated_kinds() {
            Some(stated) if !self.kinds.iter().any(|kind| kinds.contains(kind)) => {
                let problem = stated.place.problem("no request of this flow would go through the step");
                self.error(
                    problem.help("a flow has revocations if it has `revoked_by`, and amendments by `amended_by`"),
                );
            }
            Some(stated) if is_irreversible(step) && kinds.contains(&RequestKind::Revocation) && kinds.len() > 1 => {
                let problem = stated.place.problem("a revocation would have this step's work done a second time");
                self.error(problem.help("undo it in a step of its own, with `runs_for: [revocation]`"));
            }
            None if is_passed_by => {
                let problem = place.problem("revocations and amendments skip this step, since it has no `runs_for`");
                let problem = problem.help("if that is meant, write `runs_for: [request]`");
                // Without its verdict, a later rule could let through an amendment that it would have stopped.
                if matches!(step, Step::Service(service) if service.sets.is_some()) {
                    self.error(problem);
                } else {
                    self.warn(problem);
                }
            }
            Some(_) | None => {}
        }
        is_passed_by
    }
}

fn is_irreversible(step: &Step) -> bool {
    match step {
        Step::Work(work) => !work.repeatable.as_ref().is_some_and(|it| it.value),
        Step::Service(service) => service.repeatable != Some(true),
        Step::Approve(_) | Step::Compute(_) | Step::Cc(_) | Step::Choose(_) | Step::Parallel(_) | Step::Finish(_) => {
            false
        }
    }
}

/// A field or a title could otherwise show what a hidden field of the original held.
pub(super) fn require_no_original(expression: &Expression, place: Place) -> Result<(), Problem> {
    match expression.keys(Root::Original).next() {
        Some(_) => Err(place.problem("`original` cannot be read in a field's rules or in `title`")),
        None => Ok(()),
    }
}
