//! Exports seldom name a manager or a department by our ID. Google gives an address, Active Directory a distinguished
//! name, and most give a department's name. This module replaces those with IDs, where each can mean only one.
//!
//! A person's name is never looked up: the manager may be missing from the file while a namesake is in it.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{
    Directory, User,
    attributes::{AttributeType, Owner},
    file::{PROBLEMS, Rows, none_of},
    import::Rejected,
    source::Source,
};
use crate::{
    document::{At, Place, Problem},
    fields::Fields,
    ids::{DepartmentId, UserId},
    limits,
};

/// Deeper departments are not found by their paths, whose total length would grow with the square of the depth.
const PATH_DEPTH: usize = 16;

/// Something else that a table calls a person: a second ID, a login, a distinguished name or a phone number.
#[derive(Debug)]
pub struct Alias {
    pub place: Place,
    pub text: String,
    pub of: UserId,
}

/// Who or what goes by each name, in any letter case. It has at most two for a name, which is enough to know that it is
/// unclear. A whole company may share a phone number.
struct Names<Id>(HashMap<String, Vec<Id>>);

impl<Id: Ord> Names<Id> {
    /// Keeps only the `wanted` names, which are in lower case. Most people are nobody's manager.
    fn new(wanted: &HashSet<String>, names: impl Iterator<Item = (impl AsRef<str>, Id)>) -> Self {
        let mut found = HashMap::<_, Vec<_>>::new();
        for (name, id) in names.map(|(name, id)| (name.as_ref().to_lowercase(), id)) {
            if wanted.contains(&name) {
                let ids = found.entry(name).or_default();
                ids.push(id);
                ids.sort_unstable();
                ids.dedup();
                ids.truncate(2);
            }
        }
        Self(found)
    }

    fn get(&self, name: &str) -> impl Iterator<Item = &Id> + use<'_, Id> {
        self.0.get(&name.to_lowercase()).into_iter().flatten()
    }
}

struct Resolver<'a> {
    directory: &'a Directory,
    aliases: Names<UserId>,
    addresses: Names<&'a UserId>,
    active_addresses: Names<&'a UserId>,
    departments: Names<&'a DepartmentId>,
    has_replaced: bool,
}

impl Directory {
    /// Puts IDs into rows that have been applied, and so into this directory.
    /// What names nobody is left for [`Directory::faults`] to report.
    pub(super) fn resolve(&mut self, sources: &mut [Source], most_posts: usize) -> Result<(), Rejected> {
        // A department has no path until its parent is known.
        if sources.iter().any(|source| source.rows.departments.is_some()) {
            self.resolve_with(departments, sources, most_posts)?;
        }
        self.resolve_with(people, sources, most_posts)
    }

