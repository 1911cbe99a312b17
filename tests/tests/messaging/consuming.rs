//! The consume loop: order, caps, offsets, faults and rebalances.

use std::{collections::BTreeSet, time::Duration};

use anyhow::anyhow;
use huiqian_messaging::{BatchSettings, Outgoing, Topic, partition_of};
use huiqian_runtime::Fault;
use huiqian_tests::wait;
use rdkafka::producer::{BaseProducer, BaseRecord, Producer};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::fixtures::{Member, ONE_LANE, Topics, numbers};

#[tokio::test]
async fn backlog_comes_in_capped_batches_in_log_order_and_once() {
    let topics = Topics::new(4).await;
    topics.send(0..30_000).await;
    let mut member = Member::join(&topics.bus, BatchSettings { batch_messages: 700, ..BatchSettings::default() });
    let (mut next, mut seen, mut largest) = ([0; 4], BTreeSet::new(), 0);
    while seen.len() < 30_000 {
        let records = member.next().await.accept();
        largest = largest.max(records.len());
        for (record, number) in records.iter().zip(numbers(&records)) {
            assert_eq!(record.offset, next[record.partition as usize]);
            assert!(seen.insert(number) && !record.misplaced);
            next[record.partition as usize] += 1;
        }
    }
    assert_eq!(largest, 700);
    member.leave().await;
    assert_eq!(topics.committed().await, 30_000);
}

#[tokio::test]
async fn batch_is_capped_by_bytes_too() {
    let topics = Topics::new(1).await;
    topics.send(100..200).await;
    let mut member = Member::join(&topics.bus, BatchSettings { batch_bytes: 60, ..ONE_LANE });
    let mut sizes = Vec::new();
    while sizes.iter().sum::<usize>() < 100 {
        sizes.push(member.next().await.accept().len());
    }
    assert_eq!(sizes.iter().max(), Some(&10));
}

#[tokio::test]
async fn busy_lane_holds_up_no_other_and_then_gets_all_its_partitions_in_one_batch() {
    let topics = Topics::new(4).await;
    let on =
        |partition| (0..).filter(move |number: &usize| partition_of(number.to_string().as_bytes(), 4) == partition);
    let mut member = Member::join(&topics.bus, BatchSettings::default());
    topics.send(on(0).take(1)).await;
    let mut held = member.next().await;
    // Fetching is not in step across partitions, so it can take more than one round for both to be ready.
    for round in 1.. {
        topics.send(on(0).skip(round).take(1).chain(on(2).skip(round).take(1))).await;
        topics.send(on(1).skip(round).take(1)).await;
        assert_eq!(member.next().await.accept()[0].partition, 1);
        held.accept();
        held = member.next().await;
        if held.spans.len() == 2 {
            return;
        }
        assert!(round < 50, "no batch spanned two partitions");
    }
}

#[tokio::test]
async fn batch_that_was_not_handled_goes_to_the_next_member() {
    let topics = Topics::new(1).await;
    let mut first = Member::join(&topics.bus, ONE_LANE);
    topics.send(0..3).await;
    first.accept(3).await;
    topics.send(3..4).await;
    let unhandled = first.next().await;
    wait::until("offsets are committed", async || (topics.committed().await == 3).then_some(())).await;
    drop(unhandled);
    first.leave().await;

    let mut second = Member::join(&topics.bus, ONE_LANE);
    let call = second.next().await;
    assert_eq!((numbers(&call.records), call.spans[0].done, call.spans[0].next), (vec![3], 3, 4));
}

#[tokio::test]
async fn shutdown_finishes_the_batch_in_hand_and_commits_it() {
    let topics = Topics::new(1).await;
    let mut member = Member::join(&topics.bus, ONE_LANE);
    topics.send(0..1).await;
    let call = member.next().await;
    member.shutdown.cancel();
    call.accept();
    member.leave().await;
    assert_eq!(topics.committed().await, 1);
}

