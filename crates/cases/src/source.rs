//! A file on disk, and its problems as a compiler would show them.

use std::{
    fmt,
    fs::File,
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use huiqian_domain::{
    document::{Place, Problem, Problems, inert},
    limits,
};
use serde::Serialize;

use crate::FragmentFiles;

/// The most that is shown of one line. A JSON file may have no other.
const SHOWN_CHARS: usize = 160;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// Errors or warnings about one file, and the fragments that it includes.
#[derive(Debug, Serialize, thiserror::Error)]
pub struct Report {
    file: String,
    #[serde(skip)]
    severity: &'static str,
    pub problems: Vec<Problem>,
    /// The file of each problem, and its line with a mark under its column.
    #[serde(skip)]
    excerpts: Vec<(String, String)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Report> {
        let mut source = Self { path: path.to_owned(), text: String::new() };
        // No kind of file may be larger, and reading stops there.
        let limit = limits::DIRECTORY_FILE_BYTES as u64 + 1;
        let Err(error) = File::open(path).and_then(|file| file.take(limit).read_to_string(&mut source.text)) else {
            return Ok(source);
        };
        Err(source.errors(match error.kind() {
            ErrorKind::InvalidData => Place::START.problem("the file is not UTF-8 text").help("save it as UTF-8"),
            _ => Place::START.problem(format!("cannot read the file: {error}")),
        }))
    }

    pub fn errors(&self, problems: impl Into<Problems>) -> Report {
        self.report("error", problems.into().0, &FragmentFiles::default())
    }

    pub fn report(&self, severity: &'static str, problems: Vec<Problem>, fragments: &FragmentFiles) -> Report {
        let excerpt = |problem: &Problem| {
            let source = problem.fragment.as_ref().and_then(|name| fragments.get(name)).unwrap_or(self);
            (source.path.display().to_string(), source.excerpt(problem).unwrap_or_default())
        };
        let excerpts = problems.iter().map(excerpt).collect();
        Report { file: self.path.display().to_string(), severity, problems, excerpts }
    }

    fn excerpt(&self, Problem { line, column, .. }: &Problem) -> Option<String> {
        let text = self.text.trim_start_matches('\u{feff}').lines().nth(line.checked_sub(1)?)?;
        let skipped = column.saturating_sub(SHOWN_CHARS * 3 / 4);
        let shown = inert(&text.chars().skip(skipped).take(SHOWN_CHARS).collect::<String>());
        let before: String = shown.chars().take(column - 1 - skipped).collect();
        Some(format!("\n{line:>5} | {shown}\n      | {}^", " ".repeat(unicode_width::UnicodeWidthStr::width(&*before))))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (Problem { line, column, message, help, fragment }, (file, excerpt)) in
            self.problems.iter().zip(&self.excerpts)
        {
            writeln!(f, "{}:{line}:{column}: {}: {}{excerpt}", inert(file), self.severity, inert(message))?;
            if fragment.is_some() {
                writeln!(f, "  included by {}", inert(&self.file))?;
            }
            help.iter().try_for_each(|help| writeln!(f, "  help: {}", inert(help)))?;
        }
        Ok(())
    }
}
