//! The answer to `assets/rules.js`, which sends a form as it is typed and puts the findings in place.
//!
//! It has nothing for the inputs themselves, so it cannot overwrite what someone has typed since.

use axum::{Json, response::IntoResponse};
use huiqian_api::FieldView;
use maud::Markup;
use serde_json::{Map, Value, json};

use super::{Entered, Inputs, findings::Spot, show};
use crate::{Shown, params::Params};

/// A small form can name thousands of blank rows, each of which has a state for every column.
const MOST_STATES: usize = 20_000;

impl Inputs<'_> {
    /// The state of each of `fields` and their cells, by the name of its input, and other `parts` of the page by their IDs.
    pub fn answer(&self, fields: &[FieldView], form: &Params, parts: Vec<(&str, Markup)>) -> Shown {
        let mut states = Map::new();
        for field in fields {
            let name = format!("form.{}", field.name);
            let entered = Entered::sent(field, &name, form);
            self.add_states(&mut states, form, (field, name, &entered), &self.findings.at("form", field));
        }
        let parts: Value = parts.into_iter().map(|(id, markup)| (id, markup.into_string())).collect();
        Ok(Json(json!({"fields": states, "parts": parts})).into_response())
    }

    fn add_states(
        &self,
        states: &mut Map<String, Value>,
        form: &Params,
        (field, name, entered): (&FieldView, String, &Entered),
        spot: &Spot<'_>,
    ) {
        // The page numbers its rows as they were added, and the engine counts only those that have something in them.
        let mut filled = 0..;
        for (row_name, cells) in Entered::rows_sent(field, &name, form).filter(|_| show::has_rows(field)) {
            if states.len() >= MOST_STATES {
                break;
            }
            let row = if cells.iter().all(Entered::is_blank) { None } else { filled.next() };
            for (column, cell) in field.columns.iter().zip(&cells) {
                let cell_name = format!("{row_name}.{}", column.name);
                self.add_states(states, form, (column, cell_name, cell), &spot.cell(field, row, column));
            }
        }
        let mark = spot.mark(self.files.v, field, entered);
        let state = json!({
            "shown": spot.is_shown,
            "required": spot.is_required(field),
            "fault": mark.as_ref().map(|mark| &mark.text),
            "waits": mark.as_ref().is_some_and(|mark| mark.waits),
            "result": self.result(field, entered, spot).into_string(),
        });
        states.insert(name, state);
    }
}
