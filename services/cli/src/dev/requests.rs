//! Requests that are under way when the demo company is new, so that its inboxes are not empty.

use std::time::Duration;

use huiqian_domain::{
    command::{Action, Command},
    engine::{self, Facts},
    ids::{TaskId, TenantId},
    instance::Instance,
};
use huiqian_messaging::{Bus, Outgoing, Topic};
use huiqian_store::{PgPool, catalog::Catalogs, history, sequences};
use jiff::{Timestamp, ToSpan, tz::TimeZone};
use serde_json::{Value, json};

/// Who acts, how, on which task, and their comment.
type Act = (&'static str, Action, i32, &'static str);

fn request(id: &str, (by, flow, title): (&str, &str, &str), form: Value, acts: &[Act]) -> Vec<Command> {
    let command = |step: usize, action, by: &str| {
        Command::new(format!("demo-{step}").into(), format!("demo-{id}").into(), action, by.into())
    };
    let (flow, title, form) = (Some(flow.into()), Some(title.into()), Some(form.to_string()));
    let submit = Command { flow, title, form, ..command(0, Action::Submit, by) };
    let acts = acts.iter().zip(1..).map(|((by, action, task, comment), step)| Command {
        task_id: Some(TaskId(*task)),
        comment: Some(comment.to_string()).filter(|comment| !comment.is_empty()),
        ..command(step, *action, by)
    });
    [submit].into_iter().chain(acts).collect()
}

fn all() -> Vec<Command> {
    use Action::{Approve, Reject, Return};
    let day = |offset: i64| (TimeZone::UTC.to_datetime(Timestamp::now()).date() + offset.days()).to_string();
    let file = |name: &str| json!({"url": format!("https://files.example.com/{name}"), "name": name});
    let requests = [
        request(
            "fair",
            ("ivy", "expense", "Stand at the spring trade fair"),
            json!({"amount": "18400.00", "category": "travel", "spent_on": day(-6), "receipt": file("invoice.pdf"),
                   "note": "Three days, with freight and two hotel rooms."}),
            &[("ann", Approve, 1, "Within this quarter's budget."), ("sam", Approve, 5, "It brought us forty leads.")],
        ),
        request(
            "dinner",
            ("ivy", "expense", "Dinner with a customer"),
            json!({"amount": "386.50", "category": "meals", "spent_on": day(-2), "receipt": file("receipt.jpg")}),
            &[],
        ),
        request(
            "taxi",
            ("ivy", "expense", "Taxis in the rain"),
            json!({"amount": "240", "category": "travel"}),
            &[("ann", Return, 1, "Please add the receipts.")],
        ),
        request(
            "chair",
            ("dev", "expense", "Massage chair"),
            json!({"amount": "5200", "category": "equipment"}),
            &[("mei", Reject, 1, "Not this year.")],
        ),
        request(
            "holiday",
            ("ivy", "leave", "A week by the sea"),
            json!({"kind": "annual", "first_day": day(20), "last_day": day(26), "cover": "sam"}),
            &[],
        ),
        request(
            "laptops",
            ("lin", "purchase", "新同事的笔记本电脑"),
            json!({"department": "engineering", "supplier": "示例科技", "quote": file("quote.pdf"), "items": [
                {"what": "笔记本电脑", "kind": "hardware", "quantity": 3, "price": "8999.00"},
                {"what": "开发工具许可", "kind": "software", "quantity": 3, "price": "1200.00"}]}),
            &[("mei", Approve, 1, "下月入职，请尽快。")],
        ),
        request(
            "seal",
            ("lin", "seal", "软件著作权申请材料用印"),
            json!({"文件名称": "软件著作权登记申请表", "印章": "法人章", "份数": 2, "是否外带": false}),
            &[("wei", Approve, 1, "材料已核对。"), ("joy", Approve, 2, "")],
        ),
        // He names only himself as a reviewer, so it is suspended until an admin names someone.
        request(
            "reseller",
            ("sam", "contract", "Reseller agreement"),
            json!({"counterparty": "Example Trading", "value": "120000", "standard_terms": false,
                   "draft": file("draft.pdf"), "reviewers": ["sam"]}),
            &[("max", Approve, 1, "")],
        ),
    ];
    requests.concat()
}

/// Ends when they are all in the database, which a restart keeps and the broker does not.
pub async fn send(pool: &PgPool, bus: &Bus) -> anyhow::Result<()> {
    let (commands, encoder) = (all(), bus.encoder().await?);
    silence(pool, &commands).await?;
    let values: Vec<_> = commands.iter().map(|command| encoder.encode(command)).collect();
    let messages =
        commands.iter().zip(&values).map(|(it, value)| Outgoing::new(Topic::Commands, &it.instance_id, value));
    bus.producer()?.send(messages.collect::<Vec<_>>()).await?;
    let mut db = pool.acquire().await?;
    for it in &commands {
        while history::answer(&mut db, &it.tenant, &it.instance_id, &it.command_id).await?.is_none() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
    Ok(())
}

/// Has the notifier take these commands' events for repeats, or its messages would bury what `dev` prints at its start.
async fn silence(pool: &PgPool, commands: &[Command]) -> anyhow::Result<()> {
    let tenant = TenantId::DEFAULT;
    let present = Catalogs::default().present(&mut *pool.acquire().await?, &[tenant.as_str()]).await?;
    let facts = Facts { epoch: present.epoch, ..Facts::new(present.catalog(&tenant), present.now) };
    let (mut instance, mut events) = (None::<Instance>, Vec::new());
    for command in commands {
        let decided = engine::decide(instance.as_ref().filter(|it| it.id == command.instance_id), command, &facts)?;
        instance = Some(decided.instance);
        events.extend(decided.events);
    }
    let mut tx = pool.begin().await?;
    sequences::admit(&mut tx, huiqian_notifier::GROUP, &events.iter().collect::<Vec<_>>()).await?;
    Ok(tx.commit().await?)
}
