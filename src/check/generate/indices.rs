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
            3 if count >= 4 => self.matrix_element(array),
            4 if count >= 3 => self.element_around_middle(array),
            _ => {
                let index = self.index_below(count);
                self.element(array, &index);
            }
        }
    }

    /// An `i32` below `count`.
    fn index_below(&mut self, count: u64) -> String {
        let [first, second] = [(); 2].map(|()| self.random.u64(..count));
        match (self.random.u32(..15), self.loops.last()) {
            (0 | 1, Some(innermost)) if count >= 4 => innermost.counter.clone(),
            (2, _) if count >= 2 => {
                let condition = self.condition();
                self.define(format!("zext i1 {condition} to i32"))
            }
            (3, _) => {
                let condition = self.condition();
                self.define(format!("select i1 {condition}, i32 {first}, i32 {second}"))
            }
            (4 | 12, _) => {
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
            (8, _) if count >= 2 => {
                let varying = self.varying();
                self.define(format!("lshr i32 {varying}, {}", 32 - count.ilog2()))
            }
            (9, _) => {
                let varying = self.varying();
                self.define(format!("call i32 @llvm.umin.i32(i32 {varying}, i32 {first})"))
            }
            (10 | 11, _) if count >= 2 => self.computed_index(count),
            // Only the assumption shows the bound, in the blocks after it.
            (14, _) => {
                let (below, next) = (self.below(count), self.fresh("assumed"));
                let index = self.define(format!("sub i32 {}, {below}", count - 1));
                let fits = self.define(format!("icmp ult i32 {index}, {count}"));
                self.line(format!("call void @llvm.assume(i1 {fits})"));
                self.jump(&next);
                self.start_block(&next);
                index
            }
            _ => self.below(count),
        }
    }

    /// An `i32` below `count` that is made of others.
    fn computed_index(&mut self, count: u64) -> String {
        let (half, other) = (self.index_below(count / 2), self.below(count / 2));
        let (condition, way) = (self.condition(), self.random.u32(..4));
        self.define(match way {
            0 => format!("add i32 {half}, {other}"),
            1 => format!("mul i32 {half}, 2"),
            2 => format!("shl i32 {half}, 1"),
            _ => format!("select i1 {condition}, i32 {half}, i32 {other}"),
        })
    }

    /// An index that may be negative, from the middle of the array.
    fn element_around_middle(&mut self, Array { start, count, stride }: &Array) {
        let (reach, varying) = ((count - 1) / 2, self.varying());
        let index = match self.random.u32(..3) {
            0 => self.define(format!("srem i32 {varying}, {}", reach + 1)),
            1 => self.define(format!("ashr i32 {varying}, 31")),
            _ => {
                let condition = self.condition();
                self.define(format!("sext i1 {condition} to i32"))
            }
        };
        let middle = self.define(format!("getelementptr inbounds i8, ptr {}, i32 {}", start.name, reach * stride));
        let bits = 8 * self.target.pointer_size as u32;
        // Without its sign bit the index is huge, and the product wraps round to the same offset.
        let step = if stride % 2 == 0 && self.chance(30) {
            let wide = if bits == 32 { index } else { self.define(format!("sext i32 {index} to i{bits}")) };
            let huge = self.define(format!("and i{bits} {wide}, {}", (1_u64 << (bits - 1)) - 1));
            format!("[{stride} x i8], ptr {middle}, i{bits} {huge}")
        } else {
            format!("inbounds [{stride} x i8], ptr {middle}, i32 {index}")
        };
        let name = self.define(format!("getelementptr {step}"));
        self.access(&Address { room: *stride, ..start.moved(name, 0, *stride) });
    }

    /// The elements as rows of two, which may be padded, with both indices in one step or in two.
    fn matrix_element(&mut self, Array { start, count, stride }: &Array) {
        let width = 2 * stride + u64::from(self.chance(20));
        let (row, mut column) = (self.index_below(count * stride / width), self.index_below(2));
        let flag = self.pick(&["inbounds ", "inbounds ", "inbounds ", ""]);
        let element = format!("[{stride} x i8]");
        let name = if width == 2 * stride && self.chance(30) {
            self.define(format!("getelementptr {flag}[2 x {element}], ptr {}, i32 {row}, i32 {column}", start.name))
        } else {
            let mut row = self.define(format!("getelementptr {flag}[{width} x i8], ptr {}, i32 {row}", start.name));
            if self.chance(30) {
                row = self.define(format!("getelementptr inbounds i8, ptr {row}, i32 {stride}"));
                column = self.define(format!("sub i32 0, {column}"));
            }
            self.define(format!("getelementptr inbounds {element}, ptr {row}, i32 {column}"))
        };
        self.access(&Address { room: *stride, ..start.moved(name, 0, width | stride) });
    }

    /// A number that may be too large or negative, behind tests.
    fn tested_element(&mut self, array: &Array) {
        let (is_natural, sign) = (self.chance(60), self.pick(&['u', 's']));
        let number = if is_natural { self.below(2 * array.count) } else { self.varying() };
        if self.chance(20) {
            let (beyond, other) = (self.define(format!("icmp uge i32 {number}, {}", array.count)), self.condition());
            let refused = self.define(format!("or i1 {other}, {beyond}"));
            let mut is_refused = true;
            return self.arms_on(&refused, |this| {
                if !std::mem::take(&mut is_refused) {
                    this.element(array, &number);
                }
            });
        }
        let (order, limit) = self.pick(&[("lt", array.count), ("le", array.count - 1)]);
        let mut fits = self.define(format!("icmp {sign}{order} i32 {number}, {limit}"));
        if self.chance(25) {
            let other = self.condition();
            fits = match self.chance(50) {
                true => self.define(format!("and i1 {other}, {fits}")),
                false => self.phi_after(&other, "i1", &fits, "false"),
            };
        }
        let lower = self.pick(&["sge i32 NUMBER, 0", "sgt i32 NUMBER, -1"]).replace("NUMBER", &number);
        let lower = if is_natural || sign == 'u' { "true".to_owned() } else { self.define(format!("icmp {lower}")) };
        self.only_if(&lower, |this| this.only_if(&fits, |this| this.element(array, &number)));
    }

    /// A rotated loop up over the last elements, or down over the first.
    fn sweep(&mut self, array: &Array) {
        let [head, latch, exit, counter, next] = ["sweep", "latch", "exit", "%i", "%next"].map(|stem| self.fresh(stem));
        let (before, down, trips) = (self.block.clone(), self.chance(25), self.random.u64(1..=array.count.min(4)));
        let (start, step) = if down { (trips - 1, -1) } else { (array.count - trips, 1) };
        self.jump(&head);
        self.start_block(&head);
        self.line(format!("{counter} = phi i32 [ {start}, %{before} ], [ {next}, %{latch} ]"));
        let is_natural = if down { self.define(format!("icmp sge i32 {counter}, 0")) } else { "true".to_owned() };
        self.only_if(&is_natural, |this| {
            this.element(array, &counter);
            this.update();
        });
        self.jump(&latch);
        self.start_block(&latch);
        let flag = if down { "nsw " } else { self.pick(&["", "nsw ", "nuw nsw "]) };
        self.line(format!("{next} = add {flag}i32 {counter}, {step}"));
        let (predicate, limit) = if down { ("sge", 0) } else { (self.pick(&["ult", "slt", "ne"]), array.count) };
        let more = self.define(format!("icmp {predicate} i32 {next}, {limit}"));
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
