//! Giving each attribute one type, so that a flow never meets a number for one person and text for the next.
//!
//! The type is the one that a file declares, else the one that the attribute has had, else that of the values which 0.1
//! stored, else that of its first import's values.

use std::collections::{BTreeMap, HashMap};

use super::{
    Department, Directory, User,
    attributes::{AttributeColumn, AttributeName, AttributeType, Owner, Written},
    file::{Rows, none_of},
    import::Rejected,
    source::Source,
};
use crate::{
    document::{Place, Problem},
    fields::{Fields, Object},
};

/// Of people and departments together. Every replica keeps them all.
const MOST_TYPES: usize = 2_000;

type Columns = HashMap<AttributeName, AttributeColumn>;
/// Attributes that have no type yet, with what their values look like.
type Guesses = BTreeMap<AttributeName, AttributeType>;

impl Directory {
    /// Settles the type of each attribute that the files have, and turns their values into that. No row is applied yet.
    pub(super) fn type_attributes(&mut self, sources: &mut [Source]) -> Result<(), Rejected> {
        for source in &*sources {
            for (name, kind) in source.rows.declarations() {
                self.put_attribute_type(name, kind.value);
                check_count(self.types.len(), kind.place).map_err(|problem| source.rejected(problem))?;
            }
        }
        let mut guesses = Guesses::new();
        let mut clashes = Vec::new();
        for source in &*sources {
            let found = self.guess(source, &mut guesses).map_err(|problem| source.rejected(problem))?;
            clashes.extend(found.into_iter().map(|(name, problem)| (name, source.rejected(problem))));
        }
        let stored = self.stored_types(&guesses);
        if let Some((_, clash)) = clashes.into_iter().find(|(name, _)| !stored.contains_key(name)) {
            return Err(clash);
        }
        for (name, guess) in guesses {
            match stored.get(&name) {
                Some(Some(kind)) => self.put_attribute_type(name, kind.with(guess).unwrap_or(*kind)),
                // Refusing it would stop the nightly import of a company that has just upgraded.
                Some(None) => sources[0].warnings.push(format!(
                    "the stored values of `{name}` are of several types; declare one, as in `{}: {{{}: text}}`",
                    name.owner, name.name
                )),
                None => {
                    for source in sources.iter_mut().filter(|_| guess == AttributeType::Text) {
                        source.warnings.extend(source.attribute_columns.get(&name).and_then(|it| it.warning.clone()));
                    }
                    self.put_attribute_type(name, guess);
                }
            }
        }
        for source in sources {
            let outcomes = source.rows.attribute_values_mut().map(|(owner, place, values)| {
                *values = self.typed(owner, place, values, &source.attribute_columns)?;
                Ok(())
            });
            none_of(outcomes.filter_map(Result::err)).map_err(|problems| source.rejected(problems))?;
        }
        Ok(())
    }

    /// Adds a file's attributes to `guesses`, and gives the first value of each that does not go with those before it.
    fn guess(&self, source: &Source, guesses: &mut Guesses) -> Result<BTreeMap<AttributeName, Problem>, Problem> {
        let mut clashes = BTreeMap::new();
        for (owner, place, values) in source.rows.attribute_values() {
            for (name, value) in &values.to_object() {
                let name = owner.attribute(name);
                if self.types.contains_key(&name) {
                    continue;
                }
                let column = source.attribute_columns.get(&name);
                let Some(kind) = (Written { name: &name, value, place, column }).looks_like() else { continue };
                let guess = guesses.entry(name.clone()).or_insert(kind);
                match guess.with(kind) {
                    Some(both) => *guess = both,
                    // A table cannot say that `1001` is text, as it is beside `007` or `A12`. YAML can.
                    None if column.is_some() => *guess = AttributeType::Text,
                    None => {
                        let message = format!("`{name}` is `{kind}` here, and `{guess}` in an earlier row");
                        let help = format!("correct it, or declare its type, as in `{owner}: {{{}: text}}`", name.name);
                        clashes.entry(name).or_insert(place.problem(message).help(help));
                    }
                }
                check_count(self.types.len() + guesses.len(), place)?;
            }
        }
        Ok(clashes)
    }