#[tokio::test]
async fn outage_longer_than_the_poll_interval_is_waited_out_without_eviction() {
    let topics = Topics::new(1).await;
    let brief = topics.with(&["consumer.max.poll.interval.ms=3000", "consumer.session.timeout.ms=3000"]);
    let mut member = Member::join(&brief, ONE_LANE);
    topics.send(0..1).await;
    // The pauses between this many tries add up to more than five seconds.
    for _ in 0..10 {
        assert_eq!(numbers(&member.next().await.answer(Err(Fault::Retry(anyhow!("away"))))), [0]);
    }
    member.is_ready(false).await;
    member.next().await.accept();
    member.is_ready(true).await;
    topics.send(1..2).await;
    assert_eq!(numbers(&member.next().await.accept()), [1]);
}

#[tokio::test]
async fn splitting_narrows_down_to_the_record_at_fault_and_keeps_the_order() {
    let topics = Topics::new(1).await;
    topics.send(0..100).await;
    let (mut member, mut handled) = (Member::join(&topics.bus, ONE_LANE), Vec::new());
    while handled.len() < 100 {
        let call = member.next().await;
        assert_eq!(call.spans[0].done, handled.len() as i64);
        if call.records.len() > 1 && numbers(&call.records).contains(&37) {
            call.answer(Err(Fault::Split(anyhow!("bad value"))));
        } else {
            handled.extend(numbers(&call.accept()));
        }
    }
    assert_eq!(handled, Vec::from_iter(0..100));
}

#[tokio::test]
async fn fatal_fault_ends_the_loop_and_commits_nothing() {
    let topics = Topics::new(2).await;
    topics.send(0..1).await;
    let mut member = Member::join(&topics.bus, BatchSettings::default());
    member.next().await.answer(Err(Fault::Fatal(anyhow!("restored"))));
    assert_eq!(member.ended.await.unwrap().unwrap_err().to_string(), "restored");
    assert_eq!(topics.committed().await, 0);
}

#[tokio::test]
async fn partitions_pass_to_a_new_member_and_back_with_nothing_lost_or_repeated() {
    let topics = Topics::new(4).await;
    let mut first = Member::join(&topics.bus, BatchSettings::default());
    topics.send(0..100).await;
    let mut seen = numbers(&first.accept(100).await);

    let mut second = Member::join(&topics.bus, BatchSettings::default());
    let mut by_second = 0;
    while by_second < 300 {
        let sent = seen.len() + 100;
        topics.send(seen.len()..sent).await;
        while seen.len() < sent {
            let (call, is_second) = tokio::select! {
                call = first.next() => (call, false),
                call = second.next() => (call, true),
            };
            by_second += usize::from(is_second) * call.records.len();
            seen.extend(numbers(&call.accept()));
        }
    }
    second.leave().await;
    topics.send(seen.len()..seen.len() + 100).await;
    seen.extend(numbers(&first.accept(100).await));
    seen.sort_unstable();
    assert_eq!(seen, Vec::from_iter(0..seen.len()));
}

#[tokio::test]
async fn aborted_transaction_is_never_seen_and_its_gap_is_crossed() {
    let topics = Topics::new(1).await;
    let (mut config, topic) = (topics.bus.client_config(), topics.bus.topic(Topic::Commands).to_owned());
    tokio::task::spawn_blocking(move || {
        let (producer, patience): (BaseProducer, _) =
            (config.set("transactional.id", &topic).create()?, Duration::from_secs(120));
        producer.init_transactions(patience)?;
        producer.begin_transaction()?;
        producer.send(BaseRecord::to(&topic).key("7").payload("7")).map_err(|(error, _)| error)?;
        producer.flush(patience)?;
        producer.abort_transaction(patience)
    })
    .await
    .unwrap()
    .unwrap();
    topics.send(1..2).await;
    let mut member = Member::join(&topics.bus, ONE_LANE);
    let call = member.next().await;
    assert_eq!((numbers(&call.records), call.spans[0].done), (vec![1], 0));
    assert!(call.records[0].offset > 0);
}

