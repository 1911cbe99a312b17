//! An Excel workbook as lines of cells, with the texts that a person sees in them.
//!
//! A workbook is a ZIP archive whose cells point into a list of shared texts, so a small file can stand for a huge table
//! in two ways. [`archive`] bounds one and [`Grid`] the other. Cells are streamed, because the library's own table has
//! room for every empty cell too.

use std::{
    collections::{BTreeMap, HashSet},
    io::Cursor,
    ops::RangeInclusive,
};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Style, Xlsx};
use rust_decimal::Decimal;

use super::{
    archive::{self, too_large, unreadable},
    cell::{Kind, half_width},
    line::{COLUMNS, Line},
};
use crate::{
    directory::room::Room,
    document::{Place, Problem},
    limits,
};

const SHEETS: usize = 20;
const UNCOMPUTED_CELLS: usize = 2_000_000;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
type Value = (String, Kind);

pub struct Sheet {
    pub name: String,
    pub lines: Vec<Line>,
}

/// The sheets that are not hidden.
pub fn sheets(bytes: &[u8], room: &mut Room) -> Result<Vec<Sheet>, Problem> {
    archive::check(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let shown = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<_> = shown.filter(|it| it.typ == SheetType::WorkSheet).map(|sheet| sheet.name.clone()).collect();
    if names.len() > SHEETS {
        return Err(Place::START.problem(format!("the workbook has {} sheets; the limit is {SHEETS}", names.len())));
    }
    let mut bytes_left = limits::DIRECTORY_FILE_BYTES;
    names
        .into_iter()
        .map(|name| Ok(Sheet { lines: lines(&mut workbook, &name, &mut bytes_left, room)?, name }))
        .collect()
}

fn lines(
    workbook: &mut Workbook<'_>,
    sheet: &str,
    bytes_left: &mut usize,
    room: &mut Room,
) -> Result<Vec<Line>, Problem> {
    let uncomputed = uncomputed(workbook, sheet)?;
    let mut grid = Grid::new(workbook.merge_cells_by_sheet_name(sheet).map_err(unreadable)?, bytes_left, room);
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
        if uncomputed.contains(&cell.get_position()) {
            grid.put(cell.get_position(), ("=…".into(), Kind::NoResult))?;
        } else if let Some(value) = shown(cell.get_value(), cells.styles().get(style)) {
            grid.put(cell.get_position(), value)?;
        }
    }
    grid.end_row()?;
    Ok(grid.lines)
}

/// Programs other than spreadsheets save a formula without its result, and it would pass for an empty cell.
fn uncomputed(workbook: &mut Workbook<'_>, sheet: &str) -> Result<HashSet<(u32, u32)>, Problem> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let mut found = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            found.insert(cell.pos);
        }
        if found.len() > UNCOMPUTED_CELLS {
            let message = format!("more than {UNCOMPUTED_CELLS} formulas have no result");
            return Err(Place::START.problem(message).help("open it in a spreadsheet, and save it again"));
        }
    }
    Ok(found)
}

fn shown(value: &DataRef<'_>, style: Option<&Style>) -> Option<Value> {
    let text = |text: &str| (text.chars().map(half_width).collect(), Kind::Text);
    Some(match value {
        DataRef::Empty => return None,
        DataRef::SharedString(words) => text(words),
        DataRef::String(words) | DataRef::DateTimeIso(words) | DataRef::DurationIso(words) => text(words),
        DataRef::Bool(truth) => (truth.to_string(), Kind::Text),
        DataRef::Int(whole) => (whole.to_string(), Kind::Number),
        DataRef::Float(float) => (number(*float, style), Kind::Number),
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => (format!("{year}-{month:02}-{day:02}"), Kind::Text),
            (year, month, day, hour, minute, second, _) => {
                (format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"), Kind::Text)
            }
        },
        DataRef::Error(error) => (error.to_string(), Kind::NoResult),
    })
}

/// Excel keeps 15 digits. What lies beyond them is noise, and an ID that long has been rounded, which `E+` gives away.
fn number(float: f64, style: Option<&Style>) -> String {
    let rounded = format!("{float:.14E}");
    let Some(decimal) = Decimal::from_scientific(&rounded).ok().filter(|_| float.abs() < 1e15) else {
        return format!("{float:E}").replace('E', "E+").replace("+-", "-");
    };
    // The format `0000` shows the staff number 7 as `0007`.
    let format = style.and_then(|style| style.number_format.as_ref()).map_or("", |format| &format.format_code);
    let width = if format.bytes().all(|digit| digit == b'0') && float >= 0.0 { format.len() } else { 0 };
    format!("{:0>width$}", decimal.normalize().to_string(), width = width.min(limits::ID_BYTES))
}

/// Gathers cells into lines. Cells that are merged down a column hold their value only in the first.
struct Grid<'a> {
    lines: Vec<Line>,
    row: u32,
    values: Vec<Value>,
    /// The last row of each merge, by its first cell.
    merges: BTreeMap<(u32, u32), u32>,
    /// The merge that each column is in, with its value.
    merged: BTreeMap<usize, (RangeInclusive<u32>, Value)>,
    /// How many more bytes the table may have, counted as in CSV.
    bytes_left: &'a mut usize,
    room: &'a mut Room,
}

impl<'a> Grid<'a> {
    fn new(merges: Vec<Dimensions>, bytes_left: &'a mut usize, room: &'a mut Room) -> Self {
        let merges = merges.into_iter().map(|merge| (merge.start, merge.end.0)).collect();
        Self { lines: Vec::new(), row: 0, values: Vec::new(), merges, merged: BTreeMap::new(), bytes_left, room }
    }

    fn put(&mut self, (row, column): (u32, u32), value: Value) -> Result<(), Problem> {
        let index = column as usize;
        let place = Place { line: row as usize + 1, column: index + 1 };
        if index >= COLUMNS {
            return Err(place.problem(format!("the row has {} cells; the limit is {COLUMNS}", place.column)));
        }
        if value.0.contains('\0') {
            return Err(place.problem("a NUL character"));
        }
        if row < self.row {
            return Err(unreadable("its rows are out of order"));
        }
        if row > self.row {
            self.end_row()?;
            self.row = row;
        }
        if let Some(last) = self.merges.get(&(row, column)) {
            self.merged.insert(index, (row.saturating_add(1)..=*last, value.clone()));
        }
        self.set(index, value)
    }

    fn set(&mut self, index: usize, value: Value) -> Result<(), Problem> {
        let width = self.values.len().max(index + 1);
        let left = self.bytes_left.checked_sub(value.0.len() + width - self.values.len());
        *self.bytes_left = left.ok_or_else(|| too_large("the cells hold", limits::DIRECTORY_FILE_BYTES as u64))?;
        self.values.resize(width, Value::default());
        self.values[index] = value;
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Problem> {
        let row = self.row;
        self.merged.retain(|_, (rows, _)| row <= *rows.end());
        let covering = self.merged.iter().filter(|(_, (rows, _))| rows.contains(&row));
        for (index, value) in covering.map(|(index, (_, value))| (*index, value.clone())).collect::<Vec<_>>() {
            self.set(index, value)?;
        }
        let (texts, kinds): (Vec<_>, _) = self.values.drain(..).unzip();
        let line = Line::new(row as usize + 1, texts.iter().map(String::as_str), kinds)?;
        if line.has_content() {
            self.room.take_row(line.place(), line.width())?;
            self.lines.push(line);
        }
        Ok(())
    }
}
