//! Which columns of a table each field is read from. Titles propose, and the cells below them decide: exports are full of
//! columns that nobody filled in, and of pairs that say the same.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    status,
    titles::{Field, Mapping, Table, Target, Title, attribute},
};
use crate::{
    document::{Problem, id},
    sheet::{attribute::Attribute, line::Line},
};

/// The rank of a column that was mapped by hand.
const BY_HAND: usize = 0;

pub struct Columns<'a> {
    pub header: &'a Line,
    body: &'a [Line],
    table: Table,
    /// Each field's columns, as rank and index, the best first.
    fields: BTreeMap<Field, Vec<(usize, usize)>>,
    pub attributes: Vec<Attribute>,
    /// The columns whose titles mean nothing to us.
    unknown: Vec<usize>,
    /// Those that are left out on the admin's word.
    ignored: BTreeSet<usize>,
    /// A column of IDs that was not taken, for the admin to check.
    other_id: Option<usize>,
}

impl<'a> Columns<'a> {
    pub fn choose(table: Table, header: &'a Line, body: &'a [Line], mappings: &[Mapping]) -> Result<Self, Problem> {
        let mut columns = Self {
            header,
            body,
            table,
            fields: BTreeMap::new(),
            attributes: Vec::new(),
            unknown: Vec::new(),
            ignored: BTreeSet::new(),
            other_id: None,
        };
        for index in 0..header.width() {
            columns.propose(index, mappings)?;
        }
        columns.check_slips()?;
        columns.settle()?;
        if table == Table::People {
            columns.check_people()?;
        }
        Ok(columns)
    }

