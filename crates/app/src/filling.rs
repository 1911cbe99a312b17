//! Helping someone who is filling in a form: what its rules make of it so far, and what they may choose from a table.
//!
//! Nothing here is stored or leaves a trace, so it is only for those who could send that form.

use huiqian_api::{Act, DirectorySearch, Page, Problem, Verbatim};
use huiqian_domain::{
    engine::{self, Facts, not_found},
    flow::Flow,
    form::{Field, Filled},
    ids::InstanceId,
    instance::LinkKind,
    refusal::Code,
};

use super::{
    Caller, Gateway,
    commands::act_command,
    flows, people,
    reading::{self, Reading, load, named_in},
};

/// Which form someone is filling in.
#[derive(Clone, Copy)]
pub enum FormOf<'a> {
    /// A new request of this flow.
    Flow(&'a str),
    /// The request with this ID.
    Request(&'a str),
}

/// What a SUBMIT would make of a form.
pub async fn try_form(
    gateway: &Gateway,
    caller: &Caller,
    key: &str,
    form: Option<&Verbatim>,
) -> Result<Filled, Problem> {
    let (flow, json) = (startable(caller, key)?, form.map_or("{}", |form| form.get()));
    let requests = &named_in(gateway, caller, Some(json)).await?;
    let fill = |facts: &Facts<'_>| engine::try_form(flow, caller.id(), None, json, facts);
    Ok(gateway.with_engine(&caller.tenant, Some(json), Facts { requests, ..caller.facts() }, fill).await?)
}

/// What an AMEND of this request would make of a form.
pub async fn try_amendment(
    gateway: &Gateway,
    caller: &Caller,
    id: &InstanceId,
    form: Option<&Verbatim>,
) -> Result<Filled, Problem> {
    let original = reading::original(gateway, caller, Some(id)).await?.ok_or_else(|| not_found(id))?;
    let caller = &*gateway.caught_up(caller, [&original]).await?;
    let (flow, json) = (flows::definition(caller, &original.flow, None)?, form.map_or("{}", |form| form.get()));
    let requests = &named_in(gateway, caller, Some(json)).await?;
    let fill = |facts: &Facts<'_>| {
        let link = engine::link_to(&original, LinkKind::Amendment, caller.user(), facts)?;
        engine::try_form(flow, caller.id(), Some(&link), json, facts)
    };
    Ok(gateway.with_engine(&caller.tenant, Some(json), Facts { requests, ..caller.facts() }, fill).await?)
}

/// What an action would make of a request's form, as far as the caller may see it.
pub async fn try_edit(gateway: &Gateway, caller: &Caller, id: &InstanceId, act: Act) -> Result<Filled, Problem> {
    let instance = load(gateway, caller, id).await?.ok_or_else(|| not_found(id))?;
    let caller = &*gateway.caught_up(caller, [&instance]).await?;
    let reading = Reading::open(caller, &instance).ok_or_else(|| not_found(id))?;
    // The reason may not have been typed yet.
    let command = act_command(caller, id.clone(), Act { comment: Some("-".into()), ..act }, "trial".into());
    let json = command.form.as_deref();
    let requests = &named_in(gateway, caller, json).await?;
    let fill = |facts: &Facts<'_>| reading.try_edit(&command, facts);
    gateway.with_engine(&caller.tenant, json, Facts { requests, ..caller.facts() }, fill).await
}

/// The keys of a lookup table that fit a search, if the caller may fill in a field whose choices they are. Its other
/// columns stay for admins.
pub async fn keys(
    gateway: &Gateway,
    caller: &Caller,
    form: FormOf<'_>,
    table: &str,
    search: DirectorySearch,
) -> Result<Page<String>, Problem> {
    let offers_it = |field: &Field| {
        let mut typed = field.with_columns().into_iter().filter(|it| it.rules.computed.is_none());
        typed.any(|it| it.rules.table.as_deref() == Some(table))
    };
    let (flow, is_offered) = match form {
        FormOf::Flow(key) => startable(caller, key).map(|flow| (flow, flow.form.fields.values().any(offers_it)))?,
        FormOf::Request(id) => {
            let view = reading::instance(gateway, caller, &id.into()).await?;
            let flow = flows::definition(caller, &view.heading.flow, Some(view.heading.flow_version))?;
            (flow, flow.form.fields.iter().any(|(name, field)| view.may_edit(name) && offers_it(field)))
        }
    };
    let declared = flow.tables.get(table).filter(|_| is_offered).cloned();
    let declared = declared.ok_or_else(|| Problem::forbidden("No field that you may fill in has these choices."))?;
    let (count, table) = (caller.catalog.table(table).map_or(0, |table| table.row_count()), table.to_owned());
    let find = move |caller: &Caller, search: &DirectorySearch| {
        let keys = caller.catalog.table(&table).into_iter().flat_map(|table| table.keys(&declared));
        people::best(search, keys.map(|key| (key, [Some(key), None, None])), |_| None, String::from)
    };
    people::search_among(gateway, caller, count, search, find).await
}

/// Its computed fields may read a table of limits or prices, which would otherwise be open to everyone.
fn startable<'a>(caller: &'a Caller, key: &str) -> Result<&'a Flow, Problem> {
    let flow = flows::definition(caller, key, None)?;
    if !flow.may_be_started_by(caller.user()) {
        let refusal = Code::NotAllowed.because(format!("You are not among the starters of flow `{key}`."));
        return Err(refusal.with("cause", "not_starter").into());
    }
    Ok(flow)
}
