//! Short numbers, rules of forms, groups, weights and expiry.

use huiqian_tests::wait;
use serde_json::json;

use crate::desk::{Desk, each};

async fn desk_with(flow: &str) -> Desk {
    let desk = Desk::open().await;
    desk.write("flow.yaml", flow);
    desk.json("flow publish flow.yaml").await;
    desk
}

#[tokio::test]
async fn a_short_number_stands_for_an_id_unless_it_is_one() {
    let desk = desk_with("flow: bill\nform: {claim: {type: request}}\nsteps: [approve: {id: check, by: [joy]}]").await;
    let submitted = desk.run("submit expense amount=1 --id one --title Taxi --as ivy").await;
    let number = desk.json("show one").await["number"].as_str().expect("it has a number").to_owned();
    submitted.assert(0, &format!("Its number is {number}."));
    desk.run(&format!("inbox --search {number} --as ann")).await.assert(0, &format!("{number}  one  Taxi"));
    desk.run(&format!("show {number} --as ivy")).await.assert(0, &format!("Number  {number}"));
    desk.run(&format!("show {number} --as lin")).await.assert(4, "INSTANCE_NOT_FOUND");
    desk.run(&format!("act {number} approve --as ann")).await.assert(0, "Request one is waiting on bob, cai");
    desk.run(&format!("events {number} --as ivy")).await.assert(0, "by ann; task 1");
    desk.run(&format!("download {number} --as ivy")).await.assert(0, "no files");

    desk.json(&format!("submit bill claim={number} --id two --as ivy")).await;
    desk.run("show two --as joy").await.assert(0, &format!("claim  {number} (Taxi: RUNNING)"));

    desk.json(&format!("submit expense amount=2 --id {number} --as ivy")).await;
    assert_eq!(desk.json(&format!("show {number} --as ivy")).await["id"], number);
}

#[tokio::test]
async fn each_fault_of_a_form_has_a_line() {
    let desk = Desk::open().await;
    let refused = desk.run("submit access system=mail minutes=90 ticket=4711 --as ivy").await;
    refused.assert(1, "error: INVALID_FORM:\n  `system` is not one of its choices");
    refused.assert(1, "\n  `minutes` must be at most 60.\n  `ticket` must match `INC-[0-9]{1,9}`.\n");
    assert_eq!(refused.err.lines().count(), 4, "{refused:?}");

    let refused = desk.run("submit leave first_day=2099-01-09 last_day=2099-01-01 --as ivy").await;
    refused.assert(1, "\n  `kind` is required.\n  `last_day`: Leave cannot end before it begins.\n");
}

#[tokio::test]
async fn an_owner_of_two_groups_says_which_they_decide() {
    let desk = desk_with(include_str!("../../../examples/recipes/order.yaml")).await;
    let line = |centre: &str, amount: u32| json!({"what": "Ink", "centre": centre, "amount": amount});
    let lines = json!([line("CC001", 10), line("CC002", 20), line("CC009", 30)]);
    desk.run(&format!("submit order 'lines={lines}' --id one --as ivy")).await.assert(0, "waiting on ann, wei.");
    let inbox = desk.run("inbox --search one --as ann").await;
    ["GROUP", "CC001", "CC009"].into_iter().for_each(|word| inbox.assert(0, word));
    let shown = desk.run("show one --as ann").await;
    shown.assert(0, "groups: 3 RUNNING");
    assert!(!shown.out.contains("CC002") && shown.err.contains("Your other tasks: 3 ("), "{shown:?}");

    desk.run("act one approve --as ann").await.assert(2, "for CC009: Ann (Sales manager)); or name its group");
    desk.run("act one approve --group CC002 --as ann").await.assert(2, "no task that you can see");
    let edit = format!("act one approve --group CC009 'lines={}' --as ann", json!([line("CC009", 25)]));
    desk.run(&edit).await.assert(0, "APPROVE of task 3 for CC009 accepted");
    desk.run("act one approve --group CC009 --as ann").await.assert(1, "WRONG_TASK_STATUS");
    desk.run("act one approve --as ann").await.assert(2, "you have decided task 3");
    desk.run("act one approve --group CC001 --as ann").await.assert(0, "waiting on wei.");

    assert_eq!(each(&desk.json("show one").await["form"]["lines"], "amount"), [10, 20, 25]);
    desk.run("show one").await.assert(0, "Total  55 USD");
    desk.run("events one --as ann").await.assert(0, "by ann; task 3 for CC009");
    assert!(!desk.run("events one --as wei").await.out.contains("CC009"));
}

#[tokio::test]
async fn a_tally_counts_weights_and_names_the_veto() {
    let desk = desk_with(include_str!("../../../examples/recipes/board.yaml")).await;
    desk.json("submit resolution 'text=To merge the two offices.' --id one --as joy").await;
    desk.json("act one approve --as sam").await;
    desk.json("act one reject --as fay").await;
    desk.run("show one").await.assert(0, "by weight 25 yes of 50.001 needed, 15 no; veto: Max (CEO)");
}

#[tokio::test]
async fn a_request_says_when_it_expires_and_then_that_it_has() {
    let desk = desk_with("flow: flash\nexpires: 1s\nsteps: [approve: {id: never, by: [kim]}]").await;
    desk.run("submit access system=payments ticket=INC-1 --id one --as ivy").await.assert(0, "It expires at 2");
    let shown = desk.run("show one").await;
    ["\nExpires  2", "payments (Payments)", "60 min"].into_iter().for_each(|words| shown.assert(0, words));
    desk.run("inbox --as ann").await.assert(0, "EXPIRES");

    desk.json("submit flash --id two --as ivy").await;
    wait::until("it expires", async || (desk.json("show two").await["status"] == "REJECTED").then_some(())).await;
    desk.run("show two").await.assert(0, "\nExpired  2");
    desk.run("events two").await.assert(0, "EXPIRE");
}
