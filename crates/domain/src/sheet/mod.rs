//! Spreadsheets as people save them. [`csv`] and [`xlsx`] turn a file into lines of cells that know their places, for
//! the directory and for lookup tables to read alike.

mod archive;
pub mod attribute;
pub mod cell;
pub mod csv;
pub mod line;
pub mod xlsx;
