//! Putting a new request's form to the engine before it is sent.

use huiqian_api::{FieldView, NamedRequest, Problem};
use huiqian_app::{
    dry_runs,
    filling::{self, FormOf},
};
use huiqian_domain::{expression::Root, flow::Flow, form::Field};
use maud::Markup;

use super::{route::route, submission};
use crate::{
    fields::{Entered, Findings, Inputs},
    files::Files,
    params::Params,
    picker::requests,
    session::Visitor,
};

pub struct Trial<'a> {
    v: &'a Visitor,
    flow: &'a Flow,
    pub fields: Vec<FieldView>,
    /// What was typed.
    pub form: Params,
    named: Vec<NamedRequest>,
    pub findings: Findings,
    /// Who would be asked.
    pub route: Markup,
}

impl<'a> Trial<'a> {
    /// `refusal` is what the form has come back with.
    pub async fn of(v: &'a Visitor, flow: &'a Flow, form: &Params, refusal: Option<&Problem>) -> Result<Self, Problem> {
        let fields = FieldView::all(&flow.form);
        let (form, named) = requests::identify(v, &fields, form).await?;
        let submission = submission(v, flow, &form)?;
        let tried = match submission.amends.as_deref() {
            Some(id) => filling::try_amendment(&v.gateway, &v.caller, &id.into(), submission.form.as_ref()).await,
            None => filling::try_form(&v.gateway, &v.caller, &flow.key, submission.form.as_ref()).await,
        };
        // It knows of one more fault: a date with which the request would expire at once.
        let previewed = dry_runs::preview(&v.gateway, &v.caller, submission).await;
        let findings = Findings::of(tried).and_faults_of(previewed.as_ref().err()).after(refusal);
        Ok(Self { v, flow, fields, form, named, findings, route: route(v, flow, &previewed) })
    }

    pub fn inputs(&self) -> Inputs<'_> {
        let Self { v, flow, findings, named, .. } = self;
        Inputs { files: Files::of(v, self.form.text("copy_of")), flow, form: FormOf::Flow(&flow.key), findings, named }
    }
}

/// What a new form has in it. A default that reads other fields is left out, or it would stay when they change.
pub async fn defaults(v: &Visitor, flow: &Flow) -> Params {
    let is_settled = |field: &Field| {
        field.rules.default.is_some() && field.rules.formulas().all(|it| it.keys(Root::Form).next().is_none())
    };
    let values = filling::try_form(&v.gateway, &v.caller, &flow.key, None).await.unwrap_or_default().values;
    let pairs = |(name, field): (&str, &Field)| {
        let field = FieldView::new(name, field);
        Entered::of(v, &field, values.get(name).or(field.default.as_ref())).pairs(&field, &format!("form.{name}"))
    };
    flow.form.ruled().filter(|(_, field)| is_settled(field)).flat_map(pairs).collect()
}
