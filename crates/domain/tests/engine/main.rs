//! What case files cannot say. The rules themselves are tested in `tests/cases` at the top of the workspace.
#![cfg(test)]

mod action_table;
mod authority;
mod budget;
mod calendars;
mod limits;
mod manual;
mod migrating;
mod office;
mod random;
mod records;
mod second_hand;
