//! SUBMIT.

use super::{needs, withdraw};
use crate::{
    command::Command,
    directory::User,
    engine::{Decided, Facts, carry_on, edit, gate, turn::Turn},
    flow::Flow,
    history::{Change, Right},
    ids::FlowVersion,
    instance::{Instance, Submission},
    refusal::{Code, Refusal, require},
};

pub fn submit(
    existing: Option<&Instance>,
    command: &Command,
    actor: &User,
    facts: &Facts<'_>,
) -> Result<Decided, Refusal> {
    require!(existing.is_none(), InstanceExists, "A request with the ID `{}` exists already.", command.instance_id);
    let has_no_address = matches!(command.instance_id.as_str(), "." | "..");
    require!(!has_no_address, InvalidCommand, "`.` and `..` cannot be IDs, because URLs drop them.");
    let (flow_version, flow) = find_flow(command, facts)?;
    require!(
        flow.may_be_started_by(actor),
        NotAllowed,
        "`{}` is not among the starters of flow `{}`.",
        actor.id,
        flow.key;
        cause = "not_starter"
    );
    let form = flow.form.read(gate::content(&command.form).unwrap_or("{}")).map_err(edit::invalid_form)?;
    flow.form.check_references(&form, &facts.catalog.directory).map_err(edit::invalid_form)?;
    let title = command.title.as_deref().filter(|title| !title.trim().is_empty());
    let submission = Submission {
        tenant: command.tenant.clone(),
        id: command.instance_id.clone(),
        flow: flow.key.clone(),
        flow_version,
        initiator: actor.id.clone(),
        business_key: command.business_key.clone(),
        title: title.or(flow.name.as_deref()).unwrap_or(&flow.key).into(),
        form,
    };
    let mut turn = Turn::new(Instance::new(submission.clone(), facts.now), command, Right::Starter, facts);

    if let Some(key) = command.business_key.as_ref().filter(|_| facts.business_key_taken) {
        let message = format!("Another `{}` request with the business key `{key}` is approved or under way.", flow.key);
        return Err(Code::DuplicateBusinessKey.because(message).at("business_key"));
    }

    turn.record(Change::Started(Box::new(submission)));
    if let Some(notice) = facts.early_notice {
        withdraw::withdraw_as_it_starts(&mut turn, notice);
    }
    carry_on(turn)
}

fn find_flow<'a>(command: &Command, facts: &Facts<'a>) -> Result<(FlowVersion, &'a Flow), Refusal> {
    let key = command.flow.as_ref().ok_or_else(|| needs(command, "flow", "a `flow`"))?;
    let unknown = |message: String| Code::UnknownFlow.because(message).at("flow");
    let latest = facts.catalog.latest(key).ok_or_else(|| unknown(format!("No flow `{key}` has been published.")))?;
    let version = command.flow_version.unwrap_or(latest.0);
    let flow =
        facts.catalog.flow(key, version).ok_or_else(|| unknown(format!("Flow `{key}` has no version {version}.")))?;
    // Counting round the clock instead could approve on a timeout days too early.
    if let Some(calendar) = flow.calendar.as_ref().filter(|_| facts.catalog.calendar_of(flow).is_none()) {
        return Err(unknown(format!("Flow `{key}` needs the calendar `{calendar}`, which has not been published.")));
    }
    Ok((version, flow))
}
