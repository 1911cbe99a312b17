//! Named JSON values: a form, some variables, or what an expression read.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use compact_str::CompactString;
use indexmap::IndexMap;
use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Number, Value, value::RawValue};

/// Numbers in it are exact: `serde_json` is built with `arbitrary_precision`.
pub type Object = serde_json::Map<String, Value>;

/// A JSON object that is cheap to clone. A field is parsed only if someone asks for it, so a condition on the amount
/// does not pay for the table of items beside it.
///
/// Reading panics if the stored text was corrupted. Deciding on an empty form instead could approve wrongly.
#[derive(Clone, Debug, Default)]
pub struct Fields(
    /// `None` is the empty object, which most decision records have. It allocates nothing.
    Option<Arc<Inner>>,
);

const EMPTY: &str = "{}";

#[derive(Debug)]
struct Inner {
    text: String,
    members: OnceLock<BTreeMap<CompactString, Member>>,
}

#[derive(Debug, Deserialize)]
#[serde(transparent)]
struct Member {
    json: Box<RawValue>,
    #[serde(skip)]
    value: OnceLock<Value>,
    /// For a table, by column. Without it, each of 1,000 groups would go through every row for each of its rules.
    #[serde(skip)]
    groups: OnceLock<BTreeMap<String, Groups>>,
}

/// Each value of a column, in the order in which they first appear, with the numbers of the rows that have it.
pub type Groups = IndexMap<String, Vec<usize>>;

/// What rows are grouped by, if a cell is such a value.
pub fn group_key(cell: &Value) -> Option<&str> {
    cell.as_str().or(cell.as_number().map(Number::as_str))
}

impl Fields {
    /// From what [`Fields::text`] gave.
    pub fn from_stored(text: String) -> Self {
        Self((text != EMPTY).then(|| Arc::new(Inner { text, members: OnceLock::new() })))
    }

    pub fn text(&self) -> &str {
        self.0.as_ref().map_or(EMPTY, |inner| &inner.text)
    }

    pub fn to_object(&self) -> Object {
        parse(self.text())
    }

    /// Of all its fields, even those that are null.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.members().into_iter().flat_map(BTreeMap::keys).map(CompactString::as_str)
    }

    /// The value of a field that is present and not null.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let Member { json, value, .. } = self.members()?.get(name)?;
        Some(value.get_or_init(|| parse(json.get()))).filter(|value| !value.is_null())
    }

    pub fn groups(&self, table: &str, column: &str) -> Option<&Groups> {
        let rows = self.get(table)?.as_array()?;
        let index = || {
            let mut columns = BTreeMap::<_, Groups>::new();
            for (number, row) in rows.iter().enumerate() {
                for (column, cell) in row.as_object().into_iter().flatten() {
                    let Some(key) = group_key(cell) else { continue };
                    columns.entry(column.clone()).or_default().entry(key.into()).or_default().push(number);
                }
            }
            columns
        };
        self.members()?[table].groups.get_or_init(index).get(column)
    }

    /// The rows of a table that have this value in a column.
    pub fn rows_where<'f>(&'f self, table: &str, column: &str, key: &str) -> Vec<&'f Value> {
        let (rows, numbers) = (self.get(table), self.groups(table, column).and_then(|groups| groups.get(key)));
        numbers.into_iter().flatten().filter_map(|number| rows?.get(number)).collect()
    }

    /// The length of a field's JSON, which need not be parsed for it.
    pub fn bytes_of(&self, name: &str) -> usize {
        self.members().and_then(|members| members.get(name)).map_or(0, |member| member.json.get().len())
    }

    fn members(&self) -> Option<&BTreeMap<CompactString, Member>> {
        self.0.as_ref().map(|inner| inner.members.get_or_init(|| parse(&inner.text)))
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> T {
    serde_json::from_str(json).expect("stored fields are a JSON object")
}

impl From<Object> for Fields {
    fn from(object: Object) -> Self {
        let written = serde_json::to_string(&object).expect("a JSON object can be written");
        // A copy, because the buffer grew by doubling, and a directory would keep its spare half for each person.
        Self::from_stored(written.as_str().into())
    }
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Fields {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

impl<C> Encode<C> for Fields {
    fn encode<W: encode::Write>(&self, to: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
        to.str(self.text())?.ok()
    }
}

impl<C> Decode<'_, C> for Fields {
    fn decode(from: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        let text = from.str()?;
        Ok(if text == EMPTY { Self::default() } else { Self::from_stored(text.into()) })
    }
}
