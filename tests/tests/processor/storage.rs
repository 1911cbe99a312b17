use huiqian_domain::{
    command::{Action, Command},
    directory::{Away, Department, Directory, Permission, User},
    fields::Fields,
    ids::{TaskId, TenantId},
    refusal::Code,
    time::Time,
};
use huiqian_store::catalog::Catalogs;
use huiqian_tests::{deployment::Deployment, servers, tools, wait};

use crate::office::{LEAVE, Office, act, approve, code, submit};

async fn rows(office: &Office, query: &'static str) -> Vec<String> {
    sqlx::query_scalar(query).fetch_all(&office.deployment.pool).await.expect("the query runs")
}

#[tokio::test]
async fn rows_say_who_is_waited_for_who_decided_and_who_else_may_look() {
    let mut office = Office::open().await;
    let flow = "
flow: leave
form: {days: {type: decimal}}
steps:
  - approve: {id: either, by: [bob, carol], rule: any, due: 4h}
  - cc: {id: tell, to: [dave]}
  - approve: {id: desk, by: [carol, dave], rule: pool}
";
    office.deployment.publish(&TenantId::DEFAULT, flow).await;
    let open = "select concat_ws(' ', task, person, status, due_at - created_at) from open_task order by 1";

    office.accept(&submit("trip")).await;
    assert_eq!(rows(&office, open).await, ["1 bob ASSIGNED 04:00:00", "2 carol ASSIGNED 04:00:00"]);
    office.accept(&approve("trip", "bob", 1)).await;
    assert_eq!(rows(&office, open).await, ["3 carol PENDING", "3 dave PENDING"]);
    office.accept(&Command { task_id: Some(TaskId(3)), ..act("trip", Action::Claim, "dave") }).await;
    assert_eq!(rows(&office, open).await, ["3 dave CLAIMED"]);
    office.accept(&approve("trip", "dave", 3)).await;
    assert_eq!(rows(&office, open).await, [""; 0]);

    let decided =
        "select concat_ws(' ', decided_task, decided_by) from history where decided_by is not null order by version";
    assert_eq!(rows(&office, decided).await, ["1 bob", "3 dave"]);
    let parties = "select concat_ws(' ', person, list) from party order by 1";
    assert_eq!(rows(&office, parties).await, ["carol RELIEVED", "dave COPIED"]);
    let listed = "select concat_ws(' ', status, initiator, flow, ended_at between started_at and now())
                  from instance join instance_status using (flow, started_at)";
    assert_eq!(rows(&office, listed).await, ["APPROVED alice leave t"]);
}

#[tokio::test]
async fn approving_does_not_rewrite_the_row_that_has_the_id_and_the_form() {
    let mut office = Office::open().await;
    let place = "select ctid::text from instance";
    office.accept(&submit("trip")).await;
    let first = rows(&office, place).await;

    office.accept(&approve("trip", "bob", 1)).await;
    office.accept(&approve("trip", "carol", 2)).await;
    assert_eq!(rows(&office, "select status from instance_status").await, ["APPROVED"]);
    assert_eq!(rows(&office, place).await, first);
}

#[tokio::test]
async fn a_queue_full_of_deleted_rows_is_vacuumed_and_the_others_are_left_alone() {
    let office = Office::open().await;
    let churn = "alter table open_task set (autovacuum_enabled = off);
                 insert into open_task select n, now(), null, 1, 'default', 'bob', 'ASSIGNED' from generate_series(1, 30000) n;
                 delete from open_task;
                 select pg_stat_force_next_flush()";
    office.deployment.execute(churn).await;

    let vacuumed = "select relname::text from pg_stat_user_tables where vacuum_count > 0";
    let some = async || Some(rows(&office, vacuumed).await).filter(|tables| !tables.is_empty());
    assert_eq!(wait::until("a table is vacuumed", some).await, ["open_task"]);
}

#[tokio::test]
async fn a_purged_instance_cannot_be_started_again() {
    let mut office = Office::open().await;
    office.accept(&submit("trip")).await;
    office.deployment.execute("delete from instance_state; delete from history").await;

    assert_eq!(code(&office.ask(&submit("trip")).await), Some(Code::InstanceExists));
}

