//! How large an instance has grown.

use super::{Instance, Record};
use crate::{budget::cost, event::TaskType, ids::UserId};

/// What a name or a record takes beside its text.
const OVERHEAD: usize = 8;

impl Instance {
    /// Roughly the bytes of what no other limit bounds: its lists of people, its decision records, and the copy of the
    /// form that goes to each service that it waits on.
    pub fn size(&self) -> usize {
        let records = self.visits.values().chain(self.kept.values()).flat_map(|visit| &visit.records);
        let lists = self.tasks.iter().map(|task| &task.candidates).chain(self.copied.iter().map(|it| &it.people));
        let services = self.tasks.iter().filter(|task| task.kind == TaskType::Service && task.status.is_open());
        let variables: usize = self.assignments.iter().map(|assignment| assignment.values.text().len()).sum();

        records.map(Record::size).sum::<usize>()
            + lists.map(|people| size_of_list(people)).sum::<usize>()
            + self.earlier_values.len() * 8 * OVERHEAD
            + services.count() * (self.form.text().len() + variables)
    }

    /// In the units of a [budget](crate::budget).
    pub fn cost_of_a_copy(&self) -> usize {
        self.size() + (self.tasks.len() + self.visits.len()) * cost::PART * 8
    }
}

impl Record {
    pub(crate) fn size(&self) -> usize {
        let result = match self {
            Self::Evaluated { result, .. } => result.len(),
            Self::Found { people, also, qualified, .. } => {
                [people, also, qualified].map(|it| size_of_list(it)).iter().sum()
            }
        };
        OVERHEAD + self.reading().text().len() + result
    }
}

fn size_of_list(people: &[UserId]) -> usize {
    people.iter().map(|id| OVERHEAD + id.len()).sum()
}