    pub fn of(&self, field: Field) -> impl Iterator<Item = usize> + use<'_> {
        self.fields.get(&field).into_iter().flatten().map(|(_, index)| *index)
    }

    pub fn title(&self, index: usize) -> &'a str {
        self.header.cell(index).text
    }

    fn has(&self, field: Field) -> bool {
        self.of(field).next().is_some()
    }

    fn is_filled(&self, index: usize) -> bool {
        self.body.iter().any(|line| line.cell(index).is_filled())
    }

    fn add(&mut self, field: Field, rank: usize, index: usize) {
        self.fields.entry(field).or_default().push((rank, index));
    }

    fn propose(&mut self, index: usize, mappings: &[Mapping]) -> Result<(), Problem> {
        let title = Title::new(self.title(index));
        let mut keeps_meaning = true;
        for mapping in mappings.iter().filter(|mapping| mapping.is_for(&title)) {
            match &mapping.target {
                Target::Field(table, field) if *table == self.table => {
                    self.add(*field, BY_HAND, index);
                    // An address that serves as the ID is still the address.
                    keeps_meaning &= *field == Field::Id;
                }
                Target::Attribute(name) => self.add_attribute(name, index)?,
                Target::Field(..) => {}
                Target::Ignore => {
                    self.ignored.insert(index);
                    keeps_meaning = false;
                }
            }
        }
        if !keeps_meaning {
            return Ok(());
        }
        if let Some(name) = attribute(self.title(index)) {
            return self.add_attribute(&name, index);
        }
        for (field, rank) in self.table.meanings(&title) {
            self.add(field, rank, index);
        }
        if !self.is_stored(index) && self.table.field(&title).is_none() {
            self.unknown.push(index);
        }
        Ok(())
    }

    fn add_attribute(&mut self, name: &str, index: usize) -> Result<(), Problem> {
        if let Some(earlier) = self.attributes.iter().find(|other| other.name == name) {
            return Err(self.twice(name, earlier.column, index));
        }
        self.attributes.push(Attribute::new(id(self.header.cell(index).place, name)?, index, self.body));
        Ok(())
    }

    fn twice(&self, what: &str, earlier: usize, index: usize) -> Problem {
        let (one, other) = (self.title(earlier), self.title(index));
        let help = "choose with `--column FIELD=TITLE`, or remove one of them";
        let message = format!("`{one}` and `{other}` could both be the column `{what}`");
        self.header.cell(index).place.problem(message).help(help)
    }

    fn check_slips(&self) -> Result<(), Problem> {
        let has_status = Field::STATUSES.iter().any(|field| self.has(*field));
        let is_lacking = |field: &Field| {
            let is_there = if Field::STATUSES.contains(field) { has_status } else { self.has(*field) };
            !is_there && !matches!(field, Field::Alias | Field::ObjectClass)
        };
        for title in self.unknown.iter().map(|index| self.header.cell(*index)) {
            if let Some(field) = self.table.near(&Title::new(title.text)).find(is_lacking) {
                let help = format!("did you mean `{field}`? If not, pass `--column 'ignore={}'`", title.text);
                return Err(title.place.problem(format!("unknown column `{}`", title.text)).help(help));
            }
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Problem> {
        for (field, mut columns) in std::mem::take(&mut self.fields) {
            columns.sort_unstable();
            // Every status counts, and so does every alias.
            if field == Field::Alias || Field::STATUSES.contains(&field) {
                self.fields.entry(field).or_default().extend(columns);
                continue;
            }
            let is_by_hand = columns[0].0 == BY_HAND;
            let (mut kept, mut others): (Vec<_>, Vec<_>) =
                columns.into_iter().partition(|(rank, _)| !is_by_hand || *rank == BY_HAND);
            if kept.iter().any(|(_, index)| self.is_filled(*index)) {
                kept.retain(|(_, index)| self.is_filled(*index));
            }
            if field == Field::Id {
                self.check_agreement(field, kept.chunk_by(|one, other| one.0 == other.0).take(1))?;
                // Taking each row's ID from whichever column has one would change it when another is filled in.
                self.other_id = kept.iter().map(|(_, index)| *index).find(|index| *index != kept[0].1);
                others.extend(kept.drain(1..));
                self.fields.entry(Field::Alias).or_default().extend(others);
            } else {
                self.check_agreement(field, kept.chunk_by(|one, other| one.0 == other.0))?;
            }
            self.fields.insert(field, kept);
        }
        // Okta's "User" is a name, but only beside another ID. Half a name would replace the whole of a known one.
        let id = self.of(Field::Id).next();
        let is_plain_id = |index: usize| Some(index) == id && Title::new(self.header.cell(index).text).bare == "user";
        if let Some(names) = self.fields.get_mut(&Field::Name) {
            names.retain(|(_, index)| !is_plain_id(*index));
        }
        if !self.has(Field::FirstName) || !self.has(Field::LastName) {
            self.fields.retain(|field, _| !matches!(field, Field::FirstName | Field::LastName));
        }
        Ok(())
    }

    /// Nothing tells which of two columns of one rank is meant, so they must not differ.
    fn check_agreement<'b>(
        &self,
        field: Field,
        ranks: impl Iterator<Item = &'b [(usize, usize)]>,
    ) -> Result<(), Problem> {
        for equals in ranks.filter(|equals| equals.len() > 1) {
            for line in self.body {
                let mut filled = equals.iter().map(|(_, index)| *index).filter(|index| line.cell(*index).is_filled());
                let Some(first) = filled.next() else { continue };
                if let Some(other) = filled.find(|other| line.cell(*other).text != line.cell(first).text) {
                    return Err(self.twice(&field.to_string(), first, other));
                }
            }
        }
        Ok(())
    }

    fn check_people(&self) -> Result<(), Problem> {
        if let Some(date) = self.of(Field::AwayFrom).chain(self.of(Field::AwayUntil)).next()
            && !self.has(Field::AwayTo)
        {
            return Err(self.header.cell(date).place.problem("the dates of an absence need a column `away_to`"));
        }
        if Field::STATUSES.iter().flat_map(|field| self.of(*field)).any(|index| self.is_filled(index)) {
            return Ok(());
        }
        // New people are active, so passing over the only status would let leavers in.
        let mut unread = self.unknown.iter().copied().filter(|index| self.is_filled(*index));
        let is_status =
            |index: &usize| status::seems_to_be(self.title(*index), self.body.iter().map(|it| it.cell(*index)));
        let Some(title) = unread.find(is_status).map(|index| self.header.cell(index)) else { return Ok(()) };
        let help = format!(
            "read it with `--column 'active={0}'` or `--column 'inactive={0}'`, or pass `--column 'ignore={0}'`",
            title.text
        );
        Err(title.place.problem(format!("the unknown column `{}` may say who has left", title.text)).help(help))
    }

    fn is_stored(&self, index: usize) -> bool {
        let mut read = self.fields.keys().filter(|field| **field != Field::Alias).flat_map(|field| self.of(*field));
        read.any(|column| column == index) || self.attributes.iter().any(|attribute| attribute.column == index)
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some((id, other)) = self.of(Field::Id).next().zip(self.other_id) {
            let (id, other) = (self.title(id), self.title(other));
            warnings.push(format!(
                "IDs were read from `{id}`; if tokens name people by `{other}`, pass `--column 'id={other}'`"
            ));
        }
        // They may hold salaries, so they are not kept as attributes.
        let is_lost =
            |index: &usize| !self.is_stored(*index) && !self.ignored.contains(index) && self.is_filled(*index);
        let lost = (0..self.header.width()).filter(is_lost).map(|index| self.title(index));
        let lost: Vec<_> = lost.filter(|title| !title.is_empty()).collect();
        if !lost.is_empty() {
            warnings.push(format!("these columns were not stored: {}", lost.join(", ")));
        }
        warnings
    }
}
