//! Messages in the Confluent wire format: a zero byte, a schema ID in four bytes, then Avro.

use std::{
    collections::{HashMap, HashSet},
    marker::PhantomData,
    panic::catch_unwind,
    time::{Duration, Instant},
};

use huiqian_domain::{
    command::{Command, FormWithdrawn},
    event::{Answer, Event},
};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Bus, Outage, Topic, Unreadable,
    avro::{self, Reader},
    registry::Found,
};

/// A replica of the registry can lag behind the one that gave a producer its ID, so one "not found" proves nothing.
/// These count from the start of a batch, so that all the garbage in it shares one wait.
const ASK_AGAIN_AFTER: &[Duration] = &[Duration::from_millis(100), Duration::from_millis(500)];
/// Garbage can name any number of schema IDs.
const REMEMBERED_IDS: usize = 1_000;

/// What a topic carries. The type's fields and variants must be in the order of its schema's.
pub trait Message: Serialize + DeserializeOwned {
    const TOPIC: Topic;
    const SCHEMA: &'static str;
}

impl Message for Command {
    const TOPIC: Topic = Topic::Commands;
    const SCHEMA: &'static str = include_str!("../../../schemas/avro/command.avsc");
}

impl Message for FormWithdrawn {
    const TOPIC: Topic = Topic::Withdrawals;
    const SCHEMA: &'static str = include_str!("../../../schemas/avro/form_withdrawn.avsc");
}

impl Message for Event {
    const TOPIC: Topic = Topic::Events;
    const SCHEMA: &'static str = include_str!("../../../schemas/avro/event.avsc");
}

impl Message for Answer {
    const TOPIC: Topic = Topic::Results;
    const SCHEMA: &'static str = include_str!("../../../schemas/avro/result.avsc");
}

impl Bus {
    pub async fn encoder<T: Message>(&self) -> Result<Encoder<T>, Outage> {
        Ok(Encoder::with_id(self.registry().own_id(self.topic(T::TOPIC), T::SCHEMA).await?))
    }

    pub fn decoder<T: Message>(&self) -> Decoder<T> {
        Decoder { bus: self.clone(), readers: HashMap::new(), unknown: HashSet::new(), message: PhantomData }
    }
}

#[derive(Clone, Debug)]
pub struct Encoder<T> {
    schema_id: u32,
    message: PhantomData<fn(T)>,
}

impl<T: Message> Encoder<T> {
    /// For a schema ID that is already known.
    pub fn with_id(schema_id: u32) -> Self {
        Self { schema_id, message: PhantomData }
    }

    pub fn encode(&self, message: &T) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(256);
        self.encode_into(message, &mut bytes);
        bytes
    }

    /// Appends to `bytes`.
    pub fn encode_into(&self, message: &T, bytes: &mut Vec<u8>) {
        bytes.push(0);
        bytes.extend(self.schema_id.to_be_bytes());
        avro::write(message, bytes);
    }
}

/// Reads messages written under any compatible schema, fetching each schema once.
pub struct Decoder<T> {
    bus: Bus,
    readers: HashMap<u32, Result<Reader, Unreadable>>,
    /// IDs that the registry has repeatedly denied. It is still asked each time, since they may be given out later.
    unknown: HashSet<u32>,
    message: PhantomData<fn() -> T>,
}

impl<T: Message> Decoder<T> {
    /// An [`Outage`] may pass. [`Unreadable`] is for good.
    pub async fn decode(&mut self, bytes: &[u8]) -> Result<Result<T, Unreadable>, Outage> {
        self.decode_since(bytes, Instant::now()).await
    }

    /// For bytes that have been in hand since `began`, which counts towards any wait for the registry.
    pub async fn decode_since(&mut self, bytes: &[u8], began: Instant) -> Result<Result<T, Unreadable>, Outage> {
        let (id, datum) = match unframe(bytes) {
            Ok(parts) => parts,
            Err(unreadable) => return Ok(Err(unreadable)),
        };
        if !self.readers.contains_key(&id) {
            // Boxed, or every call would pay for moving the future of an HTTP request.
            let reader = match Box::pin(self.find(id, began)).await? {
                // apache-avro panics on some references, and the message would be met again after every restart.
                Found::Avro(schema, references) => catch_unwind(|| Reader::new(&schema, &references, T::SCHEMA))
                    .unwrap_or_else(|_| Err(Unreadable::new("it cannot be parsed"))),
                Found::OtherFormat => Err(Unreadable::new("it is not an Avro schema")),
                Found::Nothing => return Ok(Err(Unreadable::new(format!("the registry has no schema with ID {id}")))),
            };
            if self.readers.len() >= REMEMBERED_IDS {
                self.readers.clear();
            }
            self.readers.insert(id, reader.map_err(|cause| Unreadable::new(format!("schema {id}: {cause}"))));
        }
        Ok(self.readers[&id].as_ref().map_err(Unreadable::clone).and_then(|reader| reader.read(datum)))
    }

    async fn find(&mut self, id: u32, began: Instant) -> Result<Found, Outage> {
        let registry = self.bus.registry();
        let mut waits = if self.unknown.contains(&id) { [].iter() } else { ASK_AGAIN_AFTER.iter() };
        loop {
            let found = registry.find(id).await?;
            if !matches!(found, Found::Nothing) {
                return Ok(found);
            }
            // An emptied registry denies every ID, and must not send every message to the dead letters.
            registry.own_id(self.bus.topic(T::TOPIC), T::SCHEMA).await?;
            let Some(&wait) = waits.next() else { break };
            tokio::time::sleep_until((began + wait).into()).await;
        }
        if self.unknown.len() >= REMEMBERED_IDS {
            self.unknown.clear();
        }
        self.unknown.insert(id);
        Ok(Found::Nothing)
    }
}

fn unframe(bytes: &[u8]) -> Result<(u32, &[u8]), Unreadable> {
    match *bytes {
        [] => Err(Unreadable::new("the message has no value")),
        // IDs are positive 32-bit integers. A registry answers a larger one with an error that looks like an outage.
        [0, a @ ..0x80, b, c, d, ref datum @ ..] => Ok((u32::from_be_bytes([a, b, c, d]), datum)),
        _ => Err(Unreadable::new(
            "the value does not start with a zero byte and a schema ID (the Confluent wire format)",
        )),
    }
}
