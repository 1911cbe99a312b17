//! The stories that must hold on each screen, in each language, and in a second browser.

use huiqian_domain::{
    command::{Action, Command},
    directory::Directory,
    history::Entry,
    ids::{TaskId, TenantId},
    stored,
    time::Time,
};
use huiqian_tests::{deployment::Deployment, tools};

use crate::{
    COMPANY,
    browser::{Site, pytest},
};

const TENANT: TenantId = TenantId::DEFAULT;
const HOUR: i64 = 3_600_000_000;
const STORIES: &[&str] = &["test_slips.py", "test_drafts.py", "test_truth.py", "test_files.py", "test_pages.py"];

const PEOPLE: &str = "
users:
  - {id: jo, name: Jo Gone, active: false}
  - {id: long, name: Maximiliana Wolfeschlegelsteinhausenbergerdorff-Featherstonehaugh 欧阳慕容司马上官诸葛, manager: ann}
";

#[tokio::test]
async fn on_a_desktop_in_english() -> anyhow::Result<()> {
    play(STORIES, &[("SCREEN", "desktop"), ("READER", "en")]).await
}

#[tokio::test]
async fn on_a_desktop_in_chinese() -> anyhow::Result<()> {
    play(STORIES, &[("SCREEN", "desktop"), ("READER", "zh")]).await
}

#[tokio::test]
async fn on_a_phone_in_english() -> anyhow::Result<()> {
    play(STORIES, &[("SCREEN", "phone"), ("READER", "en")]).await
}

#[tokio::test]
async fn on_a_phone_in_chinese() -> anyhow::Result<()> {
    play(STORIES, &[("SCREEN", "phone"), ("READER", "zh")]).await
}

#[tokio::test]
async fn in_firefox() -> anyhow::Result<()> {
    play(&["test_firefox.py"], &[("GECKODRIVER", &tools::locate("geckodriver").to_string_lossy())]).await
}

async fn play(files: &[&str], variant: &[(&str, &str)]) -> anyhow::Result<()> {
    let (deployment, site, attachments) = (Deployment::new().await, Site::new().await?, tempfile::tempdir()?);
    let namesakes = (1..=12)
        .map(|n| format!("  - {{id: wang{n}, name: Wang Wei, department: {}}}\n", ["sales", "finance"][n / 12]));
    let company = COMPANY.replacen("\nusers:\n", &(PEOPLE.to_owned() + &namesakes.collect::<String>()), 1);
    deployment.import(&TENANT, &Directory::parse(&company)?).await;
    for flow in include_str!("flows.yaml").split("\n---\n").chain([include_str!("trip.yaml")]) {
        deployment.publish(&TENANT, flow).await;
    }
    let flags = ["--attachments", attachments.path().to_str().expect("it is text")];
    let _services =
        tokio::join!(deployment.serve("processor"), deployment.serve("reminder"), site.serve(&deployment, &flags));
    make_a_past(&deployment).await?;
    let axe = tools::locate("axe");
    pytest(files, &[variant, &[("CONSOLE", &site.url), ("AXE", &axe.to_string_lossy())]].concat()).await;
    Ok(())
}

/// For the charts. In `slow`, seven requests have waited three weeks and one took five minutes. In `two`, one was
/// approved after an hour and one returned after nineteen, and then came 210 that waited for nobody.
async fn make_a_past(deployment: &Deployment) -> anyhow::Result<()> {
    let command =
        |id: &str, action: Action, by: &str| Command::new(action.to_string().into(), id.into(), action, by.into());
    let submit = |flow: &str, id: &str, form: &str| Command {
        flow: Some(flow.into()),
        form: Some(form.into()),
        ..command(id, Action::Submit, "lin")
    };
    let decide = |id, action| Command { task_id: Some(TaskId(1)), ..command(id, action, "wei") };
    let mut commands: Vec<_> = (0..8).map(|n| submit("slow", &format!("slow-{n}"), "{}")).collect();
    commands.extend(["two-0", "two-1"].map(|id| submit("two", id, r#"{"asks": true}"#)));
    commands.extend([
        decide("slow-0", Action::Approve),
        decide("two-0", Action::Approve),
        decide("two-1", Action::Return),
    ]);
    commands.extend((0..210).map(|n| submit("two", &format!("new-{n}"), r#"{"asks": false}"#)));
    deployment.send(&commands).await;
    deployment.results().take(commands.len()).await;

    let ages = [("slow-0".to_owned(), HOUR / 12), ("two-0".into(), HOUR), ("two-1".into(), 19 * HOUR)];
    for (id, age) in ages.into_iter().chain((1..8).map(|n| (format!("slow-{n}"), 21 * 24 * HOUR))) {
        let first = sqlx::query_as(
            "select number, entry from history join instance on number = instance where id = $1 and version = 1",
        );
        let (number, bytes): (i64, Vec<u8>) = first.bind(id).fetch_one(&deployment.pool).await?;
        let entry = Entry::from_bytes(&bytes)?;
        let aged = sqlx::query(
            "with listed as (update instance_status set started_at = started_at - $3 * interval '1 microsecond' where instance = $1)
             update history set entry = $2 where instance = $1 and version = 1",
        );
        let bytes = stored::to_bytes(&Entry { at: Time(entry.at.0 - age), ..entry });
        aged.bind(number).bind(bytes).bind(age).execute(&deployment.pool).await?;
    }
    Ok(())
}