    /// For those of the attributes that have values from before there were types. `None` if the values are mixed.
    fn stored_types(&self, wanted: &Guesses) -> BTreeMap<AttributeName, Option<AttributeType>> {
        let mut found = BTreeMap::new();
        let people = self.users().map(|user| (Owner::Person, &user.attributes));
        let all = people.chain(self.departments().map(|department| (Owner::Department, &department.attributes)));
        for (owner, values) in all.take_while(|_| !wanted.is_empty()) {
            for (name, value) in &values.to_object() {
                let name = owner.attribute(name);
                if let Some(kind) = AttributeType::of(value).filter(|_| wanted.contains_key(&name)) {
                    let so_far = found.entry(name).or_insert(Some(kind));
                    *so_far = so_far.and_then(|so_far| so_far.with(kind));
                }
            }
        }
        found
    }

    fn typed(&self, owner: Owner, place: Place, values: &Fields, columns: &Columns) -> Result<Fields, Problem> {
        let mut object = values.to_object();
        for (name, value) in &mut object {
            let name = owner.attribute(name);
            let written = Written { name: &name, value, place, column: columns.get(&name) };
            *value = self.attribute_type(&name).map_or_else(|| written.by_itself(), |kind| written.read_as(kind))?;
        }
        Ok(unless_same(object.into(), values))
    }

    /// Once the rows are applied: brings everyone else's values to the types that these rows have changed.
    pub(super) fn retype(&mut self, before: &Self, rows: &Rows) -> Result<(), Problem> {
        let is_new = |name: &AttributeName| before.attribute_type(name) != self.attribute_type(name);
        let changed: HashMap<_, _> =
            rows.declarations().filter(|(name, _)| is_new(name)).map(|(name, kind)| (name, kind.place)).collect();
        if changed.is_empty() {
            return Ok(());
        }
        for id in before.users.keys() {
            let user = &self.users[id];
            let attributes = self.retyped(Owner::Person, id, &user.attributes, &changed)?;
            self.put_user(User { attributes, ..User::clone(user) });
        }
        for id in before.departments.keys() {
            let department = &self.departments[id];
            let attributes = self.retyped(Owner::Department, id, &department.attributes, &changed)?;
            self.put_department(Department { attributes, ..Department::clone(department) });
        }
        Ok(())
    }

    /// `changed` has the place of each declaration.
    fn retyped(
        &self,
        owner: Owner,
        id: &str,
        values: &Fields,
        changed: &HashMap<AttributeName, Place>,
    ) -> Result<Fields, Problem> {
        let of_holder = |problem: Problem| Problem {
            message: format!("in the attributes of `{id}`, {}", problem.message),
            ..problem.help("correct or clear it in the same import")
        };
        let mut object = values.to_object();
        for (key, value) in &mut object {
            let name = owner.attribute(key);
            let (Some(&place), Some(kind)) = (changed.get(&name), self.attribute_type(&name)) else { continue };
            *value = Written { name: &name, value, place, column: None }.read_as(kind).map_err(of_holder)?;
            let alone = Fields::from(Object::from_iter([(key.clone(), value.clone())]));
            self.check_references(owner, place, &alone).map_err(of_holder)?;
        }
        Ok(unless_same(object.into(), values))
    }
}

/// Keeps `old` if it says the same, since the directory may share it.
fn unless_same(new: Fields, old: &Fields) -> Fields {
    if new == *old { old.clone() } else { new }
}

fn check_count(types: usize, place: Place) -> Result<(), Problem> {
    if types > MOST_TYPES {
        return Err(place.problem(format!("there would be more than {MOST_TYPES} different attributes")));
    }
    Ok(())
}