#[tokio::test]
async fn message_from_another_partitioner_is_marked() {
    let topics = Topics::new(6).await;
    let keys: Vec<_> = (0..60).map(|number| format!("claim-{number}")).collect();
    let crc32 = topics.with(&["producer.partitioner=consistent_random"]).producer().unwrap();
    crc32.send(keys.iter().map(|key| Outgoing::new(Topic::Commands, key, b"crc32"))).await.unwrap();
    topics
        .bus
        .producer()
        .unwrap()
        .send(keys.iter().map(|key| Outgoing::new(Topic::Commands, key, b"ours")))
        .await
        .unwrap();
    let records = Member::join(&topics.bus, ONE_LANE).accept(120).await;
    let misplaced = |value: &[u8]| records.iter().filter(|record| record.misplaced && record.value == value).count();
    assert!(misplaced(b"crc32") > 30);
    assert_eq!(misplaced(b"ours"), 0);
}

const TRACE: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

#[tokio::test]
async fn only_a_well_formed_traceparent_is_kept() {
    let topics = Topics::new(1).await;
    let messages =
        [Some(TRACE), Some("00-\0"), None].map(|trace| Outgoing::new(Topic::Commands, "k", b"v").traced(trace));
    topics.bus.producer().unwrap().send(messages).await.unwrap();
    let records = Member::join(&topics.bus, ONE_LANE).accept(3).await;
    assert_eq!(Vec::from_iter(records.iter().map(|record| record.traceparent.as_deref())), [Some(TRACE), None, None]);
}

#[tokio::test]
async fn header_name_that_is_not_utf8_is_passed_over() {
    let topics = Topics::new(1).await;
    topics.send(0..1).await;
    let request =
        produce_request(topics.bus.topic(Topic::Commands), &[(b"\xff\xfe", b"x"), (b"traceparent", TRACE.as_bytes())]);
    let mut broker = TcpStream::connect(&topics.settings.kafka).await.unwrap();
    broker.write_all(&request).await.unwrap();
    broker.read_i32().await.unwrap();

    let record = Member::join(&topics.bus, ONE_LANE).accept(2).await.remove(1);
    assert_eq!((record.key, record.value, record.traceparent.as_deref()), (None, vec![], Some(TRACE)));
}

/// Version 3 of Produce, with one record whose key and value are null. No client will send such a header name.
fn produce_request(topic: &str, headers: &[(&[u8], &[u8])]) -> Vec<u8> {
    let short = |bytes: &[u8]| [&[2 * bytes.len() as u8], bytes].concat();
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let mut record = vec![0, 0, 0, 1, 1, 2 * headers.len() as u8];
    record.extend(headers.iter().flat_map(|(name, value)| [short(name), short(value)].concat()));
    let length = [(2 * record.len()) as u8 | 0x80, (record.len() >> 6) as u8];
    // Attributes and last offset; no timestamps, producer or sequence; one record.
    let body = [&[0; 6][..], &[0xff; 30], &[0, 0, 0, 1], &length, &record].concat();
    let step = |crc: u32, _| (crc >> 1) ^ (0x82f6_3b78 * (crc & 1));
    let crc32c = !body.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    let batch = [&[0; 8][..], &sized(&[&[0, 0, 0, 0, 2][..], &crc32c.to_be_bytes(), &body].concat())].concat();
    // The API, its version, a correlation ID, no client or transaction ID, acks=1, a timeout, and one topic.
    let head =
        [0, 0, 0, 3, 0, 0, 0, 1, 0xff, 0xff, 0xff, 0xff, 0, 1, 0, 0, 0xff, 0xff, 0, 0, 0, 1, 0, topic.len() as u8];
    sized(&[&head, topic.as_bytes(), &[0, 0, 0, 1, 0, 0, 0, 0], &sized(&batch)].concat())
}
