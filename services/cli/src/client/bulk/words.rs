//! A run's preview and its report, for people.

use huiqian_api::{BulkAction, BulkRun, Forecast, Problem};
use huiqian_domain::{refusal::Code, status::InstanceStatus};

use crate::client::output::{Table, joined, line};

pub fn preview(run: &BulkRun, force: bool) -> String {
    let (plan, count) = (&run.plan, run.previewed());
    let heading = match plan.action {
        BulkAction::Migrate => format!("Requests to move to version {}", plan.to_version.unwrap_or_default()),
        BulkAction::Reassign => format!("Tasks to give to {}", plan.to_user.as_deref().unwrap_or_default()),
        BulkAction::Terminate => "Requests to terminate".into(),
        BulkAction::Retry => "Requests to try again".into(),
    };
    let groups = run.groups.iter().map(|group| {
        let examples = group.examples.iter().map(|example| example.number.as_ref().unwrap_or(&example.id));
        [group.count.to_string(), joined(examples), outcome(&group.forecast, force)]
    });
    let rest = (run.ungrouped > 0).then(|| [run.ungrouped.to_string(), String::new(), "left for another run".into()]);
    format!(
        "{}{}",
        line(format!("{heading}: {count}")),
        Table::new(["COUNT", "SUCH AS", "OUTCOME"], groups.chain(rest))
    )
}

fn outcome(forecast: &Forecast, force: bool) -> String {
    let Forecast { status, asks, problem } = forecast;
    let asks = joined(asks.iter().map(|step| &step.id));
    let Some(status) = status else { return problem.as_ref().map(refusal).unwrap_or_default() };
    match (*status == InstanceStatus::Running, asks.is_empty()) {
        _ if forecast.ends() && force => format!("would end as {status}"),
        _ if forecast.ends() => format!("would end as {status}, and needs --force"),
        (true, true) => "goes on, and asks nobody new".into(),
        (true, false) => format!("asks {asks}"),
        (false, true) => format!("would be {status}"),
        (false, false) => format!("would be {status}, and then asks {asks}"),
    }
}

fn refusal(problem: &Problem) -> String {
    if problem.code == Code::OwnInstance.into() {
        return "your own request, which needs another admin".into();
    }
    format!("refused with {problem}")
}

pub fn report(run: &BulkRun) -> String {
    let BulkRun { accepted, changed, refused, missed, .. } = run;
    let missed = missed
        .iter()
        .map(|miss| [miss.id.clone(), miss.problem.as_ref().map_or("changed since the preview".into(), refusal)]);
    let counts = line(format!("Done: {accepted}. Changed since the preview: {changed}. Refused: {refused}."));
    format!("{counts}{}", Table::untitled(missed))
}
