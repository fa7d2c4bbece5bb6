//! The generator's variable indices, with each of the ways in which a bound on one can be known.

use super::Builder;
use super::memory::{Address, Place};

/// Some elements that cover part of an object.
struct Array {
    start: Address,
    count: u64,
    stride: u64,
}

impl Builder {
    pub(super) fn index(&mut self) {
        let base = self.address(false);
        let stride = self.type_within(base.room).size * if self.chance(20) { 2 } else { 1 };
        let stride = stride.min(base.room);
        let count = if self.chance(40) { base.room / stride } else { self.random.u64(1..=base.room / stride) };
        let array = &Array { start: self.inside(&base, count * stride), count, stride };
        match self.random.u32(..10) {
            0 | 1 => self.tested_element(array),
            2 => self.sweep(array),
            _ => {
                let index = self.index_below(count);
                self.element(array, &index);
            }
        }
    }

    /// An `i32` below `count`.
    fn index_below(&mut self, count: u64) -> String {
        let [first, second] = [(); 2].map(|()| self.random.u64(..count));
        match (self.random.u32(..10), self.loops.last()) {
            (0 | 1, Some(innermost)) if count >= 4 => innermost.counter.clone(),
            (2, _) if count >= 2 => {
                let condition = self.condition();
                self.define(format!("zext i1 {condition} to i32"))
            }
            (3, _) => {
                let condition = self.condition();
                self.define(format!("select i1 {condition}, i32 {first}, i32 {second}"))
            }
            (4, _) => {
                let condition = self.condition();
                let second = if self.chance(75) { second.to_string() } else { self.below(count) };
                self.phi_after(&condition, "i32", &first.to_string(), &second)
            }
            (5, _) if count >= 4 => {
                let varying = self.varying();
                let narrow = self.define(format!("trunc i32 {varying} to i2"));
                self.define(format!("zext i2 {narrow} to i32"))
            }
            // No rule finds a bound on this one.
            (6 | 7, _) => {
                let below = self.below(count);
                self.define(format!("sub i32 {}, {below}", count - 1))
            }
            _ => self.below(count),
        }
    }

    /// A number that may be too large, behind a test.
    fn tested_element(&mut self, array: &Array) {
        let (number, predicate) = match self.chance(30) {
            true => (self.varying(), "ult"),
            false => (self.below(2 * array.count), self.pick(&["ult", "slt"])),
        };
        let fits = self.define(format!("icmp {predicate} i32 {number}, {}", array.count));
        self.only_if(&fits, |this| this.element(array, &number));
    }

    /// A rotated loop over the last elements.
    fn sweep(&mut self, array: &Array) {
        let [head, exit, counter, next] = ["sweep", "exit", "%i", "%next"].map(|stem| self.fresh(stem));
        let (before, start) = (self.block.clone(), self.random.u64(array.count.saturating_sub(4)..array.count));
        let latch = self.fresh("latch");
        self.jump(&head);
        self.start_block(&head);
        self.line(format!("{counter} = phi i32 [ {start}, %{before} ], [ {next}, %{latch} ]"));
        self.nested(|this| {
            this.element(array, &counter);
            this.update();
        });
        self.jump(&latch);
        self.start_block(&latch);
        let (flag, predicate) = (self.pick(&["", "nsw ", "nuw nsw "]), self.pick(&["ult", "slt"]));
        self.line(format!("{next} = add {flag}i32 {counter}, 1"));
        let more = self.define(format!("icmp {predicate} i32 {next}, {}", array.count));
        self.line(format!("br i1 {more}, label %{head}, label %{exit}"));
        self.start_block(&exit);
    }

    /// Accesses the element, or a field of it. A loop may then store to it under two spellings.
    fn element(&mut self, array: &Array, index: &str) {
        let index = match self.pick(&[None, None, Some(("sext", "i64")), Some(("zext", "i64")), Some(("trunc", "i8"))])
        {
            Some((cast, ty)) => format!("{ty} {}", self.define(format!("{cast} i32 {index} to {ty}"))),
            None => format!("i32 {index}"),
        };
        let element = self.element_address(array, &index);
        let size = self.type_within(element.room).size;
        let field = self.inside(&element, size);
        let place = self.access(&field);
        if self.chance(15) && element.writable && field.name == element.name {
            let twin = Place { address: self.element_address(array, &index), ty: place.ty };
            self.loop_around(|this| {
                for each in [&place, &twin] {
                    let (condition, value) = (this.condition(), this.value(place.ty));
                    this.only_if(&condition, |this| this.store_at(each, &value));
                }
            });
        }
        if self.chance(50) {
            self.places.push(place);
            self.addresses.push(element);
        }
    }

    fn element_address(&mut self, Array { start, count, stride }: &Array, index: &str) -> Address {
        let (flag, from) = (self.pick(&["", "inbounds ", "inbounds ", "inbounds nuw "]), &start.name);
        let name = match self.chance(50) {
            true => self.define(format!("getelementptr {flag}[{count} x [{stride} x i8]], ptr {from}, i32 0, {index}")),
            false => self.define(format!("getelementptr {flag}[{stride} x i8], ptr {from}, {index}")),
        };
        Address { room: *stride, ..start.moved(name, 0, *stride) }
    }
}
