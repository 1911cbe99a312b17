//! History as an auditor reads it: each command, then what the engine did of its own accord.

use std::iter::once;

use super::{Change, Entry, Right};
use crate::{
    command::Action,
    event::{DelegationType, RiskLevel},
    ids::{Revision, TaskId, UserId, Version},
    instance::{Cause, Grant, Instance, Origin, Verdict},
    status::TaskStatus,
    time::Time,
};

#[derive(Clone, Debug, PartialEq)]
pub struct AuditRecord {
    pub entry: Version,
    pub at: Time,
    pub action: Action,
    /// Nobody, if the engine did it.
    pub actor: Option<UserId>,
    pub task: Option<TaskId>,
    pub comment: Option<String>,
    pub form_revision: Revision,
    pub risk_level: RiskLevel,
    /// The admin's choice by which the actor had the task.
    pub grant: Option<Grant>,
    /// Whether this was the form service's notice. `actor` is then only who the notice says withdrew the form.
    pub is_notice: bool,
    /// Whose task it was after the action: the person decided for, or handed to.
    pub target_user_id: Option<UserId>,
    /// The admin who ended a suspension.
    pub resolved_by: Option<UserId>,
    pub auto_approved: bool,
    /// The earlier approval that made asking needless.
    pub carried_from: Option<TaskId>,
}

impl AuditRecord {
    /// `instance` is the state that the entry left.
    pub fn all_of(entry: &Entry, instance: &Instance) -> impl Iterator<Item = Self> {
        let about = |action, task: Option<TaskId>| Self {
            entry: entry.version,
            at: entry.at,
            action,
            actor: None,
            task,
            comment: None,
            form_revision: instance.form_revision,
            risk_level: RiskLevel::Normal,
            grant: None,
            is_notice: false,
            target_user_id: task.and_then(|task| instance[task].assignee.clone()),
            resolved_by: None,
            auto_approved: action == Action::AutoApprove && task.is_some_and(|task| instance[task].decision.is_some()),
            carried_from: None,
        };
        let resumed = entry.action == Action::AdminResume;
        let loan = entry.changes.iter().find_map(|change| match change {
            Change::TaskMade(task) if task.returns_to.is_some() && task.returns_to == entry.task => Some(task.id),
            _ => None,
        });
        let command = Self {
            target_user_id: loan.or(entry.task).and_then(|task| instance[task].assignee.clone()),
            actor: Some(entry.actor.clone()),
            comment: entry.comment.clone(),
            risk_level: entry.risk_level(),
            grant: entry.grant.clone(),
            is_notice: entry.right == Right::FormService,
            resolved_by: resumed.then(|| entry.actor.clone()),
            ..about(if resumed { Action::AdminReassign } else { entry.action }, entry.task)
        };
        let automatic = entry.changes.iter().filter_map(move |change| {
            if let Change::TaskEnded { task, to: TaskStatus::Cancelled, cause } = change {
                (*cause != Cause::Delegated && entry.task != Some(*task)).then(|| about(Action::Cancel, Some(*task)))
            } else if let Change::TaskDecided { task, decision } = change {
                let action =
                    if decision.verdict == Verdict::Rejected { Action::AutoReject } else { Action::AutoApprove };
                decision.carried_from.map(|from| Self { carried_from: Some(from), ..about(action, Some(*task)) })
            } else if let Change::TaskMade(task) = change {
                let by_away_rule = matches!(task.origin, Origin::Delegated { kind: DelegationType::Auto, .. });
                (by_away_rule && task.replaces.is_none()).then(|| about(Action::Delegate, Some(task.id)))
            } else if let Change::WithdrawnEarlier { by, reason } = change {
                let (actor, comment) = (Some(by.clone()), reason.clone());
                Some(Self { actor, comment, is_notice: true, ..about(Action::Withdraw, None) })
            } else {
                None
            }
        });
        once(command).chain(automatic)
    }
}
