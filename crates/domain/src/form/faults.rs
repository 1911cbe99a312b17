//! Why some JSON does not fit a form. Checking goes on past a wrong value, so that people can mend them all at once.

/// More than anyone mends at a time, and a bound on the work and the answer that a bad form causes.
const MOST: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    /// Of the first fault. It never quotes a value: it is stored, and its reader may not be allowed to see the field.
    pub message: String,
    /// At least one. A path is such as `items[2].price`, counting rows from 0, or empty if the fault is with the whole.
    pub faults: Vec<(String, Flaw)>,
}

impl Invalid {
    pub fn path(&self) -> &str {
        &self.faults[0].0
    }

    pub fn is_over_limit(&self) -> bool {
        self.faults[0].1 == Flaw::OverLimit
    }
}

/// The names are in the arguments of a refusal, so they are stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Flaw {
    Missing,
    WrongType,
    NotAChoice,
    NotALink,
    NotInDirectory,
    OverLimit,
    /// Not JSON, an undeclared key or the like: no form that people fill in could send it.
    Malformed,
}

/// The faults found so far.
#[derive(Default)]
pub(super) struct Faults(Option<Invalid>);

impl Faults {
    /// Fails if there is no point in going on.
    pub fn note<T>(&mut self, checked: Result<T, Invalid>) -> Result<Option<T>, Invalid> {
        let mut found = match checked {
            Ok(value) => return Ok(Some(value)),
            Err(found) => found,
        };
        if let Some(mut earlier) = self.0.take() {
            earlier.faults.extend(found.faults);
            earlier.faults.truncate(MOST);
            found = earlier;
        }
        if found.faults.len() == MOST || matches!(found.faults.last(), Some((_, Flaw::OverLimit | Flaw::Malformed))) {
            return Err(found);
        }
        self.0 = Some(found);
        Ok(None)
    }

    pub fn or<T>(self, value: T) -> Result<T, Invalid> {
        self.0.map_or(Ok(value), Err)
    }
}
