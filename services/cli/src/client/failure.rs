//! Why a command did not succeed, and the exit code that says so.

use std::process::ExitCode;

use huiqian_api::Problem;
use huiqian_cases::Report;
use huiqian_domain::document::inert;

/// The codes are public: `docs/cli.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Refused = 1,
    Usage = 2,
    NotAllowed = 3,
    NotFound = 4,
    Unavailable = 5,
    /// The command may or may not have taken effect.
    Undecided = 6,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

impl Exit {
    pub fn because(self, message: impl Into<String>) -> anyhow::Error {
        Failure { exit: self, message: message.into() }.into()
    }

    pub fn of(error: &anyhow::Error) -> Self {
        match (error.downcast_ref::<Failure>(), error.downcast_ref::<Problem>().map(|problem| problem.status)) {
            (Some(failure), _) => failure.exit,
            (None, Some(401 | 403)) => Self::NotAllowed,
            (None, Some(404)) => Self::NotFound,
            (None, Some(429 | 502..=504)) => Self::Unavailable,
            (None, _) => Self::Refused,
        }
    }
}

/// Tells the user, whose terminal must not obey what the message quotes.
pub fn report(error: &anyhow::Error) -> ExitCode {
    match error.downcast_ref::<Report>() {
        Some(report) => eprint!("{report}"),
        None => eprintln!("error: {}", inert(&format!("{error:#}"))),
    }
    if let Some(problem) = error.downcast_ref::<Problem>() {
        let is_another_field = |name: &&String| name.contains('.') && problem.field.as_ref() != Some(name);
        for (field, flaw) in problem.arguments.iter().filter(|(name, _)| is_another_field(name)) {
            eprintln!("  also {}", inert(&format!("`{field}`: {}", flaw.replace('_', " "))));
        }
    }
    ExitCode::from(Exit::of(error) as u8)
}

pub fn is_signed_out(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Problem>().is_some_and(|problem| problem.status == 401)
}
