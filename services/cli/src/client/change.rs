//! `huiqian revoke` and `huiqian amend`.

use std::path::PathBuf;

use anyhow::Result;
use huiqian_api::{FieldView, FlowView, InstanceView, Submission, Verbatim};
use huiqian_domain::fields::Object;
use serde_json::{Value, value::to_raw_value};

use super::{
    Common,
    api::Api,
    deliver::{Delivery, outcome},
    fields::FormArgs,
    files,
};

/// Ask for an approved request to be revoked
#[derive(clap::Args)]
#[command(after_help = "Example:\n  huiqian revoke leave-7 -m 'The trip is off' --as ivy")]
pub struct Revoke {
    #[command(flatten)]
    pub change: Change,
}

/// Ask for an approved request to be replaced by one with some other values
#[derive(clap::Args)]
#[command(after_help = "Example:\n  huiqian amend leave-7 last_day=2027-02-03 -m 'Back early' --as ivy")]
pub struct Amend {
    #[command(flatten)]
    pub change: Change,
    #[command(flatten)]
    form: FormArgs,
}

#[derive(clap::Args)]
pub struct Change {
    /// The approved request's ID
    original: String,
    /// The new request's ID [default: a new one]
    #[arg(long)]
    id: Option<String>,
    /// Why, for its approvers
    #[arg(short = 'm', long, visible_alias = "reason", value_name = "TEXT")]
    comment: Option<String>,
    /// A file to upload with the comment; repeat for more
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    #[command(flatten)]
    delivery: Delivery,
    #[command(flatten)]
    pub common: Common,
}

impl Revoke {
    pub async fn run(&self) -> Result<()> {
        let (api, original) = self.change.open().await?;
        let (flow, revokes) = (original.heading.flow, Some(original.heading.id));
        self.change.send(&api, Submission { flow, revokes, ..Default::default() }, "REVOKE").await
    }
}

impl Amend {
    pub async fn run(&self) -> Result<()> {
        let (api, InstanceView { heading, mut form, fields: earlier, .. }) = self.change.open().await?;
        let FlowView { fields, .. } = api.get(&["flows", &heading.flow], &()).await?;
        let is_among = |list: &[FieldView], name: &str| list.iter().any(|field| field.name == name);
        form.retain(|name, _| is_among(&fields, name) || !is_among(&earlier, name));
        leave_out_computed(&mut form, &fields);
        let form = Some(changed(form, self.form.read(&api, &fields).await?)?);
        let (flow, amends) = (heading.flow, Some(heading.id));
        self.change.send(&api, Submission { flow, amends, form, ..Default::default() }, "AMEND").await
    }
}

impl Change {
    async fn open(&self) -> Result<(Api, InstanceView)> {
        let api = Api::new(&self.common.target)?;
        let original = api.get(&["instances", &self.original], &()).await?;
        Ok((api, original))
    }

    async fn send(&self, api: &Api, submission: Submission, what: &str) -> Result<()> {
        let attachments = files::upload_all(api, &self.attach).await?;
        let submission =
            Submission { instance_id: self.id.clone(), comment: self.comment.clone(), attachments, ..submission };
        let receipt = self.delivery.send(api, &["instances"], &submission, "").await?;
        let told = if self.common.format.is_json() { String::new() } else { outcome(api, &receipt, what).await };
        self.common.format.show(&receipt, || told)
    }
}

/// An old total that came with new amounts would be refused.
fn leave_out_computed(values: &mut Object, fields: &[FieldView]) {
    for field in fields {
        if field.computed.is_some() {
            values.remove(&field.name);
        }
        let rows = values.get_mut(&field.name).and_then(Value::as_array_mut).into_iter().flatten();
        rows.filter_map(Value::as_object_mut).for_each(|row| leave_out_computed(row, &field.columns));
    }
}

fn changed(mut form: Object, changes: Option<Verbatim>) -> Result<Verbatim> {
    if let Some(changes) = changes {
        form.extend(serde_json::from_str::<Object>(changes.get())?);
    }
    Ok(to_raw_value(&form)?)
}