    fn resolve_with(
        &mut self,
        resolve: fn(&mut Resolver<'_>, &mut Rows) -> Vec<Problem>,
        sources: &mut [Source],
        most_posts: usize,
    ) -> Result<(), Rejected> {
        let mut resolver = Resolver::new(self, sources);
        for source in &mut *sources {
            let problems = resolve(&mut resolver, &mut source.rows);
            none_of(problems.into_iter()).map_err(|problems| source.rejected(problems))?;
        }
        if resolver.has_replaced { self.apply_all(sources, most_posts) } else { Ok(()) }
    }
}

fn departments(resolver: &mut Resolver<'_>, rows: &mut Rows) -> Vec<Problem> {
    let outcomes = rows.departments.iter_mut().flatten().map(|At { place, value: row }| {
        resolver.person(row.head.given_mut()).map_err(|cause| place.problem(cause))?;
        resolver.department(row.parent.given_mut()).map_err(|cause| place.problem(cause))
    });
    outcomes.filter_map(Result::err).take(PROBLEMS).collect()
}

fn people(resolver: &mut Resolver<'_>, rows: &mut Rows) -> Vec<Problem> {
    let outcomes = rows.users.iter_mut().flatten().map(|At { place, value: row }| {
        resolver.person(row.manager.given_mut()).map_err(|cause| place.problem(cause))?;
        resolver.person(row.away.given_mut().map(|away| &mut away.to)).map_err(|cause| place.problem(cause))?;
        resolver.department(row.department.given_mut()).map_err(|cause| place.problem(cause))
    });
    let mut problems: Vec<_> = outcomes.filter_map(Result::err).take(PROBLEMS).collect();
    let outcomes = rows
        .attribute_values_mut()
        .map(|(owner, place, values)| resolver.attributes(owner, values).map_err(|cause| place.problem(cause)));
    problems.extend(outcomes.filter_map(Result::err).take(PROBLEMS));
    problems
}

/// A department's name, alone and after those above it: `East`, `Sales/East` and, as DingTalk writes it, `Sales-East`.
/// It stops before any that has more than `bytes`.
fn paths(directory: &Directory, id: &str, bytes: usize) -> Vec<String> {
    let (mut names, mut paths) = (Vec::new(), Vec::new());
    for name in directory.lineage(id).take(PATH_DEPTH).map_while(|department| department.name.as_deref()) {
        names.insert(0, name);
        if names.iter().map(|name| name.len()).sum::<usize>() > bytes {
            break;
        }
        paths.extend([names.join("/"), names.join("-")]);
    }
    paths
}

impl<'a> Resolver<'a> {
    fn new(directory: &'a Directory, sources: &[Source]) -> Self {
        let aliases = sources.iter().flat_map(|source| &source.aliases);
        let address = |user: &'a User| Some((user.email.as_ref()?, &user.id));
        let users = || sources.iter().flat_map(|source| source.rows.users());
        let departments = || sources.iter().flat_map(|source| source.rows.departments());
        let people = users().flat_map(|row| [row.manager.given(), row.away.given().map(|away| &away.to)]);
        let people = people.chain(departments().map(|row| row.head.given())).flatten();
        let further = |kind| {
            let values = sources.iter().flat_map(|source| source.rows.attribute_values());
            let named = values.flat_map(move |(owner, _, values)| directory.named_in::<String>(owner, values, kind));
            named.map(|(_, written)| written.to_lowercase())
        };
        let people = people.map(|written| written.to_lowercase()).chain(further(AttributeType::User)).collect();
        let places = users().map(|row| row.department.given()).chain(departments().map(|row| row.parent.given()));
        let places = places.flatten().filter(|written| directory.department(written).is_none());
        let places: HashSet<_> =
            places.map(|written| written.to_lowercase()).chain(further(AttributeType::Department)).collect();
        // A letter can be three times as long in upper case.
        let longest = 3 * places.iter().map(String::len).max().unwrap_or(0);
        let ids = directory.departments().map(|department| &department.id);
        let paths = ids.flat_map(|id| paths(directory, id, longest).into_iter().map(move |path| (path, id)));
        Self {
            directory,
            aliases: Names::new(&people, aliases.map(|alias| (&alias.text, alias.of.clone()))),
            addresses: Names::new(&people, directory.users().filter_map(address)),
            active_addresses: Names::new(&people, directory.users().filter(|user| user.active).filter_map(address)),
            departments: Names::new(&places, paths),
            has_replaced: false,
        }
    }

    /// Further managers and departments.
    fn attributes(&mut self, owner: Owner, values: &mut Fields) -> Result<(), String> {
        let mut ids = Vec::new();
        for (name, mut id) in self.directory.named_in(owner, values, AttributeType::User) {
            self.person(Some(&mut id))?;
            ids.push((name, id.as_str().into()));
        }
        for (name, mut id) in self.directory.named_in(owner, values, AttributeType::Department) {
            self.department(Some(&mut id))?;
            ids.push((name, id.as_str().into()));
        }
        if self.has_replaced && !ids.is_empty() {
            let mut object = values.to_object();
            object.extend(ids);
            *values = object.into();
        }
        Ok(())
    }

    fn person(&mut self, written: Option<&mut UserId>) -> Result<(), String> {
        let Some(written) = written else { return Ok(()) };
        // One person's staff number can be another's number in the exporting system, so an ID alone settles nothing.
        let mut meant: BTreeSet<_> = self.aliases.get(written).collect();
        if let Some(user) = self.directory.user(written) {
            meant.insert(&user.id);
        } else {
            // A leaver's address may have gone to someone new, or to the same person under a new ID.
            meant.extend(self.active_addresses.get(written).copied());
            if meant.is_empty() {
                meant.extend(self.addresses.get(written).copied());
            }
        }
        self.has_replaced |= replace(written, meant.into_iter())?;
        Ok(())
    }

    fn department(&mut self, written: Option<&mut DepartmentId>) -> Result<(), String> {
        let Some(written) = written.filter(|id| self.directory.department(id).is_none()) else { return Ok(()) };
        if replace(written, self.departments.get(written).copied())? {
            self.has_replaced = true;
            return Ok(());
        }
        // A tenant without departments takes any ID, and would take these for one.
        if written.replace(", ", "").contains([',', '，', ';', '；']) {
            return Err(format!(
                "`{written:.200}` is several departments; put the one that counts in `Primary Department`"
            ));
        }
        if written.len() > limits::ID_BYTES {
            return Err(format!("no department is called `{written:.200}`, and it is too long to be an ID"));
        }
        Ok(())
    }
}

/// Whether `written` was changed to the one ID that it means.
fn replace<'a, Id>(written: &mut Id, mut meant: impl Iterator<Item = &'a Id>) -> Result<bool, String>
where
    Id: Clone + PartialEq + std::fmt::Display + 'a,
{
    match (meant.next(), meant.next()) {
        (Some(one), Some(other)) => Err(format!("`{written}` could be `{one}` or `{other}`")),
        (Some(id), None) if id != written => {
            written.clone_from(id);
            Ok(true)
        }
        _ => Ok(false),
    }
}
