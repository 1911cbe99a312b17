//! Lookup tables: cost centres, exchange rates and the like, which change more often than the flows that read them.
//!
//! A table is only titles and texts. Each flow declares which column is its key, and what type the others have.

use std::{collections::HashMap, sync::OnceLock};

use compact_str::CompactString;
use serde::Serialize;
use serde_json::Value;

use crate::form::{FieldType, Form, scalar};

/// What a flow says of a table that it reads.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Declared {
    /// The column by which rows are found.
    pub key: String,
    /// The others that it reads.
    pub columns: Form,
}

#[derive(Debug)]
pub struct Table {
    titles: Vec<String>,
    rows: Vec<Vec<CompactString>>,
    /// For each column that has served as a key: the row of each of its values.
    indexes: Vec<OnceLock<HashMap<CompactString, usize>>>,
}

impl Table {
    /// Each row has a cell for each title.
    pub fn new(titles: Vec<String>, rows: Vec<Vec<CompactString>>) -> Self {
        Self { indexes: titles.iter().map(|_| OnceLock::new()).collect(), titles, rows }
    }

    /// `None` if there is no such row, the cell is empty, or the flow does not declare the column.
    pub fn cell(&self, declared: &Declared, key: &str, column: &str) -> Option<Value> {
        let kind = if column == declared.key { FieldType::Text } else { declared.columns.fields.get(column)?.kind };
        let row = &self.rows[*self.index(&declared.key)?.get(key)?];
        scalar(kind, Some(&row[self.place_of(column)?]).filter(|text| !text.is_empty())?).ok()
    }

    /// In the order of the rows.
    pub fn keys(&self, declared: &Declared) -> impl Iterator<Item = &str> {
        let place = self.place_of(&declared.key);
        self.rows.iter().filter_map(move |row| Some(row[place?].as_str()))
    }

    fn index(&self, title: &str) -> Option<&HashMap<CompactString, usize>> {
        let place = self.place_of(title)?;
        Some(self.indexes[place].get_or_init(|| self.rows.iter().map(|row| row[place].clone()).zip(0..).collect()))
    }

    fn place_of(&self, title: &str) -> Option<usize> {
        self.titles.iter().position(|other| other == title)
    }
}
