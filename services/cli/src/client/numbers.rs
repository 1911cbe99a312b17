//! Short numbers such as `expense-1042`, which people may type wherever a request's ID is wanted.

use anyhow::Result;
use huiqian_api::{InstanceView, Page, Summary};

use super::{api::Api, failure::Exit};

impl Api {
    /// An ID may look like a number, and then comes first. What is neither is left for the gateway to refuse.
    pub async fn id_of(&self, typed: &str) -> Result<String> {
        if typed.rsplit_once('-').is_none_or(|(_, number)| number.parse::<u64>().is_err()) {
            return Ok(typed.into());
        }
        match self.get::<InstanceView>(&["instances", typed], &()).await {
            Err(error) if Exit::of(&error) == Exit::NotFound => {}
            read => return read.map(|view| view.heading.id),
        }
        let found: Page<Summary> = self.get(&["instances"], &[("q", typed), ("limit", "1")]).await?;
        let numbered = found.items.into_iter().find(|it| it.heading.number.as_deref() == Some(typed));
        Ok(numbered.map_or_else(|| typed.into(), |it| it.heading.id))
    }
}
