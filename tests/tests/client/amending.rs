//! `huiqian amend` and `huiqian revoke`.

use crate::desk::Desk;

#[tokio::test]
async fn leave_is_shortened_and_then_cancelled() {
    let desk = Desk::open().await;
    desk.json("submit leave kind=annual first_day=2027-02-01 last_day=2027-02-05 --id week --as ivy").await;
    desk.json("act week approve --as ann").await;
    desk.run("amend week --as ivy").await.assert(1, "the same as the original");
    desk.run("amend week last_day=2027-02-03 --id less --as ivy").await.assert(0, "AMEND accepted");
    desk.run("revoke week --as ivy").await.assert(1, "must end first");
    desk.run("inbox --as ann").await.assert(0, "AMENDMENT of Leave request");
    desk.run("show less --as ann").await.assert(0, "2027-02-05 → 2027-02-03");
    desk.json("act less approve --as ann").await;
    desk.run("show week --as ivy").await.assert(0, "APPROVED (SUPERSEDED)");
    desk.json("revoke less -m 'The trip is off' --id none --as ivy").await;
    desk.json("act none approve --as ann").await;
    desk.run("inbox started --as ivy").await.assert(0, "APPROVED (REVOKED)");
    desk.run("events less --as ivy").await.assert(0, "REVOCATION none APPROVED");
}