#[tokio::test]
async fn the_directory_comes_back_as_it_was_stored_and_only_changes_are_read_again() {
    let (deployment, tenant) = (Deployment::new().await, TenantId::DEFAULT);
    let mei = User {
        name: Some("梅 \"May\" O'Neil".into()),
        email: Some("mei@example.com".into()),
        locale: Some("zh".into()),
        manager: Some("007".into()),
        department: Some("财务".into()),
        roles: vec!["a,b".into(), "{NULL}\\".into()],
        permissions: vec![Permission::Audit, Permission::Admin],
        attributes: Fields::from_stored(r#"{"limit":0.10,"note":"\u0000"}"#.into()),
        away: Some(Away {
            to: "007".into(),
            from: None,
            until: Some(Time(1_800_000_000_000_001)),
            grant: Some(huiqian_domain::instance::Grant::new("admin".into(), "In hospital")),
        }),
        ..User::new("mei".into())
    };
    let finance =
        Department { head: Some("mei".into()), parent: Some("hq".into()), ..Department::new("财务".into()) };
    let mut directory = Directory::default();
    directory.put_user(mei.clone());
    directory.put_department(finance.clone());
    deployment.import(&tenant, &directory).await;

    let (catalogs, mut db) = (Catalogs::default(), deployment.pool.acquire().await.unwrap());
    let first = catalogs.get(&mut db, &tenant).await.unwrap();
    assert_eq!((first.directory.user("mei"), first.directory.department("财务")), (Some(&mei), Some(&finance)));

    // Without a new revision, this would be seen only by reading everyone again.
    deployment.execute("update person set name = 'unseen'").await;
    let mut newcomer = Directory::default();
    newcomer.put_user(User::new("007".into()));
    deployment.import(&tenant, &newcomer).await;
    let second = catalogs.get(&mut db, &tenant).await.unwrap();
    assert_eq!((second.directory.user("mei"), second.directory.users().count()), (Some(&mei), 2));
}

#[tokio::test]
async fn a_catalog_in_memory_does_not_outlive_a_restore_from_a_dump() {
    let mut office = Office::open().await;
    office.deployment.execute("create table dumped as table tenant").await;
    office.deployment.publish(&TenantId::DEFAULT, &LEAVE.replace("bob", "dave")).await;
    office.accept(&submit("before")).await;

    let restore = "truncate tenant; insert into tenant table dumped; delete from flow where version = 2";
    office.deployment.execute(restore).await;

    office.accept(&submit("after")).await;
    office.accept(&approve("after", "bob", 1)).await;
}

#[tokio::test]
async fn setup_makes_an_admin_and_can_be_repeated() {
    let deployment = Deployment::new().await;
    let mut directory = Directory::default();
    directory.put_user(User { name: Some("Mei".into()), active: false, ..User::new("mei".into()) });
    deployment.import(&"acme".into(), &directory).await;

    for _ in 0..2 {
        tools::output(deployment.huiqian().args(["setup", "--admin", "mei", "--tenant", "acme"])).await;
    }

    let mut db = deployment.pool.acquire().await.unwrap();
    let catalog = Catalogs::default().get(&mut db, &"acme".into()).await.unwrap();
    let mei = catalog.directory.active_user("mei").unwrap();
    assert_eq!((mei.name.as_deref(), &mei.permissions[..]), (Some("Mei"), &[Permission::Admin][..]));
}

#[tokio::test]
async fn a_processor_on_a_database_without_tables_says_to_run_setup() {
    let deployment = Deployment::new().await;
    let mut command = deployment.huiqian();
    command.args([
        "serve",
        "processor",
        "--health-listen",
        "127.0.0.1:0",
        "--database-url",
        &servers::fresh_database().await,
    ]);

    let output = command.output().await.unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("run `huiqian setup`"));
}

#[tokio::test]
async fn sequence_that_has_fallen_behind_overwrites_no_instance() {
    let mut office = Office::open().await;
    office.accept(&submit("first")).await;
    office.deployment.execute("select setval('instance_number', 1, false)").await;
    office.ask(&approve("unknown", "bob", 1)).await;
    assert_eq!(office.deployment.count("select count(*) from instance_status where status = 'RUNNING'").await, 1);
    office.accept(&approve("first", "bob", 1)).await;
}
