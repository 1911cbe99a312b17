//! Every case file of the project, on the engine alone.

use std::path::{Path, PathBuf};

use huiqian_cases::{Change, files_in, load};
use huiqian_domain::{calendar::Calendar, flow::Flow};

fn files(folder: &str) -> Vec<PathBuf> {
    files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).expect("the folder exists")
}

fn assert_all_pass(folder: &str) {
    let (mut played, mut failures) = (0, Vec::new());
    for file in files(folder) {
        for case in load(&file).map_err(|report| failures.push(report.to_string())).unwrap_or_default() {
            played += 1;
            failures.extend(case.play().err().map(|failure| format!("{}: {}\n{failure}", file.display(), case.name)));
        }
    }
    assert!(failures.is_empty(), "{} of {played} failed\n\n{}", failures.len(), failures.join("\n\n"));
    assert!(played > 0);
}

#[test]
fn the_engine_passes_its_cases() {
    assert_all_pass("tests/cases");
}

#[test]
fn the_example_flows_pass_their_cases() {
    assert_all_pass("examples/cases");
}

#[test]
fn every_flow_and_calendar_loads_as_it_was_published() {
    for file in [files("tests/cases"), files("examples/cases")].concat() {
        for case in load(&file).unwrap_or_else(|report| panic!("{report}")) {
            for change in &case.setup {
                let (loaded, published) = match change {
                    Change::Flow(_, flow) => (
                        format!("{:?}", Flow::load_with(&flow.text, &flow.value.fragments).unwrap()),
                        format!("{:?}", flow.value),
                    ),
                    Change::Calendar(it) => {
                        (format!("{:?}", Calendar::load(&it.text).unwrap()), format!("{:?}", it.value))
                    }
                    Change::Directory(_) | Change::Tables(_) | Change::Fragment { .. } | Change::Retirement { .. } => {
                        continue;
                    }
                };
                assert_eq!(loaded, published, "{}", case.name);
            }
        }
    }
}
