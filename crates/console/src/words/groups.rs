//! The names of groups, in a step that is decided for each group of a table's rows.

use huiqian_api::{FieldView, StepStatus, StepView, TaskBrief};
use huiqian_domain::flow::Flow;

use crate::{fields, session::Visitor, text::t};

impl Visitor {
    /// Such as "Cost centre: CC-7".
    pub fn group_name(&self, flow: &Flow, step: &str, key: &str) -> Option<String> {
        let per = flow[flow.find(step)?].per()?;
        let column = FieldView::new(&per.column, flow.form.fields.get(&per.table)?.columns.fields.get(&per.column)?);
        Some(t!(self, "labelled", label = &column.label, text = fields::words(self, &column, &key.into())))
    }

    /// A step's name, and that of a group if one is meant.
    pub fn part_name(&self, flow: &Flow, step: &str, group: Option<&str>) -> String {
        let name = self.step_name(flow, step);
        group.and_then(|key| self.group_name(flow, step, key)).map_or(name.into(), |group| format!("{name} · {group}"))
    }

    pub fn task_name(&self, flow: &Flow, task: &TaskBrief) -> String {
        self.part_name(flow, &task.step, task.group.as_deref())
    }

    /// The part of a step that an admin is next to name people for.
    pub fn short_of_people(&self, flow: Option<&Flow>, step: &StepView) -> String {
        let group = step.groups.iter().find(|group| group.status == StepStatus::Short);
        flow.map_or(step.name.clone(), |flow| self.part_name(flow, &step.id, group.and_then(|it| it.key.as_deref())))
    }
}
