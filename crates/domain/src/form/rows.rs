//! Telling the rows of an edited table that are as they were from those that are new or changed.
//!
//! Rows have no IDs, and an edit gives the whole table, often without its computed cells. So a row is known by what is
//! typed in it, wherever it now stands.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::{Field, Form, Preset, exact, number, same};

/// Gives each of the `rows` that repeats an `old` one its old computed cells, and says which those are. An old row is
/// found once: a copy of it is new, or it could be ordered again at a price that no longer holds.
pub(super) fn restore(columns: &Form, old: &[Value], rows: &mut [Value]) -> Vec<bool> {
    let (mut is_restored, mut is_found) = (vec![false; rows.len()], vec![false; old.len()]);
    // Whole rows first, since two that were typed alike may have been worked out at different rates.
    for without in [&Form::default(), columns] {
        let mut unfound = HashMap::<_, VecDeque<_>>::new();
        for (place, row) in old.iter().enumerate().filter(|(place, _)| !is_found[*place]) {
            unfound.entry(typed(without, row)).or_default().push_back(place);
        }
        for (row, is_restored) in rows.iter_mut().zip(&mut is_restored).filter(|(_, is_restored)| !**is_restored) {
            let alike = unfound.get_mut(&typed(without, row));
            if let Some(place) = alike.and_then(|alike| alike.pop_front_if(|place| is_part_of(row, &old[*place]))) {
                *row = old[place].clone();
                *is_restored = true;
                is_found[place] = true;
            }
        }
    }
    is_restored
}

/// A value without the cells that these columns would fill in, and with one spelling for each number.
pub(super) fn typed(columns: &Form, value: &Value) -> Value {
    match value {
        Value::Object(row) => {
            let cell = |(name, cell): (&String, &Value)| match columns.fields.get(name) {
                Some(column) if is_filled_in(column, cell) => None,
                Some(column) => Some((name.clone(), typed(&column.columns, cell))),
                None => Some((name.clone(), typed(&Form::default(), cell))),
            };
            Value::Object(row.iter().filter_map(cell).collect())
        }
        Value::Array(items) => items.iter().map(|item| typed(columns, item)).collect(),
        Value::Number(it) => exact(it.as_str()).map_or_else(|| value.clone(), |it| number(it.normalize())),
        Value::Null | Value::Bool(_) | Value::String(_) => value.clone(),
    }
}

fn is_filled_in(column: &Field, cell: &Value) -> bool {
    column.rules.computed.is_some() || matches!(&column.rules.default, Some(Preset::Value(it)) if same(it, cell))
}

/// Whether `whole` has every cell that `part` has, with the same value.
pub(super) fn is_part_of(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), Value::Object(whole)) => {
            part.iter().all(|(name, cell)| whole.get(name).is_some_and(|whole| is_part_of(cell, whole)))
        }
        (Value::Array(part), Value::Array(whole)) => {
            part.len() == whole.len() && part.iter().zip(whole).all(|(part, whole)| is_part_of(part, whole))
        }
        _ => same(part, whole),
    }
}
