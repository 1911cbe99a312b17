//! Stored bytes, read one by one.

use huiqian_domain::{
    catalog::Catalog,
    command::FormWithdrawn,
    fields::Fields,
    flow::Flow,
    history::{self, Entry},
    instance::Instance,
    stored::{self, FORMAT, Kind, Stored, Unreadable},
};
use huiqian_notifier::notice::Notice;
use huiqian_store::history::StoredAnswer;
use minicbor::Decode;
use serde::Serialize;
use serde_json::Value;

use crate::{assert_same, lines};

fn bytes(line: &Value) -> Vec<u8> {
    hex::decode(line["bytes"].as_str().unwrap()).unwrap()
}

/// Reads a line's bytes, and checks that they mean what they meant, also once they are stored again.
fn reopen<T: Stored + for<'b> Decode<'b, ()> + Serialize>(line: &Value) -> T {
    let value: T = stored::from_bytes(&bytes(line)).unwrap();
    assert_same(&value, &line["value"]);
    assert_same(&stored::from_bytes::<T>(&stored::to_bytes(&value)).unwrap(), &line["value"]);
    value
}

fn an_entry() -> Vec<u8> {
    reopen::<Entry>(&lines("values.jsonl")[0]).to_bytes()
}

#[test]
fn every_variant_that_0_1_could_store_reads_as_itself() {
    for line in lines("values.jsonl") {
        match line["kind"].as_str().unwrap().parse().unwrap() {
            Kind::Entry => _ = reopen::<Entry>(&line),
            Kind::EarlyNotice => _ = reopen::<FormWithdrawn>(&line),
            Kind::Answer => _ = reopen::<StoredAnswer>(&line),
            Kind::Notification => _ = reopen::<Notice>(&line),
            Kind::State | Kind::OutboxMessage => panic!("these are in the histories and the dump"),
        }
    }
}

#[test]
fn each_history_of_0_1_replays_to_the_same_state_and_events() {
    for line in lines("histories.jsonl") {
        let flow = Flow::load(line["flow"].as_str().unwrap()).unwrap();
        let entries: Vec<Entry> = line["entries"].as_array().unwrap().iter().map(reopen).collect();
        let form = Fields::from_stored(line["form"].as_str().unwrap().into());
        let mut stored: Instance = reopen(&line["state"]);
        stored.form = form;

        let mut catalog = Catalog::default();
        catalog.put_flow(stored.flow_version, flow.into());
        let replay = history::replay(&catalog, &entries).unwrap();

        assert_eq!(replay.instance, stored);
        assert_same(&replay.events, &line["events"]);
    }
}

#[test]
fn a_later_format_or_version_is_newer() {
    for header in [[FORMAT + 1, 1], [FORMAT, Kind::Entry.version() + 1]] {
        let bytes = [&header, &an_entry()[2..]].concat();
        assert!(matches!(Entry::from_bytes(&bytes), Err(Unreadable::Newer)), "{header:?}");
    }
}

#[test]
fn an_unknown_variant_is_newer_and_not_damaged() {
    let mut bytes = an_entry();
    // The action, UNKNOWN, is the byte before the actor. CBOR writes 200 in two.
    let action = bytes.windows(5).position(|window| window == b"\0\x63ann").unwrap();
    bytes.splice(action..=action, [0x18, 200]);
    assert!(matches!(Entry::from_bytes(&bytes), Err(Unreadable::Newer)));
}

#[test]
fn bytes_that_are_cut_short_are_damaged_in_either_format() {
    let entry = &lines("histories.jsonl")[0]["entries"][0];
    for whole in [bytes(entry), reopen::<Entry>(entry).to_bytes()] {
        for length in 0..whole.len() {
            assert!(matches!(Entry::from_bytes(&whole[..length]), Err(Unreadable::Damaged(_))), "{length}");
        }
    }
}
