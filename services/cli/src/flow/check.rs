//! `huiqian flow check`.

use std::path::PathBuf;

use huiqian_cases::{FragmentFiles, Report, Source};
use huiqian_domain::{document::inert, flow::Fragment};
use serde_json::{Value, json};

use super::{Output, print};

/// Check flow files as publishing would, without a server
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  huiqian flow check examples/flows/expense.yaml\n  \
                        huiqian flow check --deny-warnings -o json flows/*.yaml")]
pub struct Check {
    /// Flow and fragment files, in YAML or JSON
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t = Output::Text, value_name = "FORMAT")]
    output: Output,
}

struct Valid {
    kind: &'static str,
    name: String,
    warnings: Report,
}

impl Check {
    /// The flows are checked with the fragments among the files, in whichever order they come.
    fn check_all(&self) -> Vec<Result<Valid, Report>> {
        let mut fragments = FragmentFiles::default();
        let read = |path: &PathBuf| {
            let source = Source::read(path)?;
            let name = Fragment::is_in(&source.text).then(|| fragments.add(source.clone())).transpose()?;
            Ok((source, name))
        };
        let files: Vec<Result<_, Report>> = self.files.iter().map(read).collect();
        let check = |(source, fragment): (Source, Option<String>)| match fragment {
            Some(name) => {
                Ok(Valid { kind: "fragment", name, warnings: source.report("warning", Vec::new(), &fragments) })
            }
            None => {
                let (flow, warnings) = fragments.read_flow(&source)?;
                Ok(Valid { kind: "flow", name: flow.key.to_string(), warnings })
            }
        };
        files.into_iter().map(|file| check(file?)).collect()
    }

    pub fn run(self) -> anyhow::Result<bool> {
        let (mut all_good, mut results) = (true, Vec::new());
        for (path, result) in self.files.iter().zip(self.check_all()) {
            let file = path.display().to_string();
            let (kind, name, report, errors, warnings) = match &result {
                Ok(Valid { kind, name, warnings }) => (*kind, Some(name), warnings, &[][..], &warnings.problems[..]),
                Err(errors) => ("flow", None, errors, &errors.problems[..], &[][..]),
            };
            let good = errors.is_empty() && (warnings.is_empty() || !self.deny_warnings);
            all_good &= good;
            if self.output == Output::Json {
                results.push(json!({"file": file, "ok": good, kind: name, "errors": errors, "warnings": warnings}));
                continue;
            }
            eprint!("{report}");
            if let Some(name) = name.filter(|_| good) {
                print(inert(&format!("{file}: {kind} `{name}` is valid")) + "\n")?;
            }
        }
        if self.output == Output::Json {
            print(format_args!("{:#}\n", Value::from(results)))?;
        }
        Ok(all_good)
    }
}
