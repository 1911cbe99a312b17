//! How a flow fits a tenant's directory, which its file alone cannot show.

use super::{Flow, People, StepKind};
use crate::directory::{Directory, User};

impl Flow {
    pub fn may_be_started_by(&self, user: &User) -> bool {
        let names = |people: &People| {
            matches!(people, People::User(id) if *id == user.id)
                || matches!(people, People::Role { role, .. } if user.roles.contains(role))
        };
        self.starters.is_empty() || self.starters.iter().any(names)
    }

    /// In words, each user and role that it names and that finds nobody active. Most are slips of the pen.
    pub fn vacancies(&self, directory: &Directory) -> Vec<String> {
        let mut entries: Vec<_> = self.starters.iter().map(|people| ("`starters`".to_owned(), people)).collect();
        for (name, list) in self.form.restricted() {
            entries.extend(list.iter().map(|people| (format!("the field `{name}`"), people)));
        }
        for step in &self.steps {
            let copied = if let StepKind::Cc(to) = &step.kind { &to[..] } else { &[] };
            let named = copied.iter().chain(step.human().into_iter().flat_map(|human| human.people()));
            entries.extend(named.map(|people| (format!("step `{}`", step.id), people)));
        }
        let in_words = |(place, people)| Some(format!("{place} names {}", vacancy(people, directory)?));
        entries.into_iter().filter_map(in_words).collect()
    }
}

fn vacancy(people: &People, directory: &Directory) -> Option<String> {
    match people {
        People::User(id) => directory.active_user(id).is_none().then(|| format!("`{id}`, who is not an active user")),
        People::Role { role, .. } => {
            let is_held = directory.members(role).any(|user| user.active);
            (!is_held).then(|| format!("the role `{role}`, which no active user has"))
        }
        People::Manager { .. } | People::Managers { .. } | People::DepartmentHead { .. } | People::Named(_) => None,
        People::Qualified { among, .. } => vacancy(among, directory),
    }
}
