//! Looks through a workbook's archive before the library opens it, because the library keeps much of it in memory and
//! has no limits of its own. It unpacks each part, since the sizes that an archive states need not be true.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use crate::document::{Place, Problem};

const UNPACKED_BYTES: u64 = 256 << 20;
/// The parts, by the ends of their names, whose texts are all kept, with the most bytes of each.
const KEPT_PARTS: [(&str, u64); 4] =
    [("sharedstrings.xml", 96 << 20), ("workbook.xml", 4 << 20), (".rels", 4 << 20), ("theme1.xml", 4 << 20)];
/// A tag with the text after it. Excel's longest text has 32,767 characters.
const PIECE_BYTES: usize = 1 << 20;
/// Shared texts and merges together. Each takes more memory than the few bytes that declare it.
const KEPT_ITEMS: usize = 2_000_000;
/// So does a style.
const STYLE_BYTES: u64 = 4 << 20;
const COPIED_STYLE_BYTES: u64 = 1 << 30;

#[derive(Default)]
struct Findings {
    kept_items: usize,
    has_overlong_piece: bool,
}

pub fn check(bytes: &[u8]) -> Result<(), Problem> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut room, mut found) = (UNPACKED_BYTES, Findings::default());
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let mut part = part.take(room + 1);
        let size = if name.ends_with("styles.xml") {
            check_styles(part)?
        } else if name.ends_with(".xml") || name.contains("worksheets/") {
            found.look_through(part).map_err(unreadable)?
        } else {
            io::copy(&mut part, &mut io::sink()).map_err(unreadable)?
        };
        room = room.checked_sub(size).ok_or_else(|| too_large("the workbook unpacks to", UNPACKED_BYTES))?;
        if let Some((_, limit)) = KEPT_PARTS.iter().find(|(end, limit)| name.ends_with(end) && size > *limit) {
            return Err(too_large(&format!("`{name:.60}` in the workbook unpacks to"), *limit));
        }
    }
    if found.has_overlong_piece {
        return Err(too_large("one text in the workbook has", PIECE_BYTES as u64));
    }
    if found.kept_items > KEPT_ITEMS {
        let message = format!("the workbook has more than {KEPT_ITEMS} different texts and merged cells");
        return Err(Place::START.problem(message).help("save it as CSV"));
    }
    Ok(())
}

impl Findings {
    /// Gives the part's size.
    fn look_through(&mut self, xml: impl Read) -> io::Result<u64> {
        let (mut xml, mut piece, mut size) = (BufReader::new(xml), Vec::new(), 0);
        while xml.by_ref().take(PIECE_BYTES as u64).read_until(b'<', &mut piece)? > 0 {
            size += piece.len() as u64;
            self.has_overlong_piece |= piece.len() == PIECE_BYTES;
            let tag = piece.split(|byte| matches!(byte, b'>' | b'/' | ..=b' ')).next().unwrap_or_default();
            let local_name = tag.rsplit(|byte| *byte == b':').next().unwrap_or_default();
            self.kept_items += usize::from(matches!(local_name, b"si" | b"mergeCell"));
            piece.clear();
        }
        Ok(size)
    }
}

pub fn unreadable(error: impl std::fmt::Display) -> Problem {
    let help = "save it again as .xlsx, without a password";
    Place::START.problem(format!("the file cannot be read as a workbook: {error}")).help(help)
}

/// The part's size. The library copies a font and a number format into each style (`xf`) that uses them, and one of
/// those can be nearly as long as the part.
fn check_styles(part: impl Read) -> Result<u64, Problem> {
    let mut xml = Vec::new();
    let size = part.take(STYLE_BYTES + 1).read_to_end(&mut xml).map_err(unreadable)? as u64;
    let styles = xml.windows(3).filter(|tag| matches!(*tag, b"<xf" | b":xf")).count() as u64;
    if size > STYLE_BYTES || size * styles > COPIED_STYLE_BYTES {
        let help = "save it as CSV, or paste its values into a new workbook";
        return Err(Place::START.problem("the workbook has too many cell styles").help(help));
    }
    Ok(size)
}

pub fn too_large(what: &str, limit: u64) -> Problem {
    Place::START.problem(format!("{what} more than the limit of {} MiB", limit >> 20)).help("save it as CSV")
}
