//! What people see of a request after a migration.

use std::sync::Arc;

use huiqian_domain::{
    command::{Action, Command},
    engine,
    flow::Flow,
    ids::FlowVersion,
};

use crate::office::{Office, command, company};

fn flow(steps: &str) -> String {
    format!("{{flow: t, form: {{salary: {{type: integer}}}}, steps: [{steps}]}}")
}

fn migrate(office: &mut Office, steps: &str) {
    let version = FlowVersion(office.instance().flow_version.0 + 1);
    office.catalog.put_flow(version, Arc::new(Flow::parse(&flow(steps)).unwrap().flow));
    office.send(&Command { flow_version: Some(version), ..command("zed", Action::Migrate) });
}

fn who_sees_the_salary(office: &Office) -> Vec<&'static str> {
    let sees = |id: &&str| {
        let secrets = engine::access(office.instance(), office.catalog.directory.user(id).unwrap(), &office.facts());
        secrets.is_some_and(|secrets| secrets.shown("salary", 1.into()).is_some())
    };
    ["ann", "bob", "cai", "dev"].into_iter().filter(sees).collect()
}

#[test]
fn a_step_that_hides_less_shows_it_only_to_those_whom_it_still_asks() {
    let first = "cc: {id: c, to: [cai, dev], hidden: [salary]}, approve: {id: a, by: [ann, bob], hidden: [salary]}";
    let mut office = Office::new(company(["ann", "bob", "cai", "dev", "eve"]), &flow(first));
    office.send(&Command { form: Some(r#"{"salary": 1}"#.into()), ..command("ivy", Action::Submit) });

    migrate(&mut office, "cc: {id: c, to: [dev]}, approve: {id: a, by: [bob]}");
    assert_eq!(who_sees_the_salary(&office), ["bob", "dev"]);
    migrate(&mut office, "approve: {id: other, by: [eve]}");
    assert_eq!(who_sees_the_salary(&office), ["bob", "dev"]);
}
