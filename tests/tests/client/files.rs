//! Uploading with `submit` and `act`, and `download`.

use std::fs;

use crate::desk::Desk;

#[tokio::test]
async fn files_go_up_with_a_request_or_a_comment_and_come_down_without_overwriting_any() {
    let desk = Desk::open().await;
    desk.write("bills.yaml", "{flow: bills, form: {bills: {type: files}}, steps: [approve: {id: a, by: [ann]}]}");
    desk.run("flow publish bills.yaml --as admin").await.assert(0, "");
    for (name, content) in [("a.pdf", "first"), ("b.pdf", "second"), (".profile", "third")] {
        desk.write(name, content);
    }
    let submit = "submit bills bills=@a.pdf bills=@b.pdf --id bills-1 --key once --as ivy";
    desk.run(submit).await.assert(0, "SUBMIT accepted");
    desk.run(submit).await.assert(0, "had been accepted already");
    desk.run("submit bills bills=@c.pdf --as ivy").await.assert(2, "cannot read c.pdf");
    desk.run("act bills-1 comment --attach .profile --as ivy").await.assert(0, "accepted");
    desk.run("events bills-1 --as ann").await.assert(0, "attached .profile");

    desk.write("a.pdf", "something else by now");
    let saved = desk.json("download bills-1 --as ann").await;
    let read = |path: &str| fs::read_to_string(desk.dir.path().join(path)).unwrap();
    assert_eq!(saved, serde_json::json!(["./a7937b64-a.pdf", "./b.pdf", "./profile"]));
    assert_eq!(["a7937b64-a.pdf", "a.pdf", "profile"].map(read), ["first", "something else by now", "third"]);
    desk.run("download bills-1 b.pdf --to out --as ann").await.assert(0, "out/b.pdf");
    desk.run("download bills-1 --as bob").await.assert(4, "no request");
    desk.run("show bills-1 --as ann").await.assert(0, "a.pdf (SHA-256 a7937b64…), b.pdf");

    let stored = fs::read_dir(desk.dir.path().join(".huiqian/attachments")).unwrap().map(|it| it.unwrap().path());
    stored.filter(|path| fs::read(path).unwrap() == b"first").for_each(|path| fs::remove_file(path).unwrap());
    desk.run("download bills-1 --to rest --as ann").await.assert(1, "a.pdf was not saved");
    assert_eq!(read("rest/b.pdf"), "second");
}
