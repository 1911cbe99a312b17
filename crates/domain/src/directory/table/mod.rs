//! Tables of people or of departments, as HR systems, identity providers and spreadsheets export them.
//!
//! Once a file is lines of cells, [`header`] finds the row of titles, [`columns`] chooses where each field comes from,
//! and [`row`] reads each line below.

mod columns;
mod header;
mod row;
mod status;
mod titles;

pub use self::titles::Mapping;
use self::{
    columns::Columns,
    header::{Header, PREAMBLE},
    row::Row,
    titles::{Table, Title},
};
use super::{
    attributes::{AttributeColumn, Owner},
    file::{PROBLEMS, none_of},
    room::Room,
    source::Source,
};
use crate::{
    document::{At, Place, Problem, Problems, check_text},
    limits,
    sheet::{cell::half_width, csv, line::Line, xlsx},
};

/// CSV text with plain letters and digits, and with lines that end in a line feed alone.
pub fn normalised(text: &str) -> Result<String, Problem> {
    check_text(text, limits::DIRECTORY_FILE_BYTES)?;
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\r') {
        let line = if plain.is_empty() { line } else { line.strip_prefix('\n').unwrap_or(line) };
        plain.extend(line.chars().map(|letter| if letter == '\r' { '\n' } else { half_width(letter) }));
    }
    Ok(plain)
}

/// `text` is [`normalised`].
pub fn read_csv(text: String, mappings: &[Mapping], room: &mut Room) -> Result<Source, Problems> {
    // The separator is the one that gives the most known titles.
    let fits = csv::SEPARATORS.iter().flat_map(|&separator| {
        let lines = csv::lines(&text, separator).take(PREAMBLE).flatten();
        lines.filter_map(move |line| Some((Header::new(&line, mappings).fit()?, separator, line)))
    });
    let (_, separator, header) = fits.min_by(|one, other| one.0.cmp(&other.0)).ok_or_else(header::missing)?;
    let (mut body, mut problems) = (Vec::new(), Vec::new());
    for line in csv::lines(&text, separator) {
        match line {
            Ok(line) if is_row(&header, &line) => {
                room.take_row(line.place(), line.width())?;
                body.push(line);
            }
            Ok(_) => {}
            Err(_) if problems.len() == PROBLEMS => break,
            Err(problem) => problems.push(problem),
        }
    }
    none_of(problems.into_iter())?;
    csv::check_end(&text, &header, &body)?;
    drop(text);
    let mut source = Source::default();
    read_table(&header, &body, mappings, &mut source, room)?;
    Ok(source)
}

/// A workbook may have a sheet of people, one of departments, and others without a header, such as instructions.
pub fn read_workbook(bytes: Vec<u8>, mappings: &[Mapping], room: &mut Room) -> Result<Source, Problems> {
    let (mut source, mut read) = (Source::default(), Vec::new());
    let sheets = xlsx::sheets(&bytes, room)?;
    drop(bytes);
    let has_several = sheets.iter().filter(|sheet| !sheet.lines.is_empty()).count() > 1;
    for xlsx::Sheet { name, mut lines } in sheets.into_iter().filter(|sheet| !sheet.lines.is_empty()) {
        let fits = lines.iter().take(PREAMBLE).zip(0..);
        let Some((_, at)) = fits.filter_map(|(line, at)| Some((Header::new(line, mappings).fit()?, at))).min() else {
            source.warnings.push(format!("the sheet `{name}` was not read: no header row names a column of IDs"));
            continue;
        };
        let header = lines.remove(at);
        lines.retain(|line| is_row(&header, line));
        let table = read_table(&header, &lines, mappings, &mut source, room);
        let table = table.map_err(|problems| if has_several { on_sheet(&name, problems) } else { problems })?;
        // The second may be of leavers, with nothing but its name to say so.
        if let Some((_, earlier)) = read.iter().find(|(other, _)| *other == table) {
            let message = format!("the sheets `{earlier}` and `{name}` are both of {table}");
            return Err(Place::START.problem(message).help("hide or delete one, or save each as a file").into());
        }
        read.push((table, name));
    }
    if read.is_empty() { Err(header::missing().into()) } else { Ok(source) }
}

fn on_sheet(name: &str, Problems(problems): Problems) -> Problems {
    let named =
        |problem: Problem| Problem { message: format!("on the sheet `{name}`, {}", problem.message), ..problem };
    Problems(problems.into_iter().map(named).collect())
}

/// Reports that are laid out in pages repeat their header, and a repeat is not a row.
pub fn is_row(header: &Line, line: &Line) -> bool {
    header.number < line.number && !header.cells().zip(line.cells()).all(|(title, cell)| title.text == cell.text)
}

fn read_table(
    header: &Line,
    body: &[Line],
    mappings: &[Mapping],
    source: &mut Source,
    room: &mut Room,
) -> Result<Table, Problems> {
    let table = Header::new(header, mappings).table()?;
    let chosen = Columns::choose(table, header, body, mappings)?;
    let columns = &chosen;
    match table {
        Table::People => {
            let users = read_rows(columns, body, Row::user, |row| room.take_user(row))?;
            for (user, line) in users.iter().zip(body) {
                for alias in (Row { columns, line }).aliases(&user.id) {
                    room.take_alias(&alias)?;
                    source.aliases.push(alias);
                }
            }
            source.rows.users = Some(users);
        }
        Table::Departments => {
            source.rows.departments = Some(read_rows(columns, body, Row::department, |row| room.take_department(row))?);
        }
    }
    source.warnings.extend(columns.warnings());
    let owner = match table {
        Table::People => Owner::Person,
        Table::Departments => Owner::Department,
    };
    for reader in chosen.attributes {
        let name = owner.attribute(&reader.name);
        source.attribute_columns.insert(name, AttributeColumn { warning: reader.warning(body), reader });
    }
    let is_used = |mapping: &&Mapping| header.cells().any(|cell| mapping.is_for(&Title::new(cell.text)));
    source.mapped.extend(mappings.iter().filter(is_used).cloned());
    Ok(table)
}

fn read_rows<'a, T>(
    columns: &'a Columns<'a>,
    body: &'a [Line],
    read: impl Fn(Row<'a>) -> Result<T, Problem>,
    mut weigh: impl FnMut(&At<T>) -> Result<(), Problem>,
) -> Result<Vec<At<T>>, Problems> {
    let read = |line: &'a Line| {
        if let Some(extra) = line.cells().skip(columns.header.width()).find(|cell| !cell.text.is_empty()) {
            let help = "give its column a title, or in CSV put quotes around a value that contains the separator";
            return Err(extra.place.problem("the row has more cells than the header").help(help));
        }
        Ok(At { place: line.place(), value: read(Row { columns, line })? })
    };
    let (mut rows, mut problems) = (Vec::with_capacity(body.len()), Vec::new());
    for outcome in body.iter().map(read) {
        match outcome {
            Ok(row) => weigh(rows.push_mut(row))?,
            Err(_) if problems.len() == PROBLEMS => break,
            Err(problem) => problems.push(problem),
        }
    }
    none_of(problems.into_iter())?;
    Ok(rows)
}
