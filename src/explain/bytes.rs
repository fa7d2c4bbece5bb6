//! The bytes of an alloca as SROA sees them, read from the `pub` relations of `rules/sroa/`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::model::{ByteMap, Partition, Slice};
use super::wording::Speaker;
use crate::datalog::Cell;
use crate::facts::{Decode, Encode};
use crate::ir::Value;

pub fn is_split(speaker: Speaker, alloca: Value) -> bool {
    !speaker.search.rows::<1>("split", &[alloca.encode()]).is_empty()
}

pub fn size(speaker: Speaker, alloca: Value) -> Option<i64> {
    speaker.search.rows("sized_slot", &[alloca.encode()]).first().map(|&([_, size], _)| size)
}

pub fn partitions(speaker: Speaker, alloca: Value) -> Vec<Range<i64>> {
    let found = speaker.search.rows("partition", &[alloca.encode()]);
    found.into_iter().map(|([_, part, size], _)| part..part.saturating_add(size)).collect()
}

pub fn map(speaker: Speaker, alloca: Value) -> Option<ByteMap> {
    let (size, slot) = (size(speaker, alloca)?, alloca.encode());
    let mut touched: Vec<_> = speaker
        .search
        .rows("slice", &[slot])
        .into_iter()
        .map(|([_, user, _, begin, end], _)| (begin, end, user))
        .collect();
    // An alloca that cannot be sliced still has accesses at known places.
    if touched.is_empty() {
        for ([_, user, index, begin], _) in speaker.search.rows("address_use", &[slot]) {
            let lengths = speaker.search.rows("touches", &[user, index]).into_iter();
            touched.extend(lengths.map(|([_, _, length], _)| (begin, begin.saturating_add(length).min(size), user)));
        }
    }
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for (begin, end, user) in touched.into_iter().filter(|&(begin, end, _)| 0 <= begin && begin < end) {
        users.entry((begin, end)).or_default().push(speaker.instruction_name(Value::decode(user)?));
    }
    let slices = users.into_iter().map(|((begin, end), users)| Slice { bytes: begin..end, users }).collect();
    let partitions = partitions(speaker, alloca).into_iter().map(|bytes| partition(speaker, slot, bytes)).collect();
    Some(ByteMap { size, slices, partitions })
}

fn partition(speaker: Speaker, slot: Cell, bytes: Range<i64>) -> Partition {
    let key = [slot, bytes.start];
    let register = speaker.search.rows::<3>("register_type", &key).pop();
    let ty = register.map(|([_, _, ty], fact)| speaker.cell(speaker.search.relation(&fact).columns[2].sort, ty));
    let fate = ty.as_ref().map_or_else(String::new, |ty| format!("becomes a register of type {ty}"));
    Partition { bytes, promoted: ty.is_some(), reason: None, fate }
}

/// An alloca or a piece that is there at the end, with the name and the sentence of its reason.
pub struct Leftover {
    pub bytes: Range<i64>,
    pub reason: String,
    pub because: String,
}

impl ByteMap {
    /// Gives each partition the fate that later rounds had for its bytes.
    pub fn settle(&mut self, leftovers: &[Leftover]) {
        if self.partitions.is_empty() && !leftovers.is_empty() {
            self.partitions.push(Partition { bytes: 0..self.size, promoted: false, reason: None, fate: String::new() });
        }
        for partition in self.partitions.iter_mut().filter(|partition| !partition.promoted) {
            let meets =
                |left: &&Leftover| left.bytes.start < partition.bytes.end && partition.bytes.start < left.bytes.end;
            let left = leftovers.iter().find(meets);
            (partition.promoted, partition.reason) = (left.is_none(), left.map(|left| left.reason.clone()));
            partition.fate = match left {
                Some(left) => format!("stays in memory: {}", left.because),
                None => "leaves memory in a later round".to_owned(),
            };
        }
    }
}
